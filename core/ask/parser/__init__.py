"""A question becomes a typed query."""
