"""Graphs and series on Elasticsearch. The cluster computes every count and aggregate.

A series is held twice: a row for each number, to aggregate, and in packed blocks, to read back quickly with its gaps.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from core.store.elastic.cluster import EVERYTHING, Cluster, Json, any_of, within
from core.store.elastic.documents import field_name, pack, passing, unpack
from core.store.filters import Filter
from core.store.graph import Edge, GraphChange, Rows, Series, Stats

BLOCK = 4_096
BLOCKS_PER_PAGE = 100
_KEYWORD, _DOUBLE = {"type": "keyword"}, {"type": "double"}
MAPPINGS: dict[str, Json] = {
    "edges": {"dynamic": "strict", "properties": dict.fromkeys(Edge._fields, _KEYWORD)},
    "rows": {"dynamic": "strict", "properties": {"id": _KEYWORD, "at": _DOUBLE, "value": _DOUBLE}},
    "series": {
        "dynamic": "strict",
        "properties": {"id": _KEYWORD, "start": {"type": "long"}, "stored": {"type": "object", "enabled": False}},
    },
}


class ElasticGraph:
    def __init__(self, cluster: Cluster, stem: str) -> None:
        self._cluster = cluster
        self._stem = stem

    def edges(self) -> list[Edge]:
        return list(self._edges)

    def summarise(
        self, filters: Sequence[Filter], field: str | None, by: str | None = None, interval: float | None = None
    ) -> dict[str | float | None, Stats]:
        index, query = f"{self._stem}.graph", passing(filters)
        number = f"numbers.{field_name(field)}" if field else None
        if by is None:
            body = {"size": 0, "query": query, "track_total_hits": True, "aggs": _metrics(number)}
            reply = self._cluster.search(index, body)
            buckets = iter(
                [{"key": [None], "doc_count": reply["hits"]["total"]["value"]} | reply.get("aggregations", {})]
            )
        else:
            if by == "id":
                key = _each("id")
            else:
                key = _every(interval, f"numbers.{field_name(by)}") if interval else _each(f"keywords.{field_name(by)}")
            buckets = self._cluster.buckets(index, query, [key], _metrics(number))
        return {bucket["key"][0]: stats for bucket in buckets if (stats := _stats(bucket)).n}

    def summarise_rows(self, rows: Rows, interval: float | None = None) -> dict[tuple[str, float | None], Stats]:
        conditions = [any_of("id", rows.ids)]
        if rows.at:
            conditions.append({"bool": {"should": [within("at", span.at_least, span.at_most) for span in rows.at]}})
        if rows.values:
            conditions.append(within("value", rows.values.at_least, rows.values.at_most))
        keys = [_each("id"), _every(interval, "at")] if interval else [_each("id")]
        buckets = self._cluster.buckets(f"{self._stem}.rows", {"bool": {"filter": conditions}}, keys, _metrics("value"))
        return {(b["key"][0], b["key"][1] if interval else None): _stats(b) for b in buckets}

    def series(self, rows: Rows) -> Iterator[Series]:
        return filter(None, map(rows.select, self._series(any_of("id", rows.ids))))

    def dump(self) -> GraphChange:
        return GraphChange(self.edges(), list(self._series(EVERYTHING)))

    @cached_property
    def _edges(self) -> list[Edge]:
        return [
            Edge(**row) for row in self._cluster.rows(f"{self._stem}.edges", EVERYTHING, Edge._fields, Edge._fields)
        ]

    def _series(self, query: Json) -> Iterator[Series]:
        blocks = self._cluster.rows(f"{self._stem}.series", query, ["id", "start"], ["id", "stored"], BLOCKS_PER_PAGE)
        for id, own in groupby(blocks, itemgetter("id")):
            columns = [[unpack(block["stored"][name], "<f8") for name in ("at", "values")] for block in own]
            at, values = np.concatenate(columns, axis=1)
            yield Series(id, at, values)


def rows(old: ElasticGraph | None, change: GraphChange | None) -> Iterator[tuple[str, Json]]:
    """The next version's rows, each with the part of `MAPPINGS` that it belongs in."""
    before, change = old.dump() if old else GraphChange(), change or GraphChange()
    for edge in dict.fromkeys(chain(before.edges, change.edges)):
        yield "edges", edge._asdict()
    for id, series in {series.id: series for series in chain(before.series, change.series)}.items():
        for start in range(0, len(series.at), BLOCK):
            at, values = series.at[start : start + BLOCK], series.values[start : start + BLOCK]
            yield "series", {"id": id, "start": start, "stored": {"at": pack(at, "<f8"), "values": pack(values, "<f8")}}
            present = ~np.isnan(values)
            # Adding 0 turns -0 into 0: to the cluster it is the smaller number.
            for position, value in zip((at[present] + 0.0).tolist(), (values[present] + 0.0).tolist(), strict=True):
                yield "rows", {"id": id, "at": position, "value": value}


def _each(field: str) -> Json:
    return {"terms": {"field": field}}


def _every(interval: float, field: str) -> Json:
    return {"histogram": {"field": field, "interval": interval}}


def _metrics(field: str | None) -> Json:
    return {"stats": {"stats": {"field": field}}} if field else {}


def _stats(bucket: Json) -> Stats:
    if stats := bucket.get("stats"):
        return Stats(stats["count"], stats["sum"], stats["min"], stats["max"])
    return Stats(bucket["doc_count"], float(bucket["doc_count"]), 1.0, 1.0)
