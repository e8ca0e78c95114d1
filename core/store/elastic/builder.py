"""Writes the indices of a collection's next version: what the last one held, with a change laid over it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from core.store.base import Change
from core.store.elastic import documents, graph
from core.store.elastic.cluster import EVERYTHING, Cluster, Json
from core.store.elastic.index import ElasticIndex, parts_of


@dataclass
class Totals:
    documents: int = 0
    children: int = 0
    terms: int = 0
    table_rows: int = 0


def build(cluster: Cluster, stem: str, old: ElasticIndex | None, change: Change) -> Totals:
    """On return, every row is stored and can be searched."""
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
        totals.documents += 1
        totals.children += len(document.children)
        totals.terms += len(document.terms)
        yield change.kind, documents.row(document)
        for ordinal, child in enumerate(document.children):
            yield f"{change.kind}_nodes", documents.row(child) | {"parent": document.id, "ordinal": ordinal}
    if change.kind == "graph":
        for part, row in graph.rows(old.graph() if old else None, change.graph):
            totals.table_rows += row["stored"]["rows"] if part == "tables" and not row["start"] else 0
            yield part, row
