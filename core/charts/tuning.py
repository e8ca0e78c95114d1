"""The Tuning page's charts: the τ_good × ε heat map, quality against price, calibration and learning."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from core.charts import theme
from core.charts.words import count, duration
from core.evaluation.learning_curve import CurvePoint, curve_metrics
from core.evaluation.metrics import TITLES, Bin
from core.evaluation.sweep import Point, Sweep
from core.language.cost_units import TOKENS

HEIGHT = 380
_SHARES = {"exact", "abstains", "violations", "accuracy", "wrong"}
_CURRENT = {"symbol": "circle-open", "size": 18, "color": theme.INK, "line": {"width": 2.5}}


def metric_text(name: str, value: float | None) -> str:
    if value is None or np.isnan(value):
        return "unknown" if name == "mean_price" else "–"
    if name in _SHARES:
        return f"{value:.1%}"
    if name == "median_ms":
        return duration(value)
    if name == "mean_price" and value >= 100:
        return f"{value:,.0f}"
    return f"{value:.2f}" if name in ("mean_price", "mean_nodes", "model_calls") else f"{value:.3f}"


def heat_map(sweep: Sweep, metric: str, tau: float, epsilon: float) -> go.Figure:
    """Each cell's `customdata` is its τ_good and ε."""
    grid = sweep.grids[metric]
    cells = [(i, j) for i in range(len(sweep.taus)) for j in range(len(sweep.epsilons))]
    settings = [(float(sweep.taus[i]), float(sweep.epsilons[j])) for i, j in cells]
    low, high = np.nanmin(grid), np.nanmax(grid)
    heat = go.Heatmap(
        x=sweep.taus,
        y=sweep.epsilons,
        z=grid.T,
        zmin=low if high > low else 0,
        zmax=high or 1,
        colorscale=[[0, theme.tint(theme.ACCENT, 0.12)], [0.6, theme.tint(theme.ACCENT, 0.45)], [1, theme.ACCENT]],
        colorbar={"thickness": 10, "outlinewidth": 0, "tickformat": _ticks(metric), "tickfont": {"color": theme.MUTED}},
        xgap=1,
        ygap=1,
        hoverinfo="skip",
    )
    # A heat map reports no clicks, so unseen markers lie over it.
    targets = go.Scatter(
        x=[setting[0] for setting in settings],
        y=[setting[1] for setting in settings],
        customdata=settings,
        mode="markers",
        marker={"symbol": "square", "size": 16, "color": "rgba(0,0,0,0)"},
        hovertext=[
            theme.hover(_setting(*setting), *(_figure(name, sweep.grids[name][cell]) for name in sweep.measured))
            for setting, cell in zip(settings, cells, strict=True)
        ],
        hoverinfo="text",
        showlegend=False,
    )
    top = np.argwhere(np.isclose(grid, high)) if high > low else np.empty((0, 2), int)
    highest = _marks(
        f"Highest, {metric_text(metric, high)}",
        sweep.taus[top[:, 0]].tolist(),
        sweep.epsilons[top[:, 1]].tolist(),
        {"symbol": "diamond", "size": 5, "color": theme.INK},
    )
    return theme.figure(
        [heat, highest, _marks("Current setting", [tau], [epsilon], _CURRENT), targets],
        HEIGHT,
        showlegend=True,
        xaxis={"title": "Good enough, τ_good", "range": [min(tau, 0.05) - 0.03, 1.03], "showgrid": False, "dtick": 0.2},
        yaxis={"title": "Gain needed, ε", "range": [-0.035, max(epsilon, 0.95) + 0.035], "showgrid": False},
    )


