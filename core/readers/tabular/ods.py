"""The cells of an OpenDocument spreadsheet that are more than their value: merged ones, money, percentages, errors."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from core.readers.tabular.number_formats import Marked

_TABLE, _OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office"))
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


@dataclass(frozen=True)
class MarkedCell:
    """Rows and columns count from 0. `value` is None where the plain value will do."""

    sheet: str
    row: int
    column: int
    rows_spanned: int
    value: str | None


def marked_cells(content: bytes, check_size: Callable[[int], None]) -> Iterator[MarkedCell]:
    """`check_size` hears how many cells a sheet fills, as one short element may stand for a million rows."""
    sheet, row, width = "", 0, 0
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            sheet, row, width = element.get(f"{_TABLE}name", ""), 0, 0
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            rows, columns = range(row, row + _count(element, "rows-repeated")), range(0)
            for cell in element:
                columns = range(columns.stop, columns.stop + _count(cell, "columns-repeated"))
                if len(cell) or cell.get(f"{_OFFICE}value-type"):
                    check_size(rows.stop * (width := max(width, columns.stop)))
                    spanned, value = _count(cell, "rows-spanned"), _shown(cell)
                    if spanned > 1 or value:
                        yield from (MarkedCell(sheet, *at, spanned, value) for at in product(rows, columns))
            row = rows.stop
            element.clear()


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{name}", 1)), 1)


def _shown(cell: Element) -> str | None:
    if cell.get(f"{_CALC}value-type") == "error":
        return "".join(cell.itertext())
    kind, value = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_OFFICE}value", "0")
    if kind == "percentage":
        return Marked.of(Decimal(value) * 100, "%")
    unit = cell.get(f"{_OFFICE}currency")
    return Marked.of(Decimal(value), unit) if kind == "currency" and unit else None
