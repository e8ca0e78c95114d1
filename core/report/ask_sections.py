"""What an answer from the graph rests on, as sections. One that doesn't apply has no blocks."""

import json

from core.ask.types import Answer, Subgraph
from core.charts import theme
from core.charts.ask import BARS, funnel, group_bars, series_plot
from core.charts.ask_graph import subgraph_figure
from core.charts.words import count, duration
from core.language.lists import listed
from core.report import markup as m
from core.report.markup import Html
from core.report.sections import Chart, Section, timings, with_blocks

_STATUS = {
    "answered": ("✓ Exact", theme.GOOD),
    "described": ("From the records", theme.ACCENT),
    "not_found": ("Not in the data", theme.WEAK),
    "not_understood": ("Not understood", theme.WEAK),
    "ambiguous": ("Needs one more detail", theme.WEAK),
    "out_of_scope": ("Out of scope", theme.NEUTRAL),
}
HEADLINE_CHARS = 110
ROWS_SHOWN = 12
SQL_CAPTION = (
    "What DuckDB ran over the stored columns. Values are bound, and listed below each statement. "
    "A name with # is a column of row numbers or codes, which stand for ids and texts."
)


def story(result: Answer) -> list[Section]:
    """From the question to the answer."""
    return with_blocks(reading(result), graph(result), sources(result), series(result), groups(result), answer(result))


def everything(result: Answer) -> list[Section]:
    details = groups(result), series(result), graph(result), sources(result), sql(result), retrieval(result)
    return with_blocks(answer(result), *details, metadata(result), timings(result))


def verdict(result: Answer) -> Html:
    guessed = result.status == "answered" and bool(result.guesses)
    label, colour = ("Rests on a guess", theme.WEAK) if guessed else _STATUS[result.status]
    short = len(result.answer) <= HEADLINE_CHARS
    ratio, walked = result.metadata.expansion_ratio, result.metadata.num_results_after_traversal
    stats = m.stats(
        m.stat("Source rows", f"{result.source_count:,}"),
        m.stat("Expansion ratio", f"{ratio:.3g}" if ratio else "No walk", count(walked, "node") if ratio else None),
        m.stat("Time", duration(result.elapsed_ms)),
    )
    return m.join(
        m.row(m.badge(label, colour), result.route != "out_of_scope" and m.badge(f"Route: {result.route}")),
        m.headline(result.answer) if short else m.callout(m.paragraph(result.answer), colour=colour),
        bool(result.understood) and m.paragraph(m.tag("b", "Read as: "), result.understood),
        guessed and m.paragraph(m.tag("b", "Guessed: "), "; ".join(result.guesses), "."),
        bool(result.sources) and stats,
    )


def answer(result: Answer) -> Section:
    caption = "The value was computed over all matching rows." if result.status == "answered" else ""
    return Section("The answer", caption, [verdict(result), m.provenance(result)])


def reading(result: Answer) -> Section:
    caption = "The question was read into this query. Had a word of it been left over, there would be no number."
    return Section("The query", caption, [m.headline(result.understood)] if result.understood else [])


def graph(result: Answer) -> Section:
    title, subgraph = graph_title(result), result.subgraph
    return Section(title, graph_caption(subgraph), [graph_chart(subgraph)] if subgraph.nodes else [])


def graph_title(result: Answer) -> str:
    return "Graph" if result.typed_query else "Nearest records"


def graph_caption(subgraph: Subgraph) -> str:
    left_out = f" {count(subgraph.left_out, 'more node')} not drawn." if subgraph.left_out else ""
    return f"Diamonds are the seeds, and circles were reached along edges.{left_out}"


def graph_chart(subgraph: Subgraph) -> Chart:
    return Chart(subgraph_figure(subgraph), "The entities behind the answer, and their edges")


def is_compared(result: Answer) -> bool:
    by_entity = bool(result.typed_query and result.typed_query.group_by in ("entity", "year"))
    return len(result.groups) > 1 and (by_entity or not result.plot)


def groups(result: Answer) -> Section:
    if not is_compared(result):
        return Section("Comparison", "", [])
    values = result.value if isinstance(result.value, list) else [result.value]
    chosen = [group.key for group in result.groups if group.key in values]
    caption = "Each one's number." if len(result.groups) <= BARS else f"The numbers of the first {BARS}."
    return Section("Comparison", caption, [Chart(group_bars(result.groups, result.group_unit, chosen), caption)])


def series(result: Answer) -> Section:
    if not result.plot:
        return Section("Series", "", [])
    caption = f"The values against {result.plot.axis}."
    return Section("Series", caption, [Chart(series_plot(result.plot), caption)])


def sources(result: Answer) -> Section:
    shown = result.sources[:ROWS_SHOWN]
    columns = list(dict.fromkeys(name for row in shown for name in row))
    caption = f"The answer rests on {count(result.source_count, 'row')}."
    caption += f" These are the first {len(shown)}." * (len(shown) < result.source_count)
    table = m.table(columns, ([row.get(name) for name in columns] for row in shown))
    return Section("Sources", caption, [table] if shown else [])


def sql(result: Answer) -> Section:
    return Section("SQL", SQL_CAPTION, [m.tag("pre", result.sql, style="white-space:pre-wrap")] if result.sql else [])


def retrieval(result: Answer) -> Section:
    ratio = result.metadata.expansion_ratio
    walk = f"Expansion ratio {ratio:.3g}: nodes after the walk, for each seed." if ratio else "No edges were walked."
    caption = f"{walk} Search finds context; exact values come from all matching rows, never from these."
    rows = [
        (rank, hit.label, hit.id, f"{hit.score:.3f}", f"{hit.cosine:.3f}", f"{hit.bm25:.2f}")
        for rank, hit in enumerate(result.metadata.retrieved_documents, 1)
    ]
    chart = Chart(funnel(result.metadata), "How many entities were retrieved, reranked and reached")
    table = m.table(("#", "Entity", "Id", "Fused", "Cosine", "BM25"), rows, numeric=(0, 3, 4, 5))
    return Section("Retrieval", caption, [chart, table])


def metadata(result: Answer) -> Section:
    fields = result.metadata.model_dump(mode="json")
    fields["retrieved_documents"] = [hit.label for hit in result.metadata.retrieved_documents]
    fields["timings"] = {name: duration(ms) for name, ms in result.metadata.timings.items()}
    if result.typed_query:
        fields["typed_query"] = json.dumps(result.typed_query.model_dump(exclude_defaults=True), ensure_ascii=False)
    rows = ((m.tag("span", name, style="white-space:nowrap"), _in_words(value)) for name, value in fields.items())
    return Section("Metadata", "", [m.table(("Field", "Value"), rows)])


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_in_words(part)}" for name, part in value.items()) or "none"
    if isinstance(value, list):
        return listed(value, limit=12) or "none"
    return "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)
