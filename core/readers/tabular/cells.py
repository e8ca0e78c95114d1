"""Names, numbers, dates and lists, as people type them. A `ValueError` says what is wrong with the value."""

import ast
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import Any

from core.language.dates import date_readings
from core.language.money import CURRENCY
from core.readers.structured.values import checked_value
from core.text import fold

NO_VALUE = frozenset({"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unknown", "tbd"})
_LITERAL_CHARS = 100_000  # Python's parser needs hundreds of bytes for each character.
_AS_ASCII = str.maketrans("０１２３４５６７８９．，－−", "0123456789.,--")
_UNIT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CURRENCY = re.compile(rf"{CURRENCY}|tokens?\b")
_GROUP_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_NUMBER = {
    ".": re.compile(r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"),
    ",": re.compile(r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?"),
}
_BULLET = re.compile(r"^(?:[-*]\s+|[•·▪◦]\s*|(?:step\s*)?\d{1,3}[.):]\s+)", re.IGNORECASE)
_OUTSIDE_BRACKETS = r"(?![^()]{0,200}\))"
_LIST_MARKS = [re.compile(mark + _OUTSIDE_BRACKETS) for mark in (";", r"\|")]
_COMMA = re.compile(r"(?:(?<!\d),|,(?!\d{3}\b))" + _OUTSIDE_BRACKETS)


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """One spelling for "Download cost (tokens)", "downloadCost" and "DOWNLOAD_COST"."""
    folded = fold(name).replace("#", "number")
    return re.sub(r"[\W_]+", "", _UNIT.sub("", folded)) or re.sub(r"[\W_]+", "", folded)


def match_names(names: Iterable[str], aliases: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """For each field, the column or key that holds it: its own name, or else the first of its aliases that is there."""
    listed = list(names)
    matched = {field: field for field in aliases if field in listed}
    free: dict[str, list[str]] = {}
    for name in listed:
        if name not in matched:
            free.setdefault(plain_name(name), []).append(name)
    own = [(field, field) for field in aliases]
    others = [(field, alias) for field in aliases for alias in aliases[field]]
    for field, alias in own + others:
        if field not in matched and (found := free.get(plain_name(alias))):
            matched[field] = found.pop(0)
    return matched


def slug(name: str) -> str:
    """An id made from a name, in any script."""
    return "_".join(re.findall(r"[^\W_]+[+#]*", fold(name)))


def number_readings(text: str) -> dict[str, int | float]:
    """The number under each decimal mark that can spell it: two readings for "1,234", one for "1,5", none for "x"."""
    bare = _GROUP_SPACE.sub("", _CURRENCY.sub("", text.lower().translate(_AS_ASCII)).strip())
    bare = re.sub(r"^\((.*)\)$", r"-\1", bare) if len(bare) < 60 else ""
    readings: dict[str, int | float] = {}
    for mark, grouping in (".,", ",."):
        if _NUMBER[mark].fullmatch(bare):
            digits = bare.replace(grouping, "").replace(mark, ".")
            if math.isfinite(float(digits)):
                readings[mark] = int(digits) if digits.lstrip("+-").isdigit() else float(digits)
    return readings


def parse_number(text: str, mark: str | None = None) -> int | float | None:
    """None for a blank or "n/a". `mark` is the decimal mark to assume where the text allows both."""
    if text.strip().lower() in NO_VALUE:
        return None
    readings = number_readings(text)
    if not readings:
        raise ValueError(f"{text[:40]!r} is not a number")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark is None:
        low, high = sorted(readings.values(), key=abs)
        raise ValueError(f"{text!r} could be {high} or {low}; write it without a thousands separator, or add a decimal")
    return readings[mark]


def parse_date(text: str, day_first: bool | None = None) -> date | None:
    """None for a blank or "n/a". `day_first` is the order to assume where the text allows both."""
    if text.strip().lower() in NO_VALUE:
        return None
    readings = date_readings(text.strip())
    if not readings:
        raise ValueError(f"{text[:40]!r} is not a date")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if day_first is None:
        raise ValueError(f"{text!r} could be {readings[True]} or {readings[False]}; write it as one of those")
    return readings[day_first]


def embedded_value(text: str) -> Any:
    """The list or object that a cell spells in JSON or as Python prints it, or else None."""
    if text[:1] + text[-1:] in ("[]", "{}"):
        for parse in (json.loads, ast.literal_eval) if len(text) < _LITERAL_CHARS else (json.loads,):
            try:
                return checked_value(parse(text))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return None


def split_list(text: str, *, commas: bool = True) -> list[str]:
    """A JSON list, or items one a line or between semicolons, bars or (unless they are sentences) commas."""
    if isinstance(listed := embedded_value(text.strip()), list):
        return [str(item).strip() for item in listed if item not in (None, "")]
    items = text.splitlines()
    for mark in [*_LIST_MARKS, *([_COMMA] if commas else [])]:
        if len(items) == 1:
            items = mark.split(text)
    return [item for item in (_BULLET.sub("", item.strip()) for item in items) if item]
