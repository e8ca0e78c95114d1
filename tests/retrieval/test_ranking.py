"""BM25, the cut to the best rows, and fusion."""

import bm25s
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.retrieval.fusion import Fusion, fuse
from core.store.base import Pool
from core.store.bm25 import Bm25
from core.store.nearest import top_rows

WORDS = st.sampled_from(list("abcdefgh"))


def pool(**scores):
    cosine, bm25 = np.array(list(scores.values()), np.float32).reshape(-1, 2).T
    return Pool(tuple(scores), cosine, bm25)


def ranking(pool, fusion, k=10):
    return [(hit.id, pytest.approx(hit.score, abs=1e-6)) for hit in fuse(pool, fusion, k)]


@given(st.lists(st.lists(WORDS, max_size=60), min_size=1, max_size=20).filter(any), st.lists(WORDS, min_size=1))
def test_bm25_agrees_with_bm25s(corpus, query):
    theirs = bm25s.BM25(method="lucene", k1=1.2, b=0.75)
    theirs.index(corpus, show_progress=False)
    ours = Bm25(corpus)
    assert ours.scores(query) == pytest.approx(theirs.get_scores(list(set(query))), abs=1e-5)
    assert [ours.frequency(word) for word in query] == [sum(word in text for text in corpus) for word in query]


@pytest.mark.parametrize("corpus", [[], [[]], [[], []]])
def test_bm25_of_no_words_is_zero(corpus):
    assert Bm25(corpus).scores(["a"]).tolist() == [0] * len(corpus)


@given(st.lists(st.integers(-3, 3), max_size=30), st.integers(1, 35))
def test_the_cut_keeps_the_best_and_of_equals_the_earlier(scores, size):
    best = sorted(range(len(scores)), key=lambda row: -scores[row])[:size]
    assert sorted(top_rows(np.array(scores, np.float32), size)) == sorted(best)


def test_weighted_fusion_scales_bm25_by_the_querys_best():
    scores = pool(a=(0.5, 20), b=(0.9, 5), c=(-0.1, 0))
    assert ranking(scores, Fusion()) == [("b", 0.705), ("a", 0.65), ("c", -0.07)]
    best, _, last = fuse(scores, Fusion(), 3)
    assert (best.dense_part, best.lexical_part, best.cosine, best.bm25) == pytest.approx((0.63, 0.075, 0.9, 5))
    assert [(hit.rank, hit.dense_rank, hit.lexical_rank) for hit in (best, last)] == [(1, 1, 2), (3, 3, None)]


def test_with_no_lexical_hit_that_part_is_zero():
    scores = pool(a=(0.2, 0), b=(1, 0))
    assert ranking(scores, Fusion()) == [("b", 0.7), ("a", 0.14)]
    assert ranking(scores, Fusion(method="rrf")) == [("b", 0.7), ("a", 0.7 * 61 / 62)]


def test_reciprocal_rank_fusion_reads_ranks_alone():
    expected = [("b", (61 / 62 + 1) / 2), ("a", (1 + 61 / 63) / 2), ("c", (61 / 63 + 61 / 62) / 2)]
    assert ranking(pool(a=(0.9, 1), b=(0.8, 3), c=(0.7, 2)), Fusion(0.5, "rrf")) == expected
    assert ranking(pool(a=(0.9, 1), b=(0.1, 900), c=(0, 2)), Fusion(0.5, "rrf")) == expected


@pytest.mark.parametrize("method", ["weighted", "rrf"])
def test_ties_break_by_id(method):
    tied = pool(**{f"d{n:02}": (0.5, 2) for n in range(40)})
    assert [hit.id for hit in fuse(tied, Fusion(method=method), 25)] == list(tied.ids[:25])
    assert fuse(pool(), Fusion(method=method), 5) == []


def test_a_weight_only_reorders():
    scores = pool(a=(0.9, 0), b=(0.5, 5), c=(0.1, 9))
    orders = [fuse(scores, Fusion(weight), 3) for weight in (1, 0)]
    assert [[hit.id for hit in hits] for hits in orders] == [["a", "b", "c"], ["c", "b", "a"]]
    dense, lexical = ({hit.id: (hit.cosine, hit.bm25, hit.dense_rank, hit.lexical_rank) for hit in o} for o in orders)
    assert dense == lexical


def test_a_named_document_keeps_its_true_rank_below_the_cut():
    hits = fuse(pool(a=(0.9, 0), b=(0.5, 0), c=(0.1, 0)), Fusion(), 1, also={"c"})
    assert [(hit.id, hit.rank) for hit in hits] == [("a", 1), ("c", 3)]
