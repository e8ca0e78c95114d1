"""Two ways to spend less on a model: have it write examples once, or call it only when the local reasoner is unsure."""

import streamlit as st

from core.evaluation.labels import LabelSet
from core.evaluation.savings import Saving
from core.report import markup as m
from core.store.base import Collection
from pages.widgets.common import actions, draw
from pages.widgets.common.controls import NO_MODEL, token_meter
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, page_state, visitor


def show(collection: Collection, labels: LabelSet | None, reasoner: str) -> None:
    left, right = st.columns(2, gap="large")
    with left, errors_shown():
        about = "A model writes example requests for each workflow. Everyone then plans from them, with no key."
        draw.html(m.tag("p.ps-title", "Pay once: model-written examples"), m.note(about))
        if not visitor().trusted:
            st.caption("Guests can't spend model tokens.")
        elif not engine().models():
            st.caption(NO_MODEL)
        else:
            _write_examples(collection.name, reasoner)
    with right, errors_shown():
        about = "It plans locally, and calls the model only when its confidence is below a setting."
        draw.html(m.tag("p.ps-title", "Pay less: the hybrid reasoner"), m.note(about))
        if labels:
            _savings(collection, labels)
        else:
            st.caption("Give some labelled queries to see what that saves.")


def _write_examples(collection: str, reasoner: str) -> None:
    """A consent is used once: whatever interrupts the writing, it doesn't start again by itself."""
    generating = engine().lab.generating
    if cap := page_state().pop("writing_calls", None):
        with draw.progress() as report:
            done = generating.generate(collection, cap, reasoner, report)
        token_meter().add(done.tokens)
        page_state()["written"] = done
        st.rerun()
    if (last := page_state().get("written")) and last.collection == collection:
        draw.html(m.callout(last.summary))
    estimate = generating.estimate(collection, reasoner)
    draw.html(m.paragraph(estimate.summary))
    if not estimate.calls:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cap = st.number_input("Stop after this many calls", 1, estimate.calls, estimate.calls, width=220)
        actions.confirm_button(
            "Write examples",
            f"Make up to **{cap:,}** of these calls to {draw.plain(estimate.model)}? Examples are kept as they come.",
            "Allow the calls",
            lambda: page_state().update(writing_calls=cap),
            key="write_examples",
            subject=(estimate, cap),
            type="primary",
        )


def _savings(collection: Collection, labels: LabelSet) -> None:
    made_from, in_use = (collection.version, labels), engine().settings.hybrid_confidence
    if page_state().get("savings", [None])[0] != made_from:
        with draw.progress() as report:
            page_state()["savings"] = made_from, engine().lab.hybrid_savings(labels, collection.name, report)
    savings: list[Saving] = page_state()["savings"][1]
    rows = [
        (
            m.row(f"{one.confidence:.2f}", one.confidence == in_use and m.badge("in use")),
            f"{one.calls_saved:.0%}",
            f"{one.local:,} of {one.queries:,}",
            f"{one.right / one.local:.0%}" if one.local else "–",
        )
        for one in savings
    ]
    draw.html(
        m.table(("Confidence", "Calls saved", "Planned locally", "Of those, right"), rows, numeric=(1, 2, 3)),
        m.note("Counted from local plans of the labelled queries. PLANSCOPE_HYBRID_CONFIDENCE sets the confidence."),
    )
