"""The model calls that the hybrid reasoner saves on labelled queries, and how right its local plans are."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.evaluation.labels import Label
from core.evaluation.scoring import score
from core.plan.hybrid import sureness
from core.plan.types import Plan

CONFIDENCES = (0.5, 0.65, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Saving:
    """At one `confidence`: `local` of the `queries` need no model, and `right` of those have the right workflows."""

    confidence: float
    queries: int
    local: int
    right: int
    calls_saved: float


def savings(runs: Sequence[tuple[Label, Plan]], in_use: float) -> list[Saving]:
    """From local plans alone. A query's calls are the judgements and decompositions that its local run needed."""
    rows = [(sureness(plan), score(label, plan)) for label, plan in runs]
    calls = sum(scored.shares["model_calls"][0] for _, scored in rows)

    def at(confidence: float) -> Saving:
        kept = [scored for sure, scored in rows if sure >= confidence]
        saved = sum(scored.shares["model_calls"][0] for scored in kept)
        return Saving(confidence, len(rows), len(kept), sum(own.quality == 1 for own in kept), saved / (calls or 1))

    return [at(confidence) for confidence in sorted({*CONFIDENCES, in_use})]
