"""How long each stage takes, over many runs."""

from collections.abc import Sequence

import plotly.graph_objects as go

from core.charts import theme
from core.charts.words import count, duration
from core.history.runs import StageTime

ROW_PX = 30


def stage_percentiles(rows: Sequence[StageTime]) -> go.Figure:
    """One pipeline's stages. The median's bar lies over the 95th percentile's."""
    details = [
        theme.hover(
            row.stage,
            f"Median {duration(row.median_ms)}",
            f"95th percentile {duration(row.p95_ms)}",
            count(row.runs, "run"),
        )
        for row in rows
    ]
    bar = {"orientation": "h", "y": list(range(len(rows))), "width": 0.6, "hovertext": details, "hoverinfo": "text"}
    tail = go.Bar(
        name="95th percentile",
        x=[row.p95_ms for row in rows],
        marker={"color": theme.tint(theme.ACCENT, 0.28), "cornerradius": 3},
        text=[f"{duration(row.median_ms)} / {duration(row.p95_ms)}" for row in rows],
        textposition="outside",
        textfont={"color": theme.MUTED, "size": 12},
        constraintext="none",
        cliponaxis=False,
        legendrank=2,
        **bar,
    )
    median = go.Bar(
        name="Median",
        x=[row.median_ms for row in rows],
        marker={"color": theme.ACCENT, "cornerradius": 3},
        legendrank=1,
        **bar,
    )
    return theme.figure(
        [tail, median],
        ROW_PX * len(rows) + 80,
        barmode="overlay",
        showlegend=True,
        xaxis={"range": [0, max(row.p95_ms for row in rows) * 1.2], "ticksuffix": " ms", "showgrid": True},
        yaxis={
            "tickvals": bar["y"],
            "ticktext": [theme.label(row.stage, 32) for row in rows],
            "tickfont": {"color": theme.INK, "size": 13},
            "ticklabelstandoff": 8,
            "range": [len(rows) - 0.5, -0.5],
            "showgrid": False,
        },
    )
