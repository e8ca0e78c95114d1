"""The composite score, and the tests of a score against τ_good and ε."""

from collections.abc import Collection, Sequence

from core.plan.types import Candidate, Part, Region, Subtask

TOLERANCE = 1e-9  # 0.95 - 0.85 is below 0.1 in floating point.
OPEN_LOW, OPEN_HIGH = -1.0, 2.0


def reaches(score: float, bar: float) -> bool:
    return bar <= score + TOLERANCE


def best_of(candidates: Sequence[Candidate]) -> Candidate | None:
    """The judged candidate with the highest score. A tie goes to the earlier."""
    return max((c for c in candidates if c.score is not None), key=score_of, default=None)


def score_of(candidate: Candidate | None) -> float:
    return (candidate and candidate.score) or 0.0


def make_part(subtask: Subtask, share: float, candidates: Sequence[Candidate], min_match: float, level: int) -> Part:
    best = best_of(candidates)
    return Part(
        subtask=subtask,
        share=share,
        candidates=tuple(sorted((c for c in candidates if c.score is not None), key=lambda c: -score_of(c))),
        workflow_id=best.workflow_id if best else None,
        score=score_of(best),
        matched=best is not None and reaches(score_of(best), min_match),
        level=level,
    )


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


class Gate:
    """Makes every comparison with τ_good and ε, and so learns the region of settings that would run alike."""

    def __init__(self, tau: float, epsilon: float) -> None:
        self.tau, self.epsilon = tau, epsilon
        self._tau_bounds = [OPEN_LOW, OPEN_HIGH]
        self._epsilon_bounds = [OPEN_LOW, OPEN_HIGH]

    def good(self, score: float) -> bool:
        return _compare(score, self.tau, self._tau_bounds)

    def gains(self, composite: float, direct: float) -> bool:
        return composite - direct > TOLERANCE and _compare(composite - direct, self.epsilon, self._epsilon_bounds)

    @property
    def region(self) -> Region:
        (tau_low, tau_high), (epsilon_low, epsilon_high) = self._tau_bounds, self._epsilon_bounds
        return Region(tau_low=tau_low, tau_high=tau_high, epsilon_low=epsilon_low, epsilon_high=epsilon_high)


def _compare(score: float, bar: float, bounds: list[float]) -> bool:
    if passed := reaches(score, bar):
        bounds[1] = min(bounds[1], score + TOLERANCE)
    else:
        bounds[0] = max(bounds[0], score + TOLERANCE)
    return passed
