"""Actions that change or remove something. Each acts on what the visitor saw, and says what it did."""

from collections.abc import Callable
from hashlib import blake2b
from time import monotonic
from typing import Literal

import streamlit as st

from core.errors import PlanscopeError
from pages.widgets.common.draw import plain
from pages.widgets.common.session import page_state

DOUBLE_CLICK_S = 3  # The very same action again within this time is a double click, and is done once.
Action = Callable[[], str | None]
"""It returns a sentence that says what it did."""


def fingerprint(*shown: object) -> str:
    """For a widget's key. A click on a button that was drawn for something else then does nothing."""
    return blake2b(repr(shown).encode(errors="replace"), digest_size=6).hexdigest()


def confirm_button(
    label: str,
    question: str,
    answer: str,
    action: Action,
    *,
    key: str,
    subject: object,
    icon: str | None = None,
    type: Literal["primary", "secondary", "tertiary"] = "secondary",
    undo: Action | None = None,
) -> None:
    """A button that asks `question` (Markdown) first. `subject` is what it names, and `action` is bound to.

    The question closes once it is answered, or when its subject changes.
    """
    key = f"{key}_{fingerprint(subject, st.session_state.get('_actions_done', 0))}"
    with st.popover(label, icon=icon, type=type, key=f"ask_{key}"):
        st.markdown(question)
        st.button(plain(answer), key=key, type="primary", on_click=perform, args=(action, undo))


def perform(action: Action, undo: Action | None = None) -> None:
    """A button's callback. The outcome is shown when the page is next drawn; with `undo`, beside an Undo button."""
    last_action, message, done_at = page_state().get("last_action", (None, None, 0))
    if action is not last_action or monotonic() - done_at > DOUBLE_CLICK_S:
        st.session_state["_actions_done"] = st.session_state.get("_actions_done", 0) + 1
        page_state().pop("undo", None)
        try:
            message = action()
        except PlanscopeError as error:
            announce(str(error), ":material/error:")
            return
        page_state()["last_action"] = action, message, monotonic()
    if undo:
        page_state()["undo"] = message, undo
    elif message:
        announce(message)


def announce(message: str, icon: str = ":material/check_circle:") -> None:
    """Show plain text briefly, when the page is next drawn."""
    st.session_state.setdefault("_outcomes", {})[message] = icon


def show_outcomes() -> None:
    """Every page does this. A fragment that has actions must do it too."""
    for message, icon in st.session_state.pop("_outcomes", {}).items():
        st.toast(plain(message), icon=icon, duration="long")


def undo_row() -> None:
    """What the last action did, if it can be undone."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if last := page_state().get("undo"):
            message, undo = last
            st.caption(plain(message), width="content")
            st.button("Undo", f"undo_{fingerprint(message)}", on_click=perform, args=(undo,), icon=":material/undo:")
