"""What a collection's examples add to a request: how its phrases are read, which tools rise, and what is on topic."""

from dataclasses import dataclass

import numpy as np

from core.calibration import Cosines
from core.find.inventory import Inventory
from core.find.types import MAX_PHRASE_CHARS
from core.retrieval.searcher import Searcher
from core.store.base import Vectors

READ_AS = "read_as"  # The key of an example's reading that says what its phrase means.


def taught_phrases(searcher: Searcher) -> dict[str, str]:
    def collect() -> dict[str, str]:
        readings = ((example.query, (example.reading or {}).get(READ_AS)) for example in searcher.examples.items)
        return {
            phrase: reading
            for phrase, reading in readings
            if isinstance(reading, str) and len(reading) <= MAX_PHRASE_CHARS
        }

    return searcher.remember("taught phrases", None, collect)[0]


@dataclass(frozen=True)
class Precedents:
    """`support` is, for each tool, how near the request is to an example that names it: 0 for not near, 1 for the same.

    `refusal` is an example that says that no tool does this, if that is the nearest and says much the same.
    """

    support: Vectors
    refusal: str | None = None


def precedents(
    request: str, inventory: Inventory, searcher: Searcher, cosines: Cosines, *, names_tools: bool
) -> Precedents:
    """Two requests for something "like X" are near whatever X is, so one that names tools needs a nearer example."""
    examples, support = searcher.examples, np.zeros(len(inventory.tools), np.float32)
    if not len(examples):
        return Precedents(support)
    nearness = examples.vectors @ searcher.embed([request])[0]
    floor = cosines.same_task if names_tools else cosines.related
    rows = [row for row in np.argsort(-nearness).tolist() if nearness[row] > floor]
    rows = [row for row in rows if examples.items[row].records or examples.items[row].refusal]
    for row in rows:
        tools = [inventory.rows[id] for id in examples.items[row].records]
        support[tools] = np.maximum(support[tools], min((nearness[row] - floor) / (1 - floor), 1))
    if (own := examples.get(request)) and own.records:  # A correction of this very request overrules its neighbours.
        support[:] = 0
        support[[inventory.rows[id] for id in own.records]] = 1
    refused = rows and examples.items[rows[0]].refusal and nearness[rows[0]] >= cosines.same_task
    return Precedents(support, examples.items[rows[0]].query if refused else None)
