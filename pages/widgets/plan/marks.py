"""Under each slider, the values at which this request's plan changes."""

from collections.abc import Mapping

from streamlit.delta_generator import DeltaGenerator

from core.plan.types import Breakpoints
from core.report import markup as m
from pages.widgets.common import draw
from pages.widgets.common.controls import Slider
from pages.widgets.common.session import engine
from pages.widgets.plan.sidebar import Setup

LISTED = 5


def show(task: str, setup: Setup, places: Mapping[Slider, DeltaGenerator]) -> None:
    found = engine().plans.breakpoints(task, setup.collection, **setup.arguments)
    for slider, place in places.items():
        with place:
            draw.html(_marks(slider, found[slider.key]))


def _marks(slider: Slider, found: Breakpoints) -> m.Html:
    def number(value: float) -> str:
        return f"{value:.{2 if slider.step < 1 else 0}f}"

    def share(value: float) -> str:
        return f"{value / slider.high:.1%}"

    ticks = [m.tag("i", style=f"left:{share(value)}") for value in found.values]
    ticks += [m.tag("u", style=f"left:{share(low)};width:{share(high - low)}") for low, high in found.unexplored]
    said = "Doesn't change this plan"
    if values := list(map(number, found.values)):
        said = f"Plan changes at {', '.join(values) if len(values) <= LISTED else f'{len(values)} values'}"
    if found.unexplored:
        said = f"{said if values else 'No known change'}; hatched needs the model"
    return m.tag("div.ps-marks", m.tag("div", *ticks), m.note(said), title=", ".join(values))
