"""The visible sheets of a workbook: .xlsx, .xls or .ods.

python-calamine can read all three, but it shows neither number formats nor formulas that were never worked out. So
openpyxl reads the cells of an .xlsx, where 14% must not become 0.14.
"""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import isfinite
from typing import Any
from zipfile import ZipFile

from core import limits
from core.errors import InputError
from core.readers.files.archives import is_zip, open_zip
from core.readers.files.source import Source
from core.readers.tabular.number_formats import as_shown

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".ods"})
"""Not `.xls`, as many programs give that ending to text with tabs."""
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


@dataclass(frozen=True)
class Merge:
    """A cell that is merged with those below it. Lines count from 1, and columns from 0."""

    column: int
    first_line: int
    last_line: int


@dataclass(frozen=True)
class Worksheet:
    title: str
    rows: list[list[object]]
    merges: list[Merge]


def is_workbook(source: Source) -> bool:
    return is_zip(source) or source.data.startswith(_OLD_EXCEL)


def read_worksheets(source: Source) -> list[Worksheet]:
    archive = open_zip(source, limits.MAX_WORKBOOK_BYTES) if is_zip(source) else None
    try:
        if archive is None:
            return _with_calamine(source)
        return _ods(source, archive) if "content.xml" in archive.namelist() else _xlsx(source, archive)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged part.
        raise InputError(
            f"{source.name}: can't be read as a workbook; it is damaged, or has a password. "
            "Save it as a plain .xlsx or as CSV."
        ) from error


def check_cells(source: Source, count: int) -> None:
    if count > limits.MAX_CELLS:
        raise InputError(f"{source.name}: a sheet has more than the limit of {limits.MAX_CELLS:,} cells.")


def _xlsx(source: Source, archive: ZipFile) -> list[Worksheet]:
    import openpyxl

    calculated, merged = True, False
    for part in _parts(archive):
        # A program's workbook has formulas without values. Read as text, they can't pass for empty cells.
        calculated &= not (b"</f>" in part and _UNCALCULATED.search(part))
        merged |= b"mergeCell " in part
    with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
        book = openpyxl.load_workbook(io.BytesIO(source.data), True, data_only=calculated, keep_links=False)
        sheets = {}
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Many programs write them wrongly.
                sheets[sheet.title] = list(_xlsx_rows(source, sheet.iter_rows()))
    if not merged:
        return [Worksheet(title, rows, []) for title, rows in sheets.items()]
    # openpyxl lists merged cells only when it holds a whole workbook in memory.
    for rows in sheets.values():
        check_cells(source, len(rows) * max(map(len, rows), default=0))
    same_book = _calamine(source)
    return [Worksheet(title, rows, _merges(same_book.get_sheet_by_name(title))) for title, rows in sheets.items()]


def _xlsx_rows(source: Source, rows: Iterable[Iterable[Any]]) -> Iterator[list[object]]:
    count = 0
    for row in rows:
        yield (values := list(map(_xlsx_value, row)))
        check_cells(source, count := count + (len(values) or 1))


def _xlsx_value(cell: Any) -> object:
    if isinstance(value := cell.value, str):
        return value.replace("_x000D_", "")  # openpyxl leaves Excel's escape for a carriage return in the text.
    if type(value) not in (int, float) or not isfinite(value):
        return value
    try:
        return as_shown(value, cell.number_format)
    except IndexError:  # Its style is not in the workbook.
        return value


def _ods(source: Source, archive: ZipFile) -> list[Worksheet]:
    """python-calamine passes over an .ods file's merged cells, currencies and errors, so they are put back."""
    from core.readers.tabular.ods import marked_cells

    content = archive.open("content.xml").read(archive.getinfo("content.xml").file_size + 1)
    marked = list(marked_cells(content, lambda count: check_cells(source, count)))
    sheets = {sheet.title: sheet for sheet in _with_calamine(source)}
    for cell in marked:
        if sheet := sheets.get(cell.sheet):
            if cell.rows_spanned > 1:
                sheet.merges.append(Merge(cell.column, cell.row + 1, cell.row + cell.rows_spanned))
            if cell.value is not None and cell.row < len(sheet.rows) and cell.column < len(sheet.rows[cell.row]):
                sheet.rows[cell.row][cell.column] = cell.value
    return list(sheets.values())


def _with_calamine(source: Source) -> list[Worksheet]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    book, sheets = _calamine(source), []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name)
            sheets.append(Worksheet(about.name, sheet.to_python(skip_empty_area=False), _merges(sheet)))
    return sheets


def _calamine(source: Source) -> Any:
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(source.data))


def _merges(sheet: Any) -> list[Merge]:
    ranges = sheet.merged_cell_ranges or ()
    return [Merge(column, top + 1, bottom + 1) for (top, column), (bottom, _) in ranges if bottom > top]


def _parts(archive: ZipFile) -> Iterator[bytes]:
    """Reading by the declared size fails the checksum of a part that lies about it."""
    return (archive.open(member).read(member.file_size + 1) for member in archive.infolist())
