"""Runs of low confidence wait here for a verdict, and verdicts become labels."""

import streamlit as st

from core.charts import theme
from core.charts.words import count
from core.evaluation.labels import in_words
from core.evaluation.scoring import outcome
from core.history.runs import Selection
from core.report import markup
from pages.widgets.common import draw
from pages.widgets.common.feedback import feedback_box, verdict
from pages.widgets.common.frame import errors_shown, page
from pages.widgets.common.navigation import link
from pages.widgets.common.session import engine, visitor
from pages.widgets.history import view

WAITING_SHOWN = 10
GIVEN_SHOWN = 50


def queue() -> None:
    runs, below = engine().history.runs, engine().settings.review_below
    total = runs.count(Selection(waiting=True))
    draw.html(
        markup.headline(f"{count(total, 'run')} to review" if total else "Nothing is waiting"),
        markup.note(f"A run comes here when its confidence is below {below:.2f}. The newest are first."),
    )
    if not total:
        link("home", "Make a request")
    for run in runs.search(Selection(waiting=True), WAITING_SHOWN):
        with st.container(border=True), errors_shown():
            result = runs.open(run.id)
            text, side = st.columns([4, 1], gap="large")
            with text:
                gave = markup.note("It gave: ", markup.tag("b", in_words(outcome(result))))
                draw.html(view.heading(run), markup.paragraph(run.answer), gave)
            with side:
                meter = markup.meter(run.confidence, theme.confidence_level(run.confidence)[1], below)
                draw.html(markup.tag("p.ps-eyebrow", "Confidence"), meter)
                with st.container(horizontal=True, vertical_alignment="center"):
                    opened = st.toggle("Details", key=f"details_{run.id}")
                    if st.button("Dismiss", key=f"dismiss_{run.id}", type="tertiary"):
                        runs.dismiss([run.id])
                        st.rerun()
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
            if st.button("Withdraw", key=f"withdraw_{entry.run_id}", type="tertiary"):
                history.feedback.withdraw(entry.run_id)
                st.rerun()


with page("Review", "Check the doubtful runs, and turn them into labels."):
    if visitor().trusted:
        tabs = st.tabs(["Waiting", "Feedback given"], key="review_tab", on_change="rerun")
        for tab, fill in zip(tabs, (queue, feedback_given), strict=True):
            if tab.open:
                with tab:
                    fill()
    else:
        draw.html(markup.note("The review queue holds other people's requests, so it is closed to guests."))
        link("history", "See your own runs")
