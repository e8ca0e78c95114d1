"""What a phrase wishes for, by its meaning: a kernel ridge regression from the examples in `wishes.yaml`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.find.ontology import packaged_yaml
from core.store.base import Vectors

COMPLAINT, REQUIREMENT, ASIDE, TOPIC = "price complaint", "requirement", "aside", "topic"
SHARPNESS = 3.0  # The kernel is exp(SHARPNESS × (cosine − 1)), so a phrase far from every example scores near 0.
RIDGE = 0.3


class Wish(NamedTuple):
    """`score` is near 1 for a phrase like that reading's examples and unlike all others."""

    reading: str
    score: float


def examples() -> list[tuple[str, str]]:
    """Each phrase and its reading."""
    listed = packaged_yaml("wishes.yaml")
    return [(" ".join(phrase.split()), reading) for reading, text in listed.items() for phrase in text.split(";")]


class WishClassifier:
    def __init__(self, examples: Sequence[tuple[str, str]], embed: Callable[[Sequence[str]], Vectors]) -> None:
        self._readings = list(dict.fromkeys(reading for _, reading in examples))
        self._vectors = embed([phrase for phrase, _ in examples])
        targets = np.array([[reading == own for own in self._readings] for _, reading in examples], np.float32)
        self._weights = np.linalg.solve(self._kernel(self._vectors) + RIDGE * np.eye(len(examples)), targets)

    def rank(self, vectors: Vectors) -> list[list[Wish]]:
        """Every reading of each phrase, the likeliest first."""
        scores = (self._kernel(vectors) @ self._weights).tolist()
        return [sorted(map(Wish, self._readings, row), key=lambda wish: -wish.score) for row in scores]

    def _kernel(self, vectors: Vectors) -> Vectors:
        kernel: Vectors = np.exp(SHARPNESS * (vectors @ self._vectors.T - 1))
        return kernel
