"""What every stage of one find request works with."""

from dataclasses import dataclass
from functools import cached_property

from core.calibration import Weights
from core.context import Context
from core.find.inventory import Inventory
from core.find.signals import Space
from core.find.types import FindOptions
from core.retrieval.rerank import CrossEncoder


@dataclass(frozen=True)
class Search:
    request: str
    options: FindOptions
    context: Context
    inventory: Inventory
    weights: Weights
    cross_encoder: CrossEncoder

    @cached_property
    def space(self) -> Space:
        return self.inventory.memo.one("space", None, lambda: Space(self.inventory, self.context.searcher))[0]
