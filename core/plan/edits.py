"""What-ifs: editing subtasks, and pinning workflows."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from core.errors import InputError, explain
from core.plan.precedence import Precedence
from core.plan.scoring import score_of
from core.plan.types import MAX_SUBTASKS, Candidate, Change, Edits, Part, Subtask

RIVAL_RANK = 10


def own_subtasks(given: Sequence[str | Mapping[str, Any]]) -> tuple[Subtask, ...]:
    """A caller's own decomposition: texts, or `Subtask` fields. Ids default to s1, s2, …

    `depends_on` takes ids, or positions from 1.
    """
    if isinstance(given, str | Mapping) or not 1 <= len(given) <= MAX_SUBTASKS:
        raise InputError(f"Give the subtasks as a list of 1 to {MAX_SUBTASKS}.")
    rows = [dict(one) if isinstance(one, Mapping | Subtask) else {"text": one} for one in given]
    ids = [row.get("id") or f"s{number}" for number, row in enumerate(rows, 1)]
    subtasks, order = [], Precedence(len(rows))
    for index, row in enumerate(rows):
        stated = row.get("depends_on") or ()
        waits = []
        for one in stated if isinstance(stated, list | tuple) else [stated]:
            if one not in ids and one not in range(1, len(ids) + 1):
                raise InputError(f"Subtask {index + 1} depends on {one!r}, which is not among the subtasks.")
            earlier = ids.index(one) if one in ids else int(one) - 1
            if order.waits(earlier, index):
                raise InputError(f"Subtask {index + 1} can't depend on {one!r}: that would make a cycle.")
            order.add(earlier, index)
            waits.append(ids[earlier])
        try:
            subtasks.append(Subtask(**row | {"id": ids[index], "depends_on": waits}))
        except ValidationError as error:
            raise InputError(f"Subtask {index + 1} is wrong: {explain(error)}.") from None
    return tuple(subtasks)


def members(subtask: Subtask) -> tuple[str, ...]:
    return subtask.id, *subtask.merged


def edited_subtasks(edits: Edits) -> tuple[Subtask, ...]:
    """The what-if's subtasks after its changes; none if it leaves the decomposition alone."""
    subtasks = edits.subtasks or ()
    for change in edits.changes:
        if (changed := _changed(subtasks, change)) is None:
            raise InputError(f"The what-if can't {change.kind} {', '.join(change.ids)}: there is no such subtask.")
        subtasks = changed
    if not all(subtask.text.strip() for subtask in subtasks):
        raise InputError("A subtask can't be empty.")
    if len({subtask.id for subtask in subtasks}) < len(subtasks):
        raise InputError("Two of the subtasks have the same id.")
    return subtasks


def with_change(edits: Edits, asked: Sequence[Subtask], change: Change) -> Edits:
    """The change replaces an earlier one of its kind on the same subtask. One that can't be made is refused.

    `asked` has the task's subtasks with no edit.
    """
    others = tuple(own for own in edits.changes if (own.kind, own.ids) != (change.kind, change.ids))
    before = edits.model_copy(update={"subtasks": edits.subtasks or tuple(asked), "changes": others})
    after = before.model_copy(update={"changes": (*others, change)})
    return without_change(after, asked, change) if edited_subtasks(after) == edited_subtasks(before) else after


def without_change(edits: Edits, asked: Sequence[Subtask], change: Change) -> Edits:
    """A later change to a subtask that this one had made goes with it."""
    subtasks, kept = edits.subtasks or (), []
    for own in edits.changes:
        if own != change and (changed := _changed(subtasks, own)):
            subtasks = changed
            kept.append(own)
    unedited = not kept and edits.subtasks == tuple(asked)
    return edits.model_copy(update={"subtasks": None if unedited else edits.subtasks, "changes": tuple(kept)})


