"""Drawing that keeps users' and models' text plain. Streamlit reads labels, captions and messages as Markdown."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from core.charts import theme
from core.charts.waterfall import waterfall
from core.charts.words import duration
from core.report import markup
from core.report.sections import Chart, Section
from core.results import Result
from core.trace import Span

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Bare addresses, :shortcodes: and arrows are recognised after escapes are read, so an invisible joiner breaks them.
_AUTO_FORMATTED = re.compile(
    r"(?<=:)(?=//|[\w+/-]+:)|(?<=www)(?=\.)|(?<=\S)(?=@)|(?<=[<>~-])(?=[=>-])", flags=re.IGNORECASE
)


def plain(text: object) -> str:
    """Markdown that shows `text` as it is, on one line: for a label, caption, `help` or message."""
    return _PUNCTUATION.sub(r"\\\g<0>", _AUTO_FORMATTED.sub("\u2060", " ".join(str(text).split())))


def html(*blocks: object) -> None:
    """Draw blocks from `core.report.markup` as one element. Anything else is shown as plain text."""
    st.html(markup.tag("div", *blocks))


def chart(figure: go.Figure, key: str, alt: str, on_click: Callable[[dict[str, Any]], None] | None = None) -> None:
    """`on_click` is called with the clicked point, with its `x`, `y` and `customdata`, before the page runs again."""

    def selected() -> None:
        if on_click and (points := st.session_state[key].selection.points):
            on_click(points[0])

    if on_click:
        st.plotly_chart(figure, key=key, alt=alt, config=theme.CONFIG, on_select=selected, selection_mode="points")
    else:
        st.plotly_chart(figure, key=key, alt=alt, config=theme.CONFIG)


def section(part: Section, key: str) -> None:
    with st.container(gap="xsmall"):
        if part.caption:
            html(markup.note(part.caption))
        for at, block in enumerate(part.blocks):
            if isinstance(block, Chart):
                chart(block.figure, f"{key}_chart_{at}", block.alt)
            else:
                html(block)


def provenance(result: Result) -> None:
    """The result's notices, and which reasoner, store and collection produced it."""
    html(markup.provenance(result))


def timings(trace: Sequence[Span], key: str) -> None:
    """The waterfall, and any one stage's inputs and outputs."""
    chart(waterfall(trace), f"{key}_waterfall", "The time that each stage took, in order")
    row = st.selectbox(
        "Open a stage",
        range(len(trace)),
        index=None,
        format_func=lambda row: f"{row + 1}. {trace[row].name}",
        placeholder="Open a stage to see its inputs and outputs",
        label_visibility="collapsed",
        key=f"{key}_span",
        bind="query-params",
    )
    if row is not None:
        span = trace[row]
        facts = [("Time", duration(span.duration_ms)), ("Decision", span.decision), ("Reason", span.reason)]
        for side, values in (("In", span.inputs), ("Out", span.outputs)):
            facts += [(f"{side}: {name}", _value(value)) for name, value in values.items()]
        html(markup.table((span.name, ""), (fact for fact in facts if fact[1])))


def download_json(result: Result, key: str) -> None:
    st.download_button(
        "JSON",
        lambda: result.model_dump_json(indent=2),
        f"{result.pipeline}.json",
        "application/json",
        key=f"{key}_json",
        on_click="ignore",
        icon=":material/download:",
    )


def download_report(make: Callable[[], str], result: Result, key: str) -> None:
    """`make` runs only when the button is pressed."""
    st.download_button(
        "Report",
        make,
        f"{result.pipeline}-report.html",
        "text/html",
        key=f"{key}_report",
        help="One HTML file that opens offline, with its charts live.",
        on_click="ignore",
        icon=":material/description:",
    )


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """A `(work, done, total)` callback that draws a bar, which goes when the work ends."""
    slot = st.empty()

    def report(work: str, done: int, total: int) -> None:
        slot.progress(min(done / total, 1.0) if total else 0.0, plain(f"{work}: {done:,} of {total:,}"))

    try:
        yield report
    finally:
        slot.empty()


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
