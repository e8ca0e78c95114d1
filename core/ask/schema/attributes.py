"""One column as questions see it. Whatever takes a pass over the rows is worked out when it is first wanted."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.ask.parser.tokens import phrase, spelt_out
from core.ask.units import convert
from core.records import columns
from core.records.columns import Array, Mask, Positions, as_numpy
from core.records.graph import MOMENT, is_code_name, moment, value_key

LISTED_TEXTS = 5_000
LISTED_NUMBERS = 50
_YES, _NO = {"yes", "true", "y", "t", "1"}, {"no", "false", "n", "f", "0"}


class Attribute:
    """Spellings that differ only in letter case, accents or spacing are one value, which has the first spelling.

    In a `key` they stay apart. `row_units` has each row's unit, where not all are in `unit`.
    """

    def __init__(
        self, name: str, load: Callable[[], Array], unit: str | None = None, row_units: Array = None, key: bool = False
    ) -> None:
        self.name, self.unit, self.row_units, self.is_key = name, unit, row_units, key
        self.refers_to = ""
        """The type that it is a foreign key to."""
        self._load = load

    @cached_property
    def column(self) -> Array:
        """As it is stored."""
        return self._load()

    @cached_property
    def kind(self) -> Literal["text", "number", "date"]:
        if self.name == "label" or self.many:
            return "text"
        if not columns.is_text(self.column):
            return "number"
        texts = self.column.dictionary
        dated = moment(texts[0].as_py()) is not None and columns.matching(texts, f"^{MOMENT.pattern}$").all()
        return "date" if dated else "text"

    @property
    def many(self) -> bool:
        """Whether a cell holds a list."""
        return self.name != "label" and columns.is_list(self.column)

    @cached_property
    def mixed(self) -> bool:
        """Whether some rows are not in the usual unit."""
        units = self.row_units.dictionary.to_pylist() if self.row_units is not None else []
        return any(convert(1, unit, self.unit or "") != 1 for unit in units)

    @property
    def is_code(self) -> bool:
        """Whether its values identify things, so that adding them up means nothing."""
        return self.is_key or bool(self.refers_to) or is_code_name(self.name)

    @property
    def empty(self) -> int:
        return int(self.column.null_count)

    @cached_property
    def distinct(self) -> int:
        if self.kind == "number":
            return len(np.unique(as_numpy(self.column.drop_null())))
        return len(self.texts.dictionary)

    @cached_property
    def listed(self) -> bool:
        """Whether it has few enough values for `values` to hold them."""
        if self.kind != "number":
            return len(self._spellings.dictionary) <= LISTED_TEXTS
        return len(self.column[: 20 * LISTED_NUMBERS].unique()) <= LISTED_NUMBERS + 1 and (
            len(self.column.unique().drop_null()) <= LISTED_NUMBERS
        )

    @cached_property
    def values(self) -> dict[str, str]:
        """Each value's spelling by its `value_key`. Empty unless they are `listed`: use `find`."""
        if not self.listed:
            return {}
        if self.kind == "number":
            return {text: text for text in map(number_text, sorted(self.column.unique().drop_null().to_pylist()))}
        texts = self.texts.dictionary
        return dict(zip(columns.value_keys(texts).to_pylist(), texts.to_pylist(), strict=True))

    @property
    def low(self) -> float | str | None:
        """The least number, or the first date."""
        return self._ends[0]

    @property
    def high(self) -> float | str | None:
        return self._ends[1]

    @cached_property
    def has_zero(self) -> bool:
        return self.kind == "number" and bool((as_numpy(self.column) == 0).any())

    @cached_property
    def whole(self) -> bool:
        """Whether it holds only whole numbers."""
        if self.kind != "number":
            return False
        return pa.types.is_integer(self.column.type) or not (as_numpy(self.column.drop_null()) % 1).any()

    @cached_property
    def grain(self) -> Literal["month", "day"]:
        return "month" if columns.matching(self._spellings.dictionary, r"^.{7}(-01)?$").all() else "day"

    @cached_property
    def is_flag(self) -> bool:
        """Yes and no, true and false, or 1 and 0. A column of F alone is more likely a sex, and one of 1 a count."""
        if self.name == "label" or self.many or self.is_code or not self.values:
            return False
        keys = self.values.keys()
        return keys <= _YES | _NO and keys not in ({"f"}, {"t"}, {"1"}) and not (self.kind == "number" and self.unit)

    def flag_values(self, *, yes: bool) -> tuple[str, ...]:
        found = tuple(text for key, text in self.values.items() if (key in _YES) == yes)
        return found or (str(int(yes)) if self.kind == "number" else "yes" if yes else "no",)

    def find(self, text: str) -> str | None:
        """The stored spelling of a whole value."""
        return next(iter(self.spellings(text)), None)

    def spellings(self, text: str) -> list[str]:
        """What a filter on this text lets through. Only a key can have several, and then an exact one wins."""
        key = value_key(text)
        if self.kind == "number" or (self.listed and not self.is_key):
            return [self.values[key]] if key in self.values else []
        texts = self._spellings.dictionary
        found = [texts[at].as_py() for at in _places(texts, key)]
        return found[:1] if not self.is_key else [text] if text in found else found

    def holding(self, words: tuple[str, ...]) -> list[str]:
        """The values that hold these words in a row, in full or (among listed values) in short."""
        if not self.listed:
            texts = self.texts.dictionary
            pattern = r"(^|[^\pL\pN])" + r"[^\pL\pN]*".join(map(re.escape, words)) + r"($|[^\pL\pN])"
            return list(texts.filter(columns.matching(columns.value_keys(texts), pattern)).to_pylist())
        wanted = f" {spelt_out(words)} "
        return [text for text, spelt in self._spelt_out if wanted in spelt]

    @cached_property
    def texts(self) -> Array:
        """A dictionary column with one spelling for each value. For lists, it has their items end to end."""
        spellings = self._spellings
        if self.kind == "date":
            return pa.DictionaryArray.from_arrays(
                spellings.indices, pc.replace_substring(spellings.dictionary, "T", " "), safe=False
            )
        if self.is_key or len(spellings.dictionary) < 2:
            return spellings
        keys = columns.value_keys(spellings.dictionary)
        first = np.append(True, as_numpy(pc.not_equal(keys[1:], keys[:-1])))
        if first.all():
            return spellings
        united = np.append(np.cumsum(first, dtype=np.int32) - 1, np.int32(-1))
        return columns.coded(united[columns.codes(spellings)], spellings.dictionary.filter(first))

    @cached_property
    def numbers(self) -> Array:
        """What aggregates take: numbers in the usual unit, 1 and 0 for a flag, and a date as YYYYMMDDhhmmss."""
        if self.kind == "date":
            digits = pc.replace_substring_regex(self.texts.dictionary, r"\D", "")
            return pc.utf8_rpad(digits, 14, "0").cast(pa.float64()).take(self.texts.indices)
        if self.kind == "text":
            return pa.array([int(key in _YES) for key in self.values]).take(self.texts.indices)
        if not self.mixed:
            return self.column
        cells = zip(self.column.to_pylist(), self.row_units.to_pylist(), strict=True)
        return pa.array([convert(n, unit, self.unit or "") if n is not None and unit else n for n, unit in cells], "f8")

    @cached_property
    def cells(self) -> Array:
        """`texts`, put back into lists if the cells are lists."""
        return self._in_lists(self.texts.dictionary_decode()) if self.many else self.texts

    @cached_property
    def codes(self) -> Array:
        """Like `cells`, with each text's place in the dictionary."""
        return self._in_lists(self.texts.indices) if self.many else self.texts.indices

    def rows_with(self, wanted: Positions) -> Mask:
        """The rows that have one of the values at these places in the dictionary of `texts`."""
        chosen = np.zeros(len(self.texts.dictionary) + 1, bool)
        chosen[wanted] = True
        hits = chosen.take(columns.codes(self.texts))
        if not self.many:
            return hits
        return np.bincount(as_numpy(pc.list_parent_indices(self.column))[hits], minlength=len(self.column)) > 0

    def rows_named(self, text: str) -> Positions:
        return np.flatnonzero(self.rows_with(np.array([self.place(one) for one in self.spellings(text)], int)))

    def place(self, spelling: str) -> int | None:
        """Where exactly this text is in the dictionary of `texts`."""
        texts = self.texts.dictionary
        return next((at for at in _places(texts, value_key(spelling)) if texts[at].as_py() == spelling), None)

    @cached_property
    def first_rows(self) -> Positions:
        """For each place in the dictionary of `texts`, the first row with that value. The place -1 gives -1."""
        rows = np.empty(len(self.texts.dictionary) + 1, np.int32)
        rows[columns.codes(self.texts)[::-1]] = np.arange(len(self.column))[::-1]
        rows[-1] = -1
        return rows

    def _in_lists(self, items: Array) -> Array:
        return pa.ListArray.from_arrays(self.column.offsets, items, mask=self.column.is_null())

    @cached_property
    def _spellings(self) -> Array:
        return columns.text_column(self.column.flatten()) if self.many else self.column

    @cached_property
    def _spelt_out(self) -> list[tuple[str, str]]:
        return [(text, f" {spelt_out(phrase(key))} ") for key, text in self.values.items()]

    @cached_property
    def _ends(self) -> tuple[float | str | None, ...]:
        if self.kind == "date":
            return self.texts.dictionary[0].as_py(), self.texts.dictionary[-1].as_py()
        return tuple(pc.min_max(self.numbers).as_py().values()) if self.kind == "number" else (None, None)


def number_text(number: float) -> str:
    return str(int(number)) if float(number).is_integer() and abs(number) < 1e18 else repr(number)


def _places(texts: Array, key: str) -> Iterator[int]:
    at = bisect_left(range(len(texts)), key, key=lambda at: value_key(texts[at].as_py()))
    while at < len(texts) and value_key(texts[at].as_py()) == key:
        yield at
        at += 1
