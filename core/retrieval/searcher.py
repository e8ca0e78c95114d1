"""Hybrid search over one version of a collection, memoised and traced."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from core.errors import ModelError
from core.memo import Memo
from core.retrieval.embedders import CachedEmbedder, Embedder
from core.retrieval.examples import ExampleCache, Examples
from core.retrieval.fusion import Fusion, Hit, fuse
from core.store.base import Document, Index, Pool, Probe, Vectors
from core.store.bm25 import Bm25
from core.store.cache import DiskCache
from core.store.filters import Filter
from core.text import terms
from core.trace import Tracer

POOL_SIZE = 50
K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class Searcher:
    """One request's searches. A pool doesn't depend on the fusion, so a new weight only reorders it.

    `hidden` holds the ids of examples that this request must do without.
    """

    def __init__(
        self,
        index: Index,
        embedder: Embedder,
        memo: Memo,
        cache: DiskCache,
        tracer: Tracer,
        examples: ExampleCache | None = None,
        hidden: frozenset[str] = frozenset(),
    ) -> None:
        self.index = index
        self.embedder = embedder
        self._memo = memo
        self._cache = cache
        self._tracer = tracer
        self._examples = examples or ExampleCache()
        self._hidden = hidden
        self._records_version = index.collection.records_version
        self._version = index.collection.version, hidden if index.collection.examples else frozenset[str]()

    @cached_property
    def examples(self) -> Examples:
        return self._examples.of(self.index, self._hidden)

    def remember(
        self, kind: Hashable, key: Hashable, make: Callable[[], T], *, records_only: bool = False
    ) -> tuple[T, bool]:
        """Evidence that holds for these records and examples; and whether it was already known.

        With `records_only`, it owes nothing to the examples, and is kept when they change.
        """
        return self._memo.one((kind, self._records_version if records_only else self._version), key, make)

    def remember_many(
        self, kind: Hashable, keys: Sequence[K], make: Callable[[list[K]], Sequence[T]], *, records_only: bool = False
    ) -> tuple[list[T], bool]:
        """Like `remember`, with all that is missing made in one batch."""
        return self._memo.many((kind, self._records_version if records_only else self._version), keys, make)

    def embed(self, texts: Sequence[str]) -> list[Vectors]:
        def make(missing: list[str]) -> list[Vectors]:
            with self._tracer.span("embed", texts=missing):
                vectors = self.embedder.embed(missing, "query")
            if vectors.shape[1] != (held := self.index.collection.dimensions):
                raise ModelError(
                    f"{self.embedder.name} now gives {vectors.shape[1]} dimensions, but the collection holds {held}. "
                    "Go back to the model that made it, or import into a new collection."
                )
            return [vector.copy() for vector in vectors]

        return self._memo.many(("vector", self.embedder.name), texts, make)[0]

    def embed_words(self, words: Sequence[str]) -> Vectors:
        """Vectors of short texts that come up in many requests, and so are worth keeping on disk."""

        def make(missing: list[str]) -> list[Vectors]:
            with self._tracer.span("embed words", count=len(missing)):
                return [row.copy() for row in CachedEmbedder(self.embedder, self._cache).embed(missing, "query")]

        return np.array(self._memo.many(("vector", self.embedder.name), words, make)[0])

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        return self.remember_many("frequency", terms, self.index.frequencies, records_only=True)[0]

    def pools(self, texts: Sequence[str], filters: Sequence[Filter] = (), size: int = POOL_SIZE) -> list[Pool]:
        """Both legs for every text, in one batch."""

        def make(missing: list[str]) -> list[Pool]:
            probes = [Probe(tuple(terms(t)), vector) for t, vector in zip(missing, self.embed(missing), strict=True)]
            return self.index.pools(probes, filters, size)

        with self._tracer.span("search", queries=list(texts)) as span:
            pools, span.cached = self._memo.many(("pool", self._records_version, tuple(filters), size), texts, make)
            span.outputs = {"pooled": [len(pool.ids) for pool in pools]}
        return pools

    def search(self, texts: Sequence[str], k: int, fusion: Fusion, filters: Sequence[Filter] = ()) -> list[list[Hit]]:
        return [fuse(pool, fusion, k) for pool in self.pools(texts, filters, max(k, POOL_SIZE))]

    def search_children(self, parent_id: str, text: str, k: int, fusion: Fusion) -> list[tuple[Hit, Document]]:
        """The best steps within one document."""
        with self._tracer.span("search steps", within=parent_id, query=text) as span:
            (pool, children), span.cached = self.remember(
                "children", (parent_id, text), lambda: self._pool_children(parent_id, text), records_only=True
            )
        return [(hit, children[hit.id]) for hit in fuse(pool, fusion, k)] if children else []

    def records(self, ids: Sequence[str], parse: Callable[[Document], T]) -> list[T]:
        """The documents, which must exist, each read and parsed once. `parse` is part of the memo's key."""

        def make(missing: list[str]) -> list[T]:
            found = self.index.get(missing)
            return [parse(found[id]) for id in missing]

        return self._memo.many(("record", self._records_version, parse), ids, make)[0]

    def _pool_children(self, parent_id: str, text: str) -> tuple[Pool, dict[str, Document]]:
        children = sorted(self.index.children(parent_id), key=lambda child: child.id)
        cosine = np.empty(0, np.float32)
        if children:
            stored = [child.vector for child in children if child.vector is not None]
            if len(stored) < len(children):
                stored = list(CachedEmbedder(self.embedder, self._cache).embed([c.text for c in children], "document"))
            cosine = np.stack(stored) @ self.embed([text])[0]
        bm25 = Bm25(child.terms for child in children).scores(terms(text))
        return Pool(tuple(child.id for child in children), cosine, bm25), {child.id: child for child in children}
