"""The parts of the first screen."""

from functools import partial

import streamlit as st

from core.engine import Engine
from core.plan.types import Plan
from core.report import markup as m
from core.results import Pipeline
from core.routing import Route
from core.store.base import Kind
from pages.widgets.common import actions, draw
from pages.widgets.common.controls import reasoner_label, reasoner_switch
from pages.widgets.common.feedback import feedback_box
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.navigation import PAGES, link
from pages.widgets.common.request import example_buttons, run
from pages.widgets.common.session import engine, page_state
from pages.widgets.history import view as history_view
from pages.widgets.plan import sidebar, suggestions, what_if
from pages.widgets.plan import view as plan_view

EXAMPLES_EACH = 3
_KINDS: dict[Pipeline, Kind] = {"plan": "workflows", "find": "tools", "ask": "graph"}
_PITCHES: dict[Pipeline, tuple[str, str]] = {
    "plan": ("Plan a task", "Reusable workflows, put in order and priced."),
    "find": ("Find a tool", "Ranked tools that meet every constraint."),
    "ask": ("Ask the graph", "An exact value, with its sources."),
}


def hero(compact: bool) -> None:
    words = m.tag("h1", "What do you need?"), m.note("Ask in plain words. Planscope answers, and shows every step.")
    draw.html(m.tag("header.ps-page" if compact else "header.ps-hero", *words))


def pipelines() -> None:
    st.space("small")
    for column, (pipeline, (title, pitch)) in zip(
        st.columns(len(_PITCHES), gap="medium"), _PITCHES.items(), strict=True
    ):
        with column:
            with st.container(gap=None):
                st.subheader(title, anchor=False, icon=PAGES[pipeline].icon)
                draw.html(m.note(pitch))
            with errors_shown():
                for name in engine().catalogue.names(_KINDS[pipeline])[:1]:
                    example_buttons("home", engine().demos(name)[:EXAMPLES_EACH], key=f"examples_{pipeline}")


def answer(text: str) -> None:
    """The router's choice, or the visitor's, and that pipeline's answer."""
    route = engine().route(text)
    collections = route.alternatives
    if page_state().setdefault("routed", text) != text:  # An override holds for one request only.
        page_state()["routed"], st.session_state["to"] = text, "Auto"
    with st.container(horizontal=True, vertical_alignment="top", gap="medium"):
        choices = ["Auto", *(PAGES[name].title for name in _PITCHES if name in collections)]
        to = st.segmented_control(
            "Send to",
            choices,
            default="Auto",
            required=True,
            key="to",
            bind="query-params",
            on_change=actions.perform,
            args=(partial(_override, text),),
        )
        pipeline = next((name for name in collections if PAGES[name].title == to), route.pipeline)
        collection, title = collections[pipeline], PAGES[pipeline].title
        draw.html(_reason(route, pipeline, collection, listing=route.search and to == "Auto"))
        with st.container(width=190, gap="xsmall"):
            reasoner = reasoner_switch()
    if route.search and to == "Auto":
        _matches(text, collection)
        return
    kept = {name: st.query_params.get(name) for name in ("edits", "implied_steps") if pipeline == "plan"}
    label = f"Open in {title}, with all its controls"
    link(pipeline, label, text, collection=collection, reasoner=reasoner_label(reasoner), **kept)
    if pipeline == "plan":
        result = _plan(text, collection, reasoner)
    else:
        result = run(getattr(Engine, pipeline), text, collection, {"reasoner": reasoner})
        history_view.show(result, "home")
    feedback_box(result)


def _override(text: str) -> None:
    """A click teaches the router, and Auto takes that back. A link that names a pipeline does neither."""
    engine().router.override(
        text, next((name for name in _PITCHES if PAGES[name].title == st.session_state["to"]), None)
    )


def _matches(text: str, collection: str) -> None:
    matches = engine().search(text, collection)
    link("catalogue", "Open in the Catalogue, with filters", collection=collection, search=text)
    rows = [
        (
            match.rank,
            m.join(m.tag("b", match.title), m.note(match.description[:200])),
            match.reason,
            m.meter(match.score),
        )
        for match in matches.results
    ]
    table = m.table(("", "Workflow", "Why", "Search score"), rows)
    draw.html(m.headline(matches.answer), table if rows else None, *map(m.callout, matches.notices))


def _plan(task: str, collection: str, reasoner: str) -> Plan:
    """The switch for implied steps shows only where it has something to do."""
    edits, implied = what_if.edits(task, collection), st.query_params.get("implied_steps", "").lower() != "false"
    implied = st.session_state.get("implied_steps", implied)
    suggestions.learned_row(task, collection)
    banner_row = what_if.undo_row(edits)
    options = engine().plans.options(collection, edits=edits, implied_steps=implied)
    setup = sidebar.Setup(collection, reasoner, options)
    plan = run(Engine.plan, task, collection, setup.arguments)
    with banner_row:
        what_if.banner(plan, setup)
    plan_view.answer(plan, "home", setup.workflow, live=True)
    with st.container():
        if not implied or any(node.implied for node in plan.nodes) or "implied_steps" in st.session_state:
            sidebar.implied_switch(default=True)
    plan_view.details(plan, "home")
    return plan


def _reason(route: Route, pipeline: Pipeline, collection: str, *, listing: bool) -> m.Html:
    auto = "a search of the workflows" if route.search else PAGES[route.pipeline].title
    sent, why = f"Sent to {auto}", route.reason
    if not listing and (route.search or pipeline != route.pipeline):
        sent, why = f"Sent to {PAGES[pipeline].title}, as you chose", f"Auto would choose {auto}. {why}"
    return m.join(m.tag("p.ps-title", sent, m.tag("span.ps-margin", f" · collection {collection}")), m.note(why))
