"""Other ways to do the task: all of them as score against price, and one node's runners-up. A click takes one."""

from typing import Any

import streamlit as st

from core.charts.plan_offers import describe, score_against_price
from core.language.costs import price
from core.plan.types import Plan, PlanNode
from core.report import markup as m
from pages.widgets.common import draw
from pages.widgets.common.session import engine
from pages.widgets.plan.what_if import save


def show(plan: Plan) -> None:
    offers, unit = engine().plans.offers(plan), plan.pricing.unit
    if all(offer.chosen for offer in offers):
        draw.html(
            m.note(f"No {'other ' * len(offers)}workflow reaches the minimum match, so there is none to compare.")
        )
        return
    # A click on a chart that has since changed must not take whatever now stands in its place.
    key = f"offers_{hash(tuple(offers))}"
    open_to_take = [at for at, offer in enumerate(offers) if not (offer.chosen or offer.over_budget)]

    def take(at: int | None) -> None:
        if at in open_to_take:
            save(offers[at].edits)

    def clicked(point: dict[str, Any]) -> None:
        take(point.get("customdata", [None])[0])

    unpriced = sum(offer.price is None for offer in offers)
    said = "Each point is a way to do this task, and the line joins the best at each price. Click a point to take it."
    draw.html(
        m.note(said, f" {unpriced} of the {len(offers)} have no known price, and are only listed." * bool(unpriced))
    )
    with st.container(key="plan_offers"):
        if unpriced < len(offers):
            figure = score_against_price(offers, plan.options.budget, unit)
            draw.chart(figure, f"{key}_chart", "The ways to do this task, as score against price", clicked)
    st.selectbox(
        "Take another way",
        open_to_take,
        None,
        lambda at: f"{describe(offers[at], unit)}: {' · '.join(offers[at].titles)}",
        key=f"{key}_list",
        on_change=lambda: take(st.session_state[f"{key}_list"]),
        placeholder="Or choose one from the list",
        label_visibility="collapsed",
    )


def runners_up(plan: Plan, node: PlanNode) -> None:
    if not (offers := engine().plans.runners_up(plan, node)):
        pinned = node.workflow_id in plan.options.edits.pinned
        draw.html(m.note("It is pinned." if pinned else "No other workflow comes close, so there is none to swap in."))
        return
    draw.html(m.tag("p.ps-eyebrow", "Runners-up"))
    for offer in offers:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.button(
                "Swap in",
                f"swap_{hash(offer.edits)}",
                on_click=save,
                args=(offer.edits,),
                icon=":material/swap_horiz:",
                disabled=offer.over_budget,
            )
            effect = f"The plan would score {offer.score:.2f} · {price(offer.price, plan.pricing.unit)}"
            draw.html(m.tag("b", *offer.titles), m.note(effect, " · over the budget" * offer.over_budget))
