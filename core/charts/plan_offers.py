"""The ways to do one task, as score against price."""

from collections.abc import Sequence
from itertools import accumulate

import plotly.graph_objects as go

from core.charts import theme
from core.charts.words import count
from core.language.costs import cost, price
from core.plan.types import Offer

# A kind of point, in the order of drawing: its symbol, colour and size.
_KINDS = {
    "Over the budget": ("x-thin", theme.NEUTRAL, 10),
    "Leaves parts undone": ("diamond-open", theme.WEAK, 12),
    "Does every part": ("circle", theme.GOOD, 13),
    "This plan": ("star", theme.ACCENT, 20),
}


def describe(offer: Offer, unit: str) -> str:
    undone = f" · {count(offer.undone, 'part')} undone" * bool(offer.undone)
    return f"{offer.score:.2f} · {price(offer.price, unit)}{undone}"


def score_against_price(offers: Sequence[Offer], budget: float | None, unit: str) -> go.Figure:
    """`offers` come cheapest first. A point's `customdata` is its position there; one with no price is left out."""
    priced = {at: offer for at, offer in enumerate(offers) if offer.price is not None}
    prices = [offer.price or 0 for offer in priced.values()]
    best = go.Scatter(
        x=prices,
        y=list(accumulate((offer.score for offer in priced.values()), max)),
        mode="lines",
        line={"color": theme.NEUTRAL, "width": 1.2, "shape": "hv"},
        hoverinfo="skip",
        showlegend=False,
    )
    points = [
        _points(kind, own, unit) for kind in _KINDS if (own := {at: o for at, o in priced.items() if _kind(o) == kind})
    ]
    top = max(*prices, min(budget or 0, 2 * max(prices))) or 1
    figure = theme.figure(
        [best, *points],
        height=380,
        showlegend=True,
        xaxis={
            "title": {"text": theme.label(f"Price in {unit}")},
            "range": [-0.03 * top, 1.06 * top],
            "fixedrange": True,
        },
        yaxis={"title": {"text": "Score"}, "range": [0, 1.08], "fixedrange": True},
    )
    if budget is not None and budget <= top:
        label = {"text": f"Budget {cost(budget)}", "font": {"color": theme.INK}}
        side = "bottom left" if budget > top / 2 else "bottom right"
        figure.add_vline(budget, line={"color": theme.BAD, "dash": "dot"}, annotation=label, annotation_position=side)
    return figure


def _kind(offer: Offer) -> str:
    if offer.chosen or offer.over_budget:
        return "This plan" if offer.chosen else "Over the budget"
    return "Leaves parts undone" if offer.undone else "Does every part"


def _points(kind: str, offers: dict[int, Offer], unit: str) -> go.Scatter:
    symbol, colour, size = _KINDS[kind]
    hint = kind if kind in ("This plan", "Over the budget") else "Click to take it"
    return go.Scatter(
        name=kind,
        x=[offer.price for offer in offers.values()],
        y=[offer.score for offer in offers.values()],
        mode="markers",
        marker={"symbol": symbol, "color": colour, "size": size, "line": {"color": colour, "width": 2}},
        unselected={"marker": {"opacity": 1}},
        customdata=[[at] for at in offers],
        hovertext=[theme.hover(describe(offer, unit), *offer.titles[:8], hint) for offer in offers.values()],
        hoverinfo="text",
    )
