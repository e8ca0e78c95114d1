"""Subtasks that are given as one, to be split again one level deeper."""

from collections import Counter
from collections.abc import Sequence

from core.plan.edits import merge_subtasks
from core.plan.local.needs import Need
from core.plan.local.selection import SURE
from core.plan.types import Subtask


def within_limit(subtasks: tuple[Subtask, ...], limit: int) -> tuple[Subtask, ...]:
    if len(distinct := [subtask for subtask in subtasks if not subtask.again]) <= limit:
        return subtasks
    size = len(distinct) - limit + 1
    runs = (distinct[start : start + size] for start in reversed(range(limit)))
    rest = min(runs, key=lambda run: _edges_gained(subtasks, run))
    return _join(subtasks, rest, "; ".join(s.text for s in rest), f"The {len(rest)} parts beyond the bound.")


def keep_a_list_whole(subtasks: tuple[Subtask, ...], needs: Sequence[Need]) -> tuple[Subtask, ...]:
    """A short task splits by clause first. A clause that lists several things splits one level deeper."""
    lists = Counter(need.listed_in for need in needs if need.listed_in)
    if len(lists) != 1:
        return subtasks
    clause, size = lists.most_common(1)[0]
    items = [(subtask, need) for subtask, need in zip(subtasks, needs, strict=True) if need.listed_in == clause]
    if size < 2 or len(needs) - size != 1 or any(need.best < SURE or need.again for _, need in items):
        return subtasks
    other = next(subtask for subtask, need in zip(subtasks, needs, strict=True) if need.listed_in != clause)
    if len({(item.depends_on, item.id in other.depends_on) for item, _ in items}) > 1:
        return subtasks  # The parts of a split inherit one set of edges.
    return _join(subtasks, [subtask for subtask, _ in items], clause, f"One clause that lists {size} things.")


def _edges_gained(subtasks: Sequence[Subtask], group: Sequence[Subtask]) -> int:
    """How many edges the group would gain by being joined and split again, as the parts inherit one set of edges."""
    inside = {subtask.id for subtask in group}
    outer = [
        (parent, child.id)
        for child in subtasks
        for parent in child.depends_on
        if (parent in inside) != (child.id in inside)
    ]
    neighbours = {end for edge in outer for end in edge} - inside
    return len(neighbours) * len(group) - len(outer)


def _join(subtasks: Sequence[Subtask], group: Sequence[Subtask], text: str, rationale: str) -> tuple[Subtask, ...]:
    merged, whole = (
        merge_subtasks(subtasks, [s.id for s in group]),
        {"text": text, "rationale": rationale, "joined": True},
    )
    return tuple(s.model_copy(update=whole) if s.id == group[0].id else s for s in merged)
