"""The composite score, and the tests of a score against τ_good, ε and the minimum match."""

from collections.abc import Collection, Sequence

from core.plan.types import Candidate, Part, PlanOptions, Region, Subtask

TOLERANCE = 1e-9  # 0.95 - 0.85 is below 0.1 in floating point.
OPEN_LOW, OPEN_HIGH = -1.0, 2.0
HOPELESS = 0.1


def reaches(score: float, bar: float) -> bool:
    return bar <= score + TOLERANCE


def best_of(candidates: Sequence[Candidate]) -> Candidate | None:
    """The judged candidate with the highest score. A tie goes to the earlier."""
    return max((c for c in candidates if c.score is not None), key=score_of, default=None)


def score_of(candidate: Candidate | None) -> float:
    return (candidate and candidate.score) or 0.0


def shown(score: float, *bars: float) -> str:
    """With two decimals, or as many more as it takes to stay on its own side of each bar."""
    for digits in range(2, 10):
        if all(reaches(round(score, digits), bar) == reaches(score, bar) for bar in bars):
            break
    return f"{score:.{digits}f}"


def setting(value: float) -> str:
    return f"{value:.2f}" if round(value, 2) == value else f"{value:g}"


def make_part(subtask: Subtask, share: float, candidates: Sequence[Candidate], min_match: "Bar", level: int) -> Part:
    """A tie goes to the workflow that the decomposer had in mind, and then to the earlier."""
    judged = (c for c in candidates if c.score is not None)
    ranked = tuple(sorted(judged, key=lambda c: (-score_of(c), c.workflow_id != subtask.suggestion)))
    best = next(iter(ranked), None)
    return Part(
        subtask=subtask,
        share=share,
        candidates=ranked,
        workflow_id=best.workflow_id if best else None,
        score=score_of(best),
        matched=best is not None and min_match.reached_by(score_of(best)),
        level=level,
    )


def done_by(part: Part, chosen: Candidate | None) -> Part:
    """The part with this workflow first, whatever its score; with None, left undone."""
    if chosen is None:
        return part.model_copy(update={"matched": False})
    others = (other for other in part.candidates if other.workflow_id != chosen.workflow_id)
    first = {"candidates": (chosen, *others), "workflow_id": chosen.workflow_id, "score": score_of(chosen)}
    return part.model_copy(update=first | {"matched": True})


def candidate(candidates: Sequence[Candidate], workflow_id: str | None) -> Candidate | None:
    return next((c for c in candidates if c.workflow_id == workflow_id and c.score is not None), None)


def best_over_parts(parts: Sequence[Part], only: Collection[str] = ()) -> Candidate | None:
    """The workflow that does the largest share of these parts, for when they no longer add up to the task's text."""
    shares: dict[str, Candidate] = {}
    for part in parts:
        for own in (c for c in part.candidates if not only or c.workflow_id in only):
            share = score_of(shares.get(own.workflow_id)) + part.share * score_of(own) * (not part.subtask.again)
            shares[own.workflow_id] = shares.get(own.workflow_id, own).model_copy(update={"score": share})
    return best_of(list(shares.values()))


def composite_score(parts: Sequence[Part]) -> float:
    """Matched / all subtasks × the weighted mean score of the matched ones."""
    if not (matched := [part for part in parts if part.matched]):
        return 0.0
    mean = sum(part.share * part.score for part in matched) / sum(part.share for part in matched)
    return len(matched) / len(parts) * mean


class Bar:
    """A threshold. Every value in (low, high] would have answered its comparisons so far in the same way."""

    def __init__(self, value: float) -> None:
        self.value, self.low, self.high = value, OPEN_LOW, OPEN_HIGH

    def reached_by(self, score: float) -> bool:
        if passed := reaches(score, self.value):
            self.high = min(self.high, score + TOLERANCE)
        else:
            self.low = max(self.low, score + TOLERANCE)
        return passed


class Gate:
    """Makes every comparison with a threshold, and so learns the settings that would run alike."""

    def __init__(self, options: PlanOptions) -> None:
        self.tau, self.epsilon, self.min_match = Bar(options.tau), Bar(options.epsilon), Bar(options.min_match)

    def good(self, score: float) -> bool:
        return self.tau.reached_by(score)

    def matches(self, score: float) -> bool:
        return self.min_match.reached_by(score)

    def gains(self, higher: float, lower: float) -> bool:
        return higher - lower > TOLERANCE and self.epsilon.reached_by(higher - lower)

    @property
    def region(self) -> Region:
        tau, epsilon = self.tau, self.epsilon
        return Region(tau_low=tau.low, tau_high=tau.high, epsilon_low=epsilon.low, epsilon_high=epsilon.high)
