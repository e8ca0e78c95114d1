"""How a result compares with its label.

All but calibration is a ratio of two sums, so each query adds a (numerator, denominator) pair to each metric. A
whole set, a fold, a bootstrap sample and a cell of a sweep are then scored by the same addition.
"""

import math
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.evaluation.labels import AskLabel, FindLabel, PlanLabel, Value

if TYPE_CHECKING:
    from core.plan.types import Alternative

Floats = NDArray[np.float64]
Share = tuple[float, float]
NOT_COUNTED: Share = (0, 0)
FIND_DEPTH = 10
BINS = 10
SURE = 0.9
TITLES = {
    "exact": "Exactly right",
    "node_f1": "Node F1",
    "edge_f1": "Edge F1",
    "abstains": "Right refusals",
    "refused": "Wrong refusals",
    "sure_right": "Right when sure",
    "mean_price": "Mean price",
    "mean_nodes": "Workflows per plan",
    "model_calls": "Model calls",
    "ndcg5": "nDCG@5",
    "ndcg10": "nDCG@10",
    "recall10": "Recall@10",
    "violations": "Broken constraints",
    "accuracy": "Accuracy",
    "wrong": "Wrong values",
    "ece": "Calibration error",
    "median_ms": "Median latency",
}


class Bin(NamedTuple):
    """Claims of about the same confidence, and the share of them that were right."""

    confidence: float
    right: float
    claims: int


def ratio(sums: Floats) -> Floats:
    """Numerator over denominator, along the last axis. NaN where nothing was counted."""
    quotient: Floats = sums[..., 0] / np.where(sums[..., 1] > 0, sums[..., 1], np.nan)
    return quotient


def f1(got: Collection[object], wanted: Collection[object]) -> Share:
    got, wanted = set(got), set(wanted)
    return 2 * len(got & wanted), len(got) + len(wanted)


def ndcg(ranking: Sequence[str], relevant: Collection[str], depth: int) -> float:
    def gain(rank: int) -> float:
        return 1 / math.log2(rank + 1)

    found = [rank for rank, id in enumerate(list(dict.fromkeys(ranking))[:depth], 1) if id in relevant]
    return sum(map(gain, found)) / sum(map(gain, range(1, min(len(relevant), depth) + 1)))


def workflows_of(plan: "Alternative") -> tuple[str, ...]:
    return tuple(dict.fromkeys(node.workflow_id for node in plan.nodes))


def edges_of(plan: "Alternative") -> tuple[tuple[str, str], ...]:
    workflow = {node.id: node.workflow_id for node in plan.nodes}
    pairs = ((workflow[earlier], node.workflow_id) for node in plan.nodes for earlier in node.depends_on)
    return tuple(dict.fromkeys(pairs))


def plan_shares(label: PlanLabel, plan: "Alternative") -> dict[str, Share]:
    chosen, price = workflows_of(plan), plan.pricing.total_cost_tokens
    counted = [id for id in chosen if id not in label.also]
    sure = [node.workflow_id in label.workflows + label.also for node in plan.nodes if node.confidence >= SURE]
    return {
        "node_f1": f1(counted, label.workflows) if label.workflows else NOT_COUNTED,
        "edge_f1": f1(edges_of(plan), label.edges) if label.workflows and label.edges is not None else NOT_COUNTED,
        "exact": (set(counted) == set(label.workflows), 1),
        "abstains": NOT_COUNTED if label.workflows else (not chosen, 1),
        "refused": (not chosen, 1) if label.workflows else NOT_COUNTED,
        "sure_right": (sum(sure), len(sure)),
        "mean_price": (price, 1) if chosen and price is not None else NOT_COUNTED,
        "mean_nodes": (len(plan.nodes), 1) if chosen else NOT_COUNTED,
    }


def find_shares(label: FindLabel, ranking: Sequence[str]) -> dict[str, Share]:
    top, relevant = ranking[:FIND_DEPTH], label.relevant
    return {
        "ndcg10": (ndcg(top, relevant, FIND_DEPTH), 1) if relevant else NOT_COUNTED,
        "recall10": (len(set(top) & set(relevant)) / len(relevant), 1) if relevant else NOT_COUNTED,
        "violations": (not set(top) <= set(label.allowed), 1) if label.allowed else NOT_COUNTED,
        "abstains": NOT_COUNTED if relevant else (not top, 1),
    }


def ask_shares(label: AskLabel, value: Value) -> dict[str, Share]:
    """Declining is a miss, but not wrong."""
    right = same_value(value, label.value)
    return {
        "accuracy": (right, 1),
        "wrong": (not right and value is not None, 1),
        "abstains": (value is None, 1) if label.value is None else NOT_COUNTED,
    }


def same_value(got: Value, wanted: Value) -> bool:
    """Case and a list's order don't matter. A whole number must be exact, and any other within 1 in 10,000."""
    if isinstance(wanted, tuple):
        return isinstance(got, tuple) and sorted(map(str.casefold, got)) == sorted(map(str.casefold, wanted))
    if isinstance(got, tuple) and len(got) == 1:
        got = got[0]
    if got is None or wanted is None:
        return got is None and wanted is None
    if isinstance(wanted, str):
        return str(got).strip().casefold() == wanted.casefold()
    precision = 1e-9 if isinstance(wanted, int) else 1e-4
    return isinstance(got, int | float) and math.isclose(got, wanted, rel_tol=precision, abs_tol=1e-6)


def reliability(claims: Sequence[tuple[float, bool]]) -> list[Bin]:
    """The bins that hold a claim, of ten equally wide ones."""
    confidence, right = np.array(claims, float).reshape(-1, 2).T
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    members = (bins == number for number in np.unique(bins))
    return [Bin(float(confidence[held].mean()), float(right[held].mean()), int(held.sum())) for held in members]


def calibration_error(bins: Sequence[Bin]) -> float | None:
    claims = sum(bin.claims for bin in bins)
    return sum(abs(bin.confidence - bin.right) * bin.claims for bin in bins) / claims if claims else None
