"""One click to say what was meant: by a phrase, a name or a declined request. The owner's picks are learned."""

from functools import partial

import streamlit as st

from core.charts import theme
from core.find.answer import quoted
from core.find.types import MAX_PHRASE_CHARS, Found, Phrase
from core.records.example import Example
from core.records.tool import Tool
from core.report import markup as m
from pages.widgets.common import actions, draw
from pages.widgets.common.draw import plain
from pages.widgets.common.navigation import QUERY_KEYS
from pages.widgets.common.session import engine, page_state, visitor
from pages.widgets.find import changes

_PLAIN = "No requirement"


def show(found: Found) -> None:
    with st.container(key="find_suggestions", gap="xsmall"):
        for phrase in dict.fromkeys(found.intent.phrases):
            _phrase_row(found, phrase)
        if found.offers or found.intent.unknown_names or found.outcome == "off_topic":
            _other_searches(found)
        _learned_row(found)


def _phrase_row(found: Found, phrase: Phrase) -> None:
    key, unread = changes.key(found, phrase), phrase.read_as is None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if unread:
            st.markdown(f":orange[:material/help:] What does “{plain(phrase.text)}” mean?", width="content")
            for reading in phrase.choices:
                _button(plain(reading), (key, reading), partial(_explain, found, phrase, reading), ":material/add:")
            _button(_PLAIN, key, partial(_explain, found, phrase, ""))
        else:
            st.caption(f"“{plain(phrase.text)}” → {plain(phrase.read_as or _PLAIN.lower())}", width="content")
        with st.popover("Something else" if unread else "Not what I meant", type="tertiary", key=f"{key}_menu"):
            st.text_input(
                "Say what it means, and press Enter",
                max_chars=MAX_PHRASE_CHARS,
                key=key,
                placeholder="under $15, on Linux, not GPL",
                on_change=actions.perform,
                args=(lambda: _explain(found, phrase, st.session_state[key].strip()),),
            )
            if phrase.read_as:
                _button(_PLAIN, key, partial(_explain, found, phrase, ""))


def _other_searches(found: Found) -> None:
    key = changes.key(found)
    with st.container(horizontal=True, gap="xsmall"):
        for offer in found.offers:
            label, remove = f"Search without {quoted(offer.without)}", partial(changes.remove, found, *offer.without)
            _button(plain(label), (key, offer.without), remove, ":material/lock_open:")
        for name in found.intent.unknown_names:
            for guess in name.suggestions:
                mend = partial(st.session_state.update, {QUERY_KEYS["find"]: name.replaced_in(found.query, guess)})
                _button(plain(f"Did you mean {guess}?"), (key, name.typed, guess), mend)
        if found.outcome == "off_topic" and found.intent.topic:
            _button("Search anyway", (key, "anyway"), partial(changes.save, found, on_topic=True), ":material/search:")
        for tool in found.nearest if visitor().trusted else ():
            _button(plain(f"{tool.name} does this"), (key, tool.id), partial(_pick, found, tool), help=tool.description)


def _button(label: str, key: object, action: actions.Action, icon: str | None = None, help: str = "") -> None:
    key, help = f"find_{actions.fingerprint(key)}", plain(help[:300])
    st.button(label, key, help or None, on_click=actions.perform, args=(action,), icon=icon)


def _explain(found: Found, phrase: Phrase, reading: str) -> None:
    others = {text: own for text, own in found.options.read_as.items() if text != phrase.text}
    if taught := engine().tools.explain(phrase.text, reading, found.provenance.collection):
        _note(found, taught, f"“{phrase.text}” " + (f"means “{reading}”." if reading else "is no requirement."))
    changes.save(found, read_as=others if taught else others | {phrase.text: reading})


def _pick(found: Found, tool: Tool) -> None:
    _note(found, engine().tools.pick(found.query, tool.id, found.provenance.collection), f"{tool.name} does this.")


def _note(found: Found, example: Example, lesson: str) -> None:
    page_state()["learned"] = (found.query, found.provenance.collection), example, lesson


def _learned_row(found: Found) -> None:
    """What the last pick taught, with a way back, for as long as its request is shown."""
    subject, example, lesson = page_state().get("learned", (None, None, None))
    if subject != (found.query, found.provenance.collection):
        return

    def undo() -> str:
        engine().learning.take_back(found.provenance.collection, example)
        page_state().pop("learned", None)
        return "The pick is forgotten."

    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        draw.html(m.callout(m.tag("b", "Learned: "), lesson, colour=theme.GOOD))
        _button("Undo", ("undo", lesson), undo, ":material/undo:")
