"""The ask pipeline: a question becomes a typed query, which the store runs over all matching rows."""
