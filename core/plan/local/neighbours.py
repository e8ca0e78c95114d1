"""What the collection's examples say of each phrase and workflow. Only those near the request are looked at.

Nothing is fitted to the whole collection, so a new example counts at once, and one far away changes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.plan.local.arrays import Array, Features, best_match, floats, membership, row_max
from core.plan.local.models import Adapter
from core.records.example import Example
from core.retrieval.embedders import unit
from core.retrieval.examples import Examples
from core.store.base import Vectors

NEAR_WHOLE, NEAR_PART = 40, 12
# The kernel ridge regression and the description's weight in a prototype, as measured on eight catalogues.
KERNEL_WIDTH, RIDGE, DESCRIPTION_WEIGHT = 3.0, 0.3, 2.0
MAX_EXAMPLE_WEIGHT = 6.0  # More examples sharpen a prototype, but don't outweigh the description further.


def nearest_examples(vectors: Vectors, examples: Examples) -> list[list[int]]:
    """For the whole request and then each phrase, the rows of its nearest examples, nearest first."""
    if not examples.items:
        return [[] for _ in vectors]
    found = []
    for row, cosines in enumerate(vectors @ examples.vectors.T):
        count = min(NEAR_PART if row else NEAR_WHOLE, len(cosines))
        near = np.argpartition(-cosines, count - 1)[:count]
        found.append(near[np.lexsort((near, -cosines[near]))].tolist())
    return found


@dataclass(frozen=True)
class Neighbours:
    """The examples near a request (E). `labels` is E × workflows, and `cosine` is phrases × E, with no adapter."""

    items: list[Example]
    vectors: Vectors
    labels: Array
    cosine: Array
    features: Features

    @classmethod
    def of(
        cls,
        vectors: Vectors,
        ids: Sequence[str],
        descriptions: Vectors,
        examples: Examples,
        nearest: list[list[int]],
        adapter: Adapter,
    ) -> "Neighbours":
        """`descriptions` are the workflows' adapted vectors. With no examples, every feature is 0."""
        rows = sorted(set().union(*nearest))
        items = [examples.items[row] for row in rows]
        near = examples.vectors[rows] if rows else vectors[:0]
        labels, cosine = membership(ids, [item.records for item in items]).T, vectors @ near.T
        asked, plain = adapter.requests(vectors), adapter.requests(vectors) @ descriptions.T
        refusals = floats([item.refusal for item in items])[:, None]
        prototypes, counts, spread = _prototypes(ids, descriptions, examples, adapter)
        votes = _votes(asked, descriptions, adapter.requests(near), np.hstack([labels, refusals]))
        closest, closest_refusal = best_match(cosine, labels), best_match(cosine, refusals)
        features = {
            "prototype_gain": asked @ prototypes.T - plain,
            "vote": votes[:, :-1],
            "refusal_vote": votes[:, -1:],
            "nearest_example": np.maximum(closest - 0.3, 0),
            "example_behind": np.maximum(row_max(cosine)[:, None] - np.maximum(closest, np.maximum(plain, 0.3)), 0),
            "nearest_refusal": np.maximum(closest_refusal - 0.3, 0),
            "example_spread": spread,
            "examples": np.log1p(np.minimum(counts, MAX_EXAMPLE_WEIGHT)),
        }
        return cls(
            items, near, labels, cosine, {k: np.broadcast_to(floats(v), plain.shape) for k, v in features.items()}
        )


def _prototypes(
    ids: Sequence[str], descriptions: Vectors, examples: Examples, adapter: Adapter
) -> tuple[Vectors, Array, Array]:
    """For each workflow: the mean direction of its description and examples, their number, and how far apart they lie.

    Examples that lie far apart, as "call Ann" and "ring the bank" do, show that an unknown word is no objection.
    """
    sums, counts = np.zeros_like(descriptions), np.zeros(len(ids), np.float32)
    for column, id in enumerate(ids if examples.items else ()):
        if rows := list(examples.rows_of(id)):
            shares = floats([1 / len(examples.items[row].records) for row in rows])
            sums[column], counts[column] = shares @ examples.vectors[rows] / shares.sum(), shares.sum()
    if not counts.any():
        return descriptions, counts, counts
    length = np.linalg.norm(sums, axis=1)
    means = adapter.requests(sums) * (length * np.minimum(counts, MAX_EXAMPLE_WEIGHT))[:, None]
    spread = np.minimum((1 - length**2) * counts / np.maximum(counts - 1, 1), 1) * (counts >= 2)
    return unit(DESCRIPTION_WEIGHT * descriptions + means), counts, floats(spread)


def _votes(asked: Vectors, descriptions: Vectors, near: Vectors, labels: Array) -> Array:
    """What the examples add to a regression from texts to workflows, in which each description is an example too."""

    def regress(points: Vectors, targets: Array) -> Array:
        kernel, to_asked = (np.exp(KERNEL_WIDTH * (own @ points.T - 1)) for own in (points, asked))
        return floats(np.linalg.solve(kernel + RIDGE * np.eye(len(points), dtype=np.float32), to_asked.T).T @ targets)

    own = np.eye(len(descriptions), labels.shape[1], dtype=np.float32)
    if not len(near):
        return np.zeros((len(asked), labels.shape[1]), np.float32)
    return regress(np.vstack([descriptions, near]), np.vstack([own, labels])) - regress(descriptions, own)
