"""A type of entity: its rows, its attributes and what its rows are called."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cached_property

import numpy as np
import pyarrow as pa

from core.ask.schema.attributes import LISTED_TEXTS, Attribute
from core.ask.units import is_rate
from core.records import columns
from core.records.columns import Array, Mask, Positions
from core.records.graph import BY_LABEL, UNNAMED, Entity
from core.records.table import UNIT_OF, Table, is_row
from core.records.traits import Traits

_WITH_ID = re.compile(r"(.+) \((.+)\)")


class EntityType:
    """Its rows are those of `table`. `members` are the same rows, where they are stored as entities."""

    def __init__(self, table: Table, members: Sequence[Entity] = (), traits: Traits | None = None) -> None:
        self.table, self.members, self.traits = table, members, traits or Traits()
        self.name, self.count, self.key = table.name, len(table), table.key
        self.label_from = table.label
        self.is_table = all(map(is_row, members))
        self.domain = members[0].domain if members else ""
        self.axes = {str(entity.axis) for entity in members if entity.axis}
        self.joins: dict[str, set[str]] = {}
        """The relations to each other type."""
        self.owned = False
        """Whether its rows belong to others, as files do to a well and orders to a customer."""
        self.attributes = {name: self._attribute(name) for name in sorted(table.attributes)}
        by_key = bool(self.key) and table.label in ((), (self.key,))
        self.attributes["label"] = Attribute("label", self._labels, key=by_key)

    @property
    def dates(self) -> list[str]:
        return [name for name, attribute in self.attributes.items() if attribute.kind == "date"]

    @property
    def numbered(self) -> bool:
        """Whether its rows have neither a name nor an id, and are called by their number."""
        return not (self.key or self.label_from)

    @cached_property
    def rows_stay_apart(self) -> bool:
        """Two counties of one name are two things. Every well's GR is one curve, and a name on two sheets one cow."""
        if self.axes:
            return False
        return (
            not self.is_table or self.numbered or (bool(self.key) and self.attributes[self.key].distinct == self.count)
        )

    def is_level(self, name: str) -> bool:
        """A rate, or a count taken at each date: it adds up across places, but not across times."""
        return bool(self.dates) and (is_rate(self.attributes[name].unit or "") or name.endswith("_count"))

    @cached_property
    def ids(self) -> list[str]:
        """Of every row, so not for a large table."""
        return self.ids_of(np.arange(self.count))

    @cached_property
    def row_numbers(self) -> Array:
        return pa.array(np.arange(self.count, dtype=np.int32))

    def ids_of(self, rows: Positions) -> list[str]:
        return [self.members[row].id for row in rows.tolist()] if self.members else self.table.ids(rows)

    def entities(self, rows: Positions) -> list[Entity]:
        return [self.members[row] for row in rows.tolist()] if self.members else self.table.entities(rows)

    def row_of(self, id: str) -> int | None:
        if self.members:
            return self._rows_by_id.get(id)
        if self.count <= LISTED_TEXTS and id in self._rows_by_id:
            return self._rows_by_id[id]
        if self.key and (at := self.attributes[self.key].place(id.partition(":")[2])) is not None:
            return int(self.attributes[self.key].first_rows[at])
        if (number := id.removeprefix(self.name + UNNAMED)).isdecimal():
            return int(number) - 1 if 0 < int(number) <= self.count else None
        rows = self.attributes["label"].rows_named(id.partition(BY_LABEL)[2]) if BY_LABEL in id else np.empty(0)
        return int(rows[0]) if len(rows) == 1 else None

    def names(self, rows: Positions) -> list[str]:
        """Labels, each with its id if a row with another id has the same label: "Ann Lee (P5)"."""
        if self.numbered or self.attributes["label"].is_key:
            return list(self.table.labels(rows).to_pylist())
        labels: list[str] = self.attributes["label"].texts.take(rows).to_pylist()
        if not (shared := np.flatnonzero(self._has_namesake[rows])).size:
            return labels
        for at, alias in zip(shared.tolist(), self._aliases.take(rows[shared]).to_pylist(), strict=True):
            labels[at] += f" ({alias})"
        return labels

    def namesake(self, name: str) -> Positions:
        """The rows that `names` calls so, with an id."""
        if not (found := _WITH_ID.fullmatch(name)):
            return np.empty(0, int)
        rows = self.attributes["label"].rows_named(found[1])
        rows = rows[self._has_namesake[rows]]
        return rows[[own == name for own in self.names(rows)]] if len(rows) else rows

    def namesakes(self) -> Positions:
        return np.flatnonzero(self._has_namesake)

    def _attribute(self, name: str) -> Attribute:
        table = self.table
        units = table.units.get(name), table.columns.get(UNIT_OF + name)
        return Attribute(name, lambda: table.columns[name], *units, key=name == table.key)

    def _labels(self) -> Array:
        one = self.table.label if self.table.label else (self.key,)
        if len(one) == 1 and (column := self.table.columns.get(one[0])) is not None and not column.null_count:
            return column
        return columns.text_column(self.table.labels(np.arange(self.count)))

    @cached_property
    def _aliases(self) -> Array:
        if self.key:
            return self.table.columns[self.key]
        return columns.column_of([next(iter(entity.aliases), None) for entity in self.members] or [None] * self.count)

    @cached_property
    def _has_namesake(self) -> Mask:
        if self.axes or self.numbered or not columns.is_text(self._aliases):
            return np.zeros(self.count, bool)
        labels, aliases = columns.codes(self.attributes["label"].texts), columns.codes(self._aliases)
        some = np.zeros(self.count, aliases.dtype)
        some[labels[aliases >= 0]] = aliases[aliases >= 0]
        shared = np.zeros(self.count, bool)
        shared[labels[(aliases >= 0) & (aliases != some[labels])]] = True
        return shared[labels] & (aliases >= 0)

    @cached_property
    def _rows_by_id(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.ids)}


class RowSet(Set[str]):
    """Some rows of one type. As a set, it gives their ids."""

    def __init__(self, type: EntityType, mask: Mask | None = None) -> None:
        self.type = type
        self.mask = np.ones(type.count, bool) if mask is None else mask

    @classmethod
    def of(cls, type: EntityType, rows: Positions | Sequence[int]) -> "RowSet":
        mask = np.zeros(type.count, bool)
        mask[np.asarray(rows, int)] = True
        return cls(type, mask)

    @classmethod
    def _from_iterable(cls, ids: Iterator[str]) -> set[str]:  # type: ignore[override]
        return set(ids)

    def within(self, mask: Mask) -> "RowSet":
        return RowSet(self.type, self.mask & mask)

    def rows(self, limit: int | None = None) -> Positions:
        """The first ones. With a limit, no more of a large table is looked at than it takes."""
        if limit is not None and len(early := np.flatnonzero(self.mask[: 100 * limit])) >= limit:
            return early[:limit]
        return np.flatnonzero(self.mask)[:limit]

    def first(self, limit: int) -> list[str]:
        return self.type.ids_of(self.rows(limit))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.mask))

    def __iter__(self) -> Iterator[str]:
        return iter(self.type.ids_of(self.rows()))

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and (row := self.type.row_of(id)) is not None and bool(self.mask[row])
