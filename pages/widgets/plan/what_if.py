"""What if? Edits to the subtasks, and pinned and banned workflows. They live in the URL, as JSON."""

from typing import Any

import streamlit as st
from pydantic import ValidationError
from streamlit.delta_generator import DeltaGenerator

from core.charts import theme
from core.errors import InputError
from core.language.costs import cost
from core.limits import MAX_QUERY_CHARS
from core.plan.types import Edits, Plan, Subtask
from core.report import markup as m
from pages.widgets.common import address, draw
from pages.widgets.common.controls import token_meter
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine
from pages.widgets.plan.picker import workflow_picker
from pages.widgets.plan.sidebar import Setup

_PARAMETER = "edits"


def edits(task: str, collection: str) -> Edits:
    """The edits in force. They end with the task and collection that they were made for."""
    try:
        return Edits.model_validate_json(next(iter(address.read(_PARAMETER, (task, collection))), "{}"))
    except ValidationError:
        save(Edits())
        raise InputError(
            "The what-if in this link is damaged, so it was dropped. Press Go to plan without it."
        ) from None


def banner(plan: Plan, setup: Setup) -> None:
    """What the edits changed."""
    if plan.options.edits == Edits():
        return
    before = setup.having(edits=Edits()).plan(plan.query)
    token_meter().add(before.usage.tokens)
    prices = (cost(either.pricing.total_cost_tokens) for either in (before, plan))
    change = f"Score {before.overall_score:.2f} → {plan.overall_score:.2f} · price {' → '.join(prices)}"
    change += "" if plan.pricing.total_cost_tokens is None else f" {plan.pricing.unit}"
    old, new = ({node.title: None for node in either.nodes} for either in (before, plan))
    swaps = {"Adds": [title for title in new if title not in old], "Drops": [t for t in old if t not in new]}
    notes = (m.note(f"{verb} {' · '.join(titles)}") for verb, titles in swaps.items() if titles)
    draw.html(m.callout(m.tag("b", "What if: "), change, *notes, colour=theme.ACCENT))


def undo_row(edits: Edits) -> DeltaGenerator:
    """The place for the banner. Its button is drawn before planning, as a way back from edits that are refused."""
    place = st.container()
    if edits != Edits():
        row = place.container(horizontal=True, wrap=False, vertical_alignment="center", key="what_if_undo")
        place = row.container()
        row.button("Undo all", "undo", icon=":material/undo:", on_click=save, args=(Edits(),))
    return place


def show(plan: Plan) -> None:
    draw.html(m.note("Reword, reweight, merge or drop a subtask, or pin or ban a workflow. The plan follows at once."))
    current = plan.options.edits
    subtasks = current.subtasks or tuple(part.subtask for part in plan.parts) or (Subtask(id="s1", text=plan.query),)
    # Other subtasks get other widgets, so that nothing typed for one is shown for another.
    key = f"what_if_{hash(subtasks)}"
    for subtask in subtasks:
        _subtask_row(current, subtasks, subtask, f"{key}_{subtask.id}")
    if len(subtasks) > 1:
        _merge(current, subtasks, f"{key}_merge")
    _pin_or_ban(plan, current)


def save(edits: Edits, **changes: Any) -> None:
    edits = edits.model_copy(update=changes)
    address.write(_PARAMETER, [] if edits == Edits() else [edits.model_dump_json(exclude_defaults=True)])


def _subtask_row(current: Edits, subtasks: tuple[Subtask, ...], subtask: Subtask, key: str) -> None:
    def change() -> None:
        text, weight = st.session_state[f"{key}_text"].strip() or subtask.text, st.session_state[f"{key}_weight"]
        reworded = {"text": text, "suggestion": None} if text != subtask.text else {}
        new = subtask.model_copy(update={"weight": weight or subtask.weight} | reworded)
        save(current, subtasks=tuple(new if other is subtask else other for other in subtasks))

    def drop() -> None:
        with errors_shown():
            save(current, subtasks=engine().plans.drop_subtask(subtasks, subtask.id))

    labels: Any = "visible" if subtask is subtasks[0] else "collapsed"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Subtask", subtask.text, MAX_QUERY_CHARS, f"{key}_text", on_change=change, label_visibility=labels
        )
        st.number_input(
            "Weight",
            min_value=0.0,
            value=subtask.weight,
            step=0.25,
            key=f"{key}_weight",
            on_change=change,
            label_visibility=labels,
            width=130,
        )
        st.button("Drop", f"{key}_drop", on_click=drop, icon=":material/close:", disabled=len(subtasks) == 1)


def _merge(current: Edits, subtasks: tuple[Subtask, ...], key: str) -> None:
    def merge() -> None:
        with errors_shown():
            save(current, subtasks=engine().plans.merge_subtasks(subtasks, st.session_state[key]))

    texts = {subtask.id: f"{number}. {subtask.text}" for number, subtask in enumerate(subtasks, 1)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect("Merge subtasks", texts, None, texts.__getitem__, key, placeholder="Choose two or more")
        st.button("Merge", f"{key}_button", on_click=merge, icon=":material/merge:", disabled=len(chosen) < 2)


def _pin_or_ban(plan: Plan, current: Edits) -> None:
    def mark(id: str, field: str | None) -> None:
        lists = {name: tuple(other for other in getattr(current, name) if other != id) for name in ("pinned", "banned")}
        save(current, **lists | ({field: (*lists[field], id)} if field else {}))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        id = workflow_picker(plan, "Pin a workflow into the plan, or ban it", "what_if_workflow")
        st.button("Pin", "pin", on_click=mark, args=(id, "pinned"), icon=":material/keep:", disabled=not id)
        st.button("Ban", "ban", on_click=mark, args=(id, "banned"), icon=":material/block:", disabled=not id)
    with st.container(horizontal=True):
        for word, ids in (("Pinned", current.pinned), ("Banned", current.banned)):
            for marked in dict.fromkeys(ids):
                label = f"{word}: {draw.plain(marked)} :material/close:"
                st.button(label, f"unmark_{word}_{marked}", help="Undo", on_click=mark, args=(marked, None))