def frontier(sweep: Sweep, metric: str, cost: float | None, quality: float | None, unit: str = TOKENS) -> go.Figure:
    """`cost` and `quality` are the current setting's. Each point's `customdata` is a τ_good and ε that give it."""

    def trace(name: str, points: Sequence[Point], **style: object) -> go.Scatter:
        details = [
            theme.hover(
                _setting(point.tau, point.epsilon),
                _figure(metric, point.quality),
                _figure(sweep.cost_metric, point.cost),
                point.settings > 1 and f"The same at {count(point.settings - 1, 'other setting')}",
            )
            for point in points
        ]
        return go.Scatter(
            name=name,
            x=[point.cost for point in points],
            y=[point.quality for point in points],
            customdata=[(point.tau, point.epsilon) for point in points],
            hovertext=details,
            hoverinfo="text",
            **style,
        )

    points = sweep.frontier(metric)
    others = [point for point in points if not point.on_frontier]
    best = [point for point in points if point.on_frontier]
    line = {"color": theme.ACCENT, "shape": "hv", "width": 2}
    traces = [
        trace("Other settings", others, mode="markers", marker={"color": theme.tint(theme.NEUTRAL, 0.6), "size": 7}),
        trace("Best for the price", best, mode="lines+markers", marker={"color": theme.ACCENT, "size": 8}, line=line),
        _marks("Current setting", [cost], [quality], _CURRENT),
    ]
    unit = f", {unit}" if sweep.cost_metric == "mean_price" else ""
    return theme.figure(
        traces,
        HEIGHT,
        showlegend=True,
        xaxis={"title": TITLES[sweep.cost_metric] + unit, "showgrid": True},
        yaxis={"title": TITLES[metric], "tickformat": _ticks(metric)},
    )


def calibration(bins: Sequence[Bin], noun: str) -> go.Figure:
    """`noun` is what carries a confidence. A marker's area grows with the number of them."""
    most = max(bin.claims for bin in bins)
    ideal = go.Scatter(
        name="Perfectly calibrated",
        x=[0, 1],
        y=[0, 1],
        mode="lines",
        line={"color": theme.NEUTRAL, "dash": "dot", "width": 1.5},
        hoverinfo="skip",
    )
    observed = go.Scatter(
        name="Observed",
        x=[bin.confidence for bin in bins],
        y=[bin.right for bin in bins],
        mode="lines+markers",
        line={"color": theme.tint(theme.ACCENT, 0.5), "width": 1.5},
        marker={"color": theme.ACCENT, "size": [7 + 17 * (bin.claims / most) ** 0.5 for bin in bins]},
        hovertext=[
            theme.hover(count(bin.claims, noun), f"Mean confidence {bin.confidence:.2f}", f"{bin.right:.0%} right")
            for bin in bins
        ],
        hoverinfo="text",
    )
    axis = {"range": [-0.05, 1.06], "showgrid": True, "dtick": 0.2}
    return theme.figure(
        [observed, ideal],
        HEIGHT,
        showlegend=True,
        xaxis=axis | {"title": "Stated confidence"},
        yaxis=axis | {"title": "Share that were right", "tickformat": ".0%"},
    )


def learning_curve(points: Sequence[CurvePoint]) -> go.Figure:
    styles = (("solid", "circle"), ("dash", "square"), ("dot", "diamond"))
    traces = [
        go.Scatter(
            name=TITLES[name],
            x=[point.examples for point in points],
            y=[point.metrics[name] for point in points],
            mode="lines+markers",
            line={"dash": dash, "width": 2},
            marker={"symbol": symbol, "size": 8},
            hovertext=[theme.hover(count(p.examples, "example"), _figure(name, p.metrics[name] or 0)) for p in points],
            hoverinfo="text",
        )
        for name, (dash, symbol) in zip(curve_metrics(points), styles, strict=False)
    ]
    x = {"title": "Examples", "tickvals": [point.examples for point in points], "showgrid": False}
    return theme.figure(traces, HEIGHT, showlegend=True, xaxis=x, yaxis={"title": "Score", "range": [0, 1.04]})


def _marks(name: str, x: Sequence[float | None], y: Sequence[float | None], marker: object) -> go.Scatter:
    return go.Scatter(name=name, x=x, y=y, mode="markers", marker=marker, hoverinfo="skip", cliponaxis=False)


def _setting(tau: float, epsilon: float) -> str:
    return f"τ_good {tau:.2f}, ε {epsilon:.2f}"


def _figure(name: str, value: float) -> str:
    return f"{TITLES[name]}: {metric_text(name, value)}"


def _ticks(metric: str) -> str:
    return ".1~%" if metric in _SHARES else ",.3~f"
