"""The cells of a CSV file or a workbook's sheets, before any row is taken for the header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import islice

from core import limits
from core.errors import InputError
from core.readers.files.source import Source, once
from core.readers.tabular.number_formats import Marked
from core.readers.tabular.workbooks import WORKBOOK_SUFFIXES, Merge, check_cells, is_workbook, read_worksheets
from core.text import keyword

Cell = str | int | float
"""Trimmed text, or a workbook's number. A workbook's date is ISO text, and its percentage or money `Marked` text."""

DELIMITERS = ",;\t|"
SAMPLE_ROWS = 100
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_GUARDED_FORMULA = re.compile(r"^'(?='*[=+\-@])")
csv.field_size_limit(limits.MAX_FILE_BYTES)


@dataclass(frozen=True)
class Grid:
    """`rows` are (line, cells), without the empty rows. A workbook's sheet has no delimiter."""

    source_name: str
    sheet: str | None
    delimiter: str | None
    rows: list[tuple[int, list[Cell]]]
    merges: Sequence[Merge] = ()
    open_ended: bool = False
    """Whether the text stops with no line break after its last row."""

    @property
    def name(self) -> str:
        return self.source_name if self.sheet is None else f"{self.source_name}, sheet {self.sheet!r}"

    def where(self, line: int) -> str:
        return f"{self.name}, {'line' if self.sheet is None else 'row'} {line}"


@once
def read_grids(source: Source) -> list[Grid]:
    """One for a CSV file, and one for each visible sheet of a workbook."""
    if is_workbook(source):
        return _workbook_grids(source)
    if source.suffix in WORKBOOK_SUFFIXES:
        raise InputError(f"{source.name}: not a workbook. If it is CSV, give it the ending .csv.")
    text = source.text.rstrip("\x1a")
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _evenness(text[:200_000], candidate))
    check_cells(source, text.count(delimiter) + text.count("\n"))
    rows = _filled(source, _csv_rows(source, text, delimiter))
    return [Grid(source.name, None, delimiter, rows, open_ended=not text.endswith(("\n", "\r", "```")))]


def _evenness(sample: str, delimiter: str) -> tuple[int, int]:
    """The true delimiter splits the most rows, and splits them alike. `csv.Sniffer` fails on titles and lists."""
    rows = islice(
        csv.reader(io.StringIO(sample, newline=None), delimiter=delimiter, skipinitialspace=True), SAMPLE_ROWS
    )
    widths = Counter(len(row) for row in rows if len(row) > 1)
    usual, times = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return widths.total() + times, usual


def _csv_rows(source: Source, text: str, delimiter: str) -> Iterator[tuple[int, Iterable[object]]]:
    line = 1
    try:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
        for row in reader:
            if not (len(row) == 1 and row[0].startswith("```")):  # A table copied from a chat keeps its fence.
                yield line, row
            line = reader.line_num + 1
    except (csv.Error, ValueError):
        raise InputError(
            f'{source.name}, line {line}: a quote (") is not closed where its cell ends. '
            "Close it, and double any quote inside the cell."
        ) from None


def _workbook_grids(source: Source) -> list[Grid]:
    return [
        Grid(source.name, sheet.title, None, _filled(source, enumerate(sheet.rows, 1)), sheet.merges)
        for sheet in read_worksheets(source)
        if keyword(sheet.title) not in map(keyword, source.choices.without_sheets)
    ]


def _filled(source: Source, rows: Iterable[tuple[int, Iterable[object]]]) -> list[tuple[int, list[Cell]]]:
    filled, count = [], 0
    for line, values in rows:
        cells = ["" if value is None else tidy_cell(value) for value in values]
        count += len(cells) or 1
        check_cells(source, count)
        if cells.count("") < len(cells):
            filled.append((line, cells))
    return filled


def tidy_cell(value: object) -> Cell:
    if isinstance(value, Marked):
        return value
    if isinstance(value, str):
        text = value.strip().strip("\ufeff\u200b")
        return _GUARDED_FORMULA.sub("", text) if text.startswith("'") else text
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return int(value) if float(value).is_integer() and abs(value) < 1e15 else value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date) else str(value)
