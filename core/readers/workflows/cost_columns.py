"""Which of a sheet's columns hold costs, and in what unit."""

import re
from collections import Counter
from collections.abc import Iterable

from core.errors import InputError
from core.language.cost_units import UNIT_WORD, unit_in
from core.readers.tabular.tables import Row, Table
from core.readers.workflows.fields import COSTS, is_free
from core.text import fold, split_identifiers

_PRICE = r"costs?|prices?|fees?|charges?"
_ONCE = r"set ?up|download|install(?:ation)?|(?:one|once)(?: ?(?:time|off))?|up ?front|initial|fixed"
_EACH_RUN = r"run(?:s|ning)?|exec(?:ution)?|use|usage|call|job|variable"
_FILLER = r"per|each|an?|in|to|of|est(?:imated)?|avg|average|approx|unit|list|new|current|workflow|k|thousands?"
_HEADER_UNIT = re.compile(r"[(\[](?:in )?(cents|pence|points|seconds|minutes|hours|days)[)\]]")
_THOUSANDS = re.compile(r"[(\[][^)\]]*(?:\bk\b|\bthousands?\b|000s?\b)")
_KNOWN = re.compile(rf"\b(?:{_PRICE}|{_ONCE}|{_EACH_RUN}|{_FILLER})\b|{UNIT_WORD}")


def find_costs(columns: Iterable[str]) -> dict[str, str]:
    """The column of each cost, by its words: "Tokens (setup)", "Price per run", or just "Price".

    Every word must fit, so "Cost centre" and "Monthly fee" are no costs of a workflow.
    """
    found: dict[str, str] = {}
    for column in sorted(columns, key=is_plain_price):
        words = _words(column)
        if re.search(rf"\b(?:{_PRICE})\b|{UNIT_WORD}", words) and not _KNOWN.sub("", words).strip():
            found.setdefault("download_cost" if re.search(rf"\b(?:{_ONCE})\b", words) else "execution_cost", column)
    return found


def is_plain_price(column: str) -> bool:
    """Whether the header says nothing of when the cost is paid, as in any list of things for sale."""
    return not re.search(rf"\b(?:{_ONCE}|{_EACH_RUN})\b", _words(column))


def sheet_unit(table: Table, columns: dict[str, str]) -> str | None:
    """The unit that the headers of the costs name, or else that which most of their cells do."""
    costs = [columns[name] for name in COSTS if name in columns]
    named = {unit: column for column in costs if (unit := _header_unit(table.as_typed(column)))}
    if len(named) > 1:
        said = " and ".join(f"{column!r} is in {unit}" for unit, column in named.items())
        raise InputError(f"{table.name}: {said}. A collection has one unit of cost: convert one, or leave it out.")
    if named or "cost_unit" in columns:
        return next(iter(named), None)
    units = Counter(filter(None, (unit_in(row.text(column)) for row in table.rows for column in costs)))
    return max(units, key=units.__getitem__, default=None)


def read_cost(table: Table, row: Row, column: str, unit: str | None) -> int | float | None:
    text = row.text(column)
    if is_free(text):
        return 0
    # Money has decimals, so "1.125" is a thousand only where the decimal mark is a comma.
    amount = table.number(row, column, whole=not (unit or "").isupper() or "," in text or table.delimiter == ";")
    own = unit_in(text)
    some_dollar = "$" in text and own == "USD" and (unit or "").endswith(("D", "MXN", "BRL"))
    if unit and own and own != unit.removeprefix("thousand ") and not some_dollar:
        raise InputError(f"{row.where}, column {column!r}: {text!r} is in {own}, but the other costs are in {unit}.")
    return amount


def _header_unit(header: str) -> str | None:
    text = fold(header)
    unit = unit_in(text) or next(iter(_HEADER_UNIT.findall(text)), None)
    return f"thousand {unit or 'tokens'}" if _THOUSANDS.search(text) else unit


def _words(column: str) -> str:
    return " ".join(re.sub(r"[-_/.,:()\[\]]", " ", _HEADER_UNIT.sub("", fold(split_identifiers(column)))).split())
