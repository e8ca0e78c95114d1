"""Embedding, indexing, hybrid search and fusion."""
