"""Graphs on Elasticsearch. Series and tables are kept in packed blocks, and read back to be queried."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from core.store.elastic.cluster import EVERYTHING, Cluster, Json, any_of
from core.store.elastic.documents import pack, unpack
from core.store.elastic.patches import FIELDS, Patches
from core.store.graph import Edge, GraphChange, Rows, Series, StoredTable

BLOCK = 4_096
BLOCKS_PER_PAGE = 100
TABLE_BLOCK_BYTES = 256 * 1024
_KEYWORD = {"type": "keyword"}
_BLOCKS = {
    "dynamic": "strict",
    "properties": {"id": _KEYWORD, "start": {"type": "long"}, "stored": {"type": "object", "enabled": False}} | FIELDS,
}
MAPPINGS: dict[str, Json] = {
    "edges": {"dynamic": "strict", "properties": dict.fromkeys(Edge._fields, _KEYWORD) | FIELDS},
    "series": _BLOCKS,
    "tables": _BLOCKS,
}


class ElasticGraph:
    def __init__(self, cluster: Cluster, stem: str, patches: Patches, *, has_tables: bool) -> None:
        self._cluster = cluster
        self._stem = stem
        self._patches = patches
        self._has_tables = has_tables

    def edges(self) -> list[Edge]:
        return list(self._edges)

    def tables(self) -> list[StoredTable]:
        tables = []
        for name, blocks in self._blocks("tables", EVERYTHING) if self._has_tables else ():
            tables.append(StoredTable(name, blocks[0]["rows"], b"".join(b64decode(block["data"]) for block in blocks)))
        return tables

    def table_rows(self, names: Sequence[str]) -> int:
        """How many rows these tables have, without reading them."""
        firsts = self._patches.live({"bool": {"filter": [any_of("id", names), {"term": {"start": 0}}]}}, "tables")
        found = self._cluster.rows(f"{self._stem}.tables", firsts, ["id"], ["stored.rows"])
        return sum(row["stored"]["rows"] for row in found) if names and self._has_tables else 0

    def series(self, rows: Rows) -> Iterator[Series]:
        return filter(None, map(rows.select, self._series(any_of("id", rows.ids))))

    def dump(self) -> GraphChange:
        return GraphChange(self.edges(), list(self._series(EVERYTHING)), self.tables())

    @cached_property
    def _edges(self) -> list[Edge]:
        query = self._patches.live(EVERYTHING, "edges")
        found = self._cluster.rows(f"{self._stem}.edges", query, Edge._fields, Edge._fields)
        return list(dict.fromkeys(Edge(**row) for row in found))

    def _series(self, query: Json) -> Iterator[Series]:
        for id, blocks in self._blocks("series", query):
            at, values = np.concatenate([[unpack(b[name], "<f8") for name in ("at", "values")] for b in blocks], axis=1)
            yield Series(id, at, values)

    def _blocks(self, part: str, query: Json) -> Iterator[tuple[str, list[Json]]]:
        query = self._patches.live(query, part)
        found = self._cluster.rows(f"{self._stem}.{part}", query, ["id", "start"], ["id", "stored"], BLOCKS_PER_PAGE)
        return ((id, [block["stored"] for block in own]) for id, own in groupby(found, itemgetter("id")))


def rows(old: ElasticGraph | None, change: GraphChange | None) -> Iterator[tuple[str, Json]]:
    """The next version's rows, each with the part of `MAPPINGS` that it belongs in."""
    before, change = old.dump() if old else GraphChange(), change or GraphChange()
    for edge in dict.fromkeys(chain(before.edges, change.edges)):
        yield "edges", edge._asdict()
    for id, series in {series.id: series for series in chain(before.series, change.series)}.items():
        for start in range(0, len(series.at), BLOCK):
            at, values = series.at[start : start + BLOCK], series.values[start : start + BLOCK]
            yield "series", {"id": id, "start": start, "stored": {"at": pack(at, "<f8"), "values": pack(values, "<f8")}}
    for name, table in {table.name: table for table in chain(before.tables, change.tables)}.items():
        for start in range(0, len(table.data) if table.rows else 0, TABLE_BLOCK_BYTES):
            data = b64encode(table.data[start : start + TABLE_BLOCK_BYTES]).decode()
            yield "tables", {"id": name, "start": start, "stored": {"rows": table.rows, "data": data}}
