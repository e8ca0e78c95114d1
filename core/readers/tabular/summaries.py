"""Rows that sum up other rows. A name such as "Total" makes a row a suspect, and its numbers decide."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf

from core.readers.tabular.cells import NO_VALUE, number_readings
from core.readers.tabular.grids import Cell
from core.readers.tabular.number_formats import Marked

_WORDS = {
    "sum": r"(?:sub|grand|overall)?[ -]?totals?|sum|summe|gesamt|zwischensumme",
    "mean": r"(?:overall |grand )?(?:averages?|avg|mean)",
    "median": "median",
    "min": "min|minimum|lowest",
    "max": "max|maximum|highest",
    "count": "count",
    "stdev": r"st(?:d|andard)?\.? ?dev(?:iation)?",
}
SUMMARY_WORD = re.compile("|".join(rf"\b(?P<{kind}>{words})\b" for kind, words in _WORDS.items()), re.IGNORECASE)
_NO_NAME = re.compile(r"(sub|grand)[ -]?totals?\W*", re.IGNORECASE)
_MARKS = ".,"
MAX_NAME = 60
STALE = 0.02  # A total may be of rounded numbers, or a little out of date.

_Numbers = dict[tuple[int, str], float]
"""A row's numbers, by column and by the decimal mark that they were read with."""


@dataclass
class Summaries:
    """Places among the rows. The `doubtful` are named like a summary, but their numbers don't bear it out."""

    found: set[int] = field(default_factory=set)
    doubtful: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class _Suspect:
    """With `alone`, the word is the whole name. With `worded`, other cells have text of their own, as a record does."""

    name: str
    kind: str
    alone: bool
    worded: bool


@dataclass
class _Column:
    values: list[float] = field(default_factory=list)
    sum: float = 0
    min: float = inf
    max: float = -inf

    def statistic(self, kind: str) -> float:
        if kind in ("median", "stdev"):
            return statistics.median(self.values) if kind == "median" else statistics.stdev(self.values)
        count = len(self.values)
        return {"sum": self.sum, "mean": self.sum / count, "min": self.min, "max": self.max, "count": count}[kind]


class _Run:
    """Rows that a summary could be of."""

    def __init__(self, rows: Iterable[_Numbers] = ()) -> None:
        self.columns: dict[tuple[int, str], _Column] = defaultdict(_Column)
        for numbers in rows:
            self.add(numbers)

    def add(self, numbers: _Numbers) -> None:
        for key, number in numbers.items():
            column = self.columns[key]
            column.values.append(number)
            column.sum, column.min, column.max = column.sum + number, min(column.min, number), max(column.max, number)

    def gives(self, suspect: _Suspect, numbers: _Numbers, fewest: int) -> bool:
        """A totals row may hold means too, so one column is enough for it."""
        agreeing = set()
        for key, number in numbers.items():
            if (column := self.columns.get(key)) and len(column.values) >= max(fewest, 2 * (suspect.kind == "stdev")):
                rounding = 0.5 * 10.0 ** -len(f"{number:.15g}".partition(".")[2])
                stale = STALE * abs(number) if suspect.alone and suspect.kind == "sum" else 1e-9 * abs(number)
                if number and abs(column.statistic(suspect.kind) - number) <= max(rounding, stale):
                    agreeing.add(key[0])
        filled = len({at for (at, _), number in numbers.items() if number})
        needed = {"sum": 1, "mean": filled / 2}.get(suspect.kind, filled) if suspect.alone else filled
        return len(agreeing) >= max(needed, 1)


def find_summaries(rows: Sequence[list[Cell]]) -> Summaries:
    suspects = {at: s for at, cells in enumerate(rows) if (s := _suspect(cells, rows[at - 1] if at else []))}
    if not suspects:
        return Summaries()
    found = _borne_out(rows, suspects)
    # A name that is mostly a record's, such as the grade "Average", agrees with the rows above only by chance.
    named, agreed = Counter(s.name for s in suspects.values()), Counter(suspects[at].name for at in found)
    found = {at for at in found if 2 * agreed[suspects[at].name] > named[suspects[at].name] or at == len(rows) - 1}
    totals = {at for at, s in suspects.items() if s.alone and s.kind in ("sum", "mean") and named[s.name] == 1}
    return Summaries(found, {at for at in totals - found if _numbers(rows[at])})


