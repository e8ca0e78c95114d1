"""The ways to do a task that its judged candidates allow, each with a score and a price."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.plan.frontier import Option, Selection, Slot
from core.plan.run import one_run
from core.plan.scoring import HOPELESS, Gate, best_over_parts, candidate, score_of
from core.plan.types import Candidate, Cost, Part


@dataclass(frozen=True, slots=True)
class Way:
    """`picks` has a workflow id or None for each part. With `whole`, one run of that workflow is the plan."""

    picks: tuple[str | None, ...]
    score: float
    unpriced: int
    cost: float
    whole: Candidate | None = None

    @classmethod
    def of(cls, selection: Selection) -> "Way":
        return cls(selection.picks, selection.score, selection.unpriced, selection.cost)

    @property
    def done(self) -> int:
        return sum(pick is not None for pick in self.picks)

    @property
    def price(self) -> Cost:
        return None if self.unpriced else self.cost

    def fits(self, budget: float | None) -> bool:
        """An unknown price fits no budget."""
        return budget is None or (not self.unpriced and self.cost <= budget)


def picks_of(parts: Sequence[Part]) -> tuple[str | None, ...]:
    return tuple(part.workflow_id if part.matched else None for part in parts)


def by_parts(parts: Sequence[Part], picks: Sequence[str | None]) -> Way:
    selection = Selection()
    for part, pick in zip(parts, picks, strict=True):
        own = candidate(part.candidates, pick)
        selection = selection.then(slot(part, ()), _option(own) if own else None)
    return Way.of(selection)


def in_one_run(whole: Candidate, parts: Sequence[Part], gate: Gate) -> Way:
    once = Selection().then(Slot(1, False, (), False), _option(whole))
    picks = picks_of(one_run(whole, parts, gate)) if parts else once.picks
    return Way(picks, score_of(whole), once.unpriced, once.cost, whole)


def wholes(broad: Sequence[Candidate], parts: Sequence[Part], edited: bool) -> list[Candidate]:
    """The workflows as judged for the whole task. After an edit to the subtasks, those count instead of its text."""
    if not edited:
        return [own for own in broad if own.score is not None]
    ids = dict.fromkeys(own.workflow_id for part in parts for own in part.candidates)
    return list(filter(None, (best_over_parts(parts, [id]) for id in ids)))


def single_runs(judged: Sequence[Candidate], parts: Sequence[Part], pinned: Collection[str], gate: Gate) -> list[Way]:
    """The workflows that match the whole task. Where it has one part, that part's candidates stand for these."""
    allowed = [own for own in judged if all(id == own.workflow_id for id in pinned)]
    return [in_one_run(own, parts, gate) for own in allowed if len(parts) != 1 and _will_do(own, gate)]


def slots(parts: Sequence[Part], fixed: Collection[str], gate: Gate) -> tuple[Slot, ...]:
    """A part whose id is `fixed` stays as it is. Any other may go to a workflow that matches it, or be left undone."""
    return tuple(
        slot(part, part.candidates[: part.matched], optional=not part.matched)
        if part.subtask.id in fixed
        else slot(part, rivals(part, gate), optional=True)
        for part in parts
    )


def rivals(part: Part, gate: Gate) -> list[Candidate]:
    return [own for at, own in enumerate(part.candidates) if (part.matched and not at) or _will_do(own, gate)]


def slot(part: Part, candidates: Sequence[Candidate], optional: bool = False) -> Slot:
    return Slot(part.share, part.subtask.again, tuple(map(_option, candidates)), optional)


def pinned_parts(parts: Sequence[Part], pinned: Collection[str]) -> set[str]:
    """The ids of the subtasks that keep the pinned workflows in the plan: for each, the one that it does best."""
    done = sorted((part for part in parts if part.matched and part.workflow_id in pinned), key=lambda part: part.score)
    return set({part.workflow_id: part.subtask.id for part in done}.values())


def _will_do(own: Candidate, gate: Gate) -> bool:
    """However low the minimum match, no price makes up for a hopeless workflow."""
    return score_of(own) >= HOPELESS and gate.matches(score_of(own))


def _option(own: Candidate) -> Option:
    return Option(own.workflow_id, score_of(own), own.download_cost, own.execution_cost)
