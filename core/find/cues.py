"""The signs that a text is a request for tools. They need no model, so a router can afford them."""

from dataclasses import dataclass
from datetime import date

from core.find.inventory import Inventory
from core.find.parser.intent import read_intent


@dataclass(frozen=True)
class Cues:
    """`tools` are names in the catalogue. `comparison` is a cue such as "like X" or "X vs Y"."""

    tools: tuple[str, ...]
    constraints: tuple[str, ...]
    comparison: bool
    features: tuple[str, ...]


def cues(text: str, inventory: Inventory) -> Cues:
    intent = read_intent(text, inventory, date.today())
    return Cues(
        tools=tuple(tool.name for tool in intent.tools),
        constraints=tuple(constraint.label for constraint in intent.constraints),
        comparison=intent.comparison is not None,
        features=intent.features + intent.categories,
    )
