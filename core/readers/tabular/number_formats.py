"""A workbook's number as its format shows it, where that changes what it means: 14% or €20."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import Self

from core.language.money import CURRENCY

_PADDING = re.compile(r'("[^"]*"|\\.|\[[^\]]*\])|[_*].')
_LITERAL = re.compile(r'"([^"]*)"|((?:\\.)+)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]')
_CURRENCY_WORD = re.compile(rf"(?i:{CURRENCY})\.?|Fr\.|Ft|lei|R")  # The last four are money only in a number format.


class Marked(str):
    """The text of a number with its `unit`. It keeps every digit, though the sheet may show fewer."""

    __slots__ = ("number", "unit")
    number: int | float
    unit: str

    @classmethod
    def of(cls, exact: Decimal, unit: str) -> Self:
        digits = f"{abs(exact).normalize():f}"
        digits += "0" * bool(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits))  # Or it could be read as thousands.
        text = (
            f"{digits}%" if unit == "%" else f"{digits} {unit}" if unit[-1] == "." or unit.isalpha() else unit + digits
        )
        marked = cls("-" * (exact < 0) + text)
        marked.number, marked.unit = int(exact) if exact == int(exact) else float(exact), unit
        return marked


def as_shown(number: int | float, format: str) -> int | float | Marked:
    unit, scale = _unit(format)
    return Marked.of(Decimal(f"{number:.15g}") * scale, unit) if unit else number


@lru_cache(maxsize=256)
def _unit(format: str) -> tuple[str, int]:
    """A bare % multiplies by 100, but one in quotes is only written after the number."""
    format = _PADDING.sub(lambda found: found[1] or "", format)
    bare = _LITERAL.sub("", format)
    if "%" in bare:
        return "%", 100
    for quoted, escaped, currency in _LITERAL.findall(format):
        text = (quoted or escaped.replace("\\", "") or currency).strip(" \xa0()-")
        if text and (currency or text == "%" or _CURRENCY_WORD.fullmatch(text) or any(map(_is_sign, text))):
            return text, 1
    return next(filter(_is_sign, bare), ""), 1


def _is_sign(character: str) -> bool:
    return unicodedata.category(character) == "Sc"
