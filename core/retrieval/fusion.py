"""Two legs' scores become one ranking."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.store.base import Pool, Vectors

RRF_K = 60  # Cormack, Clarke and Büttcher (2009)


@dataclass(frozen=True, slots=True)
class Fusion:
    dense_weight: float = 0.7
    method: Literal["weighted", "rrf"] = "weighted"


@dataclass(frozen=True, slots=True)
class Hit:
    """`score` is `dense_part + lexical_part`. Ranks start at 1; with no term in common there is no lexical rank."""

    id: str
    rank: int
    score: float
    dense_part: float
    lexical_part: float
    cosine: float
    bm25: float
    dense_rank: int
    lexical_rank: int | None


def ranks(scores: Vectors) -> NDArray[np.intp]:
    """Each score's rank from 1. Ties go to the earlier row, which in a pool is the lower id."""
    result = np.empty(len(scores), np.intp)
    result[np.argsort(-scores, kind="stable")] = np.arange(1, len(scores) + 1)
    return result


def relative(bm25: Vectors) -> Vectors:
    """BM25 as a share of the query's best. Raw, it is unbounded and would swamp the cosine."""
    best = bm25.max(initial=0)
    return bm25 / best if best else bm25


def best_ids(pool: Pool, k: int) -> list[str]:
    """The ids that `fuse` would give by default, without the cost of explaining them."""
    weight = Fusion().dense_weight
    scores = weight * pool.cosine + (1 - weight) * relative(pool.bm25)
    return [pool.ids[row] for row in np.argsort(-scores, kind="stable")[:k].tolist()]


def fuse(pool: Pool, fusion: Fusion, k: int, also: Container[str] = ()) -> list[Hit]:
    """The pool's best `k`, and those in `also` wherever they rank. Ties break by id."""
    dense_rank, lexical_rank = ranks(pool.cosine), ranks(pool.bm25) * (pool.bm25 > 0)
    dense, lexical = pool.cosine, relative(pool.bm25)
    if fusion.method == "rrf":  # Scaled so that first place in both legs scores 1.
        dense = ((RRF_K + 1) / (RRF_K + dense_rank)).astype(np.float32)
        lexical = ((RRF_K + 1) / (RRF_K + lexical_rank) * (lexical_rank > 0)).astype(np.float32)
    dense, lexical = fusion.dense_weight * dense, (1 - fusion.dense_weight) * lexical
    scores = dense + lexical
    order = np.argsort(-scores, kind="stable").tolist()
    return [
        Hit(
            pool.ids[row],
            rank,
            scores.item(row),
            dense.item(row),
            lexical.item(row),
            pool.cosine.item(row),
            pool.bm25.item(row),
            dense_rank.item(row),
            lexical_rank.item(row) or None,
        )
        for rank, row in enumerate(order if also else order[:k], 1)
        if rank <= k or pool.ids[row] in also
    ]
