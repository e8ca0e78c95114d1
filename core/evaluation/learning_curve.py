"""What examples are worth: a learning curve, and the workflows that most need some."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.evaluation.labels import Label, named_ids
from core.evaluation.scoring import Evaluation
from core.records.example import Example

SHARES = (0, 0.125, 0.25, 0.5, 1)
MAX_QUERIES = 200  # Each is run once at every point of the curve.
ENOUGH_EXAMPLES = 5
_QUALITY = ("node_f1", "exact", "ndcg10", "recall10", "accuracy", "abstains")


class CurvePoint(NamedTuple):
    examples: int
    metrics: dict[str, float | None]


class Need(NamedTuple):
    """`missed` counts the labelled queries that should have had the workflow, `misused` those that should not."""

    id: str
    examples: int
    missed: int
    misused: int


def learning_curve(examples: Sequence[Example], evaluate: Callable[[list[str]], Evaluation]) -> list[CurvePoint]:
    """The scores with ever more of the examples. `evaluate` takes the queries of the examples to do without.

    An id is a hash, so the order is random but repeatable, and each point has all the examples of the one before.
    """
    shuffled = [example.query for example in sorted(examples, key=lambda example: example.id)]
    sizes = sorted({round(share * len(shuffled)) for share in SHARES})
    return [CurvePoint(size, evaluate(shuffled[size:]).metrics) for size in sizes]


def curve_metrics(points: Sequence[CurvePoint]) -> list[str]:
    """The measures of quality that these queries have, up to three."""
    return [name for name in _QUALITY if all(point.metrics.get(name) is not None for point in points)]


def needs(ids: Sequence[str], examples: Callable[[str], int], evaluation: Evaluation | None) -> list[Need]:
    """Those that go wrong most come first; then those with the fewest examples, if they have too few."""
    missed, misused = Counter[str](), Counter[str]()
    for row in evaluation.misses if evaluation else ():
        wanted, got = set(named_ids(row.label)), set(row.got) if isinstance(row.got, tuple) else set()
        missed.update(wanted - got)
        misused.update(got - wanted)
    every = (Need(id, examples(id), missed[id], misused[id]) for id in ids)
    wanting = [need for need in every if need.missed or need.misused or need.examples < ENOUGH_EXAMPLES]
    return sorted(wanting, key=lambda need: (-need.missed - need.misused, need.examples, need.id))


def evenly(labels: Sequence[Label], most: int = MAX_QUERIES) -> tuple[Label, ...]:
    return tuple(labels if len(labels) <= most else (labels[n * len(labels) // most] for n in range(most)))
