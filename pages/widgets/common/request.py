"""A request's way through a page: the query box, the stages as they finish, and the record in history."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from core.charts import theme
from core.charts.words import duration
from core.examples import Example
from core.limits import MAX_QUERY_CHARS
from core.report import markup
from core.results import Result
from core.trace import Span, SpanListener
from pages.widgets.common.controls import token_meter
from pages.widgets.common.draw import plain
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.navigation import QUERY_KEYS
from pages.widgets.common.session import engine, page_state, visitor

R = TypeVar("R", bound=Result)
NOTICEABLE_MS = 120  # Stages drawn for a quicker request would only flicker.


def query_box(page: str, placeholder: str, examples: Sequence[Example] = ()) -> str:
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
        st.button("Go", key="go", type="primary", width=72, on_click=_forget_last_run)
        if text and examples:
            menu = st.popover("Examples", key="examples_menu", on_change="rerun")
            if menu.open:
                with menu:
                    example_buttons(page, examples)
    if not text and examples:
        st.caption("Or try an example")
        example_buttons(page, examples, columns=2)
    return text


def example_buttons(page: str, examples: Sequence[Example], columns: int = 1, key: str = "examples") -> None:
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


def run(request: Callable[[SpanListener], R], collection: str | None = None, *inputs: object) -> R:
    """Call the engine with a listener that shows each stage as it finishes, and count the tokens spent.

    The result is kept while the collection and the `inputs` stay the same. Opening a tab then shows the timings of
    the real run, and doesn't try a failed model call again.
    """
    slot, finished = st.empty(), []
    made_from = collection and (engine().workspace.index(collection).collection.version, inputs)
    last: tuple[object, R] | None = page_state().get("result")
    if made_from and last and last[0] == made_from:
        return last[1]

    def on_span(span: Span) -> None:
        if span.depth == 0:
            finished.append(markup.badge(f"✓ {span.name} · {duration(span.duration_ms)}", theme.ACCENT))
            if span.start_ms + span.duration_ms > NOTICEABLE_MS:
                slot.html(markup.row(*finished, markup.tag("span.ps-working", "Working…")))

    result = request(on_span)
    page_state()["result"] = made_from, result
    slot.empty()
    token_meter().add(result.usage.tokens)
    return result


def record(result: Result) -> int | None:
    """The run's id in history. A new request, or Go, stores a run; a slider move keeps the id of the last one."""
    request = result.pipeline, result.query, result.provenance.collection, result.provenance.reasoner
    last: tuple[object, int | None] = st.session_state.get("_last_run", (None, None))
    if last[0] != request:
        last = request, None
        with errors_shown():  # A history that can't be written must not hide the answer.
            last = request, engine().history.record(result, owner=visitor().id)
        st.session_state["_last_run"] = last
    return last[1]


def _forget_last_run() -> None:
    st.session_state.pop("_last_run", None)
    page_state().pop("result", None)
