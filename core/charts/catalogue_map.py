"""A collection's workflows by meaning. A request and its plan light up, and the rest fade."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from core.audit.types import CatalogueMap, Place
from core.charts import theme
from core.plan.types import Plan

_GROUP_COLOURS = theme.SERIES[1:-1]  # The accent is for the plan, and grey for all other groups.
_LABEL_WIDTH, _LABEL_HEIGHT = 0.24, 0.075  # As shares of the chart.
_HEIGHT = 520


def catalogue_map(places: CatalogueMap, plan: Plan | None = None) -> go.Figure:
    """A workflow's point has its id as `customdata`."""
    counts = Counter(place.group for place in places.workflows if place.group)
    common = [group for group, count in counts.most_common(len(_GROUP_COLOURS)) if count > 1]
    size, opacity = (10 if len(places.workflows) < 300 else 6), (0.3 if plan else 0.85)
    traces = []
    for group, colour in [*zip(common, _GROUP_COLOURS, strict=False), (None, theme.NEUTRAL)]:
        own = [one for one in places.workflows if (one.group if one.group in common else None) == group]
        name = group or ("Other" if common else "Workflows")
        traces.append(_points(own, name, size=size, color=colour, opacity=opacity))
    traces.append(_points(places.gaps, "Gap", size=11, color=theme.BAD, symbol="x", opacity=opacity))
    labels: list[dict[str, Any]] = []
    if plan and places.request:
        by_id = {place.id: place for place in places.workflows}
        steps = {node.id: by_id[node.workflow_id] for node in plan.nodes if node.workflow_id in by_id}
        links = [
            (steps.get(earlier, places.request), steps[node.id])
            for node in plan.nodes
            if node.id in steps
            for earlier in node.depends_on or [""]
        ]
        lit = list({place.id: place for place in steps.values()}.values())
        traces += [
            _lines(links),
            _points(lit, "In the plan", size=16, color=theme.ACCENT, line={"color": theme.INK, "width": 1.5}),
            _points([places.request], "The request", size=18, color=theme.INK, symbol="star"),
        ]
        labels = _labels(lit, places.workflows)
    hidden = {"visible": False, "fixedrange": True}
    return theme.figure([one for one in traces if one.x], _HEIGHT, xaxis=hidden, yaxis=hidden, annotations=labels)


def _points(places: Sequence[Place], name: str, **marker: Any) -> go.Scatter:
    return go.Scatter(
        x=[place.x for place in places],
        y=[place.y for place in places],
        customdata=[[place.id] for place in places],
        hovertext=[theme.hover(place.label, place.group or name) for place in places],
        hoverinfo="text",
        name=theme.label(name, 24),
        mode="markers",
        marker=marker,
        showlegend=True,
    )


def _lines(links: Sequence[tuple[Place, Place]]) -> go.Scatter:
    return go.Scatter(
        x=[x for start, end in links for x in (start.x, end.x, None)],
        y=[y for start, end in links for y in (start.y, end.y, None)],
        mode="lines",
        line={"color": theme.ACCENT, "width": 1.5},
        hoverinfo="skip",
        showlegend=False,
    )


def _labels(lit: Sequence[Place], everything: Sequence[Place]) -> list[dict[str, Any]]:
    """Each on the side that faces the middle, and moved up or down until it covers no other."""
    xs, ys = [place.x for place in everything], [place.y for place in everything]
    taken: list[tuple[float, float]] = []
    labels = []
    for place in sorted(lit, key=lambda place: -place.y):
        x, y = (place.x - min(xs)) / (max(xs) - min(xs) or 1), (place.y - min(ys)) / (max(ys) - min(ys) or 1)
        side, inwards = (1 if x < 0.5 else -1), (1 if y < 0.5 else -1)
        centre, rise = x + side * _LABEL_WIDTH / 2, inwards * _LABEL_HEIGHT
        while any(abs(centre - x0) < _LABEL_WIDTH and abs(y + rise - y0) < _LABEL_HEIGHT for x0, y0 in taken):
            rise += inwards * _LABEL_HEIGHT / 2
        taken.append((centre, y + rise))
        text = {"text": theme.label(place.label, 32, 2), "font": {"color": theme.INK, "size": 12}}
        arrow = {"ax": 24 * side, "ay": -rise * _HEIGHT * 0.9, "arrowcolor": theme.NEUTRAL, "arrowwidth": 1}
        box = {"xanchor": "left" if side > 0 else "right", "bgcolor": theme.PAPER, "standoff": 9}
        labels.append({"x": place.x, "y": place.y} | text | arrow | box)
    return labels
