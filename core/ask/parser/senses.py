"""What a phrase of a question can mean, and how far each meaning is trusted."""

from dataclasses import dataclass
from typing import Literal

from core.ask.parser.tokens import phrase
from core.ask.query import Operand, Period
from core.language.words import singular

Trust = Literal["sure", "guess", "offer"]
"""A guess is used and owned up to. An offer is used only once the user has picked it."""
DATA = ("type", "column", "value", "series", "relation")


@dataclass(frozen=True, slots=True)
class Meaning:
    """`kind` is one of `DATA`, caption, number, period or unit, or a role from language.txt.

    `words` are those of a column's name that the phrase says, or the part of a longer text that it quotes.
    """

    kind: str
    type: str = ""
    attribute: str = ""
    values: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    number: float = 0
    unit: str = ""
    periods: tuple[Period, ...] = ()
    operands: tuple[Operand, ...] = ()

    def __str__(self) -> str:
        if self.kind in ("link", "recorded"):
            return "adding no condition"
        if not self.type:
            return "left out" if self.kind == "glue" else self.kind
        name = self.type if self.attribute in ("", "label") else f"{self.type} {self.attribute}"
        name += "".join(f" {operand.op} {operand.attribute}" for operand in self.operands)
        values = f"with “{' '.join(self.words)}”" if self.words and self.values else ", ".join(self.values)
        return f"{name.replace('_', ' ')} {values}".strip()


@dataclass(frozen=True, slots=True)
class Sense:
    """One way to read a phrase. Of two readings, the one that costs less wins. `canonical` is a synonym's head."""

    meanings: tuple[Meaning, ...]
    cost: float = 0
    trust: Trust = "sure"
    canonical: str = ""

    @property
    def kind(self) -> str:
        return self.meanings[-1].kind

    def __str__(self) -> str:
        """A pick is stored as this text."""
        return " ".join(map(str, self.meanings))


@dataclass(frozen=True)
class Mention:
    """A phrase of the question. With no senses it was not understood, and `fault` may say why.

    `corrected` is its spelling, if it had a typo. `pause` is true after a comma or the like.
    """

    text: str
    senses: tuple[Sense, ...] = ()
    plural: bool = False
    pause: bool = False
    corrected: str = ""
    fault: str = ""

    @property
    def key(self) -> str:
        """What a pick for it is remembered under."""
        return " ".join(map(singular, phrase(self.text))) or self.text

    @property
    def is_known(self) -> bool:
        return any(sense.trust != "offer" for sense in self.senses)

    @property
    def names_data(self) -> bool:
        usable = (sense for sense in self.senses if sense.trust != "offer")
        return self.is_known and min(usable, key=lambda sense: sense.cost).kind in DATA
