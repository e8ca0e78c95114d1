"""When nothing close meets the constraints: which of them is in the way, and the nearest tools without it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from core.find.inventory import Inventory
from core.find.ranking import FAR_BELOW
from core.find.retrieval import best_rows
from core.find.types import Constraint, Offer
from core.records.tool import Tool
from core.store.base import Vectors

NEAREST = 3
MOST_TO_PAIR = 12
GOOD_ENOUGH = 0.3  # Of the best offer's relevance.


def offers(constraints: Sequence[Constraint], scores: Vectors, inventory: Inventory, to_beat: float = 0) -> list[Offer]:
    """The fewest constraints to drop, best offer first. Nobody is offered a tool that they ruled out by name.

    `to_beat` is the best result's score, if there are results: an offer must then be far better.
    """
    loose = [c for c in constraints if c.any_of[0].field != "id"]
    relevant = scores >= max(FAR_BELOW * scores.max(), to_beat / GOOD_ENOUGH)
    for size in dict.fromkeys([1, 2 if len(loose) <= MOST_TO_PAIR else 1, len(loose)]):
        found = []
        for dropped in combinations(loose, size):
            allowed = relevant & inventory.meeting([c for c in constraints if c not in dropped])
            if dropped and (rows := best_rows(scores, allowed, 5 * NEAREST)):
                tools = [inventory.tools[row] for row in rows if scores[row] >= GOOD_ENOUGH * scores[rows[0]]]
                nearest = sorted(tools, key=lambda tool: _price_gap(tool, dropped))[:NEAREST]
                found.append(
                    (float(scores[rows[0]]), Offer(without=tuple(c.label for c in dropped), tools=tuple(nearest)))
                )
        if found:
            return [offer for _, offer in sorted(found, key=lambda pair: -pair[0])][:NEAREST]
    return []


def _price_gap(tool: Tool, dropped: Sequence[Constraint]) -> float:
    """How far the tool is from a dropped price bound, in dollars."""
    gaps = [0.0]
    for condition in (condition for constraint in dropped for condition in constraint.any_of):
        if condition.field in ("cost", "plan_price", "pricing"):
            stated = [] if tool.budget_price is None else [tool.budget_price]
            prices = tool.prices if condition.field == "plan_price" else stated
            low, high = condition.low or 0, condition.high or (np.inf if condition.low else 0)
            gaps.append(min((max(low - price, price - high, 0) for price in prices), default=np.inf))
    return max(gaps)
