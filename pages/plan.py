"""Plan a task: the verdict, the DAG, and every step behind them."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.engine import Engine
from core.report.plan_sections import story
from pages.widgets.common import presentation
from pages.widgets.common.controls import token_meter
from pages.widgets.common.feedback import feedback_box
from pages.widgets.common.frame import errors_shown, page
from pages.widgets.common.request import query_box, run
from pages.widgets.common.session import engine
from pages.widgets.plan import alternatives, decision_map, editor, marks, sidebar, suggestions, view, what_if, why_not


def answer(task: str, setup: sidebar.Setup) -> None:
    suggestions.learned_row(task, setup.collection)
    banner_row = what_if.undo_row(setup.options.edits)
    plan = run(Engine.plan, task, setup.collection, setup.arguments)
    if presentation.is_on():
        presentation.present(plan, story(plan), lambda: what_if.banner(plan, setup))
        return
    with banner_row:
        what_if.banner(plan, setup)
    view.answer(plan, "plan", setup.workflow, presentable=True, live=True)
    tools = {
        "Alternatives": lambda: alternatives.show(plan),
        "Decision map": lambda: decision_map.show(plan, setup),
        "Why not?": lambda: why_not.show(plan),
        "What if?": lambda: editor.show(plan, setup),
    }
    view.details(plan, "plan", tools, in_url=True)
    feedback_box(plan)


@st.fragment
def live(task: str, setup: sidebar.Setup, slider_place: DeltaGenerator) -> None:
    """The sliders and what they change. A move redraws this alone, and not the rest of the page."""
    with slider_place:
        setup, mark_places = sidebar.sliders(setup)
    token_meter().add(0)  # A fragment may later write only where it wrote in its first run.
    if task:
        with errors_shown():
            setup = setup.having(edits=what_if.edits(task, setup.collection))
            answer(task, setup)
            marks.show(task, setup, mark_places)  # Last, so that the plan doesn't wait for them.


with page("Plan", "Say what you need done, and get a priced plan made of reusable workflows."):
    with st.sidebar:
        setup, slider_place = sidebar.controls()
    task = query_box(
        "plan", "Describe a task, such as: file my taxes and plan a trip", engine().demos(setup.collection)
    )
    live(task, setup, slider_place)
