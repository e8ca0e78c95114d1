"""What rows are grouped by: each kind of key as SQL, as text, and as the rows that have it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.ask.executor.selection import is_one_row
from core.ask.executor.statement import Alias
from core.ask.query import Step
from core.ask.schema import EntityType, Schema
from core.ask.schema.attributes import number_text
from core.records import columns
from core.records.columns import Array, Mask, as_numpy

DATE_LENGTHS = {"year": 4, "month": 7, "day": 10, "position": 19}
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[+-]\d+)?")


@dataclass(frozen=True)
class Key:
    """An attribute of the step's type or, `of_measure`, of the measure's. With a `length`, the start of a date."""

    type: EntityType
    name: str
    length: int = 0
    of_measure: bool = False

    @property
    def is_row(self) -> bool:
        return is_one_row(self.type, self.name)

    def sql(self, alias: Alias) -> str:
        if self.is_row:
            return alias.row
        if self.length:
            return f"left({alias.value(self.name)}, {self.length})"
        code = alias.code(self.name)
        return f"unnest(list_distinct({code}))" if self.type.attributes[self.name].many else code

    def texts(self, keys: Array) -> list[str]:
        attribute = self.type.attributes[self.name]
        if self.is_row:
            return self._names(keys)
        if self.length or attribute.kind == "number":
            return [key if self.length else number_text(key) for key in keys.to_pylist()]
        return list(attribute.texts.dictionary.take(keys).to_pylist())

    def rows_with(self, keys: Sequence[Any]) -> Mask:
        attribute = self.type.attributes[self.name]
        if self.is_row:
            return np.bincount(np.array(keys, int), minlength=self.type.count) > 0
        if attribute.kind == "number":
            return np.isin(as_numpy(attribute.numbers), keys)
        if self.length:
            dated = columns.matching(attribute.texts.dictionary, f"^({'|'.join(keys) or '$'})")
            return attribute.rows_with(np.flatnonzero(dated))
        return attribute.rows_with(np.array(keys, int))

    def decides(self, numbers: Array) -> bool:
        """Whether all the rows that share a key have the same one of these numbers."""
        attribute = self.type.attributes[self.name]
        if self.is_row or attribute.many or self.length:
            return self.is_row
        if attribute.kind == "number":
            own = as_numpy(attribute.numbers)
            keys: NDArray[np.integer] = np.where(np.isnan(own), -1, np.unique(own, return_inverse=True)[1])
        else:
            keys = columns.codes(attribute.texts)
        some = np.zeros(self.type.count + 1, numbers.dtype)
        some[keys] = numbers
        return bool(((some[keys] == numbers) | (keys < 0)).all())

    def _names(self, keys: Array) -> list[str]:
        """Things that have one name and no id of their own to show, such as counties, get their whole id."""
        rows = as_numpy(keys)
        names = self.type.names(rows)
        if self.type.is_table:
            return names
        counts = Counter(names)
        return [
            name if counts[name] == 1 else f"{name} ({id})"
            for name, id in zip(names, self.type.ids_of(rows), strict=True)
        ]


def group_key(schema: Schema, step: Step) -> Key | None:
    """None if there are no groups, or if they lie along the axis of a series."""
    type = schema.types[step.entity_type]
    if step.group_by is None or step.measure is None:
        return None
    if step.group_by == "entity":
        return Key(type, step.attribute)
    length = DATE_LENGTHS[step.group_by]
    if step.attribute != "label" and type.attributes[step.attribute].kind == "date":
        return Key(type, step.attribute, length)
    measured = schema.types[step.measure.entity_type]
    return None if step.measure.series else Key(measured, measured.dates[0], length, of_measure=True)


def in_order(texts: Iterable[str]) -> list[str]:
    """By size if they are all numbers, and otherwise as texts."""
    ordered = sorted(texts)
    return sorted(ordered, key=float) if all(map(_NUMBER.fullmatch, ordered)) else ordered
