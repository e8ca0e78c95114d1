"""One reading of a question as a row of terms, and what the stages that read them share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from core.ask.parser.senses import Mention, Sense, Trust
from core.ask.query import Bound, Condition, Operand, Period
from core.ask.schema import Attribute, Schema
from core.ask.types import Status

BE = ("is", "are", "was", "were", "be", "been")
DO = ("do", "does", "did")
HAVE = ("has", "have", "had", "having", "with", "w", "got")
LOW = ("min", "least", "bottom", "fewer", "first", "rarest")  # The ranks that start from the smallest.
RELATIVE = ("that", "who", "which", "whose", "where")
VERBS = ("link", "recorded")


@dataclass(frozen=True, eq=False, slots=True)
class Term:
    """A `Meaning` in its place, or a phrase made of several. Two terms are equal only if they are the same one.

    `lead` holds the function words and commas just before it, and `follows` the kind of the term before those.
    A list, such as "A or B", has its `items` and their `joint`. `negated` is the word that denies it.
    """

    kind: str
    text: str = ""
    type: str = ""
    attribute: str = ""
    values: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    number: float = 0
    unit: str = ""
    periods: tuple[Period, ...] = ()
    operands: tuple[Operand, ...] = ()
    lead: tuple[str, ...] = ()
    follows: str = ""
    plural: bool = False
    bounds: tuple[Bound, ...] = ()
    minus: str = ""
    items: tuple["Term", ...] = ()
    joint: str = ""
    negated: str = ""
    role: str = ""
    skip: int = 0
    relation: "Term | None" = None

    def led_by(self, *words: str) -> bool:
        return any(word in self.lead for word in words)

    def but(self, **changes: Any) -> "Term":
        return replace(self, **changes)

    @property
    def column(self) -> tuple[str, str]:
        return self.type, self.attribute

    @property
    def is_participle(self) -> bool:
        return self.text.lower().endswith(("ed", "born"))

    @property
    def condition(self) -> Condition:
        return Condition(
            attribute=self.attribute,
            values=() if self.words else self.values,
            contains=(" ".join(self.words),) if self.words else (),
            periods=self.periods,
            bounds=self.bounds,
            minus=self.minus,
        )


Terms = Sequence[Term]


def terms_of(mentions: Sequence[Mention], senses: Sequence[Sense]) -> list[Term]:
    terms, lead = list[Term](), list[str]()
    for mention, sense in zip(mentions, senses, strict=True):
        lead += [","] * mention.pause
        for m in sense.meanings:
            if m.kind == "glue":
                lead.append(said if (said := mention.text.lower())[-3:] != " by" else "per")
                continue
            said = mention.corrected or mention.text
            fields = m.type, m.attribute, m.values, m.words, m.number, m.unit, m.periods, m.operands
            terms.append(Term(m.kind, said, *fields, tuple(lead), terms[-1].kind if terms else "", mention.plural))
            lead = []
    return terms


def of_kind(terms: Iterable[Term], *kinds: str) -> list[Term]:
    return [term for term in terms if term.kind in kinds]


def first(terms: Iterable[Term], *kinds: str) -> Term | None:
    return next((term for term in terms if term.kind in kinds), None)


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f"“{word}”" for word in dict.fromkeys(words))


class Unreadable(Exception):
    """This reading makes no query. The message is for the user, and `words` are the ones at fault."""

    def __init__(self, message: str, words: Sequence[str] = (), status: Status = "not_understood") -> None:
        super().__init__(message)
        self.words, self.status = tuple(words), status


def misfit(*terms: Term) -> Unreadable:
    words = [term.text for term in terms if term.text]
    return Unreadable(f"I could not fit {quoted(words) or 'all of that'} into one query.", words)


class Undecided(Exception):
    """The words leave something open. The reading is tried again with each option, at that option's cost."""

    def __init__(self, topic: str, options: Mapping[str, float]) -> None:
        self.topic, self.options = topic, options


@dataclass(frozen=True)
class Decision:
    """What a phrase, or something that the words left open, was taken to mean. A pick is stored under `key`."""

    key: str
    text: str
    means: str
    trust: Trust

    @property
    def in_words(self) -> str:
        if self.text:
            return f"“{self.text}” as {self.means}"
        return f"{self.key}: {self.means.replace('.', ' ')}".replace("_", " ")


@dataclass
class Attempt:
    """One try at making a query. `cost` grows with whatever makes the reading less likely."""

    schema: Schema
    decided: Mapping[str, str] = field(default_factory=dict)
    cost: float = 0

    def decide(self, topic: str, options: Mapping[str, float]) -> str:
        if self.decided.get(topic) not in options:
            raise Undecided(topic, options)
        return self.decided[topic]

    def attribute(self, term: Term) -> Attribute:
        return self.schema.types[term.type].attributes[term.attribute]

    def holds(self, term: Term, *kinds: str) -> bool:
        """Whether it is a column of one of these kinds: text, number, date or flag."""
        if term.kind != "column":
            return False
        return ("flag" if self.attribute(term).is_flag else self.attribute(term).kind) in kinds

    def is_amount(self, term: Term) -> bool:
        return term.kind == "series" or (self.holds(term, "number") and not self.attribute(term).is_code)

    def is_name(self, term: Term) -> bool:
        """Whether its column says which row, and not what kind of row."""
        type = self.schema.types[term.type]
        return term.attribute in ("label", type.key, *type.label_from, *type.traits.names)


def holds_years(attribute: Attribute) -> bool:
    if attribute.kind != "number" or not attribute.whole or attribute.low is None:
        return False
    named = any(word in attribute.name for word in ("year", "yr", "season", "born", "built", "founded"))
    return float(attribute.low) >= (1000 if named else 1800) and float(attribute.high or 0) <= 2100
