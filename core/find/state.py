"""What every stage of one find request works with."""

from dataclasses import dataclass
from functools import cached_property

from core.calibration import Weights
from core.context import Context
from core.find.inventory import Inventory
from core.find.local_reasoner import LocalReasoner
from core.find.model_reasoner import ModelReasoner
from core.find.reasoner import Reasoner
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
    def local_reasoner(self) -> Reasoner:
        return LocalReasoner(self.context, self.inventory)

    @cached_property
    def reasoner(self) -> Reasoner:
        model, local = self.context.model, self.local_reasoner
        return ModelReasoner(model, local, self.context, self.inventory) if model else local

    @cached_property
    def space(self) -> Space:
        return self.inventory.memo.one("space", None, lambda: Space(self.inventory, self.context.searcher))[0]
