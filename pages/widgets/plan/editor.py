"""The What if? tab: edit the subtasks, pin or ban a workflow, and take any one edit back."""

from collections.abc import Callable, Iterator
from functools import partial
from textwrap import shorten
from typing import Any

import streamlit as st

from core.errors import InputError
from core.limits import MAX_QUERY_CHARS
from core.plan.types import Change, Edits, Plan, Subtask
from core.report import markup as m
from pages.widgets.common import draw
from pages.widgets.common.session import engine, page_state
from pages.widgets.plan.picker import workflow_picker
from pages.widgets.plan.sidebar import Setup
from pages.widgets.plan.what_if import save

LABEL_CHARS = 48
MAX_WEIGHT = 1e9
Edit = Callable[..., None]


def show(plan: Plan, setup: Setup) -> None:
    draw.html(m.note("Reword, reweight, merge or drop a subtask, or pin or ban a workflow. The plan follows at once."))
    current, plans = plan.options.edits, engine().plans
    unedited = setup.having(edits=Edits()).plan(plan.query) if current.subtasks else plan
    asked = unedited.asked or (Subtask(id="s1", text=plan.query),)
    subtasks = plans.edited_subtasks(current) or asked

    def edit(kind: Any, *named: Subtask, **fields: Any) -> None:
        change = Change(kind=kind, ids=tuple(id for own in named for id in plans.members(own)), **fields)
        try:
            save(plans.with_change(current, asked, change))
        except InputError as error:
            page_state()["refused"] = str(error)
        page_state()["edits_made"] = page_state().get("edits_made", 0) + 1

    # Every edit gets new widgets, so that they show what is in force and never what was typed and refused.
    key = f"what_if_{hash(subtasks)}_{page_state().get('edits_made', 0)}"
    with st.container():
        if refusal := page_state().pop("refused", None):
            st.error(draw.plain(refusal), icon=":material/error:")
        for subtask in subtasks:
            _subtask_row(edit, subtasks, subtask, f"{key}_{subtask.id}")
        if len(subtasks) > 1:
            _merge(edit, subtasks, f"{key}_merge")
    _pin_or_ban(plan, current)
    with st.container(horizontal=True):
        for label, edit_key, without in _each_edit(plan, asked):
            label = f"{draw.plain(label)} :material/close:"
            st.button(label, f"unmark_{edit_key}", help="Take this edit back", on_click=save, args=(without,))


def _subtask_row(edit: Edit, subtasks: tuple[Subtask, ...], subtask: Subtask, key: str) -> None:
    """An emptied text and a weight of 0 both drop the subtask."""

    def change(kind: str, field: str) -> None:
        value = st.session_state[f"{key}_{field}"]
        if value := value.strip() if field == "text" else value:
            edit(kind, subtask, **{field: value})
        else:
            edit("drop", subtask)

    labels: Any = "visible" if subtask is subtasks[0] else "collapsed"
    reword, reweight = partial(change, "reword", "text"), partial(change, "reweight", "weight")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Subtask", subtask.text, MAX_QUERY_CHARS, f"{key}_text", on_change=reword, label_visibility=labels
        )
        st.number_input(
            "Weight",
            min_value=0.0,
            max_value=MAX_WEIGHT,
            value=subtask.weight,
            step=0.25,
            key=f"{key}_weight",
            on_change=reweight,
            label_visibility=labels,
            width=130,
        )
        drop = partial(edit, "drop", subtask)
        st.button("Drop", f"{key}_drop", on_click=drop, icon=":material/close:", disabled=len(subtasks) == 1)


def _merge(edit: Edit, subtasks: tuple[Subtask, ...], key: str) -> None:
    texts = {subtask.id: f"{number}. {subtask.text}" for number, subtask in enumerate(subtasks, 1)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Merge subtasks", texts, None, texts.__getitem__, key, placeholder="Choose two or more")
        merge = partial(edit, "merge", *(subtask for subtask in subtasks if subtask.id in chosen))
        st.button("Merge", f"{key}_button", on_click=merge, icon=":material/merge:", disabled=len(chosen) < 2)


def _pin_or_ban(plan: Plan, current: Edits) -> None:
    def mark(id: str, field: str) -> None:
        lists = {name: tuple(other for other in getattr(current, name) if other != id) for name in ("pinned", "banned")}
        save(current, **lists | {field: (*lists[field], id)})

    with st.container(horizontal=True, vertical_alignment="bottom"):
        id = workflow_picker(plan, "Pin a workflow into the plan, or ban it", "what_if_workflow")
        st.button("Pin", "pin", on_click=mark, args=(id, "pinned"), icon=":material/keep:", disabled=not id)
        st.button("Ban", "ban", on_click=mark, args=(id, "banned"), icon=":material/block:", disabled=not id)


def _each_edit(plan: Plan, asked: tuple[Subtask, ...]) -> Iterator[tuple[str, str, Edits]]:
    """Its label, a key that is its own, and the edits without it."""
    current = plan.options.edits
    texts = {own.id: own.text for own in (*(part.subtask for part in plan.parts), *(current.subtasks or ()))}

    def named(*ids: str | None) -> str:
        return " + ".join(f"“{shorten(texts[id], LABEL_CHARS, placeholder='…')}”" for id in ids if id in texts)

    def without(field: str, gone: object) -> Edits:
        return current.model_copy(update={field: tuple(own for own in getattr(current, field) if own != gone)})

    if current.subtasks and current.subtasks != asked:
        yield "Own subtasks", "subtasks", current.model_copy(update={"subtasks": None, "changes": ()})
    for change in dict.fromkeys(current.changes):
        did = {"reword": "Reworded", "reweight": f"Weight {change.weight:g}", "merge": "Merged", "drop": "Dropped"}
        rest = engine().plans.without_change(current, asked, change)
        yield f"{did[change.kind]}: {named(*change.ids)}", f"{change.kind}_{hash(change)}", rest
    for word, field in (("Pinned", "pinned"), ("Banned", "banned")):
        for id in getattr(current, field):
            yield f"{word}: {id}", f"{word}_{id}", without(field, id)
    for swap in dict.fromkeys(current.swaps):
        label = f"{swap.workflow_id or 'Nothing'} for {named(swap.subtask_id) or swap.subtask_id or 'the whole task'}"
        yield f"Chosen: {label}", f"swap_{hash(swap)}", without("swaps", swap)
