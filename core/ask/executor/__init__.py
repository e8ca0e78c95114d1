"""A typed query becomes a value."""
