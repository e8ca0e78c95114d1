"""What a collection can be asked about: its types, their attributes and values, and how they are joined."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from core.ask.schema.attributes import LISTED_TEXTS, Attribute
from core.ask.schema.foreign_keys import ForeignKey, find_foreign_keys, target_rows
from core.ask.schema.joins import Hop, Join, Route, best_routes
from core.ask.schema.types import EntityType, RowSet
from core.memo import Memo
from core.records.columns import Positions
from core.records.graph import Entity
from core.records.table import Table, table_of
from core.records.traits import Traits
from core.store.graph import Edge

__all__ = ["Attribute", "EntityType", "ForeignKey", "Neighbour", "RowSet", "Schema"]

REMEMBERED = 256  # Each result holds a byte for every row of its table.


class Neighbour(NamedTuple):
    id: str
    relation: str
    outgoing: bool


class Schema:
    """Of one version of a collection. `memo` keeps results for as long as that version is in memory."""

    def __init__(
        self,
        entities: Iterable[Entity],
        edges: Iterable[Edge] = (),
        tables: Iterable[Table] = (),
        traits: Mapping[str, Traits] | None = None,
    ) -> None:
        by_type = defaultdict(list)
        for entity in entities:
            by_type[entity.type].append(entity)
        types = [EntityType(table) for table in tables]
        for name, stored in by_type.items():
            own = (traits or {}).get(name, Traits())
            members = list(map(own.derive, stored))
            types.append(EntityType(table_of(members), members, own))
        self.types = {type.name: type for type in sorted(types, key=lambda type: type.name)}
        self.entities = _Entities(self.types)
        self.memo = Memo(REMEMBERED)
        self.foreign_keys = find_foreign_keys(self.types)
        self.joins = [*self._edge_joins(edges), *map(self._key_join, self.foreign_keys)]
        self.hops: dict[str, list[Hop]] = {name: [] for name in self.types}
        for hop in (Hop(join, forward) for join in self.joins for forward in (True, False)):
            self.hops[hop.start.name].append(hop)
            hop.start.joins.setdefault(hop.end.name, set()).add(hop.join.relation)
            hop.start.owned |= hop.forward == hop.join.by_key
        self.routes = lru_cache(maxsize=None)(partial(best_routes, self.hops))

    def lookup(self, texts: Sequence[str]) -> list[tuple[str, str, str, str]]:
        """Those texts that are whole values of a column that is not `listed`: (type, attribute, text, its spelling)."""
        return [
            (type, attribute.name, text, spelt)
            for type, attribute in self._unlisted
            for text in texts
            if (spelt := attribute.find(text)) is not None
        ]

    @cached_property
    def namesakes(self) -> dict[str, str]:
        """The names, such as "Ann Lee (P5)", of entities that share a label. Large tables are left out."""
        small = [(type, type.namesakes()) for type in self.types.values() if type.count <= LISTED_TEXTS]
        return {id: name for type, rows in small for id, name in zip(type.ids_of(rows), type.names(rows), strict=True)}

    def name(self, id: str) -> str:
        type, row = self.entities.place(id)
        return type.names(np.array([row]))[0]

    def keys(self, id: str, attribute: str) -> tuple[str, ...]:
        """An entity's values of an attribute, as they tell it from others."""
        return (self.name(id),) if attribute == "label" else self.entities[id].texts(attribute)

    def has_value(self, id: str, attribute: str, values: Iterable[str]) -> bool:
        return not {*self.entities[id].texts(attribute), *self.keys(id, attribute)}.isdisjoint(values)

    def number(self, id: str, name: str) -> float | None:
        """An entity's number, in the attribute's usual unit."""
        type, row = self.entities.place(id)
        return type.attributes[name].numbers[row].as_py() if type.attributes[name].kind == "number" else None

    def adjacent(self, id: str, type: str | None = None) -> Iterator[tuple[Hop, Positions]]:
        """The rows that each hop leads to from an entity."""
        own, row = self.entities.place(id)
        hops = (hop for hop in self.hops[own.name] if type in (None, hop.end.name))
        return ((hop, rows) for hop in hops if len(rows := hop.from_row(row)))

    def neighbours(self, id: str, type: str | None = None, limit: int | None = None) -> list[Neighbour]:
        """`limit` is for each relation."""
        return [
            Neighbour(other, hop.join.relation, hop.forward)
            for hop, rows in self.adjacent(id, type)
            for other in hop.end.ids_of(rows[:limit])
        ]

    def paths(self, start: str, end: str) -> list[tuple[str, ...]]:
        """The types along each best route, without its start."""
        return list(dict.fromkeys(tuple(hop.end.name for hop in route) for route in self.routes(start, end)))

    def distance(self, start: str, end: str) -> int | None:
        return 0 if start == end else min(map(len, self.routes(start, end)), default=None)

    def has_many(self, start: str, end: str) -> bool:
        """Whether one entity can be joined to several of the other type."""
        return any(not hop.to_one for route in self.routes(start, end) for hop in route)

    def ambiguous_joins(self, start: str, end: str) -> list[str]:
        """The relations to choose among, where foreign keys give several routes: a flight's origin and destination."""
        return rival_relations(self.routes(start, end))

    def owner(self, type: str) -> str:
        """Whose a series is: the well's, rather than that of the file which lists it."""
        return min(self.types[type].joins, key=lambda other: (self.types[other].owned, other), default=type)

    def follow(self, rows: RowSet, routes: Sequence[Route]) -> RowSet:
        """The rows at the end of any of these routes."""
        reached = np.zeros(routes[0][-1].end.count, bool)
        for route in routes:
            mask = rows.mask
            for hop in route:
                mask = hop.follow(mask)
            reached |= mask
        return RowSet(routes[0][-1].end, reached)

    def reach(self, ids: Iterable[str], start: str, end: str) -> set[str]:
        """The entities of the type `end` that are joined to any of `ids`, which are of the type `start`."""
        rows = RowSet.of(self.types[start], [self.entities.place(id)[1] for id in ids])
        return set(self.follow(rows, routes)) if (routes := self.routes(start, end)) else set()

    @cached_property
    def _unlisted(self) -> list[tuple[str, Attribute]]:
        return [
            (type.name, attribute)
            for type in self.types.values()
            for attribute in type.attributes.values()
            if attribute.kind == "text" and not (attribute.name == "label" and type.numbered) and not attribute.listed
        ]

    def _edge_joins(self, edges: Iterable[Edge]) -> Iterator[Join]:
        pairs = defaultdict(list)
        for source, relation, target in edges:
            if (start := self.entities.find(source)) and (end := self.entities.find(target)):
                pairs[start[0].name, relation, end[0].name].append((start[1], end[1]))
        for (source, relation, target), rows in sorted(pairs.items()):
            ends = np.unique(np.array(rows, np.int32), axis=0).T.copy()
            yield Join(self.types[source], relation, self.types[target], partial(tuple, ends))

    def _key_join(self, key: ForeignKey) -> Join:
        source, target = self.types[key.table], self.types[key.target]
        column = source.attributes[key.column]
        column.refers_to = key.target

        def pairs() -> tuple[Positions, Positions]:
            return np.arange(source.count, dtype=np.int32), target_rows(column, target.attributes[key.target_column])

        return Join(source, key.column, target, pairs, by_key=True)


