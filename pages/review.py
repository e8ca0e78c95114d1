"""Runs of low confidence wait here for a verdict, and verdicts become labels."""

from functools import partial

import streamlit as st

from core.charts import theme
from core.charts.words import count
from core.evaluation.labels import in_words
from core.evaluation.scoring import outcome
from core.report import markup
from pages.widgets.common import actions, draw
from pages.widgets.common.feedback import feedback_box, verdict, withdraw_button
from pages.widgets.common.frame import errors_shown, page, tabs
from pages.widgets.common.navigation import link
from pages.widgets.common.session import engine, visitor
from pages.widgets.history import view

WAITING_SHOWN = 10
GIVEN_SHOWN = 50


def dismiss(run_id: int, dismissed: bool) -> str:
    engine().history.runs.dismiss([run_id], dismissed)
    return f"Run {run_id} is {'dismissed' if dismissed else 'back in the queue'}."


def queue() -> None:
    runs, below = engine().history.runs, engine().settings.review_below
    waiting = engine().history.review_queue()
    total = runs.count(waiting)
    draw.html(
        markup.headline(f"{count(total, 'run')} to review" if total else "Nothing is waiting"),
        markup.note(f"A run comes here when its confidence is below {below:.2f}. The newest are first."),
    )
    actions.undo_row()
    if not total:
        link("home", "Make a request")
    for run in runs.search(waiting, WAITING_SHOWN):
        with st.container(border=True), errors_shown():
            result = runs.open(run.id)
            text, side = st.columns([4, 1], gap="large")
            with text:
                gave = markup.note("It gave: ", markup.tag("b", in_words(outcome(result))))
                draw.html(view.heading(run, result), markup.paragraph(run.answer), gave)
            with side:
                meter = markup.meter(run.confidence, theme.confidence_level(run.confidence)[1], below)
                draw.html(markup.tag("p.ps-eyebrow", "Confidence"), meter)
                with st.container(horizontal=True, vertical_alignment="center"):
                    opened = st.toggle("Details", key=f"details_{run.id}", bind="query-params")
                    do_and_undo = partial(dismiss, run.id, True), partial(dismiss, run.id, False)
                    st.button(
                        "Dismiss", f"dismiss_{run.id}", on_click=actions.perform, args=do_and_undo, type="tertiary"
                    )
            feedback_box(result)
            if opened:
                view.show(result, f"run_{run.id}")


def feedback_given() -> None:
    history = engine().history
    entries = history.feedback.all()
    newest = f" The newest {GIVEN_SHOWN} are below." if len(entries) > GIVEN_SHOWN else ""
    draw.html(
        markup.headline(f"{count(len(entries), 'label')} from feedback" if entries else "No feedback yet"),
        markup.note(f"Each verdict is a labelled query on the Tuning page.{newest}"),
    )
    if entries:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                "Export as training examples",
                history.training_examples,
                "training_examples.jsonl",
                on_click="ignore",
                icon=":material/download:",
            )
            link("tuning", "Tune with them", collection=entries[0].collection)
    for entry in entries[:GIVEN_SHOWN]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            draw.html(
                markup.note(f"Run {entry.run_id} · {entry.pipeline} · {entry.collection}"),
                markup.tag("p.ps-title", entry.label.query),
                verdict(entry),
                entry.note and markup.note(entry.note),
            )
            withdraw_button(entry)


with page("Review", "Check the doubtful runs, and turn them into labels."):
    if visitor().trusted:
        tabs({"Waiting": queue, "Feedback given": feedback_given}, "tab")
    else:
        draw.html(markup.note("The review queue holds other people's requests, so it is closed to guests."))
        link("history", "See your own runs")
