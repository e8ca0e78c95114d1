"""What a column of a table holds: numbers in some unit, dates, lists or text.

A sample of the cells decides. Then every different text is read once, the plainly written ones all together.
"""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError
from core.language.dates import date_readings, day_comes_first
from core.language.words import singular
from core.readers.tabular.by_column import Sheet
from core.readers.tabular.cells import NO_VALUE, number_readings, parse_date, parse_number, split_list
from core.readers.tabular.number_formats import Marked
from core.readers.tabular.tables import decimal_mark
from core.records.columns import TEXTS, Array, Mask, as_numpy, matching, text_column
from core.records.graph import MOMENT, is_code_name, moment

T = TypeVar("T")
MOSTLY = 0.8  # A column with this share of numbers is one of numbers, and its other cells are mistakes.
SAMPLE = 2_000
ITEM_WORDS = 4  # Longer parts between semicolons are clauses, not the items of a list.
UNIT = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*|(\d{1,2}\w{0,2}[ -])?[A-Za-z]{3,9}\.?[ -](\d{1,2},? )?\d{2,4}")
_DATE_NAME = re.compile(r"(?<!to)_(date|datetime)$|^(date|datum|fecha)(_|$)|_(at|on)$|^(day|dob|birthdate|timestamp)$")
_DAY_NUMBER = re.compile(r"[2-5]\d{4}([.,]\d+)?|(19|20)\d\d[01]\d[0-3]\d")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]|#{3,}|Err:\d{3}")
_SLIP = re.compile(r"-?inf|(?:about|approx\.?|ca\.?|~|[<>]) ?[\d.,]+", re.IGNORECASE)
_HTML_ENTITY = re.compile(r"&#?\w+;")
_WHOLE, _DECIMAL = r"^-?\d{1,15}$", r"^-?(\d{1,15}\.(\d{1,2}|\d{4,20})|(0|\d{4,15})\.\d{3})$"  # 1.234 may be 1,234.
_NULLS = ["NULL", "null", "NaN", "nan", "N/A", "n/a", "#N/A", "\\N"]
"""What programs write for an empty cell. Among texts, "none" and "unknown" are values."""


def is_number(text: str) -> bool:
    return bool(number_readings(text.removesuffix("%")))


def is_date(text: str) -> bool:
    return moment(text[:19]) is not None or bool(_DATE.fullmatch(text) and date_readings(text))


