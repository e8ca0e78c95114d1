"""Writes the records of a collection's next version: as a patch to the live indices, or as new indices."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from core.store.base import Change, Document, Kind
from core.store.elastic import documents, graph
from core.store.elastic.cluster import EVERYTHING, Cluster, Json
from core.store.elastic.index import ElasticIndex, parts_of
from core.store.elastic.patches import MAX_PATCHES, Patch, Patches
from core.store.graph import GraphChange


@dataclass
class Totals:
    documents: int = 0
    children: int = 0
    terms: int = 0
    table_rows: int = 0

    def add(self, document: Document, children: int, sign: int = 1) -> None:
        self.documents += sign
        self.children += sign * children
        self.terms += sign * len(document.terms)


def patch(
    cluster: Cluster, stem: str, old: ElasticIndex, totals: Totals, patches: Patches, change: Change, version: str
) -> tuple[Totals, Patches] | None:
    """Write a small change into the live indices. None, with nothing written, if they should be built anew."""
    held, kind, part = old.collection, change.kind, change.graph or GraphChange()
    ids, tables = [*change.removed, *(d.id for d in change.documents)], [table.name for table in part.tables]
    owners = [(kind, id) for id in ids] + [("series", s.id) for s in part.series] + [("tables", n) for n in tables]
    owners += [("edges", version)] if part.edges else []  # Edges are only ever added, so each write is their owner.
    needs_an_index = (any(d.children for d in change.documents) and not held.children) or (
        tables and not held.table_rows
    )
    if len(owners) > MAX_PATCHES or needs_an_index:
        return None
    keys = {owner: f"{version}-{n}" for n, owner in enumerate(owners)}
    rows_in, rows_out = sum(table.rows for table in part.tables), old.graph().table_rows(tables)
    patches = patches.plus((Patch(*owner, key) for owner, key in keys.items()), len(owners) + rows_in + rows_out)
    if not patches.suit(held.count):
        return None

    totals, children = replace(totals, table_rows=totals.table_rows + rows_in - rows_out), old.children_of(ids)
    for gone in old.get(ids).values():
        totals.add(gone, len(children[gone.id]), -1)
    rows = []
    for document in change.documents:
        totals.add(document, len(document.children))
        rows += [(name, row, keys[kind, document.id]) for name, row in _document_rows(kind, document)]
    rows += [(name, row, keys[name, row.get("id", version)]) for name, row in graph.rows(None, part)]
    cluster.append(version, ((f"{stem}.{name}", row | {"patch": key}) for name, row, key in rows))
    return totals, patches


def build(cluster: Cluster, stem: str, old: ElasticIndex | None, change: Change) -> Totals:
    """New indices, with the change laid over the last version. On return, every row can be searched."""
    has_children = bool(old and old.collection.children) or any(document.children for document in change.documents)
    has_tables = bool((old and old.collection.table_rows) or (change.graph and change.graph.tables))
    mappings = {
        f"{stem}.{part}": graph.MAPPINGS.get(part) or documents.mapping(change.dimensions)
        for part in parts_of(change.kind, has_children, has_tables)
    }
    for index, mapping in mappings.items():
        cluster.create(index, mapping)

    totals = Totals()
    sent: Counter[str] = Counter()

    def actions() -> Iterator[Json]:
        for part, row in _rows(old, change, totals):
            index = f"{stem}.{part}"
            sent[index] += 1
            yield {"_index": index, "_id": str(sent[index]), "_source": row}  # A row sent twice is stored once.

    cluster.write(actions())
    cluster.confirm({index: sent[index] for index in mappings}, EVERYTHING)
    return totals


def _rows(old: ElasticIndex | None, change: Change, totals: Totals) -> Iterator[tuple[str, Json]]:
    gone = {*change.removed, *(document.id for document in change.documents)}
    kept = (document for document in (old.scan() if old else ()) if document.id not in gone)
    for document in chain(kept, change.documents):
        totals.add(document, len(document.children))
        yield from _document_rows(change.kind, document)
    if change.kind == "graph":
        for part, row in graph.rows(old.graph() if old else None, change.graph):
            totals.table_rows += row["stored"]["rows"] if part == "tables" and not row["start"] else 0
            yield part, row


def _document_rows(kind: Kind, document: Document) -> Iterator[tuple[str, Json]]:
    yield kind, documents.row(document)
    for ordinal, child in enumerate(document.children):
        yield f"{kind}_nodes", documents.row(child) | {"parent": document.id, "ordinal": ordinal}
