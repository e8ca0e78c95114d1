"""What every stage of one find request works with."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from core.calibration import Cosines, Weights, calibration_for
from core.context import Context
from core.find.inventory import Inventory
from core.find.learning import Precedents, precedents, taught_phrases
from core.find.local_reasoner import LocalReasoner
from core.find.model_reasoner import ModelReasoner
from core.find.parser.intent import read_intent
from core.find.parser.meaning import Meanings, Scores
from core.find.reasoner import Reasoner
from core.find.signals import Space
from core.find.types import FindOptions, Intent, Named
from core.find.wishes import WishClassifier, examples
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
    def meanings(self) -> Meanings:
        searcher, memo = self.context.searcher, self.inventory.memo

        def classifier() -> WishClassifier:  # With `self` in it, a cycle would keep the request's snapshot open.
            return memo.one("wishes", None, lambda: WishClassifier(examples(), searcher.embed_words))[0]

        scores, taught = Scores(**self.weights["wishes"]), taught_phrases(searcher)
        return Meanings(searcher.embed, classifier, scores, self.cosines, taught, self.options.read_as)

    @cached_property
    def cosines(self) -> Cosines:
        return calibration_for(self.context.searcher.embedder.name).cosines

    def read_phrase(self, phrase: str, references: Sequence[Named]) -> Intent:
        """A standing preference or a chip's new text. The local reasoner reads these, whoever read the request."""
        return read_intent(phrase, self.inventory, date.today(), references, self.meanings)

    def precedents(self, intent: Intent) -> Precedents:
        return precedents(
            self.request, self.inventory, self.context.searcher, self.cosines, names_tools=bool(intent.tools)
        )

    @cached_property
    def local_reasoner(self) -> Reasoner:
        return LocalReasoner(self.context, self.inventory, self.meanings)

    @cached_property
    def reasoner(self) -> Reasoner:
        model, local = self.context.model, self.local_reasoner
        return ModelReasoner(model, local, self.context, self.inventory) if model else local

    @cached_property
    def space(self) -> Space:
        return self.inventory.memo.one("space", None, lambda: Space(self.inventory, self.context.searcher))[0]
