"""The first screen: one search box for all three pipelines."""

import streamlit as st

from pages.widgets import home_view
from pages.widgets.frame import page
from pages.widgets.request import query_box

with page("Home"):
    hero = st.empty()
    text = query_box("home", "Describe a task, look for a tool, or ask a question")
    with hero:
        home_view.hero(compact=bool(text))
    if text:
        home_view.answer(text)
    else:
        home_view.pipelines()
