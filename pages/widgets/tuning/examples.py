"""The collection's examples: teach it more, see what they are worth, and withdraw some."""

from functools import partial

import streamlit as st

from core.charts import tuning as charts
from core.charts.words import count
from core.evaluation.labels import LabelSet, expected, in_words
from core.evaluation.study import Options
from core.limits import MAX_QUERY_CHARS
from core.records.example import SOURCES, Example
from core.report import markup as m
from core.store.base import Collection
from pages.widgets.common import actions, draw
from pages.widgets.common.feedback import pick_records
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, page_state, visitor

NEEDS_SHOWN = 8
PAGE = 10


def show(collection: Collection, labels: LabelSet | None, options: Options) -> None:
    about = "Requests that this collection has learned. A query is never scored with its own example."
    draw.html(m.headline(count(collection.examples, "example")), m.note(about))
    left, right = st.columns(2, gap="large")
    with left, errors_shown():
        if labels and collection.examples:
            _curve(collection, labels, options)
        else:
            draw.html(m.tag("p.ps-title", "Learning curve"), m.note("It needs examples, and queries to score."))
    with right, errors_shown():
        if collection.kind == "workflows":
            _needs(collection, labels, options)
    if visitor().trusted:
        with st.container(), errors_shown():
            if collection.kind != "graph":
                _add(collection)
            if collection.examples:
                _listing(collection)


def feedback_offer(collection: Collection) -> None:
    """Verdicts that an earlier release stored, or that taught nothing by themselves, wait here for a click."""
    name = collection.name
    with st.container(), errors_shown():
        if waiting := visitor().trusted and engine().lab.unlearned_feedback(name):
            with st.expander(f"{count(len(waiting), 'verdict')} not learned yet", icon=":material/school:"):
                rows = [(entry.label.query, in_words(expected(entry.label))) for entry in waiting]
                draw.html(
                    m.table(("Request", "Label"), rows), m.note("The Review page can withdraw any that is wrong.")
                )
                learn = partial(engine().teaching.learn_verdicts, name, waiting)
                key = f"learn_feedback_{actions.fingerprint(name, [entry.run_id for entry in waiting])}"
                st.button("Learn them", key, on_click=actions.perform, args=(lambda: learn().summary,), type="primary")


def _curve(collection: Collection, labels: LabelSet, options: Options) -> None:
    """It runs every query five times, so after a change it waits to be asked."""
    about = "The local reasoner's score on these queries with none, some and all of the examples."
    draw.html(m.tag("p.ps-title", "Learning curve"), m.note(about))
    made_from, place, again = (collection.version, labels, options), st.container(), st.empty()
    drawn_for, drawn_from, curve = page_state().get("curve", (None, None, None))
    if drawn_for != collection.name or (drawn_from != made_from and again.button("Out of date: draw it again")):
        again.empty()
        with place, draw.progress() as report:
            curve = engine().lab.learning_curve(labels, collection.name, options, report)
        page_state()["curve"] = collection.name, made_from, curve
    with place:
        draw.chart(charts.learning_curve(curve), "learning_curve", "The score against the number of examples")


def _needs(collection: Collection, labels: LabelSet | None, options: Options) -> None:
    lab, made_from = engine().lab, (collection.version, labels, options)
    if page_state().get("needs", [None])[0] != made_from:
        with draw.progress() as report:
            evaluation = lab.study(labels, collection.name, "local").evaluate(options, report) if labels else None
        page_state()["needs"] = made_from, lab.needs(collection.name, evaluation)
    needs, titles = page_state()["needs"][1], lab.choices(collection.name)
    about = f"{len(needs):,} of {collection.count:,} go wrong on the labelled queries, or have under five examples."
    rows = [(titles.get(need.id, need.id), need.examples, need.missed, need.misused) for need in needs[:NEEDS_SHOWN]]
    table = m.table(("Workflow", "Examples", "Missed", "Wrongly used"), rows, numeric=[1, 2, 3])
    draw.html(m.tag("p.ps-title", "Workflows that most need examples"), m.note(about), table if rows else None)


def _add(collection: Collection) -> None:
    """Each example gets a new form, which the second of a double click doesn't reach."""
    added = page_state().get("examples_added", 0)
    key = f"new_example_{collection.name}_{added}"

    def teach() -> str:
        example = Example(st.session_state[key], tuple(st.session_state[f"{key}_ids"]), source="feedback")
        engine().learning.teach(collection.name, [example])
        page_state()["examples_added"] = added + 1
        return f"Learned “{example.query[:80]}”: {example.in_words}."

    with st.form(f"{key}_form", enter_to_submit=False):  # Enter after the request alone would teach a refusal.
        draw.html(m.tag("p.ps-title", "Add an example"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("A request, as someone would type it", key=key, max_chars=MAX_QUERY_CHARS, autocomplete="off")
            pick_records(f"The {collection.kind} that do it", (), collection.name, key)
            st.form_submit_button("Learn it", on_click=actions.perform, args=(teach,))


def _listing(collection: Collection) -> None:
    learning, name = engine().learning, collection.name
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = st.text_input(
            "Search the examples", key="example_search", placeholder="Words of a request, or an id", bind="query-params"
        )
        export = partial(learning.export, name)
        st.download_button(
            "Label file", export, f"{name}-examples.jsonl", on_click="ignore", icon=":material/download:"
        )
    found, shown = learning.examples(name, search)[::-1], page_state().get("examples_shown", PAGE)
    aside = learning.set_aside(name, found[:shown])
    st.caption(f"{min(shown, len(found)):,} of {len(found):,}, the newest first")
    for example in found[:shown]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            status = example in aside and " · set aside, as it names a removed record"
            draw.html(m.paragraph(example.query), m.note(example.in_words, " · ", SOURCES[example.source], status))
            question = f"Withdraw the example “{draw.plain(example.query[:200])}”?"
            withdraw = partial(_withdraw, name, example)
            actions.confirm_button(
                "Withdraw", question, "Withdraw it", withdraw, key="example", subject=(name, example), type="tertiary"
            )
    if len(found) > shown:
        st.button(
            "Show more", "more_examples", on_click=page_state().update, kwargs={"examples_shown": shown + 2 * PAGE}
        )


def _withdraw(collection: str, example: Example) -> str:
    gone = engine().learning.withdraw(collection, [example.query])
    return f"The example “{example.query[:80]}” {'is' if gone else 'was already'} withdrawn."