class SheetColumns:
    """Reads the columns of one sheet. Each can settle what another leaves open, such as the decimal mark."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.columns = {heading: Column(self, heading) for heading in sheet.cells}

    @cached_property
    def marks(self) -> set[str]:
        return set().union(*(column.marks for column in self.columns.values()))

    @cached_property
    def na_is_empty(self) -> bool:
        """NA is North America or Namibia, unless it stands among numbers too, as R writes it."""
        return any(
            "NA" in one.blanks and one.sample and all(map(is_number, one.sample)) for one in self.columns.values()
        )


class Column:
    def __init__(self, sheet: SheetColumns, heading: str) -> None:
        self._sheet, self._heading = sheet, heading
        self._cells = sheet.sheet.cells[heading]
        self._texts = self._cells.texts

    def read(self, name: str) -> tuple[Array, str]:
        """Its values, and their unit. `name` is its heading in snake case."""
        if not self.sample:
            return self.as_text(), ""
        if all(moment(text[:19]) is not None for text in self.sample) and (dates := self._iso_dates()) is not None:
            return dates, ""
        # A formula's error says nothing of the column's kind.
        sample = Counter({text: n for text, n in self.sample.items() if not _FORMULA_ERROR.fullmatch(text)})

        def count(test: Callable[[str], object]) -> int:
            return sum(n for text, n in sample.items() if test(text))

        numbers, slips, total = count(self._is_number), count(_SLIP.fullmatch), sample.total()
        dates, days = count(is_date), count(_DAY_NUMBER.fullmatch)
        if total and dates + days >= MOSTLY * total and (dates or (days == total and _DATE_NAME.search(name))):
            return self._dates(), ""
        mostly = numbers >= MOSTLY * total or (numbers > slips and numbers + slips == total)
        if numbers and mostly and not (is_code_name(name) or matching(self._texts, r"^(0\d+|\d{16,})$").any()):
            unit = self._unit()
            return self._numbers(), unit
        return self._lists() if self._holds_lists(name) else self.as_text(code=is_code_name(name)), ""

    def as_text(self, *, code: bool = False) -> Array:
        """A `code` is kept to the letter, but for the .0 that programs add to whole numbers beside an empty cell."""
        texts = self._texts
        if matching(texts, r"[\s\pZ]{2}|[^\S ]|[^\PZ ]").any():
            texts = pc.replace_substring_regex(texts, r"[\s\pZ]+", " ")
        if code and any(text.endswith(".0") for text in self.sample) and self._all(r"^\d+(\.0)?$"):
            texts = pc.replace_substring_regex(texts, r"\.0$", "")
        nulls = [text for text in self.blanks if text in _NULLS or (text == "NA" and self._sheet.na_is_empty)]
        return text_column(
            pc.if_else(pc.is_in(texts, pa.array(nulls)), None, texts) if nulls else texts, self._cells.at
        )

    @cached_property
    def sample(self) -> Counter[str]:
        """How often each text is met among cells spread evenly over the column, without those that hold no value."""
        at = self._cells.at[self._cells.rows_with(self._valued)]
        return Counter(self._texts.take(at[:: len(at) // SAMPLE + 1]).to_pylist())

    @cached_property
    def blanks(self) -> list[str]:
        """Its ways of saying that there is no value."""
        return list(self._texts.filter(~self._valued).to_pylist())

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks of its numbers that can be read only one way."""
        plain = matching(self._texts, _DECIMAL)
        others = self._texts.filter(matching(self._texts, r"^\PL*\d[.,]|[.,]\d\PL*\pL{0,6}$") & ~plain).to_pylist()
        typed = (
            text for text in (*others, *self._texts.filter(plain)[:100].to_pylist()) if text not in self._cells.numbers
        )
        return {mark for found in map(number_readings, typed) if len(found) == 1 for mark in found}

    @cached_property
    def _valued(self) -> Mask:
        return ~as_numpy(pc.is_in(pc.ascii_lower(self._texts), pa.array([*NO_VALUE, "\\n"])))

    def _all(self, pattern: str) -> bool:
        return bool((matching(self._texts, pattern) | ~self._valued).all())

    def _is_number(self, text: str) -> bool:
        return text in self._cells.numbers or is_number(text)

    def _each(self, wanted: Mask, read: Callable[[str], T]) -> list[T]:
        """An error names the first row with the text that it is about."""
        values = []
        for at, text in zip(np.flatnonzero(wanted).tolist(), self._texts.filter(wanted).to_pylist(), strict=True):
            try:
                values.append(read(text))
            except ValueError as error:
                where = self._sheet.sheet.where(int(np.argmax(self._cells.at == at)))
                raise InputError(f"{where}, column {self._heading!r}: {error}.") from None
        return values

    def _rows(self, values: Array) -> Array:
        """`values` has one for each text."""
        return values.take(pa.array(self._cells.at, mask=self._cells.at < 0))

    def _numbers(self) -> Array:
        whole = matching(self._texts, _WHOLE)
        plain = whole | matching(self._texts, _DECIMAL)
        numbers = np.full(len(self._texts), np.nan)
        numbers[plain] = as_numpy(self._texts.filter(plain).cast(pa.float64()))
        numbers[self._valued & ~plain] = self._each(self._valued & ~plain, self._number)
        known = numbers[self._valued]
        counts = not (known % 1).any() and np.abs(known).max() < 2**53
        return self._rows(pa.array(numbers, mask=np.isnan(numbers)).cast(pa.int64() if counts else pa.float64()))

    def _number(self, text: str) -> float:
        if (held := self._cells.numbers.get(text)) is not None:
            return held.number if isinstance(held, Marked) else held
        text = text.removesuffix("%").strip()
        with suppress(ValueError):
            if (number := parse_number(text)) is not None:
                return number
        mark = decimal_mark(text, self.marks, lambda: self._sheet.marks, self._sheet.sheet.table.delimiter)
        if (number := parse_number(text, mark)) is None:
            raise ValueError(f"{text[:40]!r} is not a number")
        return number

    def _unit(self) -> str:
        where, held = f"{self._sheet.sheet.table.name}, column {self._heading!r}", self._cells.numbers.values()
        marks = {cell.unit for cell in held if isinstance(cell, Marked)}
        if "%" in marks and any(not isinstance(cell, Marked) and 0 < abs(cell) <= 1 for cell in held):
            raise InputError(f"{where}: it mixes percentages and fractions. Format them alike.")
        if found := UNIT.search(self._heading):
            return found[1].strip()
        signed = self._texts.filter(matching(self._texts, "[$€£¥₹%]")).to_pylist()
        marks |= set(re.findall("[$€£¥₹%]", "".join(text for text in signed if text not in self._cells.numbers)))
        if len(marks) > 1 and all(map(self._is_number, signed)):
            raise InputError(f"{where}: it mixes {' and '.join(sorted(marks))}. Use one unit.")
        return marks.pop() if len(marks) == 1 else ""

    def _iso_dates(self) -> Array:
        """None unless they all are. Where every time is midnight, they are days."""
        texts = pc.replace_substring(pc.utf8_slice_codeunits(self._texts, 0, 19), "T", " ")
        if not (matching(texts, f"^{MOMENT.pattern}$") | ~self._valued).all():
            return None
        if (matching(texts, "^.{0,10}[ 0:]*$") | ~self._valued).all():
            texts = pc.utf8_slice_codeunits(texts, 0, 10)
        return text_column(pc.if_else(self._valued, texts, None), self._cells.at)

    def _dates(self) -> Array:
        """The column's other dates settle 01/02/2024."""

        def day_part(text: str) -> str:
            if _DAY_NUMBER.fullmatch(text):
                return re.split("[.,]", text)[0]
            return re.sub(r"[ T,]+\d{1,2}:\d\d.*", "", text)

        days = self._each(self._valued, day_part)
        order, read = day_comes_first(days), dict[str, str]()

        def iso(text: str) -> str:
            if (day := day_part(text)) not in read:
                read[day] = str(parse_date(day, order))
            return read[day]

        dates = np.full(len(self._texts), None, object)
        dates[self._valued] = self._each(self._valued, iso)
        return text_column(pa.array(dates, pa.string()), self._cells.at)

    def _holds_lists(self, name: str) -> bool:
        """A mark in a cell isn't enough: the items must be short, and recur or stand under a plural heading."""
        plain = {text: _HTML_ENTITY.sub("", text) for text in self.sample}
        if all(re.fullmatch(r"\[.*\]", text) for text in plain):
            return True
        split = {
            text: split_list(bare, commas=False) for text, bare in plain.items() if re.search(r"[;|]|^\[.*\]$", bare)
        }
        items = Counter(item.casefold() for some in split.values() for item in some)
        if (
            not items
            or any(". " in text for text in plain)
            or max(len(item.split()) for item in items) > 2 * ITEM_WORDS
        ):
            return False
        alone = {text.casefold() for text in plain if text not in split}
        if 2 * sum(count > 1 or item in alone for item, count in items.items()) > len(items):
            return True
        cells = sum(self.sample[text] for text in split)
        short = sum(len(item.split()) for item in items) <= ITEM_WORDS / 2 * len(items)
        plural = singular(last := name.rpartition("_")[2]) != last
        return short and (2 * cells > self.sample.total() or (plural and cells > 1))

    def _lists(self) -> Array:
        lists = [None if text in _NULLS else split_list(text, commas=False) or None for text in self._texts.to_pylist()]
        return self._rows(pa.array(lists, TEXTS))
