"""The two ends of a long CSV file, which say all that there is to know of its layout."""

from dataclasses import replace

from core.readers.files.source import Source, once

END_BYTES = 32 * 1024
LONG_BYTES = 8 * END_BYTES
_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")


def is_long_csv(source: Source) -> bool:
    return source.suffix in _SUFFIXES and len(source.data) > LONG_BYTES and not source.data.startswith(b"PK\x03\x04")


def record_end(data: bytes, start: int) -> int:
    """Just after the first line end from `start` on that is not inside quotes."""
    quotes = data.count(b'"', 0, start)
    while (end := data.find(b"\n", start) + 1) > 0:
        quotes += data.count(b'"', start, end)
        if quotes % 2 == 0:
            return end
        start = end
    return len(data)


@once
def top(source: Source) -> Source:
    """The first rows of a long CSV file, which are enough to tell what it holds. Any other file, whole."""
    if not is_long_csv(source):
        return source
    data = source.text.encode() if b"\0" in source.data[:END_BYTES] else source.data
    return replace(source, data=data[: record_end(data, END_BYTES)])
