"""A trace as a waterfall: one row a span, in the order in which they started."""

from collections.abc import Sequence

import plotly.graph_objects as go

from core.charts import theme
from core.charts.words import duration
from core.trace import Span

ROW_PX = 24


def waterfall(trace: Sequence[Span]) -> go.Figure:
    total = max((span.start_ms + span.duration_ms for span in trace), default=0) or 1
    bars = []
    for name, cached, colour in (("Worked out", False, theme.ACCENT), ("Cache hit", True, theme.NEUTRAL)):
        rows = {row: span for row, span in enumerate(trace) if span.cached == cached}
        bars.append(
            go.Bar(
                name=name,
                orientation="h",
                y=list(rows),
                base=[span.start_ms for span in rows.values()],
                x=[max(span.duration_ms, total / 400) for span in rows.values()],  # The briefest span stays visible.
                width=0.62,
                marker={"color": colour, "cornerradius": 3},
                text=[_note(span) for span in rows.values()],
                textposition="outside",
                textfont={"color": theme.MUTED, "size": 12},
                constraintext="none",
                cliponaxis=False,
                hovertext=[theme.hover(span.name, _note(span), span.decision, span.reason) for span in rows.values()],
                hoverinfo="text",
            )
        )
    return theme.figure(
        bars,
        height=ROW_PX * len(trace) + 80,
        barmode="overlay",
        showlegend=True,
        xaxis={"range": [0, total * 1.22], "ticksuffix": " ms", "showgrid": True},
        yaxis={
            "tickvals": list(range(len(trace))),
            "ticktext": _indented(trace),
            "tickfont": {"family": "Source Code Pro, monospace", "color": theme.INK, "size": 12},
            "range": [len(trace) - 0.5, -0.5],
            "showgrid": False,
        },
    )


def _note(span: Span) -> str:
    notes = [duration(span.duration_ms), span.cached and "cached", span.tokens and f"{span.tokens:,} tokens"]
    return " · ".join(note for note in notes if note)


def _indented(trace: Sequence[Span]) -> list[str]:
    """Names padded to one width, which in a fixed-pitch font lines them up on the left, so that nesting shows."""
    names = [("  " * span.depth + span.name)[:36] for span in trace]
    width = max(map(len, names), default=0)
    return ["&nbsp;".join(map(theme.label, name.ljust(width).split(" "))) for name in names]
