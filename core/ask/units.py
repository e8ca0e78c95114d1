"""Units of measure: their spellings, and conversion between those of one dimension."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from core.text import fold


@dataclass(frozen=True)
class Unit:
    symbol: str
    dimension: str
    size: float = 1.0
    offset: float = 0.0


def vocabulary(name: str) -> str:
    return files("core.ask").joinpath("vocabulary", name).read_text(encoding="utf-8")


@cache
def spellings() -> dict[str, list[Unit]]:
    """A spelling can name several: "F" is feet in a log, and Fahrenheit beside a temperature."""
    table: dict[str, list[Unit]] = {}
    for line in vocabulary("units.txt").splitlines()[1:]:
        head, _, others = line.partition(" = ")
        symbol, dimension, *numbers = head.split(" | ")
        for spelling in (symbol, *others.split(", ")):
            table.setdefault(fold(spelling), []).append(Unit(symbol, dimension, *map(float, numbers)))
    return table


def _readings(spelling: str) -> list[Unit]:
    return spellings().get(fold(spelling)) or [Unit(spelling, fold(spelling))]


def symbol(spelling: str) -> str:
    """Our own spelling of a unit, if we know it."""
    return _readings(spelling)[0].symbol


def of_column(declared: str | None, words: tuple[str, ...]) -> Unit | None:
    """A column's unit, or the one that its name ends in. `price_per_kg` is not in kilograms."""
    named = words[-1] if words and "per" not in words and len(words[-1]) > 1 and words[-1] not in ("in", "min") else ""
    return next(iter(spellings().get(fold(declared or named), ())), None)


def convert(number: float, given: str, wanted: str) -> float | None:
    """None if the two don't measure the same thing."""
    for a in _readings(given):
        for b in _readings(wanted):
            if a.dimension == b.dimension:
                # Rounded, so that 1,000 ft is 304.8 m and meets a row at that depth.
                return number if a == b else float(f"{(number * a.size + a.offset - b.offset) / b.size:.13g}")
    return None


def is_rate(unit: str) -> bool:
    """Values of a rate can be added across places, but not across times."""
    return bool(re.search(r"/(s|h|d|day|hr)$|^mph$", _readings(unit)[0].symbol.lower()))


def unit_in(description: str) -> str:
    """The unit that a text such as "Discharge, cubic feet per second" spells out, or ""."""
    text = fold(description)
    found = [s for s in spellings() if len(s) > 3 and re.search(rf"\b{re.escape(s)}\b", text)]
    return spellings()[min(found, key=lambda s: (text.index(s), -len(s)))][0].symbol if found else ""
