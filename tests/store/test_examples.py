"""Examples in both stores, and what a request sees of them."""

from dataclasses import replace

import numpy as np
import pytest

from core.memo import Memo
from core.records.example import Example, example_id
from core.retrieval.examples import ExampleCache
from core.retrieval.searcher import Searcher
from core.store.base import Stale
from core.store.cache import DiskCache
from core.store.elastic import examples as elastic_examples
from core.store.embedded import examples as embedded_examples
from core.trace import Tracer
from tests.fakes import WordEmbedder
from tests.store.helpers import DIMENSIONS, change, doc, put, vector


def example(query, *records, **rest):
    return replace(Example(query, records, **rest).document(), vector=vector(query))


def queries(documents):
    return [document.text for document in documents]


@pytest.fixture
def taught(store):
    put(store, doc("a"), doc("b"), examples=[example("first", "a"), example("second", "a", "b"), example("third")])
    return store


@pytest.fixture
def searcher(taught, home):
    memo, cache = Memo(), ExampleCache()

    def make(*hidden):
        ids = frozenset(map(example_id, hidden))
        return Searcher(taught.open("c"), WordEmbedder(DIMENSIONS), memo, DiskCache(home), Tracer(), cache, ids)

    return make


def test_an_example_comes_back_whole(store):
    whole = Example("Łódź <b>", ("a", "b"), (("a", "b"),), "feedback", {"word": ["column", 1]})
    [held] = put(store, doc("a"), examples=[replace(whole.document(), vector=vector("x"))]).examples()
    assert Example.from_document(held) == whole
    assert np.array_equal(held.vector, vector("x"))


def test_a_newer_example_replaces_one_for_the_same_request_and_makes_a_new_version(taught):
    before = taught.open("c")
    after = put(taught, examples=[example(" FIRST", "b"), example("fourth")], withdrawn=[example_id("third"), "none"])
    assert queries(after.examples()) == ["second", " FIRST", "fourth"]
    assert queries(after.examples([example_id("fourth"), example_id("third")])) == ["fourth"]
    assert queries(before.examples()) == ["first", "second", "third"]
    old, new = before.collection, after.collection
    assert (new.examples, new.count, new.records_version) == (3, 2, old.records_version)
    assert new.version != old.version
    with pytest.raises(Stale):
        taught.commit("c", change(old, examples=[example("late")]))


def test_examples_outlive_imports_but_not_their_collection(taught):
    for id in "cde":
        assert len(put(taught, doc(id)).examples()) == 3
    taught.delete("c")
    assert put(taught, doc("a")).examples() == []


def test_requests_see_each_change_as_a_new_process_would(taught, searcher, monkeypatch):
    monkeypatch.setattr(elastic_examples, "MAX_WRITES", 3)
    monkeypatch.setattr(embedded_examples, "LOGGED_WRITES", 2)
    first = searcher().examples
    assert (first.rows_of("a"), first.rows_of("b"), first.rows_of("z")) == ((0, 1), (1,), ())
    for writes in (["one"], ["first"], ["two", "three", "one", "four"], ["five"]):
        for query in writes:
            put(taught, examples=[example(query, "b")], withdrawn=[example_id("third")])
        seen, fresh = searcher().examples, ExampleCache().of(taught.open("c"))
        assert (seen.items, seen.rows_of("b")) == (fresh.items, fresh.rows_of("b"))
        assert np.array_equal(seen.vectors, [vector(one.query) for one in seen.items])
    assert [one.query for one in seen.items] == ["second", "first", "two", "three", "one", "four", "five"]
    assert np.array_equal(first.vectors, [vector(query) for query in ("first", "second", "third")])


def test_one_more_example_copies_no_vectors_and_keeps_what_the_records_gave(taught, searcher):
    before = searcher()
    held = before.examples
    before.remember("kind", "key", lambda: "old")
    before.remember("other kind", "key", lambda: "old", records_only=True)
    put(taught, examples=[example("fourth", "b")])
    after = searcher()
    assert np.shares_memory(after.examples.vectors, held.vectors)
    assert after.remember("kind", "key", lambda: "new")[0] == "new"
    assert after.remember("other kind", "key", lambda: "new", records_only=True)[0] == "old"


def test_a_hidden_example_is_in_neither_the_set_nor_the_memo(searcher):
    searcher().remember("kind", "key", lambda: "with it")
    hiding = searcher("FIRST")
    assert (hiding.examples.get("first"), hiding.examples.rows_of("a")) == (None, (0,))
    assert np.array_equal(hiding.examples.vectors, [vector("second"), vector("third")])
    assert hiding.remember("kind", "key", lambda: "without it")[0] == "without it"
    assert searcher().examples.get("first").records == ("a",)


def test_an_example_is_set_aside_while_a_record_that_it_names_is_gone(taught, searcher):
    put(taught, removed=["b"])
    assert [one.query for one in searcher().examples.items] == ["first", "third"]
    put(taught, doc("b"))
    assert len(searcher().examples) == 3
