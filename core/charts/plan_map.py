"""The τ_good × ε plane, coloured by the plan that results."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, product
from math import floor

import plotly.graph_objects as go

from core.charts import theme
from core.language.costs import price
from core.plan.types import Alternative, DecisionMap, Region

_SHADES = (0.42, 0.22, 0.62, 0.32, 0.52)
_PAD = 0.008  # A region that holds only at 0 or 1 still gets a strip.


@dataclass(frozen=True)
class Outcome:
    """One of the plans on a map. Colour gives its type, and `name` tells it from others of that type."""

    name: str
    plan: Alternative
    fill: str

    def matches(self, plan: Alternative | None) -> bool:
        return plan is not None and _identity(plan) == _identity(self.plan)


def outcomes(decisions: DecisionMap) -> list[Outcome]:
    """The distinct plans, in the order in which a rising τ_good meets them."""
    cells = sorted(decisions.cells, key=lambda cell: (cell.region.tau_low, cell.region.epsilon_low))
    found: list[Outcome] = []
    # Of equal plans the last is kept: at a higher τ_good the task was split, so it lists what is left undone.
    for plan in {_identity(cell.plan): cell.plan for cell in cells}.values():
        alike = sum(known.plan.plan_type == plan.plan_type for known in found)
        fill = theme.tint(theme.PLAN_TYPES[plan.plan_type], _SHADES[alike % len(_SHADES)])
        found.append(Outcome(chr(ord("A") + len(found)), plan, fill))
    return found


def _identity(plan: Alternative) -> tuple[object, ...]:
    """A direct plan is the same plan whether or not a split was tried first."""
    return plan.plan_type, plan.overall_score, *((node.workflow_id, node.depends_on) for node in plan.nodes)


def decision_map(decisions: DecisionMap, tau: float, epsilon: float) -> go.Figure:
    """The points to click lie on slider positions, with a row and a column on each side of every edge."""
    plans, regions = outcomes(decisions), [cell.region for cell in decisions.cells]
    index = {id(cell.plan): next(i for i, o in enumerate(plans) if o.matches(cell.plan)) for cell in decisions.cells}
    taus = _edges(bound for region in regions for bound in (region.tau_low, region.tau_high))
    epsilons = _edges(bound for region in regions for bound in (region.epsilon_low, region.epsilon_high))
    grid = [
        [index.get(id(decisions.at((t0 + t1) / 2, (e0 + e1) / 2))) for t0, t1 in pairwise(taus)]
        for e0, e1 in pairwise(epsilons)
    ]
    clickable: dict[int | None, list[tuple[float, float]]] = {}
    for x, y in product(_slider_positions(taus, 2), _slider_positions(epsilons, 4)):
        clickable.setdefault(grid[bisect_left(epsilons, y) - 1][bisect_left(taus, x) - 1], []).append((x, y))
    fills = [outcome.fill for outcome in plans] or ["rgba(0,0,0,0)"]
    areas = go.Heatmap(
        x=taus,
        y=epsilons,
        z=grid,
        zmin=-0.5,
        zmax=len(fills) - 0.5,
        colorscale=[((at + side) / len(fills), fill) for at, fill in enumerate(fills) for side in (0, 1)],
        showscale=False,
        hoverinfo="skip",
    )
    targets = [_click_targets(points, None if at is None else plans[at]) for at, points in clickable.items()]
    here = go.Scatter(
        x=[tau],
        y=[epsilon],
        mode="markers+text",
        text=["<b>now</b>"],
        textposition="top center" if epsilon < 0.9 else "bottom center",
        textfont={"color": theme.INK},
        marker={"size": 15, "color": theme.ACCENT, "line": {"color": theme.INK, "width": 2}},
        unselected={"marker": {"opacity": 1}},
        hoverinfo="skip",
        cliponaxis=False,
    )
    axis = {"range": [-_PAD, 1 + _PAD], "fixedrange": True, "dtick": 0.1, "showgrid": False}
    return theme.figure(
        [areas, *targets, here],
        height=400,
        showlegend=False,
        annotations=[_annotation(outcome, decisions) for outcome in plans],
        xaxis=axis | {"title": {"text": "Good enough, τ_good"}},
        yaxis=axis | {"title": {"text": "Gain needed, ε"}},
    )


def _edges(bounds: Iterable[float]) -> list[float]:
    return [-_PAD, *sorted({bound for bound in bounds if 0 <= bound < 1}), 1 + _PAD]


def _slider_positions(edges: list[float], every: int) -> list[float]:
    beside = (floor(edge * 100) + side for edge in edges[1:-1] for side in (0, 1))
    return [hundredths / 100 for hundredths in sorted({*range(0, 101, every), *beside})]


def _click_targets(points: list[tuple[float, float]], outcome: Outcome | None) -> go.Scatter:
    said = "<b>Not explored yet</b>"
    if outcome:
        plan = outcome.plan
        figures = (
            plan.nodes
            and f"Score {plan.overall_score:.2f} · {price(plan.pricing.total_cost_tokens, plan.pricing.unit)}"
        )
        said = theme.hover(f"{outcome.name}: {plan.plan_type}", figures, *(node.title for node in plan.nodes[:8]))
    xs, ys = zip(*points, strict=True)
    return go.Scatter(
        x=xs,
        y=ys,
        mode="markers",
        marker={"size": 14, "color": "rgba(0,0,0,0)", "line": {"width": 0}},
        hovertemplate=said + "<br><i>τ_good %{x:.2f} · ε %{y:.2f}: click to set</i><extra></extra>",
    )


def _annotation(outcome: Outcome, decisions: DecisionMap) -> dict[str, object]:
    """A label in the middle of the outcome's largest cell, with as much detail as fits."""
    cells = (_bounds(cell.region) for cell in decisions.cells if outcome.matches(cell.plan))
    x0, x1, y0, y1 = max(cells, key=lambda b: (b[1] - b[0]) * (b[3] - b[2]))
    text, plan = f"<b>{outcome.name}</b>", outcome.plan
    if x1 - x0 > 0.17 and y1 - y0 > 0.06:
        text += f" · {plan.plan_type}" if plan.nodes else " · no plan"
        if plan.nodes and y1 - y0 > 0.14:
            text += f"<br>{plan.overall_score:.2f} · {price(plan.pricing.total_cost_tokens, plan.pricing.unit)}"
    return {"x": (x0 + x1) / 2, "y": (y0 + y1) / 2, "text": text, "showarrow": False, "font": {"color": theme.INK}}


def _bounds(region: Region) -> tuple[float, float, float, float]:
    return max(region.tau_low, 0), min(region.tau_high, 1), max(region.epsilon_low, 0), min(region.epsilon_high, 1)
