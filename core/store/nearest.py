"""The best rows by a score, and the nearest vectors by cosine."""

import numpy as np
from numpy.typing import NDArray

from core.store.base import Vectors

Rows = NDArray[np.intp]


def top_rows(scores: Vectors, size: int) -> Rows:
    """The rows of the `size` best scores, in no order. Ties at the cut go to the earlier row."""
    if len(scores) <= size:
        return np.arange(len(scores))
    cut = np.partition(scores, -size)[-size]
    above = np.flatnonzero(scores > cut)
    return np.concatenate([above, np.flatnonzero(scores == cut)[: size - len(above)]])


class Nearest:
    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors

    def rows(self, query: Vectors, size: int, allowed: Rows | None) -> Rows:
        scores = self.vectors @ query
        return top_rows(scores, size) if allowed is None else allowed[top_rows(scores[allowed], size)]
