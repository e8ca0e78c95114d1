"""How ranks moved on the way to the results, and what each filter removed."""

import math
from collections.abc import Sequence

import plotly.graph_objects as go

from core.charts import theme
from core.find.types import FilterCount, Match

SHOWN = 10
_COLOURED = 3
_SOURCES = {
    "hybrid": "Your words",
    "paraphrase": "Paraphrase",
    "lexical": "Exact word",
    "reference": "Reference tool",
    "neighbours": "Vendor and tags",
    "feedback": "Best of round 1",
    "examples": "Learned examples",
    "metadata": "Filters alone",
    "named": "Named",
}


def source_name(label: str) -> str:
    kind, _, query = label.partition(": ")
    return f"{_SOURCES[kind]}: {query}" if query else _SOURCES[kind]


def rank_flow(results: Sequence[Match]) -> go.Figure:
    """A line for each result through its rank in each source, after fusion, and after reranking."""
    shown = results[:SHOWN]
    sources = list(dict.fromkeys(label for match in shown for label in match.source_ranks))
    sources.sort(key=lambda label: list(_SOURCES).index(label.partition(": ")[0]))
    stages = [*map(source_name, sources), "Fused", "Reranked"]
    ranks = [[*map(match.source_ranks.get, sources), match.fused_rank, match.rank] for match in shown]
    deepest = max(SHOWN, *(rank or 0 for own in ranks for rank in own))
    missed = _height(deepest) + 1.5
    lines, names = [], []
    for at, (match, own) in enumerate(zip(shown, ranks, strict=True)):
        colour = theme.SERIES[at] if at < _COLOURED else theme.tint(theme.NEUTRAL, 0.55)
        said = [f"{stage}: {f'rank {rank}' if rank else 'not found'}" for stage, rank in zip(stages, own, strict=True)]
        lines.append(
            go.Scatter(
                x=list(range(len(stages))),
                y=[_height(rank) if rank else missed for rank in own],
                mode="lines+markers",
                line={"color": colour, "width": 3 if at < _COLOURED else 1.4, "shape": "spline", "smoothing": 0.5},
                marker={"size": 9, "symbol": ["circle" if rank else "circle-open" for rank in own]},
                hovertext=theme.hover(match.tool.name, *said),
                hoverinfo="text",
            )
        )
        text = theme.label(f"{match.rank}. {match.tool.name}", 24)
        names.append({"x": len(stages) - 1, "y": match.rank, "text": text, "xanchor": "left", "xshift": 10})
    ticks = [rank for rank in (1, 3, 5, 10, 20, 50, 100) if rank <= deepest]
    lost = any(None in own for own in ranks)
    return theme.figure(
        reversed(lines),
        440,
        showlegend=False,
        margin={"r": 180},
        annotations=[name | {"showarrow": False} for name in names],
        xaxis={
            "tickvals": list(range(len(stages))),
            "ticktext": [theme.label(stage, 16, 2) for stage in stages],
            "range": [-0.25, len(stages) - 0.95],
            "side": "top",
            "tickangle": 0,
        },
        yaxis={
            "tickvals": [*map(_height, ticks), *[missed] * lost],
            "ticktext": [*map(str, ticks), *["not found"] * lost],
            "range": [(missed if lost else _height(deepest)) + 0.6, 0.4],
        },
    )


def filter_funnel(filters: Sequence[FilterCount]) -> go.Figure:
    """A bar for each filter in turn: the tools that it kept, those that fail it, and those that don't say."""
    parts = (
        ("Kept", theme.GOOD, "", [count.left for count in filters]),
        ("Removed: doesn't meet it", theme.BAD, "", [count.removed - count.unknown for count in filters]),
        ("Removed: the record doesn't say", theme.NEUTRAL, "/", [count.unknown for count in filters]),
    )
    rows = list(range(len(filters)))
    bars = [
        go.Bar(
            name=name,
            x=sizes,
            y=rows,
            orientation="h",
            marker={"color": theme.tint(colour, 0.5), "pattern": {"shape": hatch, "solidity": 0.15}},
            text=[f"{size:,}" if size else "" for size in sizes],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont={"color": theme.INK},
            hovertext=[
                theme.hover(count.label, f"{name}: {size:,}") for count, size in zip(filters, sizes, strict=True)
            ],
            hoverinfo="text",
        )
        for name, colour, hatch, sizes in parts
    ]
    labels = [theme.label(count.label, 28, 2) for count in filters]
    return theme.figure(
        bars,
        90 + 48 * len(filters),
        barmode="stack",
        bargap=0.3,
        uniformtext={"minsize": 11, "mode": "hide"},
        xaxis={"title": {"text": "Tools"}},
        yaxis={"tickvals": rows, "ticktext": labels, "autorange": "reversed", "showgrid": False},
    )


def _height(rank: int) -> float:
    """The top ranks get a row each, for their names. Lower ones are squeezed."""
    return rank if rank <= SHOWN else SHOWN + 2 * math.log2(rank / SHOWN)
