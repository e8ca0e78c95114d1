"""The signs that a text is a request for tools. They need no language model, so a router can afford them."""

from dataclasses import dataclass
from datetime import date

from core.find.inventory import Inventory
from core.find.names import tokens
from core.find.parser.intent import read_intent
from core.find.parser.meaning import Meanings


@dataclass(frozen=True)
class Cues:
    """`tools` are names in the catalogue. `comparison` is a cue such as "like X" or "X vs Y"."""

    tools: tuple[str, ...]
    constraints: tuple[str, ...]
    comparison: bool
    features: tuple[str, ...]


def cues(text: str, inventory: Inventory, meanings: Meanings) -> Cues:
    """Reading by meaning takes many embeddings, so it is kept for a text that may name a tool."""
    intent = read_intent(text, inventory, date.today())
    if intent.tools or any(inventory.names.exact(word) and not inventory.is_common(word) for word in tokens(text)):
        intent = read_intent(text, inventory, date.today(), (), meanings)
    return Cues(
        tools=tuple(tool.name for tool in intent.tools),
        constraints=tuple(constraint.label for constraint in intent.constraints),
        comparison=intent.comparison is not None,
        features=intent.features + intent.categories,
    )
