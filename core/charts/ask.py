"""An answer's pictures: its series, its groups, and the funnel from search to walk."""

from collections.abc import Collection, Sequence

import plotly.graph_objects as go

from core.ask.answer.wording import number
from core.ask.types import Group, Metadata, Plot
from core.charts import theme

BARS = 15


def series_plot(plot: Plot) -> go.Figure:
    """A log runs down the page, as petrophysicists read it; anything else runs across."""
    down = plot.axis == "depth"

    def placed(at: Sequence[object], values: Sequence[object]) -> dict[str, object]:
        return {"x": values, "y": at} if down else {"x": at, "y": values}

    traces = [
        go.Scatter(
            **placed(line.at, line.values),
            name=theme.label(line.name, 40),
            mode="lines+markers" if len(line.at) <= 40 else "lines",
            line={"width": 1.6, "color": colour},
            marker={"size": 4},
        )
        for line, colour in zip(plot.lines, theme.SERIES, strict=False)
    ]
    if plot.marked:
        at, values = zip(*plot.marked, strict=True)
        marker = {"size": 10 if len(at) < 8 else 7, "symbol": "circle-open", "color": theme.INK, "line": {"width": 2}}
        traces.append(go.Scatter(**placed(at, values), name="In the answer", mode="markers", marker=marker))
    along = {"title": {"text": theme.label(plot.axis_title)}}
    across = {"title": {"text": theme.label(plot.value_title)}}
    if down:
        return theme.figure(traces, 520, showlegend=True, xaxis=across, yaxis=along | {"autorange": "reversed"})
    kind = {"type": "date", "title": None} if plot.axis == "time" else {}
    return theme.figure(traces, 380, showlegend=True, xaxis=along | kind, yaxis=across)


def group_bars(groups: Sequence[Group], unit: str | None, chosen: Collection[str]) -> go.Figure:
    """With no `chosen` keys, all bars are alike."""
    shown = groups[:BARS]
    return _bars(
        [group.key for group in shown],
        [group.value for group in shown],
        [number(group.value, unit) for group in shown],
        [theme.ACCENT if not chosen or group.key in chosen else theme.tint(theme.NEUTRAL, 0.5) for group in shown],
    )


def funnel(metadata: Metadata) -> go.Figure:
    after = "After traversal" if metadata.graph_traversal_applied else "Used, with no traversal"
    counts = [metadata.initial_retrieval_count, metadata.num_results, metadata.num_results_after_traversal]
    colours = [theme.tint(theme.NEUTRAL, 0.5), theme.tint(theme.NEUTRAL, 0.8), theme.ACCENT]
    return _bars(["Retrieved", "Reranked", after], counts, [f"{count:,}" for count in counts], colours)


def _bars(names: Sequence[str], values: Sequence[float], texts: Sequence[str], colours: Sequence[str]) -> go.Figure:
    rows = list(range(len(names)))
    bars = go.Bar(
        x=values,
        y=rows,
        orientation="h",
        marker={"color": colours, "cornerradius": 4},
        text=[theme.label(text) for text in texts],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    low, high = min([0, *values]), max([0, *values])
    room = 0.3 * (high - low or 1)
    return theme.figure(
        [bars],
        24 + 32 * len(rows),
        xaxis={"visible": False, "range": [low - room * (low < 0), high + room]},
        yaxis={
            "tickvals": rows,
            "ticktext": [theme.label(name, 32) for name in names],
            "tickfont": {"color": theme.INK, "size": 13},
            "ticklabelstandoff": 8,
            "autorange": "reversed",
            "showgrid": False,
        },
    )
