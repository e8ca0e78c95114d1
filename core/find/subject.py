"""Whether a request is about the catalogue's tools at all. Only the catalogue and its examples say what it covers."""

import numpy as np

from core.find.inventory import Inventory
from core.find.names import tokens
from core.find.parser.wording import IGNORED
from core.store.base import Vectors

SIGNALS = ("nearest tool", "unknown words", "length")
ON_TOPIC = 0.4  # Refusing a real request costs more than a weak answer to an idle one.


def signals(topic: str, vector: Vectors, inventory: Inventory) -> Vectors:
    """A word that a large catalogue never uses says more than one that a small catalogue lacks."""
    words = [word for word in tokens(topic) if word not in IGNORED] or [topic]
    # A name that was read as a plain word ("roast goose") is no sign of its tool.
    names = {word: named.id for word in words if len(words) > 1 and (named := inventory.names.exact(word))}
    names = {word: id for word, id in names.items() if not inventory.is_common(word)}
    cosines = inventory.vectors @ vector
    cosines[[inventory.rows[id] for id in names.values()]] = 0
    unknown = np.mean([not inventory.knows(word) for word in words]) * np.log10(len(inventory.tools))
    return np.array([cosines.max(), unknown, np.log(len(words))], np.float32)
