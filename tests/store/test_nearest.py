"""The shortlist that stands in for an exact product in a large collection."""

import numpy as np
import pytest

from core.retrieval.embedders import unit
from core.store.nearest import EXACT_UP_TO, Nearest, top_rows


@pytest.mark.parametrize("allowed", [None, np.arange(0, EXACT_UP_TO, 3), np.arange(7), np.arange(0)])
def test_it_finds_what_an_exact_search_finds_among_the_allowed_rows(allowed):
    noise, size = np.random.default_rng(0), EXACT_UP_TO + 1
    centres = noise.standard_normal((300, 100))
    vectors = unit(centres[noise.integers(300, size=size)] + noise.standard_normal((size, 100)))
    queries, rows = unit(centres[:20]), np.arange(size) if allowed is None else allowed
    for query, found in zip(queries, Nearest(vectors).rows(queries, 10, allowed), strict=True):
        assert set(found) == set(rows[np.argsort(-vectors[rows] @ query)[:10]])


@pytest.mark.parametrize("count", [3, 11, 640, 641, 5_000])
@pytest.mark.parametrize("levels", [1, 3, 10_000])
def test_the_top_rows_are_those_of_a_stable_sort(count, levels):
    scores = np.random.default_rng(count).integers(levels, size=count).astype(np.float32)
    assert sorted(top_rows(scores, 10)) == sorted(np.argsort(-scores, kind="stable")[:10])
