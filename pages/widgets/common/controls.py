"""The controls that several pages have. Each lives in the URL under its key, so a link reproduces the view."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.store.base import Kind
from pages.widgets.common.session import engine, page_state, visitor

_FACETS = {"task_type": "Task type", "state": "State", "year": "Year", "tags": "Has all of the tags"}
NO_MODEL = "Set ANTHROPIC_API_KEY to use Claude, or PLANSCOPE_OPENAI_URL and PLANSCOPE_OPENAI_MODEL for another."


class Slider(NamedTuple):
    """A slider of whole numbers if its bounds and step are ints."""

    key: str
    label: str
    help: str
    low: float = 0.0
    high: float = 1.0
    step: float = 0.01


TAU = Slider("tau", "Good enough, τ_good", "A plan that scores this much is accepted without looking further.")
EPSILON = Slider("epsilon", "Gain needed, ε", "How much better than one workflow a composite plan must score.")
MAX_DEPTH = Slider("max_depth", "Refinement depth", "How many rounds may go to improving weak subtasks.", 0, 5, 1)
MIN_MATCH = Slider("min_match", "Minimum match", "A subtask whose best workflow scores less is left undone.")
DENSE_WEIGHT = Slider(
    "dense_weight", "Dense weight", "Search by meaning (1), by the words themselves (0), or a mix of both."
)


def sliders(
    specs: Sequence[Slider], defaults: Mapping[str, Any], places: Mapping[Slider, DeltaGenerator] = {}
) -> dict[str, Any]:
    """The sliders' values by key, with a button to reset them. They follow a change of defaults, such as a preset."""
    start = {spec.key: type(spec.step)(defaults[spec.key]) for spec in specs}
    group = "_defaults_" + "_".join(start)
    if page_state().pop("reset_sliders", False) or page_state().get(group, start) != start:
        st.session_state.update(start)
    page_state()[group] = start
    values = {}
    for spec in specs:
        key, label, help, low, high, step = spec
        place: Any = places.get(spec, st)
        values[key] = place.slider(label, low, high, start[key], step, key=key, help=help, bind="query-params")
    st.button(
        "Reset to defaults",
        key=f"reset{group}",
        on_click=st.session_state.update,
        args=(start,),
        disabled=values == start,
        icon=":material/restart_alt:",
        type="tertiary",
    )
    return values


def reset_sliders() -> None:
    """Put the sliders back to their defaults when they are next drawn."""
    page_state()["reset_sliders"] = True


def collection_picker(kind: Kind | None, key: str = "collection") -> str:
    """The name of a collection of this kind, or of any kind; at first, the default one."""
    names = engine().catalogue.names(kind)
    if not names:
        raise InputError(f"There is no collection of {kind or 'any kind'} yet. Import a file on the Catalogue page.")
    return st.selectbox("Collection", names, key=key, bind="query-params")


def workflow_filters(collection: str, by_type: bool = True) -> dict[str, Any]:
    """A value that no workflow has is accepted too, so that a link's filter is never dropped in silence."""
    picked: dict[str, Any] = {}
    for field, label in _FACETS.items():
        if field == "task_type" and not by_type:
            continue
        if (values := sorted(engine().catalogue.facets(collection, field))) or field in st.query_params:
            widget: Any = st.multiselect if field == "tags" else partial(st.selectbox, index=None)
            picked[field] = widget(
                label, values, key=field, placeholder="Any", accept_new_options=True, bind="query-params"
            )
    picked["min_rating"] = st.number_input(
        "Lowest rating", 0.0, None, None, 0.1, "%.1f", "min_rating", placeholder="Any", bind="query-params"
    )
    return picked


def reasoner_switch(key: str = "reasoner") -> str:
    """The reasoner to pass to the engine. It is local for a guest, whatever the URL says."""
    locked, models = None, engine().models()
    if not models:
        locked = NO_MODEL
    elif not visitor().trusted:
        locked = "Guests use the local reasoner."
    labels = {"local": "Local"} | ({"hybrid": "Hybrid"} | models if models else {"model": "Model"})
    default = next(iter(models), None) if (wanted := engine().settings.reasoner) == "auto" else wanted
    choice = st.segmented_control(
        "Reasoner",
        list(labels),
        default=default if default in labels and not locked else "local",
        format_func=labels.__getitem__,
        required=True,
        key=key,
        help=locked or "Who reads the request and judges what is found. Hybrid asks the model only when unsure.",
        disabled=bool(locked),
        width="stretch",
        bind=None if locked else "query-params",
    )
    if locked:
        return "local"
    page_state()["token_slot"] = st.empty()
    token_meter().add(0)
    return choice


def reasoner_label(reasoner: str) -> str:
    """As the switch shows it, and so as a link must spell it."""
    return engine().models().get(reasoner, reasoner.capitalize())


class TokenMeter:
    """The model tokens that this visitor has spent, shown under the reasoner switch."""

    def __init__(self) -> None:
        self.tokens = 0

    def add(self, tokens: int) -> None:
        self.tokens += tokens
        if slot := page_state().get("token_slot"):
            slot.caption(f"{self.tokens:,} model tokens this session")


def token_meter() -> TokenMeter:
    meter: TokenMeter = st.session_state.setdefault("_token_meter", TokenMeter())
    return meter
