"""Hybrid search beside LanceDB and Haystack, on real embeddings, with the query's embedding not counted.

    python -m benchmarks.search [SIZE ...]

The catalogue pairs descriptions from the `sealtools` suite at random. The first run embeds it, which takes minutes.
"""

import json
import os
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.labelled import CACHE, public_suites
from benchmarks.timing import median_ms, report
from core.engine import Engine
from core.records.workflow import Workflow
from core.retrieval.fusion import Fusion
from core.retrieval.indexing import Update, apply_update
from core.store import nearest
from core.store.base import Document, Vectors
from core.text import words

QUERIES, HAYSTACK_QUERIES, HAYSTACK_UP_TO, K = 200, 15, 10_000, 10
Search = Callable[[str], list[str]]


def catalogue(engine: Engine, size: int) -> list[Document]:
    source, chance = json.loads(public_suites()["sealtools"].workflows.read_bytes())["workflows"], random.Random(0)
    pairs = [chance.sample(source, 2) for _ in range(size)]
    documents = [
        Workflow(
            workflow_id=f"w{n:06}", title=a["title"], description=f"{a['description']}. {b['description']}"
        ).document()
        for n, (a, b) in enumerate(pairs)
    ]
    path = CACHE / "search-vectors.npy"
    vectors = np.load(path) if path.exists() else np.empty((0, 384), np.float32)
    for start in range(len(vectors), size, 5_000):
        print(f"Embedding {start:,} of {size:,}", file=sys.stderr)
        texts = [document.text for document in documents[start : start + 5_000]]
        vectors = np.concatenate([vectors, engine.workspace.embedder.embed(texts, "document")])
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, vectors)
    return [replace(document, vector=vector) for document, vector in zip(documents, vectors, strict=False)]


def planscope(engine: Engine, queries: Sequence[str], fusion: Fusion) -> Search:
    """Each call starts a request and searches. Only the queries' vectors are known beforehand."""
    engine.workspace.memo.clear()
    searcher = engine.workspace.context("workflows").searcher
    searcher.embed(queries)
    searcher.search(["load the index"], K, fusion)
    return lambda text: [hit.id for hit in engine.workspace.context("workflows").searcher.search([text], K, fusion)[0]]


def lancedb(folder: Path, documents: Sequence[Document], vectors: dict[str, Vectors]) -> Search:
    os.environ.setdefault("LANCEDB_LOG", "error")  # It would print, and be timed printing, two warnings a search.
    import lancedb
    import pyarrow
    from lancedb.index import FTS, HnswSq

    matrix = np.stack([np.asarray(document.vector) for document in documents])
    columns = {"id": [d.id for d in documents], "text": [d.text for d in documents]}
    column = pyarrow.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
    table = lancedb.connect(folder).create_table("workflows", pyarrow.table(columns | {"vector": column}))
    table.create_index("text", config=FTS())
    table.create_index("vector", config=HnswSq(distance_type="cosine"))

    def search(text: str) -> list[str]:
        query = table.search(query_type="hybrid").vector(vectors[text]).text(" ".join(words(text)))
        return list(query.distance_type("cosine").select(["id"]).limit(K).to_arrow()["id"].to_pylist())

    return search


def haystack(documents: Sequence[Document], vectors: dict[str, Vectors]) -> Search:
    from haystack import Document as Record
    from haystack.components.joiners import DocumentJoiner
    from haystack.document_stores.in_memory import InMemoryDocumentStore

    store, joiner = InMemoryDocumentStore(), DocumentJoiner("reciprocal_rank_fusion", top_k=K)
    store.write_documents([Record(id=d.id, content=d.text, embedding=np.asarray(d.vector).tolist()) for d in documents])

    def search(text: str) -> list[str]:
        legs = [store.bm25_retrieval(text, top_k=K), store.embedding_retrieval(vectors[text].tolist(), top_k=K)]
        return [record.id for record in joiner.run(legs)["documents"]]

    return search


def measure(size: int, folder: Path) -> bool:
    engine = Engine(home=folder / "home")
    space, documents = engine.workspace, catalogue(engine, size)
    apply_update(space.store, space.embedder, "workflows", "workflows", lambda _: Update(documents))
    queries = list(dict.fromkeys(question["query"] for question in public_suites()["sealtools"].questions))[:QUERIES]
    vectors = dict(zip(queries, space.embedder.embed(queries, "query"), strict=True))
    print(f"\n{size:,} workflows")
    ours = median_ms(planscope(engine, queries, Fusion()), queries)
    peer = lancedb(folder / "lancedb", documents, vectors)
    peer(queries[-1])
    theirs = median_ms(peer, queries)
    report("Planscope, ms", ours)
    report("LanceDB HNSW, ms", theirs)
    met = [report("times as fast as LanceDB", theirs / ours, at_least=2)]
    if size <= HAYSTACK_UP_TO:
        report("Haystack in memory, ms", theirs := median_ms(haystack(documents, vectors), queries[:HAYSTACK_QUERIES]))
        met.append(report("times as fast as Haystack", theirs / ours, at_least=100))
    for name, fusion in (("hybrid", Fusion()), ("dense leg alone", Fusion(dense_weight=1))):
        searching = partial(planscope, engine, queries, fusion)
        found = list(map(searching(), queries))
        with patch.object(nearest, "EXACT_UP_TO", size):
            exact = list(map(searching(), queries))
        recall = statistics.fmean(len(set(a) & set(b)) / K for a, b in zip(found, exact, strict=True))
        met.append(report(f"recall@10 against exact search, {name}", recall, at_least=0.98))
    return all(met)


if __name__ == "__main__":
    results = []
    for count in map(int, sys.argv[1:] or ["10000", "100000"]):
        with tempfile.TemporaryDirectory() as scratch:
            results.append(measure(count, Path(scratch)))
    sys.exit(not all(results))