def could_be_summary(cells: Sequence[Cell], previous: list[Cell]) -> bool:
    suspect = _suspect(cells, previous)
    return suspect is not None and not suspect.worded


def _borne_out(rows: Sequence[Sequence[Cell]], suspects: dict[int, _Suspect]) -> set[int]:
    numbers = [_numbers(cells) for cells in rows]
    records = [at for at in range(len(rows)) if rows[at] and at not in suspects]
    texts = Counter(column for at in records for column, cell in enumerate(rows[at]) if _is_text(cell))
    always_text = {column for column, count in texts.items() if count == len(records)}
    found: set[int] = set()
    group, above, others = _Run(), _Run(), _Run(numbers[at] for at in records)
    for at, cells in enumerate(rows):
        if (suspect := suspects.get(at)) and not suspect.worded:
            sparse = any(column >= len(cells) or cells[column] == "" for column in always_text)
            last = at == len(rows) - 1
            # Max may be a cow, so the rarer statistics count only beside another summary.
            among_others = at - 1 in found or (at + 1 in suspects and at > max(records[-1:], default=0))
            runs = (group, above, others) if among_others or suspect.kind in ("sum", "mean") else ()
            fewest = 1 if sparse or (suspect.alone and (found or (last and suspect.kind == "sum"))) else 2
            plain = _is_plainly_one(suspect, cells, sparse=sparse, last=last)
            if plain or any(run.gives(suspect, numbers[at], fewest) for run in runs):
                found.add(at)
                continue
        if at - 1 in found:
            group = _Run()
        group.add(numbers[at])
        above.add(numbers[at])
    return found


def _is_plainly_one(suspect: _Suspect, cells: Sequence[Cell], *, sparse: bool, last: bool) -> bool:
    """Whatever its numbers are. A `sparse` row leaves out text that every record has."""
    if _NO_NAME.fullmatch(suspect.name):
        return last or bool(_numbers(cells)) or any(str(cell).startswith("=") for cell in cells)
    if any(re.match(r"=(sum|subtotal|average|median|min|max|count|stdev)", str(cell).lower()) for cell in cells):
        return suspect.alone
    return suspect.alone and suspect.kind == "sum" and sparse and last


def _suspect(cells: Sequence[Cell], previous: list[Cell]) -> _Suspect | None:
    """Cells that only repeat the row above, such as a group's name, say nothing of their own."""
    for at, cell in ((at, cell) for at, cell in enumerate(cells) if cell != ""):
        word = SUMMARY_WORD.search(cell) if isinstance(cell, str) and len(cell) <= MAX_NAME else None
        if word:
            before, after = (
                re.search(r"\w", text) for text in (word.string[: word.start()], word.string[word.end() :])
            )
            if before and after:
                return None
            rest = (other for n, other in enumerate(cells) if n > at and previous[n : n + 1] != [other])
            return _Suspect(word.string.lower(), word.lastgroup or "", not (before or after), any(map(_is_text, rest)))
        if previous[at : at + 1] != [cell]:
            break
    return None


def _is_text(cell: Cell) -> bool:
    blank = not isinstance(cell, str) or cell.lower() in NO_VALUE or cell.lower() == "all" or cell[0] in "=#"
    return not (blank or _readings(cell))


def _readings(cell: Cell) -> dict[str, int | float]:
    if isinstance(cell, str) and not isinstance(cell, Marked):
        return number_readings(cell.removesuffix("%")) if len(cell) <= MAX_NAME else {}
    return dict.fromkeys(_MARKS, cell.number if isinstance(cell, Marked) else cell)


def _numbers(cells: Sequence[Cell]) -> _Numbers:
    return {(at, mark): n for at, cell in enumerate(cells) if cell != "" for mark, n in _readings(cell).items()}
