"""Every submitted request: search, reopen, compare, time, export and delete."""

import streamlit as st

from core.history.runs import Selection
from core.report import markup
from pages.widgets.common import draw
from pages.widgets.common.frame import page, tabs
from pages.widgets.common.session import engine
from pages.widgets.history import run_list, view


def filters() -> Selection:
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(
            "Search",
            key="search",
            placeholder="Search requests and answers",
            max_chars=200,
            icon=":material/search:",
            label_visibility="collapsed",
            bind="query-params",
        )
        pipeline = st.segmented_control(
            "Pipeline", ["Plan", "Find", "Ask"], key="pipeline", label_visibility="collapsed", bind="query-params"
        )
        collection = st.selectbox(
            "Collection",
            engine().history.runs.collections(),
            None,
            key="in_collection",
            placeholder="All collections",
            label_visibility="collapsed",
            width=200,
            bind="query-params",
        )
    return Selection(text, pipeline and pipeline.lower(), collection)


def runs(selection: Selection) -> None:
    match run_list.choose(selection):
        case []:
            pass
        case [run]:
            view.reopened(run)
        case [older, newer]:
            view.compared(older, newer)
        case _:
            draw.html(markup.note("Runs are compared two at a time. Untick the others to see the comparison."))


with page("History", "Every request, exactly as it was answered."):
    selection = filters()
    tabs({"Runs": lambda: runs(selection), "Time by stage": lambda: view.percentiles(selection)}, "tab")
