"""What every store must do with edges and series."""

import math

import numpy as np
import pytest

from core.store.base import Change, Document
from core.store.filters import Filter
from core.store.graph import Edge, GraphChange, Range, Rows, Series, Stats

NAN = math.nan
VECTOR = np.array([1, 0], np.float32)


def document(id, keywords=None, **numbers):
    return Document(id, id, (id,), {}, keywords or {}, numbers, vector=VECTOR)


def series(id, at, values):
    return Series(id, np.array(at, float), np.array(values, float))


def commit(store, documents=(), edges=(), rows=(), name="g"):
    old = store.open(name)
    version = old and old.collection.version
    store.commit(name, Change("graph", "m", 2, version, documents, (), GraphChange(edges, rows)))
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


def test_documents_are_summarised(graph):
    assert graph.summarise([], None) == {None: Stats(4, 4, 1, 1)}
    assert graph.summarise([], "size") == {None: pytest.approx(Stats(3, -0.9, -3, 2))}
    assert graph.summarise([Filter("size", at_least=math.nextafter(0.1, 1))], "size") == {None: Stats(1, 2, 2, 2)}
    assert graph.summarise([Filter("size", exclude=True)], None, "id") == {"c": Stats(1, 1, 1, 1)}
    assert graph.summarise([], "size", "tags") == {"x": Stats(2, 2.1, 0.1, 2), "y": Stats(1, 2, 2, 2)}
    assert graph.summarise([], None, "when", 1e10) == {2020e10: Stats(2, 2, 1, 1), 2021e10: Stats(1, 1, 1, 1)}
    assert graph.summarise([Filter("id", frozenset("d"))], None, "size", 2) == {-4: Stats(1, 1, 1, 1)}


def test_no_group_is_empty(graph):
    assert graph.summarise([Filter("id", frozenset())], None) == {}
    assert graph.summarise([], "weight") == {}
    assert graph.summarise([], None, "colour") == {}
    assert graph.summarise_rows(Rows(("B/1 x", "missing"))) == {}
    assert graph.summarise_rows(Rows(())) == {}
    assert list(graph.series(Rows(("a",), (Range(100),)))) == []


def test_rows_are_summarised_without_gaps(graph):
    assert graph.summarise_rows(Rows(("a", "B/1 x"))) == {("a", None): pytest.approx(Stats(4, 11.1, -1, 7))}
    assert graph.summarise_rows(Rows(("a",), (Range(None, 1), Range(12, 12)))) == {("a", None): Stats(2, 5.1, 0.1, 5)}
    assert graph.summarise_rows(Rows(("a",), values=Range(0.1, 5))) == {("a", None): Stats(2, 5.1, 0.1, 5)}
    assert graph.summarise_rows(Rows(("a",)), 10) == {("a", 0): Stats(2, 12, 5, 7), ("a", 10): Stats(2, -0.9, -1, 0.1)}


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
    documents = [document(f"d{i}", {"kind": [f"k{i % 40}"]}, size=i) for i in range(n)]
    long = series("d0", range(n), range(n))
    graph = commit(store, documents, [Edge("d0", "to", f"d{i}") for i in range(n)], [long])
    assert graph.summarise([], "size") == {None: Stats(n, n * (n - 1) / 2, 0, n - 1)}
    assert len(graph.summarise([], None, "kind")) == 40
    assert len(graph.summarise([], "size", "id")) == len(graph.edges()) == n
    assert len(graph.summarise_rows(Rows(("d0",)), 1)) == n
    assert list(graph.series(Rows(("d0",)))) == [long]
