"""The query box, and running its request with each stage shown as it finishes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from core.charts import theme
from core.charts.words import duration
from core.demos import Demo
from core.limits import MAX_QUERY_CHARS
from core.report import markup
from core.results import Result
from core.trace import Span
from pages.widgets.common.controls import token_meter
from pages.widgets.common.draw import plain
from pages.widgets.common.navigation import QUERY_KEYS
from pages.widgets.common.session import engine, page_state

R = TypeVar("R", bound=Result)
NOTICEABLE_MS = 120  # Stages drawn for a quicker request would only flicker.


def query_box(page: str, placeholder: str, examples: Sequence[Demo] = ()) -> str:
    """The request, or "" before there is one. Examples fill the empty page, and then move into a menu."""
    key = QUERY_KEYS[page]
    with st.container(horizontal=True, vertical_alignment="center", key="query_box"):
        text = st.text_input(
            "Your request",
            key=key,
            placeholder=placeholder,
            max_chars=MAX_QUERY_CHARS,
            icon=":material/search:",
            label_visibility="collapsed",
            autocomplete="off",
            bind="query-params",
        ).strip()
        st.button("Go", key="go", type="primary", width=72, on_click=forget_last_run)
        if text and examples:
            menu = st.popover("Examples", key="examples_menu", on_change="rerun")
            if menu.open:
                with menu:
                    example_buttons(page, examples)
    if not text and examples:
        st.caption("Or try an example")
        example_buttons(page, examples, columns=2)
    return text


def example_buttons(page: str, examples: Sequence[Demo], columns: int = 1, key: str = "examples") -> None:
    """Buttons that put an example in the page's query box."""

    def choose(query: str) -> None:
        st.session_state.update({QUERY_KEYS[page]: query, "examples_menu": False})

    with st.container(key=f"{key}_list"):
        for start in range(0, len(examples), columns):
            for at, cell in enumerate(st.columns(columns)[: len(examples) - start], start):
                label = f":small[:gray[{plain(examples[at].shows)}]] {plain(examples[at].query)}"
                cell.button(
                    label, key=f"{key}_{at}", on_click=choose, args=(examples[at].query,), width="stretch", wrap=True
                )


def run(method: Callable[..., R], text: str, collection: str, arguments: Mapping[str, Any], *inputs: object) -> R:
    """Call `Engine.plan`, `find` or `ask`, show each stage as it finishes, and count the tokens spent.

    A new request, a changed collection or Go is stored in history; a slider move or an edit is not. The result is
    reused while the collection, the `arguments` and any other `inputs` stay the same. Opening a tab then shows the
    timings of the real run, and doesn't try a failed model call again.
    """
    slot, finished = st.empty(), []
    version = engine().collection(collection).version
    made_from = version, text, arguments, inputs
    last: tuple[object, R] | None = page_state().get("result")
    if last and last[0] == made_from:
        return last[1]

    def on_span(span: Span) -> None:
        if span.depth == 0:
            finished.append(markup.badge(f"✓ {span.name} · {duration(span.duration_ms)}", theme.ACCENT))
            if span.start_ms + span.duration_ms > NOTICEABLE_MS:
                slot.html(markup.row(*finished, markup.tag("span.ps-working", "Working…")))

    request = text, collection, version, arguments.get("reasoner")
    stored_from, run_id = st.session_state.get("_last_stored", (None, None))
    # Coming back to the very view that was stored last, as with the Back button, is no new request.
    is_replay = page_state().get("request") == request or stored_from == made_from
    view = engine().without_history() if is_replay else engine()
    result = method(view, text, collection, on_span=on_span, **arguments)
    if not is_replay:
        st.session_state["_last_stored"] = made_from, result.run_id
    elif stored_from == made_from and not result.usage.calls:  # A new model call may have changed the result.
        result = result.model_copy(update={"run_id": run_id})
    page_state()["request"] = request
    page_state()["result"] = made_from, result
    slot.empty()
    token_meter().add(result.usage.tokens)
    return result


def forget_last_run() -> None:
    """The next request is run afresh and stored, even if it is the same as the last."""
    st.session_state.pop("_last_stored", None)
    page_state().pop("request", None)
    page_state().pop("result", None)
