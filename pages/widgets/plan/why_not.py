"""Why not this one? The step at which a workflow lost."""

import streamlit as st

from core.charts import theme
from core.plan.types import Plan, Standing, WhyNot
from core.report import markup as m
from pages.widgets.common import draw
from pages.widgets.common.session import engine
from pages.widgets.plan.picker import workflow_picker

_STEPS = {"filter": "Filters", "search": "Search", "rank": "Rank", "judge": "Judge", "threshold": "Threshold"}


def show(plan: Plan) -> None:
    with st.container():
        prompt = "Expected another workflow? Pick it to see at which step it lost."
        id = workflow_picker(plan, prompt, "why_not", in_address=True)
    if id:
        why = engine().plans.why_not(plan, id)
        headers = "Searched for", "Rank", "Dense rank", "Lexical rank", "Judge", "Winner"
        table = m.table(headers, map(_row, why.standings), numeric=[1, 2, 3, 4]) if why.standings else None
        draw.html(m.card(_step_badges(why), m.tag("p.ps-title", why.title), m.paragraph(why.explanation)), table)


def _step_badges(why: WhyNot) -> m.Html:
    lost = [*_STEPS, "chosen"].index(why.lost_at)
    marks = (
        m.badge(f"✓ {name}", theme.GOOD)
        if at < lost
        else m.badge(f"✕ {name}", theme.BAD)
        if at == lost
        else m.badge(name)
        for at, name in enumerate(_STEPS.values())
    )
    return m.row(*marks)


def _row(standing: Standing) -> tuple[object, ...]:
    ranks = (rank or "–" for rank in (standing.rank, standing.dense_rank, standing.lexical_rank))
    score = "–" if standing.score is None else f"{standing.score:.2f}"
    winner = f"{standing.winner} · {standing.winner_score:.2f}" if standing.winner else "–"
    return standing.text, *ranks, score, winner
