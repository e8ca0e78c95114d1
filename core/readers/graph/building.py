"""What files add to a graph. Things that are met twice become one, so that nothing is counted twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.records.graph import UNNAMED, Entity, GraphPart, NamedEdge
from core.retrieval.indexing import Update
from core.store.base import Index
from core.store.graph import Edge, GraphChange, Rows, Series
from core.text import keyword


def update(parts: Sequence[GraphPart], index: Index | None) -> Update:
    graph = _Graph(index)
    for part in _kept_apart(parts):
        graph.add(part)
    graph.drop_outdated_rows()
    graph.join([edge for part in parts for edge in part.named_edges])
    return graph.update()


def _kept_apart(parts: Sequence[GraphPart]) -> Iterator[GraphPart]:
    """No table's row replaces one from another table of the same import. A copy of a table adds nothing."""
    seen: dict[str, Entity] = {}
    earlier: list[set[str]] = []
    for part in parts:
        if not part.complete or part.edges or part.series:
            yield part
            continue
        ids = {entity.id for entity in part.entities}
        is_copy = any(ids <= other or other <= ids for other in earlier if other)
        earlier.append(ids)
        entities = []
        for entity in part.entities:
            old = seen.get(entity.id)
            if old and (old.label, old.attributes) != (entity.label, entity.attributes):
                raise InputError(
                    f"{_place(entity)}: the id {entity.id.partition(':')[2][:40]!r} is in {_place(old)} too, with "
                    "other values. To keep both rows, rename the id column. To replace one, import the files in turn."
                )
            id = entity.id
            while id in seen and UNNAMED in id and not is_copy:
                id += "+"
            seen[id] = entity.model_copy(update={"id": id}) if id != entity.id else entity
            entities.append(seen[id])
        yield replace(part, entities=entities)


def _place(entity: Entity) -> str:
    return next((f"{origin.file}, line {origin.line}" for origin in entity.origins), entity.id)


class _Graph:
    """The stored graph, with the parts that were added so far laid over it."""

    def __init__(self, index: Index | None) -> None:
        self._view = index.graph() if index else None
        self._stored = {d.id: Entity.from_document(d) for d in index.scan()} if index else {}
        self._entities = dict(self._stored)
        self._touched: dict[str, None] = {}
        self._edges: set[Edge] = set()
        self._series: dict[str, Series] = {}
        self._methods: dict[str, set[str]] = defaultdict(set)
        for id in self._stored:
            self._methods[id.rpartition("#")[0]].add(id)

    def add(self, part: GraphPart) -> None:
        same = {} if part.complete else self._same_series(part)
        for entity in part.entities:
            id = same.get(entity.id, entity.id)
            old = self._entities.get(id)
            self._entities[id] = entity if old is None or part.complete else _merged(old, entity)
            self._touched[id] = None
            self._methods[id.rpartition("#")[0]].add(id)
        self._edges |= {edge._replace(target=same.get(edge.target, edge.target)) for edge in part.edges}
        for series in part.series:
            id = same.get(series.id, series.id)
            rows = self._rows(id)
            joined = series if rows is None or part.complete else _overlaid(rows, series)
            if joined != rows:
                self._series[id] = joined

    def drop_outdated_rows(self) -> None:
        """A row with no id can't be told from its edited self, so a table's new copy replaces all its old rows."""
        tables = {_table(self._entities[id]) for id in self._touched}
        for id, entity in self._stored.items():
            if UNNAMED in id and id not in self._touched and _table(entity) in tables:
                del self._entities[id]

    def join(self, edges: Sequence[NamedEdge]) -> None:
        keys: dict[str, list[Entity]] = defaultdict(list)
        labels: dict[str, list[Entity]] = defaultdict(list)
        for entity in self._entities.values() if edges else ():
            own = entity.aliases[0] if UNNAMED in entity.id and entity.aliases else entity.id.partition(":")[2]
            keys[keyword(own)].append(entity)
            labels[keyword(entity.label)].append(entity)

        def find(name: str, type: str, place: str) -> str:
            if name in self._entities:
                return name
            found = keys.get(keyword(name)) or labels.get(keyword(name))
            if not found:
                raise InputError(f"{place}: nothing has the id or name {name[:80]!r}. Import its table with this one.")
            found = [entity for entity in found if entity.type == type] or found
            if len(found) > 1:
                options = " or ".join(entity.id for entity in found[:3])
                raise InputError(f"{place}: {name[:80]!r} could be {options}. Write it as one of those.")
            return found[0].id

        self._edges |= {
            Edge(find(e.source, e.source_type, e.place), e.type, find(e.target, e.target_type, e.place)) for e in edges
        }

    def update(self) -> Update:
        edges = sorted(self._edges.difference(self._view.edges() if self._view else ()))
        change = GraphChange(edges, list(self._series.values())) if edges or self._series else None
        removed = [id for id in self._stored if id not in self._entities]
        return Update([self._entities[id].document() for id in self._touched], removed, change)

    def _rows(self, id: str) -> Series | None:
        if id in self._series or not (self._view and id in self._stored):
            return self._series.get(id)
        return next(self._view.series(Rows((id,))), None)

    def _same_series(self, part: GraphPart) -> dict[str, str]:
        """Downloads number one method in different ways. An id ends "#method"; rows that agree are the same series."""
        own, same = {entity.id for entity in part.entities}, dict[str, str]()
        for series in part.series:
            kind = series.id.rpartition("#")[0]
            if kind and series.id not in self._entities:
                for other in sorted(self._methods[kind] - own):
                    if other not in same.values() and _agree(self._rows(other), series):
                        same[series.id] = other
                        break
        return same


def _table(entity: Entity) -> tuple[str, tuple[str, ...]]:
    return entity.type, tuple(origin.file for origin in entity.origins)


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
