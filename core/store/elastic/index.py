"""One version of a collection on Elasticsearch. The cluster finds the candidates, and they are scored here."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice

import numpy as np

from core.memo import Memo
from core.store.base import Collection, Document, Kind, Pool, Probe, Vectors
from core.store.bm25 import idf, saturation
from core.store.elastic import documents
from core.store.elastic.cluster import EVERYTHING, PAGE, WINDOW, Cluster, Json, any_of
from core.store.elastic.examples import ExampleLog
from core.store.elastic.graph import MAPPINGS, ElasticGraph
from core.store.elastic.patches import Patches
from core.store.filters import Filter
from core.store.nearest import top_rows

CANDIDATES_PER_NEIGHBOUR = 10
LEXICAL_SURPLUS = 2  # Lucene rounds long documents' lengths, so its best by BM25 are nearly, not exactly, ours.
MAX_CLAUSES = 500  # Half of the least that a cluster allows in one query.
_SCORED = ["id", "terms", "stored.vector"]


class ElasticIndex:
    """`stem` starts the names of this version's indices, and `patches` say which of their rows count."""

    def __init__(self, cluster: Cluster, collection: Collection, stem: str, total_terms: int, patches: Patches) -> None:
        self._examples = ExampleLog()
        self.collection = collection
        self._cluster = cluster
        self._stem = stem
        self._patches = patches
        self._documents = f"{stem}.{collection.kind}"
        self._mean_length = total_terms / collection.documents if total_terms else 1.0
        self._graph = ElasticGraph(cluster, stem, patches, has_tables=collection.table_rows > 0)
        self._memo = Memo()

    def at(self, collection: Collection, examples: ExampleLog) -> "ElasticIndex":
        """A version with the same records, which shares what has been read of them."""
        view = copy(self)
        view.collection, view._examples = collection, examples
        return view

    def pools(self, probes: Sequence[Probe], filters: Sequence[Filter], size: int) -> list[Pool]:
        allowed = self._live(documents.passing(filters))
        queries = [list(dict.fromkeys(map(documents.token, probe.terms))) for probe in probes]
        tokens = list(dict.fromkeys(token for query in queries for token in query))
        searches = [self._dense_leg(probe.vector, allowed, size) for probe in probes]
        searches += [self._lexical_leg(query, allowed, size) for query in queries]
        replies = self._cluster.search_all(searches + self._counting(tokens))
        counts = _counts(replies[len(searches) :])
        self._memo.many("frequency", tokens, lambda missing: [counts[token] for token in missing])
        found = [{hit["_source"]["id"]: hit["_source"] for hit in reply["hits"]["hits"]} for reply in replies]
        return [
            self._pool(probe.vector, {token: counts[token] for token in query}, dense, lexical, size)
            for probe, query, dense, lexical in zip(probes, queries, found, found[len(probes) :], strict=False)
        ]

    def get(self, ids: Sequence[str]) -> dict[str, Document]:
        rows = self._rows(any_of("id", ids), documents.FIELDS) if ids else ()
        return {row["id"]: documents.document(row) for row in rows}

    def children(self, parent_id: str) -> list[Document]:
        return self.children_of([parent_id])[parent_id]

    def children_of(self, parents: Sequence[str]) -> defaultdict[str, list[Document]]:
        children = defaultdict(list)
        if self.collection.children:
            index, fields = f"{self._documents}_nodes", ["parent", *documents.FIELDS]
            for row in self._cluster.rows(
                index, self._live(any_of("parent", parents), "parent"), ["parent", "ordinal"], fields
            ):
                children[row["parent"]].append(documents.document(row))
        return children

    def ids(self, filters: Sequence[Filter] = ()) -> list[str]:
        return [row["id"] for row in self._rows(documents.passing(filters), ["id"])]

    def scan(self) -> Iterator[Document]:
        rows = self._rows(EVERYTHING, documents.FIELDS)
        while page := list(islice(rows, PAGE)):
            children = self.children_of([row["id"] for row in page])
            yield from (replace(documents.document(row), children=tuple(children[row["id"]])) for row in page)

    def digests(self, ids: Sequence[str] | None = None) -> dict[str, str]:
        rows = self._rows(EVERYTHING if ids is None else any_of("id", ids), ["id", "stored.digest"])
        return {row["id"]: row["stored"]["digest"] for row in rows}

    def facets(self, field: str) -> dict[str, int]:
        def count() -> dict[str, int]:
            keys = [{"terms": {"field": f"keywords.{documents.field_name(field)}"}}]
            buckets = self._cluster.buckets(self._documents, self._live(EVERYTHING), keys)
            return {bucket["key"][0]: bucket["doc_count"] for bucket in buckets}

        return dict(self._memo.one("facets", field, count)[0])

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        def count(missing: list[str]) -> list[int]:
            counts = _counts(self._cluster.search_all(self._counting(missing)))
            return [counts[token] for token in missing]

        return self._memo.many("frequency", list(map(documents.token, terms)), count)[0]

    def examples(self, ids: Sequence[str] | None = None) -> list[Document]:
        return self._examples.read(self._cluster, ids)

    def examples_changed(self, since: str) -> set[str] | None:
        return self._examples.changed(self._cluster, since)

    def graph(self) -> ElasticGraph:
        return self._graph

    def check(self) -> None:
        """Raises unless each of this version's indices answers."""
        parts = parts_of(self.collection.kind, self.collection.children > 0, self.collection.table_rows > 0)
        indices = [*(f"{self._stem}.{part}" for part in parts), *filter(None, [self._examples.index])]
        self._cluster.search_all([({"index": index}, {"size": 0}) for index in indices])

    def _dense_leg(self, vector: Vectors, allowed: Json, size: int) -> tuple[Json, Json]:
        knn = {
            "field": "embedding",
            "query_vector": vector.tolist(),
            "k": size,
            "num_candidates": min(CANDIDATES_PER_NEIGHBOUR * size, WINDOW),
            "filter": allowed,
        }
        return {"index": self._documents}, {"knn": knn, "size": size, "_source": _SCORED}

    def _lexical_leg(self, tokens: Sequence[str], allowed: Json, size: int) -> tuple[Json, Json]:
        body = {
            "query": {"bool": {"must": {"match": {"terms": " ".join(tokens[:MAX_CLAUSES])}}, "filter": allowed}},
            "sort": ["_score", "length", "id"],  # Of two lengths that were rounded to one, the shorter scores higher.
            "size": min(LEXICAL_SURPLUS * size, WINDOW),
            "_source": _SCORED,
            "track_total_hits": False,
        }
        # Term statistics come from all shards, as the number of shards is the cluster's choice.
        return {"index": self._documents, "search_type": "dfs_query_then_fetch"}, body

    def _counting(self, tokens: Sequence[str]) -> list[tuple[Json, Json]]:
        searches = []
        for start in range(0, len(tokens), MAX_CLAUSES):
            holders = {token: {"term": {"terms": token}} for token in tokens[start : start + MAX_CLAUSES]}
            body = {"size": 0, "query": self._live(EVERYTHING), "aggs": {"holders": {"filters": {"filters": holders}}}}
            searches.append(({"index": self._documents}, body))
        return searches

    def _pool(
        self, vector: Vectors, frequencies: dict[str, int], dense: dict[str, Json], lexical: dict[str, Json], size: int
    ) -> Pool:
        """Both scores for both legs' hits, by the embedded store's own arithmetic."""
        found = dense | lexical
        ids = sorted(found)
        if not ids:
            return Pool((), np.empty(0, np.float32), np.empty(0, np.float32))
        counts = [Counter(found[id]["terms"].split()) for id in ids]
        lengths = [own.total() for own in counts]
        bm25 = np.zeros(len(ids), np.float32)
        for token, frequency in frequencies.items():
            share = saturation([own[token] for own in counts], lengths, self._mean_length)
            bm25 += (idf(frequency, self.collection.documents) * share).astype(np.float32)
        matching = np.flatnonzero(bm25 > 0)
        best = set(matching[top_rows(bm25[matching], size)].tolist())
        rows = [row for row, id in enumerate(ids) if id in dense or row in best]
        cosine = np.stack([documents.vector(found[ids[row]]) for row in rows]) @ vector
        return Pool(tuple(ids[row] for row in rows), cosine, bm25[rows])

    def _rows(self, query: Json, fields: Sequence[str]) -> Iterator[Json]:
        return self._cluster.rows(self._documents, self._live(query), ["id"], fields)

    def _live(self, query: Json, owner: str = "id") -> Json:
        return self._patches.live(query, self.collection.kind, owner)


def parts_of(kind: Kind, has_children: bool, has_tables: bool) -> list[str]:
    """The last word in the name of each of a version's indices."""
    graph = [part for part in MAPPINGS if kind == "graph" and (has_tables or part != "tables")]
    return [kind, *([f"{kind}_nodes"] if has_children else []), *graph]


def _counts(replies: Sequence[Json]) -> dict[str, int]:
    buckets = (reply["aggregations"]["holders"]["buckets"] for reply in replies)
    return {token: bucket["doc_count"] for own in buckets for token, bucket in own.items()}
