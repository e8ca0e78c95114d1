"""Examples on Elasticsearch: an index to which every write adds its rows, and in which no row ever changes.

A row counts only once the collection's entry lists its write, so a write that fails or loses a race is never seen.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.store.base import Change, Document
from core.store.elastic import documents
from core.store.elastic.cluster import Cluster, Json, any_of

MAX_WRITES = 500  # Every request reads the list. At this length, the examples move to a new index as one write.
_KEYWORD = {"type": "keyword"}
MAPPING: Json = {
    "dynamic": "strict",
    "properties": {
        "id": _KEYWORD,
        "write": _KEYWORD,
        "ordinal": {"type": "integer"},
        "stored": {"type": "object", "enabled": False},
    },
}


@dataclass(frozen=True)
class ExampleLog:
    """`writes` are the versions of the collection that wrote to `index`, the oldest first."""

    index: str = ""
    writes: tuple[str, ...] = ()

    def read(self, cluster: Cluster, ids: Sequence[str] | None = None) -> list[Document]:
        newest: dict[str, Json] = {}
        for row in self._rows(cluster, self.writes, ids, "stored"):
            newest.pop(row["id"], None)
            if row["stored"]:  # An empty row withdraws the example.
                newest[row["id"]] = row
        return [_document(row) for row in newest.values()]

    def changed(self, cluster: Cluster, since: str) -> set[str] | None:
        if since not in self.writes:
            return None
        return {row["id"] for row in self._rows(cluster, self.writes[self.writes.index(since) + 1 :], None)}

    def write(self, cluster: Cluster, change: Change, version: str, new_index: str) -> tuple["ExampleLog", int]:
        """The log with the change, which counts once it is published; and by how many the examples grew."""
        grown = len(change.examples) - len(self.read(cluster, change.example_ids))
        if self.writes and len(self.writes) < MAX_WRITES:
            log, rows = ExampleLog(self.index, (*self.writes, version)), _rows(change.examples, change.withdrawn)
        else:
            gone = set(change.example_ids)
            kept = [document for document in self.read(cluster) if document.id not in gone]
            log, rows = ExampleLog(new_index, (version,)), _rows([*kept, *change.examples], ())
            cluster.create(new_index, MAPPING)
        cluster.append(version, ((log.index, row | {"ordinal": n}) for n, row in enumerate(rows)))
        return log, grown

    def _rows(self, cluster: Cluster, writes: Sequence[str], ids: Sequence[str] | None, *fields: str) -> list[Json]:
        if not writes or (ids is not None and not ids):
            return []
        query = {"bool": {"filter": [any_of("write", writes), *([] if ids is None else [any_of("id", ids)])]}}
        rows = cluster.rows(self.index, query, ["write", "ordinal"], ["id", "write", *fields])
        order = {write: n for n, write in enumerate(writes)}
        return sorted(rows, key=lambda row: order[row["write"]])


def _rows(examples: Sequence[Document], withdrawn: Sequence[str]) -> Iterator[Json]:
    for id in withdrawn:
        yield {"id": id, "stored": {}}
    for example in examples:
        assert example.vector is not None
        stored = {
            "record": json.dumps([example.text, example.payload]),
            "vector": documents.pack(example.vector, "<f4"),
        }
        yield {"id": example.id, "stored": stored}


def _document(row: Json) -> Document:
    text, payload = json.loads(row["stored"]["record"])
    return Document(row["id"], text, (), payload, vector=documents.vector(row))
