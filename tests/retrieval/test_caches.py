"""The memo and the disk cache."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.memo import Memo
from core.retrieval.embedders import CachedEmbedder
from core.store.cache import DiskCache, cache_key
from tests.fakes import WordEmbedder


def test_the_memo_makes_what_is_missing_once_and_in_one_batch():
    memo, batches = Memo(), []

    def make(keys):
        batches.append(keys)
        return [key.upper() if key != "none" else None for key in keys]

    assert memo.many("s", ["a", "none", "a"], make) == (["A", None, "A"], False)
    assert memo.many("s", ["none", "c"], make) == ([None, "C"], False)
    assert memo.many("s", ["c", "a"], make) == (["C", "A"], True)
    assert memo.many("another scope", ["a"], make) == (["A"], False)
    assert batches == [["a", "none"], ["c"], ["a"]]


def test_the_memo_drops_the_least_recently_used():
    memo = Memo(2)
    assert [memo.one("s", key, str)[1] for key in "abacab"] == [False, False, True, False, True, False]
    assert memo.many("s", range(5), lambda keys: keys) == ([0, 1, 2, 3, 4], False)
    assert len(memo) == 2


def test_the_memo_keeps_no_failure():
    memo = Memo()
    with pytest.raises(ZeroDivisionError):
        memo.one("s", "k", lambda: 1 / 0)
    assert memo.one("s", "k", lambda: 1) == (1, False)


def test_the_memo_stays_right_and_bounded_under_threads():
    memo = Memo(10)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda n: memo.many("s", [n % 17, n % 5], lambda ks: [-k for k in ks])[0], range(2_000)))
    assert (found, len(memo)) == ([[-(n % 17), -(n % 5)] for n in range(2_000)], 10)


def test_the_disk_cache_outlives_its_program_and_drops_the_oldest(home):
    for key in "abcd":
        DiskCache(home, capacity=3).put({key: key.encode()})
    assert DiskCache(home).get(list("abcde")) == {"b": b"b", "c": b"c", "d": b"d"}


def test_a_damaged_disk_cache_only_costs_time(home):
    home.mkdir()
    (home / "cache.db").write_bytes(b"damaged" * 100)
    inner = WordEmbedder()
    embedder = CachedEmbedder(inner, DiskCache(home))
    assert np.array_equal(embedder.embed(["tax"], "query"), embedder.embed(["tax"], "query"))
    assert inner.texts == ["tax", "tax"]


def test_cache_keys_tell_parts_apart_but_not_the_order_of_fields():
    assert cache_key("ab", "c") != cache_key("a", "bc")
    assert cache_key({"a": 1, "b": 2}) == cache_key({"b": 2, "a": 1})


def test_vectors_are_cached_by_model_mode_and_text(home):
    first, other = WordEmbedder(), WordEmbedder(8)
    other.name = "test/other"
    for inner, mode in [(first, "query"), (first, "query"), (first, "document"), (other, "query")]:
        vectors = CachedEmbedder(inner, DiskCache(home)).embed(["tax", "trip", "tax"], mode)
        assert np.array_equal(vectors, WordEmbedder(inner.dimensions).embed(["tax", "trip", "tax"], mode))
    assert (first.texts, other.texts) == (["tax", "trip"] * 2, ["tax", "trip"])
