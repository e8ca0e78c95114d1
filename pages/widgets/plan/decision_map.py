"""The decision map: what any τ_good and ε would give for this task."""

from functools import partial
from typing import Any

import streamlit as st

from core.charts.plan_map import decision_map, outcomes
from core.charts.words import count
from core.language.costs import price
from core.plan.types import DecisionMap, Plan
from core.report import markup as m
from pages.widgets.common import draw
from pages.widgets.common.controls import token_meter
from pages.widgets.common.session import engine
from pages.widgets.plan.sidebar import Setup


def show(plan: Plan, setup: Setup) -> None:
    explore = partial(engine().plans.decision_map, plan.query, setup.collection, **setup.arguments)
    decisions = explore()
    draw.html(m.note("Each colour is the plan that those settings would give. Click anywhere to move the sliders."))
    question = st.empty()
    if calls := decisions.calls_needed:
        with question.container():
            draw.html(m.callout(f"The blank areas are unexplored. They need about {count(calls, 'model call')}."))
            agreed = st.button(f"Make up to {count(calls, 'call')}", key="explore", type="primary")
        if agreed:
            with question, st.spinner("Asking the model…"):
                decisions = explore(max_calls=calls)
            token_meter().add(decisions.tokens)
            if not decisions.notices:
                st.rerun()
    figure = decision_map(decisions, plan.options.tau, plan.options.epsilon)
    draw.chart(figure, "plan_map", "The plan that results from each τ_good and ε", _move_sliders)
    draw.html(*map(m.callout, decisions.notices), _legend(decisions))


def _move_sliders(point: dict[str, Any]) -> None:
    st.session_state.update(tau=round(float(point["x"]), 2), epsilon=round(float(point["y"]), 2))


def _legend(decisions: DecisionMap) -> m.Html:
    rows = [
        (
            m.tag("span.ps-swatch", outcome.name, colour=outcome.fill),
            m.join(m.tag("b", plan.plan_type.capitalize()), m.note(" · ".join(node.title for node in plan.nodes))),
            f"{plan.overall_score:.2f}",
            plan.coverage,
            price(plan.pricing.total_cost_tokens, plan.pricing.unit).removeprefix("price "),
        )
        for outcome in outcomes(decisions)
        for plan in [outcome.plan]
    ]
    return m.table(("", "Plan", "Score", "Coverage", "Price"), rows, numeric=[2, 3, 4])
