"""The plan pipeline: a task becomes a priced execution DAG."""
