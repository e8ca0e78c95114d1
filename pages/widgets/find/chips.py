"""The intent as chips. Removing or editing one searches again."""

from functools import partial

import streamlit as st

from core.find.types import MAX_PHRASE_CHARS, Found
from pages.widgets.common import actions
from pages.widgets.common.draw import plain
from pages.widgets.find import changes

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


def show(found: Found) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="find_chips"):
        st.caption(_GOALS[found.intent.goal], width="content")
        for at, chip in enumerate(found.intent.chips):
            key = changes.key(found, "chip", at)
            with st.popover(plain(chip.label), icon=_ICONS[chip.kind], key=f"{key}_menu"):
                st.caption(_MEANINGS[chip.kind])
                _field("Change it, and press Enter", found, chip.label, key)
                remove = partial(changes.remove, found, chip.label)
                st.button("Remove", f"{key}_remove", on_click=actions.perform, args=(remove,), icon=":material/close:")
        key = changes.key(found, "new")
        with st.popover("Add", icon=":material/add:", type="tertiary", key=f"{key}_menu"):
            _field("A constraint, a feature or a tool", found, "", key)
        if changes.Changes.of(found) != changes.Changes():
            st.button("Undo edits", "undo", icon=":material/undo:", type="tertiary", on_click=changes.clear)


def _field(prompt: str, found: Found, label: str, key: str) -> None:
    st.text_input(
        prompt,
        label,
        max_chars=MAX_PHRASE_CHARS,
        key=key,
        placeholder="under $15, on Linux, not GPL",
        on_change=actions.perform,
        args=(lambda: changes.replace(found, label, st.session_state[key].strip()),),
    )
