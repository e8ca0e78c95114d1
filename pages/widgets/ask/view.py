"""An answer on the page. Nothing here calls the engine, so a stored run is drawn exactly as it was."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from core.ask.types import Answer, Subgraph
from core.charts.words import count
from core.exports import to_csv
from core.report import ask_sections as sections
from core.report import markup
from pages.widgets.common import draw
from pages.widgets.common.frame import View, result_tabs

Rows = Callable[[], Iterable[Mapping[str, object]]]


def show(result: Answer, key: str) -> None:
    draw.html(sections.verdict(result))
    details(result, key, lambda: graph(result.subgraph, key))


def details(
    result: Answer, key: str, draw_graph: Callable[[], None], all_rows: Rows | None = None, presentable: bool = False
) -> None:
    views: list[View] = [
        ("Comparison", sections.is_compared(result), lambda: draw.section(sections.groups(result), key)),
        ("Series", result.plot, lambda: _series(result, key)),
        (sections.graph_title(result), result.subgraph.nodes, draw_graph),
        ("Sources", result.sources, lambda: _sources(result, key, all_rows)),
        ("SQL", result.sql, lambda: _sql(result)),
        ("Retrieval", True, lambda: draw.section(sections.retrieval(result), key)),
        ("Metadata", True, lambda: draw.section(sections.metadata(result), key)),
    ]
    result_tabs(result, views, key, partial(sections.everything, result), presentable)


def graph(subgraph: Subgraph, key: str, on_click: Callable[[str], None] | None = None) -> None:
    """`on_click` hears the id of the clicked node."""
    draw.html(markup.note(sections.graph_caption(subgraph), bool(on_click) and " Click a node to expand it."))

    def clicked(point: dict[str, Any]) -> None:
        if on_click:
            on_click(subgraph.nodes[int(point["customdata"])].id)

    chart = sections.graph_chart(subgraph)
    draw.chart(chart.figure, f"{key}_graph", chart.alt, clicked if on_click else None)


def _series(result: Answer, key: str) -> None:
    with st.columns([1, 3, 1])[1] if result.plot and result.plot.axis == "depth" else st.container():
        draw.section(sections.series(result), key)


def _sql(result: Answer) -> None:
    draw.html(markup.note(sections.SQL_CAPTION))
    st.code(result.sql, "sql", wrap_lines=True)


def _sources(result: Answer, key: str, all_rows: Rows | None) -> None:
    if result.source_count > len(result.sources):
        draw.html(markup.note(f"The first {len(result.sources):,} of {result.source_count:,} rows."))
    st.dataframe([dict(row) for row in result.sources], hide_index=True, key=f"{key}_rows", placeholder="")
    st.download_button(
        f"{count(result.source_count if all_rows else len(result.sources), 'row')} as CSV",
        lambda: to_csv(all_rows() if all_rows else result.sources),
        "sources.csv",
        "text/csv",
        key=f"{key}_csv",
        on_click="ignore",
        icon=":material/download:",
    )
