"""What every store must do with edges, series and tables."""

import math

import numpy as np
import pytest

from core.store.base import Change, Document, Probe
from core.store.graph import Edge, GraphChange, Range, Rows, Series, StoredTable

NAN = math.nan
VECTOR = np.array([1, 0], np.float32)


def document(id, keywords=None, **numbers):
    return Document(id, id, (id,), {}, keywords or {}, numbers, vector=VECTOR)


def series(id, at, values):
    return Series(id, np.array(at, float), np.array(values, float))


def commit(store, documents=(), edges=(), rows=(), name="g", tables=()):
    old = store.open(name)
    version = old and old.collection.version
    store.commit(name, Change("graph", "m", 2, version, documents, (), GraphChange(edges, rows, tables)))
    return store.open(name).graph()


A = series("a", [1, 2, 2, 11, 12], [5, NAN, 7, -1, 0.1])
B = series("B/1 x", [1, 25], [NAN, NAN])


@pytest.fixture
def graph(store):
    documents = [
        document("a", {"tags": ["x", "y"]}, size=2, when=20200115000000),
        document("b", {"tags": ["x"]}, size=0.1, when=20201231235959),
        document("c", {"tags": ["y"]}, when=20210100000000),
        document("d", size=-3),
    ]
    return commit(store, documents, [Edge("b", "to", "c"), Edge("a", "to", "b"), Edge("a", "to", "b")], [A, B])


def test_a_series_with_no_rows_in_range_is_left_out(graph):
    assert list(graph.series(Rows(("a", "missing"), (Range(100),)))) == []
    assert list(graph.series(Rows(()))) == []


def test_tables_are_replaced_and_removed_by_name_and_their_rows_count(store, graph):
    long = StoredTable("order", 7, np.random.default_rng(0).bytes(5_000_000))
    assert graph.tables() == []
    first = commit(store, tables=[long, StoredTable("item", 2, b"ab")])
    assert first.tables() == [StoredTable("item", 2, b"ab"), long]
    second = commit(store, tables=[StoredTable("item", 3, b"c")])
    assert second.dump().tables == [StoredTable("item", 3, b"c"), long]
    assert first.tables()[0].data == b"ab"
    held = store.open("g").collection
    assert (held.count, held.documents) == (14, 4)
    assert commit(store, tables=[StoredTable("item", 0, b"")]).tables() == [long]
    store.delete("g")
    assert commit(store, [document("a")]).tables() == []


def test_a_graph_may_be_tables_alone(store):
    commit(store, tables=[StoredTable("item", 2, b"ab")])
    index = store.open("g")
    assert (index.collection.count, index.ids(), list(index.scan())) == (2, [], [])
    assert index.pools([Probe(("a",), VECTOR)], [], 5)[0].ids == ()


def test_rows_keep_their_gaps_and_order(graph):
    assert list(graph.series(Rows(("a", "B/1 x")))) == [B, A]
    assert list(graph.series(Rows(("a",), (Range(2, 2),)))) == [series("a", [2, 2], [NAN, 7])]
    assert list(graph.series(Rows(("a",), (Range(2, 2),), Range()))) == [series("a", [2], [7])]


def test_a_later_change_adds_edges_and_replaces_series(store, graph):
    shorter = series("a", [3], [4])
    after = commit(store, [], [Edge("a", "to", "b"), Edge("a", "at", "d")], [shorter])
    assert after.edges() == [Edge("a", "at", "d"), Edge("a", "to", "b"), Edge("b", "to", "c")]
    assert list(after.dump().series) == [B, shorter]


def test_a_dump_makes_the_same_graph_and_deleting_leaves_nothing(store, graph):
    dumped = graph.dump()
    copy = commit(store, [document("a")], dumped.edges, dumped.series, name="copy")
    store.delete("g")
    assert (copy.edges(), list(copy.dump().series)) == ([Edge("a", "to", "b"), Edge("b", "to", "c")], [B, A])
    fresh = commit(store, [document("a")]).dump()
    assert (list(fresh.edges), list(fresh.series)) == ([], [])


def test_nothing_is_cut_at_a_limit(store):
    n = 10_500
    documents = [document("d0")]
    long = series("d0", range(n), range(n))
    graph = commit(store, documents, [Edge("d0", "to", f"d{i}") for i in range(n)], [long])
    assert len(graph.edges()) == n
    assert list(graph.series(Rows(("d0",)))) == [long]
