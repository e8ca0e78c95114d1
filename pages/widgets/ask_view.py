"""An answer on the page. Nothing here calls the engine, so a stored run is drawn exactly as it was."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from core.charts import theme
from core.charts.ask import BARS, funnel, group_bars, series_plot
from core.charts.ask_graph import subgraph_figure
from core.charts.words import count, duration
from core.exports import to_csv
from core.graph.types import Answer, Subgraph
from core.report import markup
from pages.widgets import draw
from pages.widgets.frame import result_tabs

_STATUS = {
    "answered": ("✓ Exact", theme.GOOD),
    "described": ("From the records", theme.ACCENT),
    "not_found": ("Not in the data", theme.WEAK),
    "not_understood": ("Not understood", theme.WEAK),
    "ambiguous": ("Needs one more detail", theme.WEAK),
    "out_of_scope": ("Out of scope", theme.NEUTRAL),
}
HEADLINE_CHARS = 110
Rows = Callable[[], Iterable[Mapping[str, object]]]


def show(result: Answer, key: str) -> None:
    answer(result)
    details(result, key, lambda: graph(result.subgraph, key))


def answer(result: Answer) -> None:
    badges = [markup.badge(*_STATUS[result.status])]
    if result.route != "out_of_scope":
        badges.append(markup.badge(f"Route: {result.route}", theme.NEUTRAL))
    short = len(result.answer) <= HEADLINE_CHARS
    ratio, walked = result.metadata.expansion_ratio, result.metadata.num_results_after_traversal
    draw.html(
        markup.row(*badges),
        markup.headline(result.answer)
        if short
        else markup.callout(markup.paragraph(result.answer), colour=_STATUS[result.status][1]),
        bool(result.understood) and markup.paragraph(markup.tag("b", "Read as: "), result.understood),
        bool(result.sources)
        and markup.stats(
            markup.stat("Source rows", f"{result.source_count:,}"),
            markup.stat(
                "Expansion ratio", f"{ratio:.3g}" if ratio else "No walk", count(walked, "node") if ratio else None
            ),
            markup.stat("Time", duration(result.elapsed_ms)),
        ),
    )


def details(result: Answer, key: str, draw_graph: Callable[[], None], all_rows: Rows | None = None) -> None:
    compared = len(result.groups) > 1
    by_entity = bool(result.typed_query and result.typed_query.group_by in ("entity", "year"))
    views: list[tuple[str, object, Callable[[], None]]] = [
        ("Comparison", compared and (by_entity or not result.plot), lambda: _groups(result, key)),
        ("Series", result.plot, lambda: _series(result, key)),
        ("Graph" if result.typed_query else "Nearest records", result.subgraph.nodes, draw_graph),
        ("Sources", result.sources, lambda: _sources(result, key, all_rows)),
        ("Retrieval", True, lambda: _retrieval(result, key)),
        ("Metadata", True, lambda: _metadata(result)),
    ]
    result_tabs(result, views, key)


def graph(subgraph: Subgraph, key: str, on_click: Callable[[str], None] | None = None) -> None:
    """`on_click` hears the id of the clicked node."""
    notes = [
        "Diamonds are the seeds, and circles were reached along edges.",
        "Click a node to expand it." if on_click else "",
        f"{count(subgraph.left_out, 'more node')} not drawn." if subgraph.left_out else "",
    ]
    draw.html(markup.note(" ".join(filter(None, notes))))

    def clicked(point: dict[str, Any]) -> None:
        if on_click:
            on_click(subgraph.nodes[int(point["customdata"])].id)

    draw.chart(
        subgraph_figure(subgraph),
        f"{key}_graph",
        "The entities behind the answer, and their edges",
        clicked if on_click else None,
    )


def _groups(result: Answer, key: str) -> None:
    chosen = [result.value] if isinstance(result.value, str) else result.value if isinstance(result.value, list) else []
    chosen = [group.key for group in result.groups if group.key in chosen]
    if len(result.groups) > BARS:
        draw.html(markup.note(f"The first {BARS}."))
    draw.chart(group_bars(result.groups, result.group_unit, chosen), f"{key}_groups", "Each group's number")


def _series(result: Answer, key: str) -> None:
    assert result.plot
    cell = st.columns([1, 3, 1])[1] if result.plot.axis == "depth" else st.container()
    with cell:
        draw.chart(series_plot(result.plot), f"{key}_series", f"The values against {result.plot.axis}")


def _sources(result: Answer, key: str, all_rows: Rows | None) -> None:
    cut = result.source_count > len(result.sources)
    if cut:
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


def _retrieval(result: Answer, key: str) -> None:
    metadata = result.metadata
    ratio = metadata.expansion_ratio
    walk = f"Expansion ratio {ratio:.3g}: nodes after the walk, for each seed." if ratio else "No edges were walked."
    draw.html(markup.note(f"{walk} Search finds context; exact values come from all matching rows, never from these."))
    draw.chart(funnel(metadata), f"{key}_funnel", "How many entities were retrieved, reranked and reached")
    rows = [
        (rank, hit.label, hit.id, f"{hit.score:.3f}", f"{hit.cosine:.3f}", f"{hit.bm25:.2f}")
        for rank, hit in enumerate(metadata.retrieved_documents, 1)
    ]
    draw.html(markup.table(("#", "Entity", "Id", "Fused", "Cosine", "BM25"), rows, numeric=(0, 3, 4, 5)))


def _metadata(result: Answer) -> None:
    fields = result.metadata.model_dump(mode="json")
    fields["retrieved_documents"] = [hit.label for hit in result.metadata.retrieved_documents]
    fields["timings"] = {name: duration(ms) for name, ms in result.metadata.timings.items()}
    if result.typed_query:
        fields["typed_query"] = json.dumps(result.typed_query.model_dump(exclude_defaults=True), ensure_ascii=False)
    draw.html(markup.table(("Field", "Value"), ((name, _in_words(value)) for name, value in fields.items())))


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_in_words(part)}" for name, part in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(str, value[:12])) + (f" and {len(value) - 12} more" if value[12:] else "") or "none"
    return "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)
