"""A graph's stored entities and series, with those of new files laid over them."""

from collections import defaultdict
from collections.abc import Container

import numpy as np

from core.records.graph import Entity, GraphPart
from core.store.base import Document, Index
from core.store.graph import Edge, Rows, Series


class Overlay:
    """`entities` are all that there will be. `edges` and `series` are only those that the files give."""

    def __init__(self, index: Index | None) -> None:
        self._view = index.graph() if index else None
        self._stored = {d.id: Entity.from_document(d) for d in index.scan()} if index else {}
        self.entities = dict(self._stored)
        self._touched: dict[str, None] = {}
        self.edges: set[Edge] = set()
        self.series: dict[str, Series] = {}
        self._methods: dict[str, set[str]] = defaultdict(set)
        for id in self._stored:
            self._methods[id.rpartition("#")[0]].add(id)

    def add(self, part: GraphPart) -> None:
        same = {} if part.complete else self._same_series(part)
        for entity in part.entities:
            id = same.get(entity.id, entity.id)
            old = self.entities.get(id)
            self.entities[id] = entity if old is None or part.complete else _merged(old, entity)
            self._touched[id] = None
            self._methods[id.rpartition("#")[0]].add(id)
        self.edges |= {edge._replace(target=same.get(edge.target, edge.target)) for edge in part.edges}
        for series in part.series:
            id = same.get(series.id, series.id)
            rows = self._rows(id)
            joined = series if rows is None or part.complete else _overlaid(rows, series)
            if joined != rows:
                self.series[id] = joined

    def take_rows(self, kept_types: Container[str]) -> list[Entity]:
        """Take out the entities of all other types, to be kept as tables."""
        return [self.entities.pop(id) for id, one in list(self.entities.items()) if one.type not in kept_types]

    def documents(self) -> list[Document]:
        return [self.entities[id].document() for id in self._touched]

    def removed(self) -> list[str]:
        return [id for id in self._stored if id not in self.entities]

    def _rows(self, id: str) -> Series | None:
        if id in self.series or not (self._view and id in self._stored):
            return self.series.get(id)
        return next(self._view.series(Rows((id,))), None)

    def _same_series(self, part: GraphPart) -> dict[str, str]:
        """Downloads number one method in different ways. An id ends "#method"; rows that agree are the same series."""
        own, same = {entity.id for entity in part.entities}, dict[str, str]()
        for series in part.series:
            kind = series.id.rpartition("#")[0]
            if kind and series.id not in self.entities:
                for other in sorted(self._methods[kind] - own):
                    if other not in same.values() and _agree(self._rows(other), series):
                        same[series.id] = other
                        break
        return same


def _merged(old: Entity, new: Entity) -> Entity:
    """The newer file wins where they differ."""
    origins = tuple(dict.fromkeys((*old.origins, *new.origins)))
    joined = {"attributes": old.attributes | new.attributes, "units": old.units | new.units, "origins": origins}
    return old.model_copy(update=joined)


def _agree(one: Series | None, other: Series) -> bool:
    if one is None:
        return True
    _, mine, theirs = np.intersect1d(one.at, other.at, return_indices=True)
    return not np.any(np.abs(one.values[mine] - other.values[theirs]) > 0)


def _overlaid(old: Series, new: Series) -> Series:
    """The new rows, and the old ones at other positions. A new gap doesn't wipe out an old reading."""
    if np.array_equal(old.at, new.at):
        return Series(old.id, new.at, np.where(np.isnan(new.values), old.values, new.values))
    wanted = ~(np.isnan(new.values) & np.isin(new.at, old.at))
    kept = ~np.isin(old.at, new.at[wanted])
    at, values = np.concatenate([old.at[kept], new.at[wanted]]), np.concatenate([old.values[kept], new.values[wanted]])
    order = np.argsort(at, kind="stable")
    return Series(old.id, at[order], values[order])
