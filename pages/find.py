"""Find tools: the answer, the ranked tools, and every step behind them."""

from importlib.util import find_spec

import streamlit as st

from core.engine import Engine
from core.report.find_sections import story
from pages.widgets.common import controls, presentation
from pages.widgets.common.controls import Slider
from pages.widgets.common.feedback import feedback_box
from pages.widgets.common.frame import page
from pages.widgets.common.request import query_box, run
from pages.widgets.common.session import engine
from pages.widgets.find import changes, chips, suggestions, view

SLIDERS = (
    Slider("quality_threshold", "Quality threshold", "An answer of this quality is accepted with no further round."),
    Slider("max_cycles", "Most rounds", "How often the search may try again.", 1, 5, 1),
    Slider("seconds", "Time budget, seconds", "No new round starts after this time.", 0.0, 60.0, 0.05),
    Slider("top_k", "Tools to list", "The most results.", 1, 30, 1),
    controls.DENSE_WEIGHT,
)
PREFERENCES = ("free", "open source", "under $20", "on Linux", "on macOS", "on Windows", "no copyleft")

with page("Find", "Say what you need, and get ranked tools that meet every constraint."):
    with st.sidebar:
        collection = controls.collection_picker("tools")
        defaults = engine().tools.options()
        standing = st.multiselect(
            "Standing preferences",
            PREFERENCES,
            key=changes.STANDING,
            help="They hold for every request. Type your own in plain words.",
            placeholder="None",
            accept_new_options=True,
            bind="query-params",
        )
        values = controls.sliders(SLIDERS, dict(defaults) | {"seconds": defaults.time_budget_ms / 1000})
        values["time_budget_ms"] = round(values.pop("seconds") * 1000)
        reasoner = controls.reasoner_switch()
        usable = {"features": True, "cross-encoder": find_spec("sentence_transformers"), "claude": reasoner != "local"}
        rerankers = sorted(filter(usable.get, usable), key=lambda name: name != defaults.reranker)
        values["reranker"] = st.selectbox(
            "Reranker", rerankers, key="reranker", format_func=str.capitalize, bind="query-params"
        )
    if request := query_box("find", "Describe a tool, such as: like Cursor but cheaper", engine().demos(collection)):
        values |= {"require": tuple(standing), **dict(changes.read(request, collection))}
        found = run(Engine.find, request, collection, {"reasoner": reasoner, **values})
        if presentation.is_on():
            presentation.present(found, story(found))
        else:
            chips.show(found)
            view.answer(found, "find")
            suggestions.show(found)
            view.details(found, "find", presentable=True)
            feedback_box(found)
