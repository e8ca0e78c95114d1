"""Search hits as stacked bars, beside each leg's raw score and the judge's."""

from collections.abc import Sequence

import plotly.graph_objects as go

from core.charts import theme
from core.plan.types import Candidate

ROW_PX = 38


def hits(candidates: Sequence[Candidate]) -> go.Figure:
    rows = list(range(len(candidates)))
    legs = (
        ("Dense: meaning", theme.DENSE, [c.hit.dense_part for c in candidates]),
        ("Lexical: words", theme.LEXICAL, [c.hit.lexical_part for c in candidates]),
    )
    bars = [
        go.Bar(
            name=name,
            orientation="h",
            x=parts,
            y=rows,
            width=0.56,
            marker={"color": colour},
            text=[f"{part:.2f}" if part > 0.09 else "" for part in parts],
            textposition="inside",
            textangle=0,
            textfont={"color": "#fff", "size": 12},
            hovertext=[_hover(candidate) for candidate in candidates],
            hoverinfo="text",
        )
        for name, colour, parts in legs
    ]
    columns = {
        "Fused": [f"{c.hit.score:.2f}" for c in candidates],
        "Cosine": [f"{c.hit.cosine:.2f}" for c in candidates],
        "BM25": [f"{c.hit.bm25:.1f}" for c in candidates],
        "Judge": ["–" if c.score is None else f"<b>{c.score:.2f}</b>" for c in candidates],
    }
    figures = go.Scatter(
        x=[name for name in columns for _ in rows],
        y=rows * len(columns),
        text=[text for texts in columns.values() for text in texts],
        mode="text",
        textfont={"color": theme.INK},
        xaxis="x2",
        hoverinfo="skip",
        showlegend=False,
    )
    return theme.figure(
        [*bars, figures],
        height=ROW_PX * len(rows) + 70,
        barmode="relative",
        margin={"t": 32},
        xaxis={"domain": [0, 0.6], "range": [min(0, *legs[0][2]), 1], "showgrid": True},
        xaxis2={"domain": [0.62, 1], "side": "top", "anchor": "y", "showgrid": False, "range": [-0.5, 3.5]},
        yaxis={
            "tickvals": rows,
            "ticktext": [theme.label(c.title, 42, 2) for c in candidates],
            "tickfont": {"color": theme.INK, "size": 13},
            "ticklabelstandoff": 8,
            "range": [len(rows) - 0.5, -0.5],
            "showgrid": False,
        },
    )


def _hover(candidate: Candidate) -> str:
    hit = candidate.hit
    return theme.hover(
        candidate.title,
        f"Dense: rank {hit.dense_rank}, cosine {hit.cosine:.3f}",
        f"Lexical: rank {hit.lexical_rank}, BM25 {hit.bm25:.2f}" if hit.lexical_rank else "Lexical: no word in common",
        "Not judged" if candidate.score is None else f"Judge: {candidate.score:.2f}. {candidate.reason}",
    )
