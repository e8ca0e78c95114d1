"""Rows become files that are safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence

_FORMULA = re.compile(r"[\s']*[=+\-@]|[\t\r]")


def safe_cell(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which our readers take off again."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if isinstance(value, bool | list | tuple | Mapping):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def to_csv(rows: Iterable[Mapping[str, object]], columns: Sequence[str] | None = None) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. Without `columns`, every key in order of first use.

    NUL becomes U+FFFD, as no reader takes a file that holds one for text.
    """
    listed = list(rows)
    header = list(dict.fromkeys(key for row in listed for key in row)) if columns is None else columns
    out = io.StringIO()
    # All cells are quoted: where Excel splits at semicolons, a bare "a;=1+1" would start a cell with "=".
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(map(safe_cell, header))
    writer.writerows([safe_cell(row.get(column)) for column in header] for row in listed)
    return out.getvalue().replace("\0", "\ufffd").encode("utf-8-sig", "replace")


def to_json_lines(rows: Iterable[Mapping[str, object]]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode("utf-8", "replace")
