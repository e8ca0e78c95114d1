"""Stated limits on what users bring. Input past one is refused before any work is done on it."""

from core.errors import InputError

MB = 1024 * 1024
MAX_QUERY_CHARS = 4_000
MAX_FILE_BYTES = 500 * MB
MAX_UNPACKED_BYTES = 1024 * MB
MAX_WORKBOOK_BYTES = 256 * MB
MAX_FILES = 50_000
MAX_CELLS = 20_000_000
MAX_NESTING = 50
MAX_YAML_ALIASES = 10_000
MAX_YAML_REPEATED_CHARS = 10_000_000
_JOINERS = "\u200c\u200d"  # Unprintable, but part of Persian and Indic words and of emoji.


def checked_query(text: str) -> str:
    """The request with its white space tidied, or an error if it is empty or too long."""
    if len(text) > MAX_QUERY_CHARS:
        raise InputError(f"The request has {len(text):,} characters; the limit is {MAX_QUERY_CHARS:,}.")
    lines = (
        "".join(c if c.isprintable() or c in _JOINERS else " " for c in line).split() for line in text.splitlines()
    )
    tidy = "\n".join(" ".join(words) for words in lines if words)
    if not tidy:
        raise InputError("The request is empty. Type what you need.")
    return tidy