def rival_relations(routes: Sequence[Route]) -> list[str]:
    """Edges of several relations are followed all at once. Several foreign keys mean different things."""
    if len(routes) < 2 or not any(hop.join.by_key for route in routes for hop in route):
        return []
    relations = [[hop.join.relation for hop in route] for route in routes]
    shared = set(relations[0]).intersection(*relations)
    return sorted({next((name for name in own if name not in shared), own[0]) for own in relations})


class _Entities(Mapping[str, Entity]):
    """Every entity by id. A table's row is made into one when it is asked for."""

    def __init__(self, types: Mapping[str, EntityType]) -> None:
        self._types = types
        self._stored = {e.id: (type, row) for type in types.values() for row, e in enumerate(type.members)}
        self._made = lru_cache(maxsize=LISTED_TEXTS)(self._make)

    def find(self, id: str) -> tuple[EntityType, int] | None:
        if id in self._stored or (type := self._types.get(id.partition(":")[0])) is None:
            return self._stored.get(id)
        return None if (row := type.row_of(id)) is None else (type, row)

    def place(self, id: str) -> tuple[EntityType, int]:
        if (found := self.find(id)) is None:
            raise KeyError(id)
        return found

    def many(self, ids: Iterable[str]) -> list[Entity]:
        """Quicker than one by one."""
        places, rows = [self.place(id) for id in ids], defaultdict(list)
        for type, row in places:
            rows[type].append(row)
        made = {type: iter(type.entities(np.array(own))) for type, own in rows.items()}
        return [next(made[type]) for type, _ in places]

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and self.find(id) is not None

    def __getitem__(self, id: str) -> Entity:
        return self._made(id)

    def __iter__(self) -> Iterator[str]:
        return (id for type in self._types.values() for id in type.ids)

    def __len__(self) -> int:
        return sum(type.count for type in self._types.values())

    def _make(self, id: str) -> Entity:
        type, row = self.place(id)
        return type.entities(np.array([row]))[0]
