"""One setting's results on a labelled set: the metrics, the calibration and the worst queries."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from core.evaluation import metrics
from core.evaluation.labels import FindLabel, Label, PlanLabel, Value
from core.evaluation.metrics import NOT_COUNTED, Bin, Share
from core.results import Result

if TYPE_CHECKING:
    from core.ask.types import Answer
    from core.find.types import Found
    from core.plan.types import Plan

DIRECT_STEP = 3
REASONER_STAGES = ("judge", "decompose")
WEAK_RANKING = 0.5


@dataclass(frozen=True, slots=True)
class Scored:
    """`quality` runs from 0 to 1. `fault` is empty for a result that is right."""

    label: Label
    got: Value
    shares: dict[str, Share]
    claims: list[tuple[float, bool]]
    quality: float
    fault: str
    confidence: float
    elapsed_ms: float


@dataclass(frozen=True)
class Evaluation:
    """A metric that no query counts toward is None. `misses` are worst first, and then surest first.

    A plan with the right workflows in another order is among the `misses`, and is `right` all the same.
    """

    queries: int
    right: int
    metrics: dict[str, float | None]
    reliability: list[Bin]
    misses: list[Scored]
    notices: tuple[str, ...]


def summarise(rows: Sequence[Scored], notices: Sequence[str] = ()) -> Evaluation:
    figures: dict[str, float | None] = {}
    for name in rows[0].shares:
        part, whole = map(sum, zip(*(row.shares[name] for row in rows), strict=True))
        figures[name] = part / whole if whole else None
    bins = metrics.reliability([claim for row in rows for claim in row.claims])
    figures["ece"] = metrics.calibration_error(bins)
    figures["median_ms"] = statistics.median(row.elapsed_ms for row in rows)
    misses = sorted((row for row in rows if row.fault), key=lambda row: (row.quality, -row.confidence))
    right = sum(not row.fault or row.quality == 1 for row in rows)
    return Evaluation(len(rows), right, figures, bins, misses, tuple(notices))


def outcome(result: Result) -> Value:
    """What a label is compared with: the workflows, the ranked tools or the value."""
    if result.pipeline == "plan":
        return metrics.workflows_of(cast("Plan", result))
    if result.pipeline == "find":
        return tuple(match.id for match in cast("Found", result).results)
    value = cast("Answer", result).value
    return tuple(value) if isinstance(value, list) else value


def score(label: Label, result: Result) -> Scored:
    got = outcome(result)
    if isinstance(label, PlanLabel):
        plan = cast("Plan", result)
        shares = metrics.plan_shares(label, plan) | {
            "ndcg5": (metrics.ndcg(plan.ranking, label.workflows, 5), 1) if label.workflows else NOT_COUNTED,
            "model_calls": (_model_calls(plan), 1),
        }
        claims = [(node.confidence, node.workflow_id in label.workflows + label.also) for node in plan.nodes]
        quality, fault = _judge_plan(label, [id for id in metrics.workflows_of(plan) if id not in label.also], shares)
    elif isinstance(label, FindLabel):
        top = cast("Found", result).results[: metrics.FIND_DEPTH]
        shares = metrics.find_shares(label, [match.id for match in top])
        claims = [(match.score, match.id in label.relevant) for match in top]
        quality, fault = _judge_ranking(label, shares)
    else:
        shares = metrics.ask_shares(label, got)
        right = bool(shares["accuracy"][0])
        claims = [(result.confidence, right)]
        quality, fault = (1, "") if right else (0.5, "Declined") if got is None else (0, "Wrong value")
    return Scored(label, got, shares, claims, quality, fault, result.confidence, result.elapsed_ms)


def _model_calls(plan: "Plan") -> int:
    """What the run needs of its reasoner with nothing cached. A question that it repeats is put only once."""
    if any(decision.step == DIRECT_STEP and decision.passed for decision in plan.decisions):
        return 1  # Only the local reasoner, which costs nothing, goes on to split such a task.
    asked = [span for span in plan.trace if span.name.startswith(REASONER_STAGES)]
    return len({(span.name, repr(span.inputs)) for span in asked if span.inputs.get("subtasks") != [plan.query]})


def _judge_plan(label: PlanLabel, chosen: Sequence[str], shares: dict[str, Share]) -> tuple[float, str]:
    if not label.workflows:
        return (0, "Should have no plan") if chosen else (1, "")
    missing, extra = len(set(label.workflows) - set(chosen)), len(set(chosen) - set(label.workflows))
    if not missing and not extra:
        return 1, "" if shares["edge_f1"][0] == shares["edge_f1"][1] else "Other order"
    faults = [f"{number} {word}" for number, word in ((missing, "missing"), (extra, "extra")) if number]
    return shares["node_f1"][0] / shares["node_f1"][1], ", ".join(faults) if chosen else "No plan"


def _judge_ranking(label: FindLabel, shares: dict[str, Share]) -> tuple[float, str]:
    if not label.relevant:
        return (1, "") if shares["abstains"][0] else (0, "Should find nothing")
    if shares["violations"][0]:
        return 0, "Breaks a constraint"
    gain = shares["ndcg10"][0]
    return gain, f"nDCG {gain:.2f}" if gain < WEAK_RANKING else ""
