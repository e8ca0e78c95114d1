"""Files become records, one module a format."""
