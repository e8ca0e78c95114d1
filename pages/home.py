"""The first screen: one search box for all three pipelines."""

import streamlit as st

from pages.widgets.common.frame import page
from pages.widgets.common.request import query_box
from pages.widgets.home import view

with page("Home"):
    hero = st.empty()
    text = query_box("home", "Describe a task, look for a tool, or ask a question")
    with hero:
        view.hero(compact=bool(text))
    if text:
        view.answer(text)
    else:
        view.pipelines()
