"""What files add to a graph. Things that are met twice become one, so that nothing is counted twice.

A type is kept either as a table or as entities. It is a table if all of it was read from tables.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.errors import InputError
from core.readers.graph.merging import merge
from core.readers.graph.overlay import Overlay
from core.records import columns
from core.records.graph import Entity, GraphPart, NamedEdge
from core.records.outline import KeyChoices
from core.records.table import Table, in_file_order, is_row, table_of
from core.retrieval.indexing import Update
from core.store.base import Index
from core.store.graph import Edge, GraphChange, StoredTable
from core.text import keyword


@dataclass(frozen=True)
class Built:
    """The update, and the graph that it leads to."""

    update: Update
    entities: list[Entity]
    edges: list[Edge]
    tables: list[Table]


def build(parts: Sequence[GraphPart], index: Index | None, foreign_keys: KeyChoices | None = None) -> Built:
    overlay, packed = Overlay(index), {one.name: one for one in index.graph().tables()} if index else {}
    stored = {name: Table.from_stored(one) for name, one in packed.items()}
    incoming = [entity for part in parts for entity in part.entities]
    of_entities = {entity.type for entity in (*overlay.entities.values(), *incoming) if not is_row(entity)}
    renamed: dict[str, str] = {}
    tables = {name: table for name, table in stored.items() if name not in of_entities}
    overlay.add(
        GraphPart([e for name in stored.keys() & of_entities for e in _as_entities(stored[name])], complete=True)
    )
    tables |= {table.name: table for table in _as_tables(overlay.take_rows(of_entities), renamed)}
    new: dict[str, list[Table]] = defaultdict(list)
    for part in parts:
        rows = [entity for entity in part.entities if entity.type not in of_entities]
        own = [entity for entity in part.entities if entity.type in of_entities]
        for table in (*part.tables, *_as_tables(rows, renamed)):
            if table.name in of_entities:
                own += _as_entities(table)
            else:
                new[table.name].append(table)
        overlay.add(replace(part, entities=own))
    counts = Counter[str]()
    for name, files in new.items():
        tables[name], own_counts = merge(tables.get(name), files)
        counts += own_counts
    tables = _with_choices(tables, foreign_keys or {})

    before = index.graph().edges() if index else []
    named = [edge for part in parts for edge in part.named_edges]
    edges = {Edge(renamed.get(a, a), type, renamed.get(b, b)) for a, type, b in (*before, *overlay.edges)}
    edges |= set(map(_Ends(overlay.entities, tables, renamed).edge, named)) if named else set()
    changed = [table.stored() for name, table in tables.items() if table is not stored.get(name)]
    changed += [StoredTable(name, 0, b"") for name in packed if name not in tables]
    change = GraphChange(sorted(edges.difference(before)), list(overlay.series.values()), changed)
    update = Update(
        overlay.documents(),
        overlay.removed(),
        change if change.edges or change.series or changed else None,
        rows=counts,
    )
    return Built(update, list(overlay.entities.values()), sorted(edges), list(tables.values()))


def _as_tables(rows: Sequence[Entity], renamed: dict[str, str]) -> Iterator[Table]:
    """Format 1 kept rows as entities. `renamed` learns what edges must now call each."""
    by_type = defaultdict(list)
    for entity in in_file_order(rows):
        by_type[entity.type].append(entity)
    for some in by_type.values():
        table = table_of(some)
        renamed |= zip((entity.id for entity in some), table.edge_ends(), strict=True)
        yield table


def _as_entities(table: Table) -> list[Entity]:
    return table.entities(np.arange(len(table)))


def _with_choices(tables: dict[str, Table], choices: KeyChoices) -> dict[str, Table]:
    for source, target in choices.items():
        name, _, column = source.partition(".")
        if name not in tables or column not in tables[name].attributes:
            known = ", ".join(tables[name].attributes if name in tables else tables) or "none"
            raise InputError(
                f"There is no column {source[:80]!r}. The {'columns' if name in tables else 'tables'} are: {known}."
            )
        if tables[name].foreign_keys.get(column) != target:
            own = {key: to for key, to in {**tables[name].foreign_keys, column: target}.items() if to is not None}
            tables = tables | {name: replace(tables[name], foreign_keys=own)}
    return tables


class _Ends:
    """Finds the entity or the row that an edge table means by an id or a name."""

    def __init__(self, entities: Mapping[str, Entity], tables: Mapping[str, Table], renamed: Mapping[str, str]) -> None:
        self._ids = {id: id for id in entities} | dict(renamed)
        self._keys: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._labels: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for entity in entities.values():
            self._add(entity.type, entity.id, entity.id.partition(":")[2], entity.label)
        for table in tables.values():
            keys = columns.as_text(table.columns[table.key]).to_pylist() if table.key else [None] * len(table)
            for id, key, label in zip(
                table.edge_ends(), keys, table.labels(np.arange(len(table))).to_pylist(), strict=True
            ):
                self._ids[id] = id
                self._add(table.name, id, key, label)

    def edge(self, edge: NamedEdge) -> Edge:
        ends = (edge.source, edge.source_type), (edge.target, edge.target_type)
        source, target = (self._find(name, type, edge.place) for name, type in ends)
        return Edge(source, edge.type, target)

    def _add(self, type: str, id: str, key: str | None, label: str) -> None:
        if key:
            self._keys[keyword(key)].append((type, id))
        self._labels[keyword(label)].append((type, id))

    def _find(self, name: str, type: str, place: str) -> str:
        if name in self._ids:
            return self._ids[name]
        found = self._keys.get(keyword(name)) or self._labels.get(keyword(name))
        if not found:
            raise InputError(f"{place}: nothing has the id or name {name[:80]!r}. Import its table with this one.")
        ids = [id for own, id in found if own == type] or [id for _, id in found]
        if len(set(ids)) < len(ids):
            raise InputError(f"{place}: {len(ids)} rows are called {name[:80]!r}. Give their table an id column.")
        if len(ids) > 1:
            raise InputError(f"{place}: {name[:80]!r} could be {' or '.join(ids[:3])}. Write it as one of those.")
        return ids[0]
