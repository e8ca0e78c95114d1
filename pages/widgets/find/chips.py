"""The intent as chips. Removing or editing one searches again; the edits last until the request changes."""

from dataclasses import dataclass, field

import streamlit as st

from core.find.answer import quoted
from core.find.types import MAX_PHRASE_CHARS, Found
from pages.widgets.common.draw import plain
from pages.widgets.common.navigation import QUERY_KEYS
from pages.widgets.common.session import page_state

STANDING = "require"
_ICONS = {
    "tool": ":material/deployed_code:",
    "constraint": ":material/lock:",
    "preference": ":material/favorite:",
    "feature": ":material/sell:",
    "category": ":material/category:",
}
_GOALS = {
    "find": "Searching for",
    "recommend": "Recommending",
    "explore": "Exploring",
    "compare": "Comparing",
    "analyze": "Looking up",
}
_MEANINGS = {
    "tool": "A tool that the request names.",
    "constraint": "A hard constraint: every result meets it.",
    "preference": "A preference: it is loosened if too few tools meet it.",
    "feature": "A wanted feature: tools that have it rank higher.",
    "category": "A wanted category: tools in it rank higher.",
}


@dataclass
class Edits:
    dropped: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    # A widget's key carries this, so that every popover closes and every field empties after an edit.
    generation: int = 0

    def remove(self, found: Found, *labels: str) -> None:
        for label in labels:
            phrase = found.intent.required.get(label)
            if phrase is None:
                self.dropped.append(label)
            elif phrase in self.added:
                self.added.remove(phrase)
            else:
                st.session_state[STANDING] = [kept for kept in st.session_state[STANDING] if kept != phrase]
        self.generation += 1

    def replace(self, found: Found, label: str | None, key: str) -> None:
        if (typed := st.session_state[key].strip()) != label:
            self.remove(found, *filter(None, [label]))
            self.added += filter(None, [typed])


def edits(request: str, collection: str) -> Edits:
    if page_state().get("edited") != (request, collection):
        page_state().update(edited=(request, collection), edits=Edits())
    own: Edits = page_state()["edits"]
    return own


def show(found: Found, own: Edits) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="find_chips"):
        st.caption(_GOALS[found.intent.goal], width="content")
        for at, chip in enumerate(found.intent.chips):
            key = f"chip_{own.generation}_{at}_{chip.label}"
            with st.popover(plain(chip.label), icon=_ICONS[chip.kind], key=f"{key}_menu"):
                st.caption(_MEANINGS[chip.kind])
                _field("Change it, and press Enter", found, own, chip.label, key)
                st.button(
                    "Remove", f"{key}_remove", on_click=own.remove, args=(found, chip.label), icon=":material/close:"
                )
        with st.popover("Add", icon=":material/add:", type="tertiary", key=f"chip_{own.generation}_add"):
            _field("A constraint, a feature or a tool", found, own, None, f"chip_{own.generation}_new")
        if own.dropped or own.added:
            st.button(
                "Undo edits",
                "undo",
                icon=":material/undo:",
                type="tertiary",
                on_click=page_state().pop,
                args=("edited",),
            )


def suggestions(found: Found, own: Edits) -> None:
    """One click to take up an offer, or a name that may have been meant."""
    if not (found.offers or found.intent.unknown_names):
        return
    with st.container(horizontal=True):
        for at, offer in enumerate(found.offers):
            label = plain(f"Search without {quoted(offer.without)}")
            st.button(
                label, f"offer_{at}", on_click=own.remove, args=(found, *offer.without), icon=":material/lock_open:"
            )
        for at, name in enumerate(found.intent.unknown_names):
            for guess in name.suggestions:
                mended = {QUERY_KEYS["find"]: name.replaced_in(found.query, guess)}
                st.button(
                    plain(f"Did you mean {guess}?"),
                    f"guess_{at}_{guess}",
                    on_click=st.session_state.update,
                    args=(mended,),
                )


def _field(prompt: str, found: Found, own: Edits, label: str | None, key: str) -> None:
    st.text_input(
        prompt,
        label or "",
        max_chars=MAX_PHRASE_CHARS,
        key=key,
        placeholder="under $15, on Linux, not GPL",
        on_change=own.replace,
        args=(found, label, key),
    )