def _changed(subtasks: tuple[Subtask, ...], change: Change) -> tuple[Subtask, ...] | None:
    """None if what it names is not there."""
    named = [subtask for subtask in subtasks if subtask.id in change.ids]
    if change.kind == "merge":
        return merge_subtasks(subtasks, [subtask.id for subtask in named]) if len(named) > 1 else None
    if change.kind == "drop":
        for subtask in named:
            subtasks = drop_subtask(subtasks, subtask.id)
        return subtasks if named else None
    if len(named) != 1:
        return None
    new: dict[str, Any] = {"weight": change.weight} if change.kind == "reweight" else {}
    if change.kind == "reword" and change.text != named[0].text:
        new = {"text": change.text, "suggestion": None, "alternatives": (), "implied": False, "joined": False}
    return tuple(subtask.model_copy(update=new) if subtask is named[0] else subtask for subtask in subtasks)


def merge_subtasks(subtasks: Sequence[Subtask], ids: Collection[str]) -> tuple[Subtask, ...]:
    """The named subtasks become one, in the place of the first, with all their weight and edges."""
    group = [subtask for subtask in subtasks if subtask.id in ids]
    if len(group) < 2:
        raise InputError("Choose at least two subtasks to merge.")
    merged = Subtask(
        id=group[0].id,
        text=" and ".join(dict.fromkeys(subtask.text for subtask in group)),
        weight=sum(subtask.weight for subtask in group),
        rationale="Several subtasks as one.",
        depends_on=tuple(id for subtask in group for id in subtask.depends_on),
        merged=tuple(id for subtask in group for id in members(subtask))[1:],
    )
    kept = [merged if s.id == merged.id else s for s in subtasks if s.id == merged.id or s.id not in ids]
    return _redirect(kept, dict.fromkeys(ids, (merged.id,)))


def drop_subtask(subtasks: Sequence[Subtask], id: str) -> tuple[Subtask, ...]:
    """Those that waited for it now wait for what it waited for."""
    if not (kept := [subtask for subtask in subtasks if subtask.id != id]):
        raise InputError("The last subtask can't be dropped.")
    return _redirect(kept, {s.id: s.depends_on for s in subtasks if s.id == id})


def _redirect(subtasks: Sequence[Subtask], successors: dict[str, tuple[str, ...]]) -> tuple[Subtask, ...]:
    def edges(subtask: Subtask) -> tuple[str, ...]:
        ids = (new for old in subtask.depends_on for new in successors.get(old, (old,)))
        return tuple(id for id in dict.fromkeys(ids) if id != subtask.id)

    return tuple(subtask.model_copy(update={"depends_on": edges(subtask)}) for subtask in subtasks)


def pin(parts: Sequence[Part], pinned: Sequence[Candidate]) -> tuple[Part, ...]:
    """Each pinned workflow takes over the subtask that it suits best, at the judge's own score.

    It competes for a subtask only where search ranks it near the top. Otherwise it joins as a subtask of its own.
    """
    result, taken = list(parts), set[int]()
    for whole in pinned:
        rivals = [
            (index, candidate)
            for index, part in enumerate(parts)
            for candidate in part.candidates
            if candidate.workflow_id == whole.workflow_id and index not in taken and _competes(candidate, part)
        ]
        if rivals:
            index, chosen = max(rivals, key=lambda rival: (score_of(rival[1]), rival[1].hit.score))
            subtask, others, level = parts[index].subtask, parts[index].candidates, parts[index].level
        else:
            index, chosen, others, level = len(result), whole, (), 0
            weight = sum(part.subtask.weight for part in parts) / len(parts)
            subtask = Subtask(id=f"pinned{index + 1}", text=whole.title, weight=weight, rationale="You pinned it.")
        candidates = (chosen, *(other for other in others if other is not chosen))
        taken.add(index)
        result[index : index + 1] = [
            Part(
                subtask=subtask,
                share=1,
                candidates=candidates,
                workflow_id=chosen.workflow_id,
                score=score_of(chosen),
                matched=True,
                level=level,
            )
        ]
    total = sum(part.subtask.weight for part in result)
    return tuple(part.model_copy(update={"share": part.subtask.weight / total}) for part in result)


def _competes(candidate: Candidate, part: Part) -> bool:
    best = max(other.hit.score for other in part.candidates)
    return candidate.workflow_id == part.workflow_id or (
        candidate.hit.rank <= RIVAL_RANK and candidate.hit.score >= best / 2
    )
