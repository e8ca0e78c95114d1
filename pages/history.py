"""Every submitted request: search, reopen, compare, time, export and delete."""

import streamlit as st

from core.history.runs import Selection
from pages.widgets.common.frame import page
from pages.widgets.common.session import engine
from pages.widgets.history import run_list, view

with page("History", "Every request, exactly as it was answered."):
    runs = engine().history.runs
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(
            "Search",
            key="search",
            placeholder="Search requests and answers",
            max_chars=200,
            icon=":material/search:",
            label_visibility="collapsed",
        )
        pipeline = st.segmented_control(
            "Pipeline", ["Plan", "Find", "Ask"], key="pipeline", label_visibility="collapsed"
        )
        collection = st.selectbox(
            "Collection",
            runs.collections(),
            None,
            key="in_collection",
            placeholder="All collections",
            label_visibility="collapsed",
            width=200,
        )
    selection = Selection(text, pipeline and pipeline.lower(), collection)

    listed, timed = st.tabs(["Runs", "Time by stage"], key="history_tab", on_change="rerun")
    if listed.open:
        with listed:
            match run_list.choose(selection):
                case [run]:
                    view.reopened(run)
                case [older, newer]:
                    view.compared(older, newer)
    if timed.open:
        with timed:
            view.percentiles(selection)
