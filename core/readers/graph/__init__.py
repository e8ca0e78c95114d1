"""Readers of tables, well logs and gauge records."""
