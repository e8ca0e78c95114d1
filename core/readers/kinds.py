"""The column mapping under its former name."""

from core.readers.mapping import FIELDS, Column

__all__ = ["FIELDS", "Column"]
