"""Score a labelled set, see what any setting would do to it, and keep the best as a preset."""

import streamlit as st

from pages.widgets.common.controls import (
    DENSE_WEIGHT,
    EPSILON,
    MAX_DEPTH,
    MIN_MATCH,
    TAU,
    collection_picker,
    reasoner_switch,
    sliders,
)
from pages.widgets.common.draw import progress
from pages.widgets.common.frame import page
from pages.widgets.common.session import engine
from pages.widgets.tuning import best, inputs, view

with page("Tuning", "Choose settings on evidence from labelled queries."):
    lab = engine().lab
    with st.sidebar:
        collection = lab.collection(collection_picker(None))
        plans, values = collection.kind == "workflows", {}
        if plans:
            with st.container():
                best.preset_picker(collection.name)
            values = sliders([TAU, EPSILON, MAX_DEPTH, MIN_MATCH, DENSE_WEIGHT], lab.options(collection.name))
        with st.container():
            reasoner = reasoner_switch()
    options = lab.options(collection.name, **values)

    if labels := inputs.labels(collection):
        study = inputs.study(labels, collection, reasoner)
        with inputs.spending(study, reasoner, options) as allowed:
            if allowed:
                with progress() as report:
                    evaluation = study.evaluate(options, report)
                view.metrics(evaluation, collection)
                if plans:
                    view.sweep_charts(study, options, evaluation)
                    best.apply_best(study, options, collection.name, reasoner)
                view.worst_queries(evaluation, collection, {"reasoner": reasoner.capitalize(), **values})
