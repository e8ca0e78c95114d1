"""The Plan page's sidebar."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.history.presets import NO_PRESET
from core.plan.types import Plan, PlanFilters, PlanOptions
from core.records.workflow import Workflow
from pages.widgets.common import controls as shared
from pages.widgets.common.draw import plain
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, visitor

_SLIDERS = (shared.TAU, shared.EPSILON, shared.MAX_DEPTH, shared.MIN_MATCH, shared.DENSE_WEIGHT)
FUSIONS = {"weighted": "Weighted scores", "rrf": "Reciprocal rank"}


@dataclass(frozen=True)
class Setup:
    """The values of the sidebar's controls."""

    collection: str
    reasoner: str
    options: PlanOptions

    @property
    def arguments(self) -> dict[str, Any]:
        """As the engine takes them. The options already hold the preset."""
        return {"reasoner": self.reasoner, "preset": NO_PRESET, **dict(self.options)}

    def having(self, **options: Any) -> "Setup":
        return replace(self, options=PlanOptions(**dict(self.options) | options))

    def plan(self, task: str) -> Plan:
        """A plan to compare with, which is not stored in history."""
        return engine().without_history().plan(task, self.collection, **self.arguments)

    def workflow(self, id: str) -> Workflow | None:
        return workflow(self.collection, id)


def workflow(collection: str, id: str) -> Workflow | None:
    """None if an import has removed it since the plan was made."""
    try:
        return engine().catalogue.workflow(collection, id)
    except InputError:
        return None


def controls() -> tuple[Setup, DeltaGenerator]:
    """Draw all but the sliders. Return the setup with the sliders' defaults, and the container kept for them."""
    collection = shared.collection_picker("workflows")
    preset = _preset(collection)
    options = engine().plans.options(collection, preset)
    price = _price(engine().plans.cost_unit(collection))
    slider_place = st.container()
    implied = implied_switch(options.implied_steps)
    is_set = any(key in st.query_params for key in (*PlanFilters.model_fields, "fusion"))
    drawer = st.expander("Filters and fusion", expanded=is_set, key="filters", on_change="rerun")
    if drawer.open or is_set:  # The browser redraws hidden widgets too, at every slider move.
        with drawer:
            filters, fusion = shared.workflow_filters(collection), _fusion(options.fusion)
        options = engine().plans.options(collection, preset, filters=filters, fusion=fusion)
    return Setup(collection, shared.reasoner_switch(), options).having(implied_steps=implied, **price), slider_place


def implied_switch(default: bool) -> bool:
    about = "Add the steps that a goal needs, or that supply another step's input, beside those that are named."
    return st.toggle("Implied steps", default, key="implied_steps", help=about, bind="query-params")


def sliders(setup: Setup) -> tuple[Setup, dict[shared.Slider, DeltaGenerator]]:
    """The setup with the sliders' values, and the place of each slider, where its marks go."""
    places = {slider: st.container(key=f"marked_{slider.key}", gap=None) for slider in _SLIDERS}
    return setup.having(**shared.sliders(_SLIDERS, dict(setup.options), places)), places


def _price(unit: str) -> dict[str, Any]:
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        about = "The plan is the best one that costs no more. A budget in the request's own words holds too."
        budget = st.number_input(
            f"Budget in {plain(unit)}",
            0.0,
            None,
            None,
            None,
            "%g",
            "budget",
            about,
            placeholder="None",
            bind="query-params",
        )
        about = "Cheapest takes, for each part, a workflow that reaches τ_good or is within ε of the best."
        prefer = st.selectbox("Prefer", ("best", "cheapest"), key="prefer", help=about, width=112, bind="query-params")
    return {"budget": budget, "prefer": prefer}


def _preset(collection: str) -> str:
    """The preset that sets the sliders' defaults. Choosing one changes this view alone, so guests may."""
    presets = engine().history.presets
    saved = {}
    with errors_shown():  # A damaged history must not stop the page.
        saved = {preset.name: preset for preset in presets.all(collection)}
    if not saved:
        return NO_PRESET
    names = [*saved, NO_PRESET]
    active = next((name for name, preset in saved.items() if preset.active), NO_PRESET)
    name = st.selectbox("Preset in use", names, names.index(active), key="preset", bind="query-params")
    if name in saved and saved[name].note:
        st.caption(plain(saved[name].note))
    if name != active and visitor().trusted and st.button("Use it for the whole collection", type="tertiary"):
        with errors_shown():
            presets.use(collection, name)
            st.rerun()
    return name


def _fusion(default: str) -> str:
    usual = FUSIONS[default]
    chosen = st.selectbox(
        "Fusion", FUSIONS, None, FUSIONS.__getitem__, "fusion", placeholder=usual, bind="query-params"
    )
    return chosen or default
