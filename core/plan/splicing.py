"""A subtask gives way to what refinement found for it."""

from collections.abc import Sequence

from core.plan.types import Part


def splice(parts: Sequence[Part], old: Part, new: Sequence[Part]) -> tuple[Part, ...]:
    """Put `new` in the place of `old`. Several new parts share its weight and inherit its edges; the others stay."""
    if len(new) == 1:
        return tuple(new[0] if part is old else part for part in parts)
    outer = old.subtask
    ids = {part.subtask.id: f"{outer.id}.{number}" for number, part in enumerate(new, 1)}
    waited_for = {id for part in new for id in part.subtask.depends_on}
    ends = tuple(ids[id] for id in ids if id not in waited_for)
    result: list[Part] = []
    for part in parts:
        if part is old:
            for inner in new:
                changes = {
                    "id": ids[inner.subtask.id],
                    "weight": outer.weight * inner.share,
                    "depends_on": tuple(ids[id] for id in inner.subtask.depends_on) or outer.depends_on,
                    "again": inner.subtask.again or outer.again,
                    "implied": inner.subtask.implied or outer.implied,
                }
                subtask = inner.subtask.model_copy(update=changes)
                heir = {"subtask": subtask, "share": old.share * inner.share, "split_from": outer.text}
                result.append(inner.model_copy(update=heir))
        elif outer.id in part.subtask.depends_on:
            depends_on = tuple(id for id in part.subtask.depends_on if id != outer.id) + ends
            result.append(
                part.model_copy(update={"subtask": part.subtask.model_copy(update={"depends_on": depends_on})})
            )
        else:
            result.append(part)
    return tuple(result)
