"""What if? The edits in force, which live in the URL as JSON, and what they changed."""

from typing import Any

import streamlit as st
from pydantic import ValidationError
from streamlit.delta_generator import DeltaGenerator

from core.charts import theme
from core.errors import InputError
from core.language.costs import cost
from core.plan.types import Edits, Plan
from core.report import markup as m
from pages.widgets.common import address, draw
from pages.widgets.common.controls import token_meter
from pages.widgets.plan.sidebar import Setup

_PARAMETER = "edits"


def edits(task: str, collection: str) -> Edits:
    """The edits in force. They end with the task and collection that they were made for."""
    try:
        return Edits.model_validate_json(next(iter(address.read(_PARAMETER, (task, collection))), "{}"))
    except ValidationError:
        save(Edits())
        raise InputError(
            "The what-if in this link is damaged, so it was dropped. Press Go to plan without it."
        ) from None


def banner(plan: Plan, setup: Setup) -> None:
    """What the edits changed."""
    if plan.options.edits == Edits():
        return
    before = setup.having(edits=Edits()).plan(plan.query)
    token_meter().add(before.usage.tokens)
    prices = (cost(either.pricing.total_cost_tokens) for either in (before, plan))
    change = f"Score {before.overall_score:.2f} → {plan.overall_score:.2f} · price {' → '.join(prices)}"
    change += "" if plan.pricing.total_cost_tokens is None else f" {plan.pricing.unit}"
    old, new = ({node.title: None for node in either.nodes} for either in (before, plan))
    swaps = {"Adds": [title for title in new if title not in old], "Drops": [t for t in old if t not in new]}
    notes = (m.note(f"{verb} {' · '.join(titles)}") for verb, titles in swaps.items() if titles)
    draw.html(m.callout(m.tag("b", "What if: "), change, *notes, colour=theme.ACCENT))


def undo_row(edits: Edits) -> DeltaGenerator:
    """The place for the banner. Its button is drawn before planning, as a way back from edits that are refused."""
    place = st.container()
    if edits != Edits():
        row = place.container(horizontal=True, wrap=False, vertical_alignment="center", key="what_if_undo")
        place = row.container()
        row.button("Undo all", "undo", icon=":material/undo:", on_click=save, args=(Edits(),))
    return place


def save(edits: Edits, **changes: Any) -> None:
    edits = edits.model_copy(update=changes)
    address.write(_PARAMETER, [] if edits == Edits() else [edits.model_dump_json(exclude_defaults=True)])
