"""Every submitted request: search, reopen, compare, time, export and delete."""

import streamlit as st

from core.history.runs import Selection
from pages.widgets import history_list, history_view
from pages.widgets.frame import page
from pages.widgets.session import engine, visitor

with page("History", "Every request, exactly as it was answered."):
    runs, who = engine().history.runs, visitor()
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
            runs.collections(who),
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
            match history_list.choose(selection):
                case [run]:
                    history_view.reopened(run)
                case [older, newer]:
                    history_view.compared(older, newer)
    if timed.open:
        with timed:
            history_view.percentiles(selection)
