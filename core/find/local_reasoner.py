"""The keyless reasoner: the parser reads the request, and templates write the answer."""

from collections.abc import Sequence
from datetime import date

from core.context import Context
from core.find.answer import Writer
from core.find.inventory import Inventory
from core.find.parser.intent import read_intent
from core.find.parser.meaning import Meanings
from core.find.reasoner import Material, Understood, Written
from core.find.types import Claim, Intent
from core.records.tool import Tool


class LocalReasoner:
    def __init__(self, context: Context, inventory: Inventory, meanings: Meanings) -> None:
        self._context = context
        self._inventory = inventory
        self._meanings = meanings

    def read(self, request: str, today: date) -> Understood:
        return Understood(read_intent(request, self._inventory, today, (), self._meanings), subject_checked=False)

    def judge(self, request: str, intent: Intent, tools: Sequence[Tool]) -> list[float] | None:
        self._context.notice("The features did the reranking, because the Claude reranker needs the Claude reasoner.")
        return None

    def write(self, request: str, intent: Intent, material: Material, faults: Sequence[Claim]) -> Written:
        writer, results, offers = Writer(intent, material.sources, self._inventory), material.results, material.offers
        return Written(writer.found(results, offers) if results else writer.blocked(offers))
