"""A plan on the page. Drawing it plans nothing, so a stored run is shown exactly as it was."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from core.charts.plan_dag import dag
from core.plan.types import Plan
from core.report import markup, plan_answer, plan_sections
from core.report.plan_answer import Lookup
from core.report.plan_path import decision_path
from core.report.sections import timings_caption
from pages.widgets.common import draw, presentation
from pages.widgets.common.frame import tabs
from pages.widgets.plan import alternatives, export, suggestions


def show(result: Plan, key: str, lookup: Lookup | None = None) -> None:
    """With `lookup`, a box opens to its workflow's steps and edge cases as well as to the judge's reason."""
    answer(result, key, lookup)
    details(result, key)


def answer(plan: Plan, key: str, lookup: Lookup | None, presentable: bool = False, live: bool = False) -> None:
    """On a `live` plan, a suggestion can be picked and a runner-up swapped in.

    The open box is kept here, by name, because plotly forgets a selection whenever its figure changes.
    """
    names = plan_answer.box_names(plan)
    ids, picker = {name: id for id, name in names.items()}, f"{key}_box"
    linked = st.query_params.get(picker) if presentable else None  # The picker takes it up only once it is drawn.
    selected = ids.get(st.session_state.get(picker, linked) or "")

    def toggle(point: dict[str, Any]) -> None:
        clicked = point.get("customdata", [None])[0]
        st.session_state[picker] = None if clicked == selected else names.get(clicked)

    with st.container():
        if live and plan.suggestions:
            draw.html(plan_answer.heading(plan))
            suggestions.buttons(plan, lookup)
            draw.html(plan_answer.findings(plan))
        else:
            draw.html(plan_answer.verdict(plan))
    with st.container():
        if plan.nodes:
            draw.chart(dag(plan, [selected]), f"{key}_dag", plan_sections.DAG_ALT, toggle)
        with st.container(horizontal=True):
            if plan.nodes:
                hint = "Click a box to see its steps and the judge's reason"
                st.selectbox(
                    "Open a box",
                    ids,
                    None,
                    key=picker,
                    placeholder=hint,
                    label_visibility="collapsed",
                    bind="query-params" if presentable else None,
                )
            if presentable:
                presentation.start_button()
            export.button(plan, key)
        if selected:
            draw.html(plan_answer.box_details(plan, selected, lookup))
        if live and (node := next((node for node in plan.nodes if node.id == selected), None)):
            alternatives.runners_up(plan, node)


def details(plan: Plan, key: str, tools: Mapping[str, Callable[[], None]] = {}, in_url: bool = False) -> None:
    """One tab for each stage, and for each of `tools`."""
    views: dict[str, Callable[[], None]] = {
        "Decision path": lambda: draw.section(decision_path(plan), key),
        "Broad search": lambda: draw.section(plan_sections.search(plan), key),
        "Decomposition": lambda: draw.section(plan_sections.subtasks(plan), key),
        "Refinement": lambda: draw.section(plan_sections.refinement(plan), key),
        "Price": lambda: draw.section(plan_sections.pricing(plan), key),
        "Timings": lambda: _timings(plan, key),
        **tools,
    }
    tabs(views, "view" if in_url else f"{key}_view", in_url)


def _timings(plan: Plan, key: str) -> None:
    draw.html(markup.note(timings_caption(plan)))
    draw.timings(plan.trace, key)
