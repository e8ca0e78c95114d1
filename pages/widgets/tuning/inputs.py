"""What the Tuning page works on: the labelled queries, and permission to spend Claude calls on them."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.charts.words import count
from core.evaluation.labels import LabelSet
from core.evaluation.study import Options, Study
from core.readers.files.source import Source
from core.report import markup
from core.store.base import Collection
from pages.widgets.common import draw
from pages.widgets.common.controls import token_meter
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, visitor

MAX_UPLOAD_MB = 50
_COLUMNS = {
    "workflows": "query, expected workflows (ids or titles; blank for no plan) and, if you like, edges",
    "tools": "query, relevant (ids or names; blank if no tool qualifies) and, if you like, allowed",
    "graph": "query and value (blank if the data can't answer)",
}


def labels(collection: Collection) -> LabelSet | None:
    """The upload or else the sample set, with the feedback if it is wanted. None if there is nothing to score."""
    lab, who = engine().lab, visitor()
    feedback = lab.feedback_labels(collection.name) if who.trusted else LabelSet("feedback", ())
    source: Source | None = st.session_state.get("_uploads", {}).get(collection.name) if who.trusted else None
    summary, picker = st.columns([1, 1], vertical_alignment="center", gap="large")
    if who.trusted:
        with picker:
            _uploader(collection)
    chosen = None
    with summary, errors_shown():
        title = st.empty()
        with st.container(horizontal=True, vertical_alignment="center"):
            label = f"Add feedback on {count(len(feedback.labels), 'run')}"
            merge = bool(feedback.labels or feedback.notices) and st.toggle(label, True, key="with_feedback")
            if source:
                st.button("Put the file away", on_click=_remove_file, icon=":material/close:", type="tertiary")
        chosen = lab.read_labels(source, collection.name) if source else lab.sample_labels(collection.name)
        if merge:
            chosen = chosen.corrected_by(feedback) if chosen else feedback
        with title:
            _describe(chosen, collection)
    return chosen if chosen and chosen.labels else None


def study(labels: LabelSet, collection: Collection, reasoner: str) -> Study:
    """This visitor's study. Other labels, another version or another reasoner start a new one, with no budget."""
    key = labels.labels, collection.name, collection.version, reasoner
    if st.session_state.get("_study_key") != key:
        st.session_state.update(_study_key=key, _study=engine().lab.study(labels, collection.name, reasoner))
    current: Study = st.session_state["_study"]
    return current


@contextmanager
def spending(study: Study, reasoner: str, options: Options) -> Iterator[bool]:
    """Whether the page may go on. With Claude it asks first, and again when the calls allowed have run out."""
    budget, allowed = study.budget, True
    calls, tokens = budget.calls, budget.tokens
    slot = st.container()
    if reasoner == "claude" and not budget.left:
        with slot:
            with draw.progress() as report:
                estimate = study.estimate("sweep" if options else "evaluate", options, report)
            allowed = not estimate or confirmed(study, estimate, "Scoring these queries", "score") or budget.calls > 0
    try:
        yield allowed
    finally:
        if budget.tokens > tokens:
            token_meter().add(budget.tokens - tokens)
    if budget.calls > calls and not budget.left:
        st.rerun()
    if budget.cap:
        with slot.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{budget.calls:,} of {budget.cap:,} allowed Claude calls made", width="content")
            if budget.left:
                st.button("Allow no more", on_click=budget.allow, args=(0,), type="tertiary")


def confirmed(study: Study, estimate: int, work: str, key: str) -> bool:
    """Show the estimate and a cap to set. True on the run in which the visitor agrees."""
    slot = st.empty()
    with slot.container(border=True):
        draw.html(
            markup.tag("p.ps-title", f"{work} needs about {count(estimate, 'more Claude call')}"),
            markup.note("None is made until you allow it. Replies are kept, so each is paid for once."),
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            suggested = study.budget.suggested_cap(estimate)
            cap = st.number_input("Stop after this many calls", 1, None, suggested, key=f"{key}_cap", width=220)
            agreed = st.button("Allow the calls", key=f"{key}_allow", type="primary")
    if agreed:
        study.budget.allow(cap)
        slot.empty()
    return agreed


def _uploader(collection: Collection) -> None:
    """The file is kept apart from the widget, which would lose it on a visit to another page."""
    key = f"labels_file_{collection.name}_{st.session_state.get('_uploads_cleared', 0)}"

    def keep() -> None:
        file = st.session_state[key]
        st.session_state["_uploads"] = {collection.name: Source(file.name, file.getvalue())} if file else {}

    st.file_uploader(
        "Your own labelled queries: CSV, Excel or JSON Lines",
        key=key,
        on_change=keep,
        max_upload_size=MAX_UPLOAD_MB,
        help=f"A sheet needs the columns {_COLUMNS[collection.kind]}.",
    )


def _remove_file() -> None:
    st.session_state.update(_uploads={}, _uploads_cleared=st.session_state.get("_uploads_cleared", 0) + 1)


def _describe(labels: LabelSet | None, collection: Collection) -> None:
    if labels and labels.labels:
        size = len(labels.labels)
        heading = f"{size:,} labelled {'query' if size == 1 else 'queries'}"
        detail = f"From {labels.name}. For {labels.refusals:,} of them the right result is none."
    else:
        heading = "No labelled queries yet"
        detail = f"Upload a sheet with the columns {_COLUMNS[collection.kind]}. Or mark runs as right, or correct them."
        detail = detail if visitor().trusted else "Guests can try the lab on the sample collections."
    notices = labels.notices if labels else ()
    draw.html(markup.tag("p.ps-title", heading), markup.note(detail), *map(markup.callout, notices))
