"""The best rows by a score, and the nearest vectors by cosine."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.store.base import Vectors

Rows = NDArray[np.intp]

# An exact product reads every vector from memory. Past this many, a pass over one bit a dimension picks a shortlist.
EXACT_UP_TO = 15_000
SHORTLIST = 800
_SAMPLED = 16
_CHUNK = 8_192


def top_rows(scores: Vectors, size: int) -> Rows:
    """The rows of the `size` best scores, in no order. Ties at the cut go to the earlier row."""
    if len(scores) <= size:
        return np.arange(len(scores))
    sample = scores[::_SAMPLED] if len(scores) > 4 * _SAMPLED * size else scores
    rows = np.flatnonzero(scores >= np.partition(sample, -size)[-size])  # A sample's cut is never above the true one.
    own = scores[rows]
    cut = np.partition(own, -size)[-size]
    above = rows[own > cut]
    return np.concatenate([above, rows[own == cut][: size - len(above)]])


class Nearest:
    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors

    def rows(self, queries: Vectors, size: int, allowed: Rows | None) -> list[Rows]:
        """For each query, the `size` nearest of the `allowed` rows. Whatever is returned was scored exactly."""
        if len(self.vectors) > EXACT_UP_TO:
            shortlists = (self._shortlist(query, max(SHORTLIST, 4 * size), allowed) for query in queries)
            return [
                own[top_rows(self.vectors.take(own, axis=0) @ query, size)]
                for own, query in zip(shortlists, queries, strict=True)
            ]
        table = queries @ self.vectors.T
        return [top_rows(own, size) if allowed is None else allowed[top_rows(own[allowed], size)] for own in table]

    def _shortlist(self, query: Vectors, count: int, allowed: Rows | None) -> Rows:
        if allowed is None:
            return _smallest(self._signs.distances(query), count)
        return allowed if len(allowed) <= count else allowed[_smallest(self._signs.distances(query)[allowed], count)]

    @cached_property
    def _signs(self) -> "_Signs":
        return _Signs(self.vectors)


class _Signs:
    """Each vector as the signs of its differences from the mean, in 64-bit words, one array a word."""

    def __init__(self, vectors: Vectors) -> None:
        mean = vectors.mean(axis=0)
        chunks = [_pack(vectors[start : start + _CHUNK] > mean) for start in range(0, len(vectors), _CHUNK)]
        self._words = np.ascontiguousarray(np.concatenate(chunks).T)

    def distances(self, query: Vectors) -> NDArray[np.uint16]:
        """Signs that differ from the query's, among its larger half of dimensions: the small ones are mostly noise."""
        size = np.abs(query)
        signs, counted = _pack(np.stack([query > 0, size >= np.median(size)]))
        total, differing = np.zeros(self._words.shape[1], np.uint16), np.empty_like(self._words[0])
        for words, sign, mask in zip(self._words, signs, counted, strict=True):
            np.bitwise_xor(words, sign, out=differing)
            differing &= mask
            total += np.bitwise_count(differing)
        return total


def _pack(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(np.pad(bits, ((0, 0), (0, -bits.shape[1] % 64))), axis=1).view(np.uint64)


def _smallest(distances: NDArray[np.uint16], count: int) -> Rows:
    """The rows of the `count` smallest, with all that tie with the last."""
    count = min(count, len(distances))
    return np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
