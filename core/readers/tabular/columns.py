"""What a column of an entity table holds: numbers in some unit, dates, lists or text."""

import re
from collections.abc import Callable

from core.errors import InputError
from core.language.dates import date_readings
from core.readers.tabular.cells import NO_VALUE, number_readings, split_list
from core.readers.tabular.number_formats import Marked
from core.readers.tabular.tables import Row, Table
from core.records.graph import Value, moment

MOSTLY = 0.8  # A column with this share of numbers is one of numbers, and its other cells are mistakes.
_CODE = re.compile(r"(^|_)(id|code|zip|zipcode|postcode|phone|isbn|sku|no)$")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*|(\d{1,2}\w{0,2}[ -])?[A-Za-z]{3,9}\.?[ -](\d{1,2},? )?\d{2,4}")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]|#{3,}|Err:\d{3}")
_SLIP = re.compile(r"-?inf|(?:about|approx\.?|ca\.?|~|[<>]) ?[\d.,]+", re.IGNORECASE)
UNIT = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]")


def is_number(text: str) -> bool:
    return bool(number_readings(text.removesuffix("%")))


def is_date(text: str) -> bool:
    return moment(text[:19]) is not None or bool(_DATE.fullmatch(text) and date_readings(text))


def column_unit(table: Table, column: str) -> str:
    cells = [row.cells[column] for row in table.rows if column in row.cells]
    marks = {cell.unit for cell in cells if isinstance(cell, Marked)}
    if "%" in marks and any(not isinstance(cell, str) and 0 < abs(cell) <= 1 for cell in cells):
        raise InputError(f"{table.name}, column {column!r}: it mixes percentages and fractions. Format them alike.")
    if found := UNIT.search(column):
        return found[1].strip()
    texts = [_text(row, column) for row in table.rows if column in row.cells]
    marks |= {mark for text in texts for mark in re.findall(r"[$€£¥₹%]", text)}
    if len(marks) > 1 and all(is_number(text) for text in texts if text.lower() not in NO_VALUE):
        raise InputError(f"{table.name}, column {column!r}: it mixes {' and '.join(sorted(marks))}. Use one unit.")
    return marks.pop() if len(marks) == 1 else ""


def column_reader(table: Table, column: str, name: str) -> Callable[[Row], Value | None]:
    """How the cells of a column are read: as numbers, dates, lists or text, by what the column holds."""
    texts = [text for row in table.rows if (text := _text(row, column)).lower() not in NO_VALUE]
    coded = _CODE.search(name) or any(re.fullmatch(r"0\d+|\d{16,}", text) for text in texts)
    if texts and all(moment(text[:19]) is not None for text in texts):
        return lambda row: row.text(column)[:19].replace("T", " ") if moment(row.text(column)[:19]) else None
    texts = [text for text in texts if not _FORMULA_ERROR.fullmatch(text)]  # They say nothing of the column's kind.
    numbers, slips = sum(map(is_number, texts)), sum(bool(_SLIP.fullmatch(text)) for text in texts)
    if (
        numbers
        and not coded
        and (numbers >= MOSTLY * len(texts) or (numbers > slips and numbers + slips == len(texts)))
    ):
        return lambda row: table.number(_without_percent(row, column), column)
    if texts and sum(map(is_date, texts)) >= MOSTLY * len(texts):
        return lambda row: day.isoformat() if (day := table.date(row, column)) else None
    if any(re.search(r"[;|]|^\[.*\]$", text) for text in texts) and not any(". " in text for text in texts):
        return lambda row: tuple(split_list(row.text(column), commas=False)) or None
    return lambda row: " ".join(row.text(column).split()) or None


def _text(row: Row, column: str) -> str:
    """Without the sign that a workbook's format gives it, which can be that of any currency."""
    cell = row.cells.get(column, "")
    return str(cell.number if isinstance(cell, Marked) else cell)


def _without_percent(row: Row, column: str) -> Row:
    text = _text(row, column)
    return Row(row.where, row.line, {column: text[:-1].strip()}) if text.endswith("%") else row
