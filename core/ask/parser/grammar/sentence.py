"""One reading of a question, as a row of terms. A term is used up when a part of the query accounts for it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.ask.parser.lexicon import Lexicon, Sense
from core.ask.parser.mentions import Mention
from core.ask.query import Bound, Period
from core.ask.types import Status
from core.ask.units import is_rate

GRAINS = ("year", "month", "day")
# Roles that only hold a sentence together: left over, they can't change an answer.
HARMLESS = frozenset(
    "which list has and that by all across valid id distinct points describe to".split()  # noqa: SIM905
)


class Unreadable(Exception):
    """This reading makes no query. The message is for the user, and `words` are the ones at fault."""

    def __init__(self, message: str, words: Sequence[str] = (), status: Status = "not_understood") -> None:
        super().__init__(message)
        self.words, self.status = tuple(words), status


@dataclass(eq=False, slots=True)
class Term:
    """A `Meaning` while it is joined to its neighbours. `tight` is true if no word or comma parts it from the last.

    `lead` is the phrase just before it, in lower case, though that may be a filler.
    """

    kind: str
    text: str
    type: str = ""
    attribute: str = ""
    values: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    number: float = 0
    unit: str = ""
    periods: tuple[Period, ...] = ()
    plural: bool = False
    tight: bool = True
    lead: str = ""
    used: bool = False
    negated: bool = False
    bounds: tuple[Bound, ...] = ()
    # For a list of values: the items, and the word that joined them.
    items: tuple["Term", ...] = ()
    joint: str = ""


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f"“{word}”" for word in dict.fromkeys(words))


def misfit(terms: Iterable[Term]) -> Unreadable:
    words = [term.text for term in terms if term.text]
    return Unreadable(f"I could not fit {quoted(words)} into the question.", words)


def _is_closed(said: Sequence[str]) -> bool:
    """“Do you have the rig count?” and "is there a list of…?" only look as if yes or no would do."""
    text = " ".join(said)
    if re.search(r"^(do you have|have you got) the\b|\ba list\b|\b(list|name|show|give)( me)? (them|those)\b", text):
        return False
    opens = {*said[:1]} & {"is", "are", "was", "were", "do", "does", "did", "has", "have"}
    return bool(opens or {*said} & {"if", "whether"})


class Sentence:
    """`said` is every phrase in lower case, fillers too."""

    def __init__(self, terms: list[Term], lexicon: Lexicon, said: Sequence[str] = ()) -> None:
        self.terms, self.lexicon, self.schema, self.said = terms, lexicon, lexicon.schema, said
        self.yes_or_no = _is_closed(said) and not self.has("which", "count", "much")

    @classmethod
    def of(cls, mentions: Sequence[Mention], senses: Sequence[Sense], lexicon: Lexicon) -> "Sentence":
        terms, tight, said = [], True, [mention.text.lower() for mention in mentions]
        for mention, sense, lead in zip(mentions, senses, ["", *said], strict=False):
            tight = tight and not mention.comma
            for m in sense.meanings:
                if m.kind != "filler":
                    periods = (m.period,) if m.period else ()
                    fields = m.type, m.attribute, m.values, m.words, m.number, m.unit, periods
                    terms.append(Term(m.kind, mention.text, *fields, plural=mention.plural, tight=tight, lead=lead))
                tight = m.kind != "filler"
        asked = any(term.kind in ("type", "attribute", "unit_of") for term in terms)
        ends_in = said[-1] == "in" or said[-2:] == ["in", "what"]  # "What is GR measured in?"
        if ends_in and not asked and (verbs := [n for n, term in enumerate(terms) if term.kind == "has"]):
            terms[verbs[-1]] = Term("attribute", "in", words=("unit",))
        return cls(terms, lexicon, said)

    def free(self, *kinds: str) -> list[Term]:
        return [term for term in self.terms if term.kind in kinds and not term.used]

    def has(self, *kinds: str) -> bool:
        return any(term.kind in kinds for term in self.terms)

    def take(self, *kinds: str) -> Term | None:
        """Use up the first free term of these kinds."""
        for term in self.free(*kinds):
            term.used = True
            return term
        return None

    def after(self, term: Term, *skipped: str) -> Term:
        """The next term that is not of a skipped kind; past the end, one of the kind ""."""
        later = self.terms[self.terms.index(term) + 1 :]
        return next((other for other in later if other.kind not in skipped), Term("", "", tight=False))

    def before(self, term: Term, *skipped: str) -> Term:
        earlier = reversed(self.terms[: self.terms.index(term)])
        return next((other for other in earlier if other.kind not in skipped), Term("", "", tight=False))

    def drop(self, *terms: Term) -> None:
        for term in terms:
            if term in self.terms:
                following = self.after(term)
                following.tight = following.tight and term.tight
                self.terms.remove(term)

    def is_series(self, term: Term) -> bool:
        """Whether it names a kind of series, such as gamma ray or discharge."""
        named = term.kind == "value" and term.attribute in ("label", "description")
        return named and bool(self.schema.types[term.type].axes)

    @property
    def has_series(self) -> bool:
        return any(map(self.is_series, self.terms))

    def has_series_along(self, axis: str) -> bool:
        return any(self.is_series(term) and axis in self.schema.types[term.type].axes for term in self.terms)

    def adds_up(self, term: Term) -> bool:
        """Whether it names a series of amounts, like rain."""
        type = self.schema.types[term.type]
        return any(
            {"sum", "total"} & set(" ".join(e.texts("statistic") + e.texts("description")).replace(",", "").split())
            and not any(map(is_rate, e.texts("unit")))
            for e in map(self.schema.entities.__getitem__, type.ids if "time" in type.axes else ())
            if set(term.values) & set(e.texts(term.attribute))
        )

    def holds(self, term: Term, *kinds: str) -> bool:
        """Whether it is an attribute of one of these kinds."""
        return term.kind == "attribute" and self.schema.types[term.type].attributes[term.attribute].kind in kinds

    def check_all_used(self) -> None:
        if (
            any(term.items for term in self.terms)
            or self.has("every", "all")
            or sum(t.kind == "value" for t in self.terms) > 1
        ):
            self.take("both")
        if left := [term for term in self.terms if not term.used and term.kind not in HARMLESS]:
            raise misfit(left)
