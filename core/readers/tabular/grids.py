"""The cells of a CSV file or a workbook's sheets, before any row is taken for the header."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import islice
from math import isfinite
from typing import Any

from core import limits
from core.errors import InputError
from core.readers.files.archives import is_zip, open_zip
from core.readers.files.source import Source, once
from core.readers.tabular.number_formats import Marked, as_shown

Cell = str | int | float
"""Trimmed text, or a workbook's number. A workbook's date is ISO text, and its percentage or money `Marked` text."""

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm"})
DELIMITERS = ",;\t|"
SAMPLE_ROWS = 100
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_GUARDED_FORMULA = re.compile(r"^'(?='*[=+\-@])")
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
csv.field_size_limit(limits.MAX_FILE_BYTES)


@dataclass(frozen=True)
class Grid:
    """`rows` are (line, cells), without the empty rows. A workbook's sheet has no delimiter."""

    source_name: str
    sheet: str | None
    delimiter: str | None
    rows: list[tuple[int, list[Cell]]]

    @property
    def name(self) -> str:
        return self.source_name if self.sheet is None else f"{self.source_name}, sheet {self.sheet!r}"

    def where(self, line: int) -> str:
        return f"{self.name}, {'line' if self.sheet is None else 'row'} {line}"


@once
def read_grids(source: Source) -> list[Grid]:
    """One for a CSV file, and one for each visible sheet of a workbook."""
    if is_zip(source):
        return _workbook_grids(source)
    if source.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source.name}: an old or password-protected workbook. Save it as a plain .xlsx or as CSV.")
    if source.suffix in WORKBOOK_SUFFIXES:
        raise InputError(f"{source.name}: not an Excel workbook. If it is CSV, give it the ending .csv.")
    text = source.text.rstrip("\x1a")
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _evenness(text[:200_000], candidate))
    check_cells(source, text.count(delimiter) + text.count("\n"))
    return [Grid(source.name, None, delimiter, _filled(source, _csv_rows(source, text, delimiter)))]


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
    archive = open_zip(source, limits.MAX_WORKBOOK_BYTES)
    import openpyxl

    try:
        # Reading by the declared size fails the checksum of a part that lies about it.
        parts = (archive.open(member).read(member.file_size + 1) for member in archive.infolist())
        # A program's workbook has formulas without values. Read as text, they can't pass for empty cells.
        calculated = not sum(b"</f>" in part and bool(_UNCALCULATED.search(part)) for part in parts)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            book = openpyxl.load_workbook(io.BytesIO(source.data), True, data_only=calculated, keep_links=False)
            grids = []
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Many programs write them wrongly.
                    rows = _filled(source, _sheet_rows(sheet.iter_rows()))
                    grids.append(Grid(source.name, sheet.title, None, rows))
            return grids
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged part.
        raise InputError(
            f"{source.name}: can't be read as an Excel workbook. Save it again as .xlsx or CSV."
        ) from error


def _sheet_rows(rows: Iterable[Iterable[Any]]) -> Iterator[tuple[int, Iterable[object]]]:
    for line, row in enumerate(rows, 1):
        yield line, map(_sheet_value, row)


def _sheet_value(cell: Any) -> object:
    if isinstance(value := cell.value, str):
        return value.replace("_x000D_", "")  # openpyxl leaves Excel's escape for a carriage return in the text.
    if type(value) not in (int, float) or not isfinite(value):
        return value
    try:
        return as_shown(value, cell.number_format)
    except IndexError:  # Its style is not in the workbook.
        return value


def _filled(source: Source, rows: Iterable[tuple[int, Iterable[object]]]) -> list[tuple[int, list[Cell]]]:
    filled, count = [], 0
    for line, values in rows:
        cells = ["" if value is None else tidy_cell(value) for value in values]
        count += len(cells) or 1
        check_cells(source, count)
        if cells.count("") < len(cells):
            filled.append((line, cells))
    return filled


def check_cells(source: Source, count: int) -> None:
    if count > limits.MAX_CELLS:
        raise InputError(f"{source.name}: a sheet has more than the limit of {limits.MAX_CELLS:,} cells.")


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
