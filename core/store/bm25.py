"""BM25 with Lucene's formula and defaults, over an inverted index held in three arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.store.base import Vectors

K1, B = 1.2, 0.75


def idf(frequency: ArrayLike, documents: int) -> NDArray[np.float64]:
    holders = np.asarray(frequency, np.float64)
    return np.log1p((documents - holders + 0.5) / (holders + 0.5))


def saturation(occurrences: ArrayLike, length: ArrayLike, mean_length: float) -> NDArray[np.float64]:
    tf = np.asarray(occurrences, np.float64)
    return tf / (tf + K1 * (1 - B + B * np.asarray(length, np.float64) / mean_length))


class Bm25:
    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
        tokens: list[int] = []
        sizes: list[int] = []
        for document in documents:
            tokens += map(vocabulary.__getitem__, document)
            sizes.append(len(document))
        self._size = len(sizes)
        self._vocabulary = dict(vocabulary)
        lengths = np.array(sizes, np.int64)
        pairs = np.array(tokens, np.int64) * self._size + np.repeat(np.arange(self._size), lengths)
        pairs, occurrences = np.unique(pairs, return_counts=True)
        terms, self._rows = np.divmod(pairs, max(self._size, 1))
        self._frequency = np.bincount(terms, minlength=len(vocabulary))
        self._starts = np.concatenate([[0], np.cumsum(self._frequency)])
        mean_length = len(tokens) / self._size if tokens else 1.0
        weights = idf(self._frequency, self._size)[terms] * saturation(occurrences, lengths[self._rows], mean_length)
        self._weights = weights.astype(np.float32)

    def frequency(self, term: str) -> int:
        return int(self._frequency[self._vocabulary[term]]) if term in self._vocabulary else 0

    def scores(self, terms: Sequence[str]) -> Vectors:
        """Every document's score. A term that the query repeats counts once."""
        scores = np.zeros(self._size, np.float32)
        for term in dict.fromkeys(terms):
            if (column := self._vocabulary.get(term)) is not None:
                postings = slice(self._starts[column], self._starts[column + 1])
                np.add.at(scores, self._rows[postings], self._weights[postings])
        return scores
