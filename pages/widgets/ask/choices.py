"""The ways in which a question could be read, each with a button that takes it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.ask.types import Answer, Choice
from core.charts import theme
from core.records.example import Example
from core.report import markup as m
from pages.widgets.common import actions, address, draw
from pages.widgets.common.navigation import QUERY_KEYS
from pages.widgets.common.session import engine, page_state, visitor

_PARAMETER = "pick"
_BETWEEN = " = "
COLUMNS = 3


def picks(question: str, collection: str) -> dict[str, str]:
    """A guest's picks, which the address holds. The owner's are in the collection."""
    pairs = (value.partition(_BETWEEN) for value in address.read(_PARAMETER, (question, collection)))
    return {phrase: means for phrase, _, means in pairs}


def parameters(result: Answer) -> dict[str, list[str]]:
    """For a link that reads the question in the same way."""
    return {_PARAMETER: list(map(_BETWEEN.join, result.options.picks))}


def show(result: Answer) -> None:
    with st.container():
        _learned_row(result)
        if result.choices:
            _buttons(result)
        if result.suggestions and result.unread:
            _near_names(result)


def _buttons(result: Answer) -> None:
    title = "Is that what you meant?" if result.status == "answered" else "Did you mean"
    effect = "The collection remembers your pick." if visitor().trusted else "Your pick is for this question only."
    draw.html(m.tag("p.ps-title", title), m.note(effect))
    for column, choice in zip(st.columns(max(COLUMNS, len(result.choices))), result.choices, strict=False):
        with column.container(border=True, height="stretch", vertical_alignment="distribute"):
            draw.html(m.paragraph(m.tag("b", choice.label)), m.note(choice.understood))
            st.button(
                "Yes, this" if result.status == "answered" and choice is result.choices[0] else "Read it so",
                f"reading_{actions.fingerprint(result.query, result.provenance.collection, choice)}",
                on_click=actions.perform,
                args=(partial(_pick, result, choice),),
                width="stretch",
            )


def _near_names(result: Answer) -> None:
    """Buttons that ask again with a near name in place of the one that was not found."""
    with st.container(horizontal=True):
        for at, name in enumerate(result.suggestions):
            again = {QUERY_KEYS["ask"]: result.query.replace(result.unread[0], name, 1)}
            st.button(
                f"Ask about {draw.plain(name)}", key=f"ask_near_{at}", on_click=st.session_state.update, args=(again,)
            )


def _learned_row(result: Answer) -> None:
    """What the last pick taught, with a way back, for as long as its question is shown."""
    subject, label, taught = page_state().get("picked", (None, "", ()))
    if subject == (result.query, result.provenance.collection):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            draw.html(m.callout(m.tag("b", "Learned: "), f"{label}.", colour=theme.GOOD))
            undo = partial(_undo, result.provenance.collection, taught)
            st.button("Undo", "undo_pick", on_click=actions.perform, args=(undo,), icon=":material/undo:")


def _pick(result: Answer, choice: Choice) -> None:
    if taught := engine().teaching.pick_reading(result, choice):
        page_state()["picked"] = (result.query, result.provenance.collection), choice.label, taught
    else:
        address.write(_PARAMETER, list(map(_BETWEEN.join, (dict(result.options.picks) | choice.picks).items())))


def _undo(collection: str, taught: Sequence[Example]) -> str:
    for example in taught:
        engine().learning.take_back(collection, example)
    page_state().pop("picked", None)
    return "The pick is forgotten."
