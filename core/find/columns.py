"""The columns that a catalogue adds to a tool's own fields: what kind each is, and its cells in one spelling."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from core.find.names import tokens
from core.find.ontology import stems
from core.language.dates import date_readings, day_comes_first
from core.language.money import NUMBER, number
from core.records.tool import Tool
from core.text import keyword, words

Kind = Literal["number", "year", "date", "flag", "text"]
Cell = list[str] | list[float]
MOST = 0.7  # A column is of a kind if this share of its filled cells are.
MAX_VALUE_CHARS = 40
# Units that convert into each other: what each measures, and its size.
UNITS = {
    **{unit: ("bytes", 1000.0**power) for power, unit in enumerate(("kb", "mb", "gb", "tb", "pb"))},
    "ms": ("time", 0.001),
    **dict.fromkeys(("s", "sec", "second", "seconds"), ("time", 1.0)),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), ("time", 60.0)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), ("time", 3600.0)),
    **dict.fromkeys(("day", "days"), ("time", 86400.0)),
    **dict.fromkeys(("week", "weeks"), ("time", 604800.0)),
}
_BLANK = {"", "-", "?", "n/a", "na", "unknown", "null", "tbd"}
_FLAGS = dict.fromkeys(("yes", "y", "true", "x", "✓"), "yes") | dict.fromkeys(("no", "n", "false"), "no")
_QUANTITY = re.compile(rf"[$€£~]? ?(-?)({NUMBER}\d*)\+? ?([a-z]+|%|/ ?\d+)?")
_NAME_FILLERS = frozenset(stems("has is supports max min maximum minimum number num count total per"))


@dataclass(frozen=True)
class Column:
    """`cells` has an entry for each tool that fills it. A date is ISO text, and a flag is "yes" or "no"."""

    name: str
    kind: Kind
    cells: dict[str, Cell] = field(hash=False)
    unit: str = ""

    @cached_property
    def name_stems(self) -> frozenset[str]:
        """Any of them names the column: "users" for max_users."""
        return frozenset(stems(self.name)) - _NAME_FILLERS or frozenset(stems(self.name))

    @cached_property
    def values(self) -> dict[tuple[str, ...], str]:
        """The short texts that it holds, by their words."""
        held = (str(value) for cell in self.cells.values() for value in cell) if self.kind == "text" else ()
        return {key: value for value in held if len(value) <= MAX_VALUE_CHARS and (key := tuple(tokens(value)))}

    @cached_property
    def holds_lists(self) -> bool:
        return any(len(cell) > 1 for cell in self.cells.values())

    @cached_property
    def numbers(self) -> list[float]:
        held = (value for cell in self.cells.values() for value in cell)
        return sorted(value for value in held if isinstance(value, float) and math.isfinite(value))


def converted(amount: float, unit: str, to: str) -> float | None:
    """None if the units measure different things. An amount with no known unit stays as it is."""
    if unit not in UNITS or to not in UNITS:
        return amount
    return round(amount * UNITS[unit][1] / UNITS[to][1], 9) if UNITS[unit][0] == UNITS[to][0] else None


def read_columns(tools: Sequence[Tool]) -> dict[str, Column]:
    filled: dict[str, dict[str, list[str]]] = {}
    for tool in tools:
        for name, held in (tool.model_extra or {}).items():
            texts = [str(item).strip() for item in (held if isinstance(held, list) else [held]) if item is not None]
            if texts := [text for text in texts if text.lower() not in _BLANK]:
                filled.setdefault(name, {})[tool.id] = texts
    return {name: _typed(name, cells) for name, cells in filled.items()}


def _typed(name: str, cells: dict[str, list[str]]) -> Column:
    first = {id: keyword(texts[0]) for id, texts in cells.items()}
    enough = MOST * len(cells)
    flags = _FLAGS | ({"1": "yes", "0": "no"} if set(first.values()) == {"0", "1"} else {})
    if sum(text in flags for text in first.values()) >= enough:
        return Column(name, "flag", {id: [flags[text]] for id, text in first.items() if text in flags})
    quantities = {id: found for id, text in first.items() if (found := _QUANTITY.fullmatch(text))}
    unlimited = [id for id, text in first.items() if text in ("unlimited", "no limit", "∞")]
    if quantities and len(quantities) + len(unlimited) >= enough:
        return _numeric(name, quantities, unlimited)
    dated = {id: text for id, text in first.items() if re.search(r"\d{4}|\d[./-]\d+[./-]\d", text)}
    if len(dated) >= enough and sum(bool(date_readings(text)) for text in dated.values()) >= enough:
        day_first = day_comes_first(dated.values())
        return Column(name, "date", {id: day for id, text in dated.items() if (day := _day(text, day_first))})
    return Column(name, "text", {id: [item for text in texts for item in _items(text)] for id, texts in cells.items()})


def _numeric(name: str, quantities: dict[str, re.Match[str]], unlimited: Sequence[str]) -> Column:
    units = Counter(found[3] for found in quantities.values() if found[3] in UNITS)
    named = [word for word in words(name)[1:] if word in UNITS]
    unit = next(iter([*named, *(unit for unit, _ in units.most_common(1))]), "")
    cells: dict[str, Cell] = {id: [math.inf] for id in unlimited}
    for id, found in quantities.items():
        if (amount := converted(number(found[2]) * (-1 if found[1] else 1), found[3] or "", unit)) is not None:
            cells[id] = [amount]
    years = all(re.fullmatch(r"(?:19|20)\d\d(?:\.0)?", found[0]) for found in quantities.values())
    return Column(name, "year" if years and not unit else "number", cells, unit)


def _day(text: str, day_first: bool | None) -> list[str]:
    """A date that could be two days is unknown, unless the column's other dates settle the order."""
    if re.fullmatch(r"\d{4}(?:-\d\d)?", text):
        return [text]
    readings = date_readings(text)
    days = {readings[day_first]} if day_first is not None and day_first in readings else set(readings.values())
    return [days.pop().isoformat()] if len(days) == 1 else []


def _items(text: str) -> list[str]:
    """A cell such as "Rust, Go" is a list. A sentence is not."""
    items = [item.strip() for item in re.split(r"[;,|]| / ", text) if item.strip()]
    return items if all(len(item.split()) <= 4 for item in items) else [text]
