"""The stages of `benchmarks.fit`."""
