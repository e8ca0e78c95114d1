"""Mark a result right, or correct it. Either way it becomes a labelled query, and may teach the collection."""

import json
from functools import partial
from itertools import permutations
from typing import Any

import streamlit as st

from core.charts import theme
from core.evaluation.labels import FindLabel, Label, PlanLabel, Value, expected, in_words
from core.evaluation.scoring import score
from core.history.conditions import conditions_of, describe_conditions
from core.history.feedback import FeedbackEntry, label_of
from core.report import markup
from core.results import Result
from pages.widgets.common import actions, draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, page_state, visitor

_NOUNS = {"plan": "plan", "find": "list", "ask": "answer"}


def feedback_box(result: Result) -> None:
    """The verdict is on this very result, under its filters and edits. Guests get no box."""
    if not visitor().trusted:
        return
    shown = label_of(0, result), result.provenance.collection, conditions_of(result)
    key, noun = f"feedback_{actions.fingerprint(shown, result.run_id)}", _NOUNS[result.pipeline]
    with st.container(), errors_shown():
        actions.show_outcomes()
        entry = engine().history.feedback.standing(result)
        with st.container(horizontal=True, vertical_alignment="center"):
            if entry and (entry.was_given_on(result) or _follows(result, entry)):
                st.html(verdict(entry), width="content")
                withdraw_button(entry)
                return
            under = " under these filters and edits" if conditions_of(result) else ""
            st.caption(f"Is this {noun} right{under}?", width="content")
            confirm = partial(actions.perform, partial(_confirm, result))
            st.button("Yes, it's right", key=f"{key}_right", icon=":material/check:", on_click=confirm)
            if st.button("Correct it", key=f"{key}_correct", icon=":material/edit:"):
                page_state()["correcting"] = key
        if entry:
            label = in_words(expected(entry.label))
            earlier = f"Run {entry.run_id} gave another {noun}, and labelled this request: {label}."
            draw.html(markup.note(f"{earlier} A new verdict takes its place until you withdraw it."))
        if page_state().get("correcting") == key:
            _correction(result, key)


def verdict(entry: FeedbackEntry) -> markup.Html:
    badge = ("Marked right", theme.GOOD) if entry.verdict == "right" else ("Corrected", theme.WEAK)
    under = f" (only under {describe_conditions(entry.conditions)})" if entry.conditions else ""
    return markup.row(markup.badge(*badge), markup.note(f"Label: {in_words(expected(entry.label))}{under}"))


def withdraw_button(entry: FeedbackEntry) -> None:
    def withdraw() -> str:
        was_there = engine().lab.withdraw(entry.run_id)
        return f"The verdict on run {entry.run_id} {'is' if was_there else 'was already'} withdrawn."

    question = f"Withdraw the verdict on “{draw.plain(entry.label.query[:200])}”?"
    actions.confirm_button(
        "Withdraw", question, "Withdraw it", withdraw, key=f"withdraw_{entry.run_id}", subject=entry, type="tertiary"
    )


def _follows(result: Result, entry: FeedbackEntry) -> bool:
    """Whether the result is now what the verdict asked for, as it is once that has been learned."""
    return not score(entry.label, result).fault


def _confirm(result: Result) -> str:
    return f"Run {engine().lab.confirm(result).run_id} is marked right."


def _correction(result: Result, key: str) -> None:
    with st.container(border=True):
        fields = _fields(label_of(0, result), result.provenance.collection, key)
        note = st.text_input("Note", key=f"{key}_note", placeholder="What was wrong? (optional)", max_chars=500)
        with st.container(horizontal=True):
            save = st.button("Save the correction", key=f"{key}_save", type="primary")
            cancel = st.button("Cancel", key=f"{key}_cancel", type="tertiary")
        if save:
            entry = engine().lab.correct(result, fields, note)
            actions.announce(f"The correction of run {entry.run_id} is saved{_effect(entry)}.")
        if save or cancel:
            del page_state()["correcting"]
            st.rerun()


def _effect(entry: FeedbackEntry) -> str:
    if entry.pipeline == "ask":
        return " as a label to score against. It changes no answer, as answers come from the data"
    return ", but not learned: it holds only under these filters and edits" if entry.conditions else " and learned"


def _fields(given: Label, collection: str, key: str) -> dict[str, Any]:
    if isinstance(given, FindLabel):
        return {"relevant": pick_records("The tools that answer this request", given.relevant, collection, key)}
    if not isinstance(given, PlanLabel):
        hint = "A number, a name, or a list with semicolons. Leave it empty if the data can't answer."
        return {"value": st.text_input("The right value", _typed(given.value), key=f"{key}_value", help=hint)}
    workflows = pick_records("The workflows that belong in the plan", given.workflows, collection, key)
    if len(workflows) < 2 or not st.toggle("Label their order too", key=f"{key}_ordered"):
        return {"workflows": workflows}
    pairs = list(permutations(workflows, 2))
    kept = [edge for edge in given.edges or () if edge in pairs]
    edges = st.multiselect(
        "Which must come straight before which", pairs, kept, " → ".join, placeholder="None: they are independent"
    )
    return {"workflows": workflows, "edges": edges}


def pick_records(label: str, given: tuple[str, ...], collection: str, key: str) -> list[str]:
    titles = engine().lab.choices(collection)
    return st.multiselect(
        label,
        list(dict.fromkeys([*given, *titles])),
        given,
        lambda id: id if titles.get(id, id) == id else f"{titles[id]} ({id})",
        key=f"{key}_ids",
        placeholder="None: no answer is the right answer",
        accept_new_options=not titles,
        select_all=False,
    )


def _typed(value: Value) -> str:
    """The value as it would be typed, so that saving it unchanged keeps its type."""
    if isinstance(value, tuple):
        return "; ".join(value) if len(value) > 1 else json.dumps(value, ensure_ascii=False)
    return "" if value is None else f'"{value}"' if isinstance(value, str) else str(value)
