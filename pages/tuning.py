"""Score a labelled set, see what any setting would do to it, keep the best as a preset, and teach examples."""

from typing import Any

import streamlit as st

from core.evaluation.labels import LabelSet
from core.store.base import Collection
from pages.widgets.common.controls import (
    DENSE_WEIGHT,
    EPSILON,
    MAX_DEPTH,
    MIN_MATCH,
    TAU,
    collection_picker,
    reasoner_label,
    reasoner_switch,
    sliders,
)
from pages.widgets.common.draw import progress
from pages.widgets.common.frame import page, tabs
from pages.widgets.common.session import engine
from pages.widgets.tuning import best, examples, inputs, model_costs, view


def scores(labels: LabelSet, collection: Collection, reasoner: str, values: dict[str, Any]) -> None:
    study, options = inputs.study(labels, collection, reasoner), engine().lab.options(collection.name, **values)
    with inputs.spending(study, reasoner, options) as allowed:
        if allowed:
            with progress() as report:
                evaluation = study.evaluate(options, report)
            view.metrics(evaluation, collection)
            if collection.kind == "workflows":
                view.sweep_charts(study, options, evaluation, collection)
                best.apply_best(study, options, collection.name, reasoner)
            view.worst_queries(evaluation, collection, {"reasoner": reasoner_label(reasoner), **values})


with page("Tuning", "Choose settings on evidence from labelled queries."):
    lab = engine().lab
    with st.sidebar:
        collection = lab.collection(collection_picker(None))
        values = {}
        if collection.kind == "workflows":
            with st.container():
                best.preset_picker(collection.name)
            values = sliders([TAU, EPSILON, MAX_DEPTH, MIN_MATCH, DENSE_WEIGHT], lab.options(collection.name))
        with st.container():
            reasoner = reasoner_switch()

    labels = inputs.labels(collection)
    examples.feedback_offer(collection)
    views = {
        "Scores and settings": lambda: scores(labels, collection, reasoner, values) if labels else None,
        "Examples and learning": lambda: examples.show(collection, labels, lab.options(collection.name, **values)),
    }
    if collection.kind == "workflows":
        views["Model costs"] = lambda: model_costs.show(collection, labels, reasoner)
    tabs(views, "view")
