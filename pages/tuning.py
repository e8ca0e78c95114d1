"""Score a labelled set, see what any setting would do to it, and keep the best as a preset."""

import streamlit as st

from pages.widgets import tuning_best, tuning_inputs, tuning_view
from pages.widgets.controls import (
    DENSE_WEIGHT,
    EPSILON,
    MAX_DEPTH,
    MIN_MATCH,
    TAU,
    collection_picker,
    reasoner_switch,
    sliders,
)
from pages.widgets.draw import progress
from pages.widgets.frame import page
from pages.widgets.session import engine

with page("Tuning", "Choose settings on evidence from labelled queries."):
    lab = engine().lab
    with st.sidebar:
        collection = lab.collection(collection_picker(None))
        plans, values = collection.kind == "workflows", {}
        if plans:
            with st.container():
                tuning_best.preset_picker(collection.name)
            values = sliders([TAU, EPSILON, MAX_DEPTH, MIN_MATCH, DENSE_WEIGHT], lab.options(collection.name))
        with st.container():
            reasoner = reasoner_switch()
    options = lab.options(collection.name, **values)

    if labels := tuning_inputs.labels(collection):
        study = tuning_inputs.study(labels, collection, reasoner)
        with tuning_inputs.spending(study, reasoner, options) as allowed:
            if allowed:
                with progress() as report:
                    evaluation = study.evaluate(options, report)
                tuning_view.figures(evaluation, collection)
                if plans:
                    tuning_view.plane(study, options, evaluation)
                    tuning_best.apply_best(study, options, collection.name, reasoner)
                tuning_view.faults(evaluation, collection, {"reasoner": reasoner.capitalize(), **values})
