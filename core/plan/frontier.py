"""The selections of workflows that no other beats on both price and score, by dynamic programming over the subtasks.

A download is paid once, so what a subtask costs depends on the workflows that the earlier ones took.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from core.plan.types import Cost

MAX_SELECTIONS = 2000  # Kept from one subtask to the next. Eight subtasks with a few rivals each need a few hundred.


class Option(NamedTuple):
    workflow_id: str
    score: float
    download_cost: Cost
    execution_cost: Cost


class Slot(NamedTuple):
    """A subtask, and the workflows that may do it. Only an `optional` one may be left undone."""

    share: float
    again: bool
    options: tuple[Option, ...]
    optional: bool


class Selection(NamedTuple):
    """A workflow id or None for each slot. `cost` leaves out the `unpriced` runs, whose price is unknown."""

    picks: tuple[str | None, ...] = ()
    done: int = 0
    unpriced: int = 0
    cost: float = 0
    weight: float = 0
    earned: float = 0

    @property
    def score(self) -> float:
        """As `composite_score`."""
        return self.done / len(self.picks) * self.earned / self.weight if self.done else 0.0

    def then(self, slot: Slot, option: Option | None) -> "Selection":
        """This selection with one more slot."""
        picks, done, unpriced, cost, weight, earned = self
        if option is None:
            return Selection((*picks, None), done, unpriced, cost, weight, earned)
        id, score, download, execution = option
        if id not in picks or slot.again:
            if download is None or execution is None:
                unpriced += 1
            else:
                cost = round(cost + execution + download * (id not in picks), 9)
        return Selection((*picks, id), done + 1, unpriced, cost, weight + slot.share, earned + slot.share * score)


class Frontier(NamedTuple):
    """It is not `exact` if there were too many selections to keep them all."""

    selections: tuple[Selection, ...]
    exact: bool


@lru_cache(maxsize=128)
def frontier(slots: tuple[Slot, ...]) -> Frontier:
    """For each number of subtasks done and of unpriced runs, the best selection at every price."""
    scores = [option.score for slot in slots for option in slot.options] or [0]
    selections, exact = [Selection()], True
    for at, slot in enumerate(slots):
        later = {option.workflow_id for other in slots[at + 1 :] for option in other.options}
        rivals: dict[object, list[Selection]] = defaultdict(list)
        for selection in selections:
            for option in (*slot.options, *[None] * slot.optional):
                new = selection.then(slot, option)
                rivals[new.done, new.unpriced, frozenset(later.intersection(new.picks))].append(new)
        selections = [own for group in rivals.values() for own in _unbeaten(group, min(scores), max(scores))]
        if len(selections) > MAX_SELECTIONS:
            selections, exact = _thinned(selections, len(slots) + 1), False
    return Frontier(tuple(selections), exact)


def _unbeaten(rivals: Iterable[Selection], lowest: float, highest: float) -> list[Selection]:
    """The score has a weighted mean in it, which will end between the lowest and the highest score.

    A selection is sure to end with the better mean if it has earned more, beyond its weight times either of the two.
    """
    kept: list[tuple[float, float, Selection]] = []
    for own in sorted(rivals, key=lambda own: (own.cost, -own.earned)):
        low, high = (round(own.earned - mean * own.weight, 12) for mean in (lowest, highest))
        if not any(other_low >= low and other_high >= high for other_low, other_high, _ in reversed(kept)):
            kept.append((low, high, own))
    return [own for _, _, own in kept]


def _thinned(selections: Sequence[Selection], sizes: int) -> list[Selection]:
    """Of each number of subtasks done, some at every price level, from the cheapest up."""
    kept = []
    for done in range(sizes):
        own = sorted((s for s in selections if s.done == done), key=lambda s: (s.unpriced, s.cost))
        stride = len(own) * sizes // MAX_SELECTIONS + 1
        kept += own[:1] + [max(own[at : at + stride], key=lambda s: s.score) for at in range(1, len(own), stride)]
    return kept
