"""The numbers that a question is about, and the words that are still to be applied to them."""

from core.ask.parser.grammar.bounding import COMPARATIVES, RANKS
from core.ask.parser.grammar.constraints import in_unit
from core.ask.parser.grammar.roles import AVERAGES, Roles
from core.ask.parser.grammar.sentence import Sentence, Term, Unreadable, misfit, quoted
from core.ask.query import Bound, Condition, Measure

ORDERS = {
    **dict.fromkeys(("max", "peak", "most", "top", "rank", "more", "higher"), "highest"),
    **dict.fromkeys(("min", "least", "bottom", "fewer", "lower"), "lowest"),
    "first": "earliest",
    "last": "latest",
}
AGGREGATES = {kind: kind for kind in ("mean", "median", "stdev", "sum", "max", "min")} | {"peak": "max"}
_STATISTICS = {"mean": "daily mean", "max": "daily maximum", "min": "daily minimum", "peak": "annual peak"}


def aggregate_of(word: Term) -> str:
    return AGGREGATES.get(word.kind) or ("max" if ORDERS[word.kind] in ("highest", "latest") else "min")


class Quantity:
    """With `tally`, it is a count of rows or entities. A `level`, such as a rate, doesn't add up over time."""

    def __init__(self, sentence: Sentence, roles: Roles, measure: Measure) -> None:
        self._sentence, self._term, self._counted = sentence, roles.measured, roles.tally
        self.measure, self.series = measure, measure.series
        self.type = sentence.schema.types[measure.entity_type]
        self._attribute = attribute = self.type.attributes.get(measure.attribute or "")
        self.is_date = bool(attribute and attribute.kind == "date")
        of_rows = roles.focus.kind == "points" if roles.focus else roles.counting
        self.tally = of_rows or roles.tally or not (self.series or (attribute and attribute.kind != "text"))
        amounts = self._term is not None and sentence.is_series(self._term) and sentence.adds_up(self._term)
        self.level = not amounts if self.series else bool(attribute and self.type.is_level(attribute.name))
        self.grain = self.type.attributes[self.type.dates[0]].grain if self.type.dates else None
        self.bounded = bool(self._term and self._term.bounds)
        self.total, self.much = sentence.has("total"), sentence.has("much")
        words = sentence.free(*AVERAGES, *RANKS, *COMPARATIVES)
        for word in words:
            word.used = True
        self.words = [word for word in words if word.kind not in ("total", "much")]
        self._take_grain_words()

    @property
    def one_time(self) -> bool:
        """Whether the question is about one row of each thing."""
        periods = [period for term in self._sentence.terms for period in term.periods]
        length = len("YYYY-MM" if self.grain == "month" else "YYYY-MM-DD")
        return len(periods) == 1 and periods[0].first == periods[0].last and len(periods[0].first or "") >= length

    def take(self, *kinds: str) -> Term | None:
        word = next((word for word in self.words if word.kind in kinds), None)
        self.words = [other for other in self.words if other is not word]
        return word

    def take_place(self, rank: Term) -> int:
        """How many better ones "the second highest" passes over."""
        if (word := self._sentence.before(rank)).kind not in ("second", "third"):
            return 0
        word.used = True
        return 1 if word.kind == "second" else 2

    def take_statistic(self, *, keep: int) -> None:
        """In "highest mean flow" and "average peak flow", the last word picks the series."""
        if len(self.words) > keep and (name := _STATISTICS.get(self.words[-1].kind)) in self._statistics():
            self.words.pop()
            self._narrow(Condition(attribute="statistic", values=(name,)))

    def take_peaks(self) -> None:
        """Peaks that are counted are the annual ones."""
        if self.words and self.words[-1].kind == "peak":
            self.take_statistic(keep=0)

    def check_all_applied(self) -> None:
        if self.words:
            raise misfit(self.words)

    def usual(self, kind: str) -> str:
        """How a group's rows are made one number, when the question only says which group is to win."""
        if self.tally:
            return "count"
        if self.is_date or (kind in ("max", "peak", "min") and (self.level or not self.series)):
            return aggregate_of(Term(kind, ""))
        return "mean" if self.level or (kind in ("higher", "lower") and not self.series) else "sum"

    def implied(self) -> str | None:
        """The aggregate of a question that names none: "how much rain", "daily mean flow in March"."""
        whole = self.total or self.much or self._sentence.has("across")
        if whole and (not self.level or (self.one_time and not self.series)):
            return "sum"
        if self.one_time:
            return None
        if self.total:
            said = "These are rates or levels, which don't add up over time. Ask for their average, or for one date."
            raise Unreadable(said, status="ambiguous")
        if self.measure.periods and not self.level:
            return "sum"
        named = [term.values for term in self._sentence.free("value") if term.attribute == "statistic"]
        return next((kind for kind, name in _STATISTICS.items() if (name,) in named and kind != "peak"), None)

    def bound_rows(self) -> None:
        """Its limits pick the rows to use."""
        if self._term and self.bounded and self._attribute and not self._counted:
            bounds = in_unit(self._term, self._attribute.unit)
            self._narrow(Condition(attribute=self._attribute.name, bounds=bounds, negated=self._term.negated))

    def bound_to_some(self) -> None:
        """A day on which "it rained" has more than 0, not just a reading."""
        if self.series and not (self.level or self.bounded):
            self.measure = self.measure.model_copy(update={"bounds": (Bound(op=">", number=0),)})

    def bound_aggregate(self) -> tuple[Bound, ...]:
        """Its limits test the aggregate."""
        assert self._term
        if self._term.negated:
            raise Unreadable(f"Say the limit on {quoted([self._term.text])} without “not”.", [self._term.text])
        if not self.series or self._counted:
            return in_unit(self._term, self._attribute.unit if self._attribute else None)
        bounds, self.measure = self.measure.bounds, self.measure.model_copy(update={"bounds": ()})
        return bounds

    def _narrow(self, condition: Condition) -> None:
        self.measure = self.measure.model_copy(update={"conditions": (*self.measure.conditions, condition)})

    def _statistics(self) -> list[str]:
        held = self.type.attributes.get("statistic")
        return list(held.values.values()) if held and self.series else []

    def _take_grain_words(self) -> None:
        """Words such as "daily" may only say what the rows already are."""
        daily = tuple(name for name in self._statistics() if name.startswith("daily"))
        per_day = self.grain == "day" or (self._attribute and (self._attribute.unit or "").endswith("/d"))
        if (daily or per_day) and self._sentence.take("daily") and daily:
            self._narrow(Condition(attribute="statistic", values=daily))
        if self.grain == "month" and (self.level or self.tally):
            self._sentence.take("monthly")
        if self._sentence.free("yearly") and "annual peak" in self._statistics() and self.take("peak"):
            self._sentence.take("yearly")
            self._narrow(Condition(attribute="statistic", values=("annual peak",)))
