"""Mark a result right, or correct it. Either way it becomes a labelled query."""

import json
from itertools import permutations
from typing import Any

import streamlit as st

from core.charts import theme
from core.evaluation.labels import FindLabel, Label, PlanLabel, Value, expected, in_words
from core.history.feedback import FeedbackEntry, label_of
from core.report import markup
from core.results import Result
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, page_state, visitor

_NOUNS = {"plan": "plan", "find": "list", "ask": "answer"}


def feedback_box(result: Result) -> None:
    """`result` is the one on screen, which sliders may have changed since the run was stored. Guests get no box."""
    if (run_id := result.run_id) is None or not visitor().trusted:
        return
    feedback, key = engine().history.feedback, f"feedback_{run_id}"
    with st.container(key=key), errors_shown():
        entry = feedback.of(run_id)
        with st.container(horizontal=True, vertical_alignment="center"):
            if entry:
                st.html(verdict(entry), width="content")
                if st.button("Undo", key=f"{key}_undo", icon=":material/undo:", type="tertiary"):
                    feedback.withdraw(run_id)
                    st.rerun()
                return
            st.caption(f"Is this {_NOUNS[result.pipeline]} right?", width="content")
            if st.button("Yes, it's right", key=f"{key}_right", icon=":material/check:"):
                feedback.confirm(run_id, result)
                st.rerun()
            if st.button("Correct it", key=f"{key}_correct", icon=":material/edit:"):
                page_state()["correcting"] = run_id
        if page_state().get("correcting") == run_id:
            _correction(result, run_id, key)


def verdict(entry: FeedbackEntry) -> markup.Html:
    badge = ("Marked right", theme.GOOD) if entry.verdict == "right" else ("Corrected", theme.WEAK)
    return markup.row(markup.badge(*badge), markup.note(f"Label: {in_words(expected(entry.label))}"))


def _correction(result: Result, run_id: int, key: str) -> None:
    with st.container(border=True):
        fields = _fields(label_of(run_id, result), result.provenance.collection, key)
        note = st.text_input("Note", key=f"{key}_note", placeholder="What was wrong? (optional)", max_chars=500)
        with st.container(horizontal=True):
            save = st.button("Save the correction", key=f"{key}_save", type="primary")
            cancel = st.button("Cancel", key=f"{key}_cancel", type="tertiary")
        if save:
            engine().lab.correct(run_id, result, fields, note)
        if save or cancel:
            del page_state()["correcting"]
            st.rerun()


def _fields(given: Label, collection: str, key: str) -> dict[str, Any]:
    if isinstance(given, FindLabel):
        return {"relevant": _pick("The tools that answer this request", given.relevant, collection, key)}
    if not isinstance(given, PlanLabel):
        hint = "A number, a name, or a list with semicolons. Leave it empty if the data can't answer."
        return {"value": st.text_input("The right value", _typed(given.value), key=f"{key}_value", help=hint)}
    workflows = _pick("The workflows that belong in the plan", given.workflows, collection, key)
    if len(workflows) < 2 or not st.toggle("Label their order too", key=f"{key}_ordered"):
        return {"workflows": workflows}
    pairs = list(permutations(workflows, 2))
    kept = [edge for edge in given.edges or () if edge in pairs]
    edges = st.multiselect(
        "Which must come straight before which", pairs, kept, " → ".join, placeholder="None: they are independent"
    )
    return {"workflows": workflows, "edges": edges}


def _pick(label: str, given: tuple[str, ...], collection: str, key: str) -> list[str]:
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
