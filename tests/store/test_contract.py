"""What every store does, whichever it is."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from core.errors import InputError
from core.retrieval.embedders import unit
from core.retrieval.indexing import Update, apply_update
from core.services.backends import make_store
from core.settings import load_settings
from core.store.base import Probe, Stale
from core.store.bm25 import Bm25
from core.store.filters import Filter
from tests.fakes import WordEmbedder
from tests.store.helpers import DIMENSIONS, change, doc, probe, put, vector


def test_an_empty_store_has_nothing(store):
    assert store.collections() == []
    assert store.open("c") is None
    store.delete("c")
    assert store.collections() == []


def test_a_document_comes_back_as_it_went_in(store):
    payload = {"z": 1, "a": {"b.c": [1.5, "two", None, {"": True}]}, "big": 10**30, "steps": {"last": 1, "first": 2}}
    original = doc(
        "a/../é *?" + "x" * 600, 'Straße "東京" <b>', ["one", "two"], payload, {"rating": 0}, tags=["x", "y"]
    )
    index = put(store, original, doc("b", payload={"z": "another type", "a": 3}))
    found = index.get([original.id, "missing"])
    assert found == {original.id: replace(original, children=())}
    assert list(found[original.id].payload["steps"]) == ["last", "first"]
    assert np.array_equal(found[original.id].vector, vector(original.text))
    assert next(index.scan()) == original
    assert index.digests()[original.id] == original.digest()
    assert index.get([]) == {}


def test_a_collection_describes_itself(store):
    put(store, doc("a", steps=["x", "y"]), doc("b"), name="second")
    put(store, doc("t"), name="first", kind="tools")
    listed = [(c.name, c.kind, c.count, c.children, c.embedding_model, c.dimensions) for c in store.collections()]
    assert listed == [("first", "tools", 1, 0, "test/words", 16), ("second", "workflows", 2, 2, "test/words", 16)]
    assert store.open("second").collection == store.collections()[1]


def test_children_keep_their_order_and_stay_out_of_broad_search(store):
    steps = [f"zebra {n}" for n in range(12)]
    index = put(store, doc("a", "tax return", steps), doc("b", "trip", ["book"]))
    assert [child.text for child in index.children("a")] == steps
    assert index.children("missing") == []
    [pool] = index.pools([probe("zebra")], [], 50)
    assert (pool.ids, pool.bm25.tolist()) == (("a", "b"), [0, 0])


def test_a_change_replaces_by_id_and_removes(store):
    put(store, doc("a", "old words", ["one", "two"]), doc("b", steps=["kept"]), doc("c", steps=["gone"]))
    index = put(store, doc("a", "new words", ["only"]), removed=["c", "missing"])
    assert [(d.id, d.text, [c.text for c in d.children]) for d in index.scan()] == [
        ("a", "new words", ["only"]),
        ("b", "some text", ["kept"]),
    ]
    assert (index.collection.count, index.collection.children, index.collection.revision) == (2, 2, 2)
    assert index.frequencies(["old", "new"]) == [0, 1]
    assert index.children("c") == []


def test_a_collection_can_be_emptied(store):
    put(store, doc("a"))
    index = put(store, removed=["a"])
    assert (index.ids(), index.pools([probe("text")], [], 5)[0].ids, index.facets("tags")) == ([], (), {})


def test_an_open_version_does_not_see_the_next(store):
    before = put(store, doc("a", "old", ["old step"]))
    after = put(store, doc("a", "new", ["new step"]), doc("b"))
    assert (before.ids(), before.get(["a"])["a"].text, before.children("a")[0].text) == (["a"], "old", "old step")
    assert before.pools([probe("old")], [], 5)[0].ids == ("a",)
    assert after.collection.version != before.collection.version


def test_a_change_to_an_outdated_version_is_refused(store):
    first = put(store, doc("a")).collection
    put(store, doc("b"))
    for base in (first, None):
        with pytest.raises(Stale):
            store.commit("c", change(base, doc("late")))
    assert store.open("c").ids() == ["a", "b"]


def test_deleting_touches_one_collection_and_never_reuses_a_version(store):
    old = put(store, doc("a", steps=["x"]), name="c").collection
    put(store, doc("kept"), name="c-2")
    store.delete("c")
    assert (store.open("c"), [c.name for c in store.collections()]) == (None, ["c-2"])
    assert store.open("c-2").ids() == ["kept"]
    with pytest.raises(Stale):
        store.commit("c", change(old, doc("late")))
    again = put(store, doc("b"))
    assert (again.ids(), again.children("a"), again.collection.revision) == (["b"], [], 1)
    assert again.collection.version != old.version


def test_writers_that_meet_all_get_their_turn(store_settings, store):
    def write(n):
        own = make_store(load_settings(**store_settings))
        apply_update(own, WordEmbedder(), "c", "workflows", lambda _: Update([doc(f"w{n}", steps=["x"])]))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert [(d.id, len(d.children)) for d in store.open("c").scan()] == [(f"w{n}", 1) for n in range(4)]
    assert store.open("c").collection.revision == 4


FILTERED = [
    ([Filter("state", frozenset({"ohio"}))], "a"),
    ([Filter("state", frozenset({"ohio", "new york"}))], "ab"),
    ([Filter("state", frozenset({"new"}))], ""),
    ([Filter("state", frozenset({"o*", '" OR "'}))], ""),
    ([Filter("state", frozenset())], ""),
    ([Filter("state", frozenset(), exclude=True)], "abcd"),
    ([Filter("state", frozenset({"ohio"}), exclude=True)], "bcd"),
    ([Filter("tags", frozenset({"x"})), Filter("tags", frozenset({"y"}))], "a"),
    ([Filter("id", frozenset({"b", "d", "missing"}))], "bd"),
    ([Filter("id", frozenset({"b"}), exclude=True), Filter("tags", frozenset({"x"}))], "a"),
    ([Filter("price", at_least=0)], "abc"),
    ([Filter("price", at_most=0)], "a"),
    ([Filter("price", at_least=19.99, at_most=19.99)], "b"),
    ([Filter("price", at_least=np.nextafter(19.99, 20), at_most=np.inf)], "c"),
    ([Filter("price")], "abc"),
    ([Filter("price", at_most=20, exclude=True)], "cd"),
    ([Filter("unknown", frozenset({"x"}))], ""),
    ([Filter("unknown", at_least=0, exclude=True)], "abcd"),
    ([Filter("a.b *", frozenset({"2024-01-01"})), Filter("a", frozenset({"1"}))], "d"),
]


def test_filters(store):
    index = put(
        store,
        doc("a", numbers={"price": -0.0}, state=["ohio"], tags=["x", "y"]),
        doc("b", numbers={"price": 19.99}, state=["new york"], tags=["x"]),
        doc("c", numbers={"price": 2**40 + 1}, tags=[]),
        doc("d", **{"a.b *": ["2024-01-01"], "a": ["1"]}),
    )
    for filters, expected in FILTERED:
        assert "".join(index.ids(filters)) == expected, filters
        assert "".join(index.pools([probe("text")], filters, 10)[0].ids) == expected, filters


def test_filters_come_before_the_cut(store):
    near = [doc(f"near{n:02}", "ohio tax return", state=["ohio"]) for n in range(40)]
    index = put(store, *near, doc("far", "holiday in tokyo, and a tax", state=["utah"]))
    assert index.pools([probe("ohio tax return")], [Filter("state", frozenset({"utah"}))], 3)[0].ids == ("far",)


def test_pools_are_the_union_of_both_legs_with_both_scores(store):
    """Against brute force. Texts are long, as Lucene rounds lengths over 40, and some repeat, which makes ties."""
    chance, noise = random.Random(1), np.random.default_rng(1)
    words = [f"w{n}" for n in range(60)]
    texts = [
        " ".join(chance.choices(words, [1 / (n + 1) for n in range(60)], k=chance.randint(0, 150))) for _ in range(120)
    ]
    vectors = unit(noise.normal(size=(300, DIMENSIONS)))
    documents = [replace(doc(f"d{n:03}", chance.choice(texts)), vector=vectors[n]) for n in range(300)]
    index = put(store, *chance.sample(documents, 300))
    queries = [("w3",), ("w40", "w7", "w40", "unseen"), ("w0", "w1", "w59"), ("unseen",), ()]
    probes = [Probe(query, unit(noise.normal(size=DIMENSIONS))) for query in queries]
    for query, pool in zip(probes, index.pools(probes, [], 10), strict=True):
        cosine, bm25 = vectors @ query.vector, Bm25(d.terms for d in documents).scores(query.terms)
        lexical = [row for row in np.argsort(-bm25, kind="stable")[:10] if bm25[row] > 0]
        rows = sorted({*np.argsort(-cosine)[:10], *lexical})
        assert pool.ids == tuple(documents[row].id for row in rows)
        assert pool.cosine == pytest.approx(cosine[rows], abs=1e-6)
        assert pool.bm25.tolist() == bm25[rows].tolist()
    assert index.pools([], [], 10) == []


def test_terms_are_matched_as_given(store):
    long, many = "a" * 400, tuple(chr(0x4E00 + n) for n in range(2000))
    odd = ("and", "c++", "x:y", "(", long, "東")
    index = put(store, replace(doc("a"), terms=odd), replace(doc("b"), terms=("c", "x", long[:255])))
    assert index.frequencies([*odd, "y", "*", long[:254]]) == [1, 1, 1, 1, 1, 1, 0, 0, 0]
    pools = index.pools([Probe(terms, vector("x")) for terms in [(long,), ("c++", "("), (*many, "東")]], [], 5)
    assert [(pool.bm25 > 0).tolist() for pool in pools] == [[True, False]] * 3


def test_nothing_is_cut_at_10_000_rows_or_at_10_groups(store):
    same = vector("common")
    many = [
        replace(doc(f"d{n:05}", "common", own=[str(n)], mod=[str(n % 25), "all", "all"]), vector=same)
        for n in range(10_050)
    ]
    index = put(store, *many)
    ids = [d.id for d in many]
    assert index.collection.count == len(index.digests()) == len(index.get(ids)) == 10_050
    assert index.ids() == [d.id for d in index.scan()] == ids
    assert index.ids([Filter("id", frozenset(f"d{n:05}" for n in range(10_048, 80_000)))]) == ids[-2:]
    assert index.facets("mod") == {"all": 10_050} | {str(n): 402 for n in range(25)}
    assert len(index.facets("own")) == 10_050
    assert index.facets("unknown") == {}
    assert index.frequencies(["common"]) == [10_050]


def test_one_id_twice_in_a_change_is_refused(store):
    with pytest.raises(InputError, match="2 records have the id 'a'"):
        put(store, doc("a", "one"), doc("a", "two"))
    assert store.open("c") is None


def test_an_id_may_hold_any_character(store):
    ids = sorted(["a\0b", "a", "A", " ", "\n", "_id", "ﬁ", "😀", "-1", "'; --"])
    index = put(store, *(doc(id, steps=[id]) for id in ids))
    assert index.ids() == list(index.get(ids)) == [d.children[0].text for d in index.scan()] == ids
