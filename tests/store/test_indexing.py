"""Imports and searches through the retrieval layer, on both stores."""

import pytest

from core.errors import InputError, ModelError
from core.memo import Memo
from core.retrieval.fusion import Fusion
from core.retrieval.indexing import Update, apply_update
from core.retrieval.searcher import Searcher
from core.store.cache import DiskCache
from core.trace import Tracer
from tests.fakes import WordEmbedder
from tests.store.helpers import doc


def load(store, *documents, embedder=None, kind="workflows", progress=None):
    return apply_update(store, embedder or WordEmbedder(), "c", kind, lambda _: Update(documents), progress)


@pytest.fixture
def searching(store, home):
    """Starts a request as an engine does: the newest version, with one memo and one embedder for all."""
    memo, embedder = Memo(), WordEmbedder()
    return lambda: Searcher(store.open("c"), embedder, memo, DiskCache(home), Tracer())


def test_only_new_text_is_embedded(store):
    load(store, doc("same", "one"), doc("repriced", "two", payload={"cost": 1}), doc("reworded", "three"))
    embedder, heard = WordEmbedder(), []
    again = doc("same", "one"), doc("repriced", "two", payload={"cost": 2}), doc("reworded", "four"), doc("new", "four")
    done = load(store, *again, embedder=embedder, progress=lambda *news: heard.append(news))
    assert (done.added, done.replaced, done.unchanged, done.embedded, embedder.texts) == (1, 2, 1, 1, ["four"])
    assert heard[:2] == [("Embedding", 0, 1), ("Embedding", 1, 1)]
    assert list(store.open("c").scan()) == sorted(again, key=lambda document: document.id)


def test_the_same_import_again_writes_nothing(store):
    first = load(store, doc("a", steps=["x"], numbers={"rating": 4.0}, tags=["t"]))
    assert load(store, doc("a", steps=["x"], numbers={"rating": 4.0}, tags=["t"])).collection == first.collection


def test_a_replaced_workflow_loses_its_old_steps_and_the_rest_are_not_embedded_again(store):
    load(store, doc("a", steps=["gather", "compute", "submit"]))
    embedder = WordEmbedder()
    done = load(store, doc("a", steps=["submit"]), embedder=embedder)
    assert [step.text for step in store.open("c").children("a")] == ["submit"]
    assert (done.collection.children, embedder.texts) == (1, [])


def test_another_model_or_kind_or_a_failing_model_changes_nothing(store):
    with pytest.raises(InputError, match="nothing to import"):
        load(store)
    before, other, failing = load(store, doc("a")).collection, WordEmbedder(), WordEmbedder()
    other.name = "test/other"

    def fail(texts, mode):
        raise ModelError("out of credit")

    failing.embed = fail
    for options, message in [
        ({"embedder": other}, "was embedded with test/words, but the settings name test/other"),
        ({"embedder": WordEmbedder(32)}, "no longer gives the 64 dimensions"),
        ({"kind": "tools"}, "holds workflows, not tools"),
        ({"embedder": failing}, "out of credit"),
    ]:
        with pytest.raises((InputError, ModelError), match=message):
            load(store, doc("b", "other words"), **options)
    assert store.collections() == [before]


def test_an_overtaken_import_is_worked_out_again_without_embedding_again(store):
    embedder, seen = WordEmbedder(), []

    def prepare(index):
        seen.append(index and index.ids())
        if len(seen) == 1:
            load(store, doc("first"))
        return Update([doc("second", "slow")])

    apply_update(store, embedder, "c", "workflows", prepare)
    assert (seen, embedder.texts, store.open("c").ids()) == ([None, ["first"]], ["slow"], ["first", "second"])


def test_a_new_weight_asks_neither_the_model_nor_the_store(store, searching):
    load(store, doc("a", "ohio tax return"), doc("b", "tokyo trip"))
    searching().search(["ohio tax"], 2, Fusion())
    again = searching()
    again.index = None
    [hits] = again.search(["ohio tax"], 2, Fusion(0.1, "rrf"))
    assert ([hit.id for hit in hits], again.embedder.texts) == (["a", "b"], ["ohio tax"])


def test_no_evidence_outlives_its_version(store, searching):
    def evidence():
        searcher = searching()
        [[best]] = searcher.search(["tax"], 1, Fusion())
        [(_, step)] = searcher.search_children("a", "forms", 1, Fusion())
        return best.id, step.text, searcher.records(["a"], repr)[0].count("trip") > 0, searcher.frequencies(["old"])

    load(store, doc("a", "old tax", ["old forms"]), doc("b", "trip"))
    assert evidence() == ("a", "old forms", False, [1])
    store.delete("c")
    load(store, doc("a", "trip", ["new forms"]), doc("b", "tax"))
    assert evidence() == ("b", "new forms", True, [0])


def test_steps_are_searched_within_one_workflow(store, searching):
    load(store, doc("a", steps=["gather forms", "book flights"]), doc("b", steps=["book flights now"]), doc("none"))
    found = searching().search_children("a", "book flights now", 5, Fusion())
    assert [(hit.id, step.text) for hit, step in found] == [("a_step_2", "book flights"), ("a_step_1", "gather forms")]
    assert searching().search_children("none", "book", 5, Fusion()) == []


def test_a_model_that_changed_under_its_name_is_reported(store, searching):
    load(store, doc("a"), embedder=WordEmbedder(32))
    with pytest.raises(ModelError, match="now gives 64 dimensions"):
        searching().search(["tax"], 1, Fusion())
