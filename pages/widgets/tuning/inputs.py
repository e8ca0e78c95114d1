"""What the Tuning page works on: the labelled queries, and permission to spend model calls on them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import streamlit as st

from core.charts.words import count
from core.errors import InputError
from core.evaluation.labels import LabelSet
from core.evaluation.study import Options, Study
from core.readers.files.source import Source
from core.report import markup
from core.store.base import Collection
from pages.widgets.common import actions, draw
from pages.widgets.common.controls import token_meter
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, visitor
from pages.widgets.tuning import sheets


def labels(collection: Collection) -> LabelSet | None:
    """The uploaded file, the sample set or else the examples, with the feedback if it is wanted; or None."""
    lab, trusted = engine().lab, visitor().trusted
    feedback = lab.feedback_labels(collection.name) if trusted else LabelSet("feedback", ())
    summary, upload = st.columns([1, 1], vertical_alignment="center", gap="large")
    if trusted:
        with upload:
            sheets.uploader(collection)
    chosen, sheet = None, None
    with summary, errors_shown():
        title = st.empty()
        with st.container(horizontal=True, vertical_alignment="center"):
            sheet = sheets.picker(collection) if trusted else None
            if sheet and st.button("Learn this file", "learn_sheet", help="Store it as examples.", type="tertiary"):
                _learn(Source(sheet.name, sheet.data), collection, sheet.columns)
            label = f"Add feedback on {count(len(feedback.labels), 'run')}"
            has_feedback = bool(feedback.labels or feedback.notices)
            merge = has_feedback and st.toggle(label, True, key="with_feedback", bind="query-params")
        if sheet:
            chosen = lab.read_labels(Source(sheet.name, sheet.data), collection.name, sheet.columns)
        else:
            chosen = lab.sample_labels(collection.name)
        if not chosen and trusted and collection.examples:
            chosen = lab.example_labels(collection.name)
        if merge:
            chosen = chosen.corrected_by(feedback) if chosen else feedback
        with title:
            _describe(chosen, collection)
    with st.container(), suppress(InputError):  # A file that has no columns has already shown its error.
        if sheet:
            sheets.column_mapper(collection, sheet, failed=chosen is None)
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
    """Whether the page may go on. With a model it asks first, and again when the calls allowed have run out."""
    budget, allowed = study.budget, True
    calls, tokens = budget.calls, budget.tokens
    slot = st.container()
    if reasoner != "local" and not budget.left:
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
            st.caption(f"{budget.calls:,} of {budget.cap:,} allowed model calls made", width="content")
            if budget.left:
                st.button("Allow no more", on_click=budget.allow, args=(0,), type="tertiary")


def confirmed(study: Study, estimate: int, work: str, key: str) -> bool:
    """Show the estimate and a cap to set. True on the run in which the visitor agrees."""
    slot = st.empty()
    with slot.container(border=True):
        draw.html(
            markup.tag("p.ps-title", f"{work} needs about {count(estimate, 'more model call')}"),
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


def _learn(source: Source, collection: Collection, columns: Mapping[str, str]) -> None:
    with draw.progress() as report:
        actions.announce(engine().learning.learn(source, collection.name, report, columns).summary)
    st.rerun()


def _describe(labels: LabelSet | None, collection: Collection) -> None:
    if labels and labels.labels:
        size = len(labels.labels)
        heading = f"{size:,} labelled {'query' if size == 1 else 'queries'}"
        detail = f"From {labels.name}."
        detail += f" For {labels.refusals:,} of them the right result is none." if labels.refusals else ""
    else:
        heading = "No labelled queries yet"
        needed = sheets.NEEDED_COLUMNS[collection.kind]
        detail = f"Upload a sheet with the columns {needed}. Or mark runs as right, or correct them."
        detail = detail if visitor().trusted else "Guests can try the lab on the sample collections."
    notices = labels.notices if labels else ()
    draw.html(markup.tag("p.ps-title", heading), markup.note(detail), *map(markup.callout, notices))
