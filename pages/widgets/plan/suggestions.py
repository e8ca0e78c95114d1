"""Did you mean: one click plans with a likely workflow and, for the owner, teaches the collection."""

from functools import partial

import streamlit as st

from core.charts import theme
from core.plan.types import Edits, Plan, Suggestion
from core.records.example import Example, example_id
from core.report import markup as m
from core.report.plan_answer import Lookup, suggestion_card
from pages.widgets.common import actions, draw
from pages.widgets.common.session import engine, page_state
from pages.widgets.plan import what_if

COLUMNS = 3


def buttons(plan: Plan, lookup: Lookup | None) -> None:
    teaches = engine().teaching.learns_pick(plan)
    effect = (
        "Your pick is learned, for this request and those like it." if teaches else "Your pick is for this plan only."
    )
    draw.html(m.tag("p.ps-title", "Did you mean"), m.note(effect))
    for column, suggestion in zip(st.columns(COLUMNS), plan.suggestions, strict=False):
        with column.container(border=True, height="stretch", vertical_alignment="distribute"):
            draw.html(suggestion_card(suggestion, plan, lookup))
            st.button(
                "Plan with this",
                f"pick_{actions.fingerprint(plan.query, plan.provenance.collection, suggestion.workflow_id)}",
                on_click=actions.perform,
                args=(partial(_pick, plan, suggestion),),
                type="primary" if suggestion is plan.suggestions[0] else "secondary",
                width="stretch",
            )


def learned_row(task: str, collection: str) -> None:
    """What the last pick taught, with a way back, for as long as its request is shown."""
    subject, title, example = page_state().get("picked", (None, None, None))
    place = st.container()
    if subject == (example_id(task), collection):
        with place.container(horizontal=True, wrap=False, vertical_alignment="center"):
            draw.html(m.callout(m.tag("b", "Learned: "), f"this request means {title}.", colour=theme.GOOD))
            undo = partial(_undo, collection, example)
            st.button("Undo", "undo_pick", on_click=actions.perform, args=(undo,), icon=":material/undo:")


def _pick(plan: Plan, suggestion: Suggestion) -> None:
    pick = engine().teaching.pick(plan, suggestion.workflow_id)
    what_if.save(pick.edits)
    if pick.taught:
        page_state()["picked"] = (example_id(plan.query), plan.provenance.collection), suggestion.title, pick.taught


def _undo(collection: str, example: Example) -> str:
    engine().learning.take_back(collection, example)
    page_state().pop("picked", None)
    what_if.save(Edits())
    return "The pick is forgotten."
