"""The requests and subtasks that no workflow did, grouped by meaning."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from core.audit.types import Gap
from core.plan.types import Plan, PlanFilters
from core.store.base import Vectors
from core.text import keyword

WORDINGS = 5


class Unmet(NamedTuple):
    text: str
    run_id: int
    asked: datetime


def unmet_texts(plan: Plan) -> list[str]:
    """What the plan left undone. Under a filter or a ban, that says nothing of the collection."""
    if plan.options.filters != PlanFilters() or plan.options.edits.banned:
        return []
    asked_for = [subtask.text for subtask in plan.undone if plan.nodes or not subtask.implied]
    return asked_for if plan.nodes or len(asked_for) > 1 else [plan.query]


def group_by_meaning(unmet: Sequence[Unmet], embed: Callable[[list[str]], Vectors], at_least: float) -> list[Gap]:
    """The most often asked first. A wording joins the group whose wordings it is, on average, most like."""
    by_wording: dict[str, list[Unmet]] = {}
    for one in unmet:
        by_wording.setdefault(keyword(one.text).strip(".?! "), []).append(one)
    wordings = sorted(by_wording.values(), key=len, reverse=True)
    if not wordings:
        return []
    vectors = embed([same[0].text for same in wordings])
    groups: list[list[list[Unmet]]] = []
    means = np.zeros_like(vectors)
    for same, vector in zip(wordings, vectors, strict=True):
        likeness = means[: len(groups)] @ vector
        at = int(likeness.argmax()) if groups and likeness.max() >= at_least else len(groups)
        if at == len(groups):
            groups.append([])
        groups[at].append(same)
        means[at] += (vector - means[at]) / len(groups[at])
    return sorted(map(_gap, groups), key=lambda gap: (gap.times, gap.last_asked), reverse=True)


def _gap(wordings: list[list[Unmet]]) -> Gap:
    run_ids = sorted({one.run_id for same in wordings for one in same}, reverse=True)
    return Gap(
        text=wordings[0][0].text,
        times=len(run_ids),
        wordings=tuple(same[0].text for same in wordings[:WORDINGS]),
        last_asked=max(one.asked for same in wordings for one in same),
        run_ids=tuple(run_ids),
    )
