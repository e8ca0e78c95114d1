"""What find needs from a reasoner. No method fails: where a model does, the local reasoner stands in and says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from core.find.types import Claim, Intent, Match, Offer
from core.records.tool import Tool


@dataclass(frozen=True)
class Understood:
    """`subject_checked` says whether the reader has also decided if the request is about tools at all."""

    intent: Intent
    subject_checked: bool


@dataclass(frozen=True)
class Material:
    """What an answer is written from. `sources` are what it may cite: the results, then the other tools."""

    results: Sequence[Match]
    offers: Sequence[Offer]
    sources: Sequence[Tool]


@dataclass(frozen=True)
class Written:
    """`model` is the label of the model that wrote it, if one did."""

    text: str
    model: str | None = None


class Reasoner(Protocol):
    def read(self, request: str, today: date) -> Understood:
        """What the request asks for."""

    def judge(self, request: str, intent: Intent, tools: Sequence[Tool]) -> list[float] | None:
        """Each tool's chance of being wanted, or None to keep the scores that the features gave."""

    def write(self, request: str, intent: Intent, material: Material, faults: Sequence[Claim]) -> Written:
        """The answer, with citations. `faults` are the claims of an earlier draft that failed the fact check."""
