"""The words that compute, such as "highest", "average" and "how many", become a query's aggregate, groups and order."""

from dataclasses import dataclass
from typing import Any

from core.graph import constraints
from core.graph.bounding import COMPARATIVES, RANKS
from core.graph.query import Condition, Measure
from core.graph.roles import AVERAGES, GRAINS, Roles
from core.graph.sentence import Sentence, Term, Unreadable, quoted
from core.graph.units import is_rate

_ORDERS = dict.fromkeys(("max", "peak", "most", "top", "rank", "more", "higher"), "highest")
_ORDERS |= dict.fromkeys(("min", "least", "bottom", "fewer", "lower"), "lowest") | {
    "first": "earliest",
    "last": "latest",
}
_AGGREGATES = {"mean": "mean", "median": "median", "sum": "sum", "max": "max", "peak": "max", "min": "min"}
_EXTREMES = {"highest": "max", "lowest": "min", "earliest": "min", "latest": "max"}
_DATE_ORDERS = _ORDERS | {"first": "lowest", "last": "highest"}
_STATISTICS = {"mean": "daily mean", "max": "daily maximum", "min": "daily minimum", "peak": "annual peak"}
_GRAIN_OF = {4: "year", 7: "month", 10: "day"}
Fields = dict[str, Any]


@dataclass
class Shape:
    """What the question is about. With `keyed`, it lists or compares values of the subject's `attribute`."""

    roles: Roles
    subject: str
    attribute: str
    measure: Measure | None
    compared: Term | None
    keyed: bool


def plan_operations(sentence: Sentence, shape: Shape) -> Fields:
    """The fields of a `Step` that say what is computed. May narrow `shape.measure`."""
    if shape.measure is None:
        return _of_entities(sentence, shape)
    return _Planner(sentence, shape, shape.measure).fields()


def _of_entities(sentence: Sentence, shape: Shape) -> Fields:
    focus = shape.roles.focus
    if shape.roles.each:
        raise Unreadable(f"Say what to work out for each {shape.roles.each.text}.", [shape.roles.each.text])
    if shape.roles.counting:
        for word in sentence.free("total", "sum"):
            word.used = True
        distinct = sentence.has("distinct", "both", "every") or shape.attribute != "label"
        return {"output": "count", "distinct": distinct}
    if sentence.yes_or_no:
        return {"output": "exists"}
    return {"output": "list" if focus and focus.plural else "one"}


class _Planner:
    def __init__(self, sentence: Sentence, shape: Shape, measure: Measure) -> None:
        self._sentence, self._shape, self._roles, self._measure = sentence, shape, shape.roles, measure
        self._type = sentence.schema.types[measure.entity_type]
        held = self._type.attributes.get(measure.attribute or "")
        self._dated = bool(held and held.kind == "date")
        points = self._roles.focus and self._roles.focus.kind == "points"
        self._tally = bool(points or self._roles.tally or not (measure.series or held and held.kind != "text"))
        self._words = sentence.free(*AVERAGES, *RANKS, *COMPARATIVES)
        for word in self._words:
            word.used = True

    def fields(self) -> Fields:
        self._note_grain_words()
        group, asked = self._group()
        fields = self._grouped(group, asked) if group else self._single()
        if left := [word.text for word in self._words if word.kind not in ("total", "much")]:
            raise Unreadable(f"I could not fit {quoted(left)} into the question.", left)
        if fields.get("aggregate") is None and fields.get("combine") == "difference":
            fields["aggregate"] = self._usual("higher")
        self._shape.measure = self._measure
        return fields

    def _take(self, *kinds: str) -> Term | None:
        word = next((word for word in self._words if word.kind in kinds), None)
        self._words = [other for other in self._words if other is not word]
        return word

    def _group(self) -> tuple[str | None, bool]:
        """What the rows are grouped by, and whether the answer names groups, rather than giving their numbers."""
        roles, sentence = self._roles, self._sentence
        term = roles.each or roles.focus
        if roles.each and roles.focus and not roles.counting and roles.focus.kind != "points":
            raise Unreadable("I can group by only one thing at a time.", [roles.each.text])
        asked = not roles.each
        if term and term.kind in GRAINS:
            return self._grain(term.kind, term), asked
        if term and term.kind in ("when", "axis"):
            if self._measure.series and ("time" in self._type.axes) != (term.kind == "when"):
                raise Unreadable(f"These values have no {quoted([term.text])}.", [term.text])
            return "position" if self._measure.series else self._grain("position", term), asked
        if term and term.kind in ("type", "attribute"):
            return "entity", asked
        if self._shape.compared:
            choosing = any(word.kind in COMPARATIVES for word in self._words) or sentence.has("which")
            return "entity", choosing and any(word.kind in _ORDERS for word in self._words)
        period = next((t for t in sentence.terms if t.kind == "period" and len(t.periods) > 1), None)
        if period and (period.joint in ("or", "versus", "than") or sentence.has("difference", *COMPARATIVES)):
            grains = {_GRAIN_OF.get(len(p.first or "")) if p.first == p.last else None for p in period.periods}
            if len(grains) > 1 or not (grain := grains.pop()):
                raise Unreadable("I can compare only whole years, months or days.", [period.text])
            return grain, any(word.kind in COMPARATIVES for word in self._words)
        if word := sentence.take("monthly", "yearly"):
            return self._grain(word.kind.removesuffix("ly"), word), False
        return None, False

    def _grain(self, grain: str, word: Term) -> str:
        if "time" not in self._type.axes and len(self._type.dates) != 1:
            raise Unreadable(f"This has no one date to tell {quoted([word.text])} by.", [word.text])
        if grain == "day" and word.plural and self._own_grain() == "month" and word.text.lower() != "dates":
            raise Unreadable("These figures are by month, not by day.", [word.text], "not_found")
        return grain

    def _own_grain(self) -> str | None:
        return self._type.attributes[self._type.dates[0]].grain if self._type.dates else None

    def _note_grain_words(self) -> None:
        """ "Daily" and "monthly" may only say what the rows already are."""
        statistics = self._statistics()
        for word in self._sentence.free("daily", "monthly"):
            daily = [name for name in statistics if name.startswith("daily")]
            if word.kind == "daily" and daily:
                self._narrow(*daily)
            unit = self._type.attributes[self._measure.attribute].unit if self._measure.attribute else None
            per_day = bool(daily) or (unit or "").endswith("/d") or self._own_grain() == "day"
            word.used = per_day if word.kind == "daily" else self._own_grain() == "month" and self._is_level()
            word.used = word.used or (word.kind == "monthly" and self._own_grain() == "month" and self._tally)
        if self._sentence.free("yearly") and "annual peak" in statistics and self._take("peak"):
            self._sentence.take("yearly")
            self._narrow("annual peak")

    def _statistics(self) -> list[str]:
        held = self._type.attributes.get("statistic")
        return list(held.values.values()) if held and self._measure.series else []

    def _narrow(self, *statistics: str) -> None:
        self._add(Condition(attribute="statistic", values=statistics))

    def _add(self, condition: Condition) -> None:
        self._measure = self._measure.model_copy(update={"conditions": (*self._measure.conditions, condition)})

    def _take_statistic(self, keep: int) -> None:
        """In "highest mean flow" and "average peak flow", one of the words picks the series."""
        words = [word for word in self._words if word.kind not in ("total", "much")]
        if len(words) > keep and (name := _STATISTICS.get(words[-1].kind)) in self._statistics():
            self._words.remove(words[-1])
            self._narrow(name)

    def _is_level(self) -> bool:
        if not self._measure.series:
            return bool(self._measure.attribute) and self._type.is_level(self._measure.attribute or "")
        return not self._adds_up()

    def _adds_up(self) -> bool:
        """Whether the series is of amounts, like rain, which are worth a total."""
        wanted = self._measure.conditions[0] if self._measure.conditions else None
        members = (self._sentence.schema.entities[id] for id in self._type.ids)
        return bool(wanted) and any(
            ("sum" in str(e.attributes.get("statistic")) or "total" in str(e.attributes.get("description")).lower())
            and not is_rate(str(e.attributes.get("unit", "")))
            for e in members
            if wanted and e.axis == "time" and set(wanted.values) & set(e.texts(wanted.attribute))
        )

    def _one_time(self) -> bool:
        """Whether the question is about one row of each thing."""
        periods = [period for term in self._sentence.terms if term.kind == "period" for period in term.periods]
        size = 7 if self._own_grain() == "month" else 10
        return len(periods) == 1 and periods[0].first == periods[0].last and len(periods[0].first or "") >= size

    def _usual(self, word: str) -> str:
        """How a group's rows are made one number when the question only says which group is to win."""
        if self._tally:
            return "count"
        if self._dated or (word in ("max", "peak", "min") and not (self._measure.series and self._adds_up())):
            return _EXTREMES[_ORDERS[word]]
        return "mean" if self._is_level() or (word in ("higher", "lower") and not self._measure.series) else "sum"

    def _single(self) -> Fields:
        sentence, measured = self._sentence, self._roles.measured
        self._bound_rows()
        if (
            sentence.yes_or_no
            and (self._measure.bounds or not self._words)
            and not any(w.kind in _AGGREGATES for w in self._words)
        ):
            return {"aggregate": "count", "output": "exists"}
        if self._tally:
            if self._words and self._words[0].kind == "peak":
                self._take_statistic(0)
            self._take("sum")
            return {"aggregate": "count", "output": "value"}
        if edge := None if self._dated else self._take("first", "last"):
            return {"group_by": "position", "order": _ORDERS[edge.kind], "limit": 1, "output": "value"}
        self._take_statistic(1)
        if limit := sentence.take("limit"):
            word = self._take(*_ORDERS) or limit
            order = _ORDERS.get(word.kind, "highest")
            fields = {"aggregate": _EXTREMES[order], "order": order, "limit": int(limit.number), "output": "table"}
            return fields | {"group_by": "position" if self._measure.series or self._type.dates else "entity"}
        word = self._take(*_AGGREGATES, "most", "least", "top", *(("first", "last") if self._dated else ()))
        aggregate = word and (_AGGREGATES.get(word.kind) or _EXTREMES[_ORDERS[word.kind]])
        total = any(w.kind == "total" for w in self._words)
        if aggregate and total and self._is_level() and not self._measure.series and not self._one_time():
            return {"aggregate": "sum", "group_by": self._own_grain(), "combine": aggregate, "output": "value"}
        aggregate = aggregate or self._implied(total)
        if sentence.yes_or_no and measured and measured.bounds:
            return {"aggregate": aggregate, "having": self._having(), "output": "exists"}
        if not aggregate and measured and measured.plural and self._measure.attribute and not self._type.dates:
            if any(term.kind == "type" and term.plural for term in sentence.terms):
                return {"group_by": "entity", "output": "table"}
        return {"aggregate": aggregate, "output": "value"}

    def _implied(self, total: bool) -> str | None:
        """The aggregate of a question that names none: "how much rain", "daily mean flow in March"."""
        much = total or any(word.kind == "much" for word in self._words) or self._sentence.has("across")
        if much and (not self._is_level() or (self._one_time() and not self._measure.series)):
            return "sum"
        if total and not self._one_time():
            said = "These are rates or levels, which don't add up over time. Ask for their average, or for one date."
            raise Unreadable(said, ["total"], "ambiguous")
        named = [term.values for term in self._sentence.free("value") if term.attribute == "statistic"]
        kinds = [kind for kind, name in _STATISTICS.items() if (name,) in named and kind != "peak"]
        if self._measure.series and self._measure.periods and not self._one_time() and self._adds_up():
            return "sum"
        return kinds[0] if kinds and not self._one_time() else None

    def _bound_rows(self) -> None:
        """The measure's own bounds pick its rows, unless they test an aggregate."""
        term = self._roles.measured
        if term and term.bounds and self._measure.attribute and not self._roles.tally and not self._sentence.yes_or_no:
            bounds = constraints.in_unit(term, self._type.attributes[term.attribute].unit)
            self._add(Condition(attribute=term.attribute, bounds=bounds, negated=term.negated))

    def _having(self) -> tuple[Any, ...]:
        term = self._roles.measured
        assert term
        if term.negated:
            raise Unreadable(f"Say the limit on {quoted([term.text])} without “not”.", [term.text])
        if self._measure.series and not self._roles.tally:
            bounds, self._measure = self._measure.bounds, self._measure.model_copy(update={"bounds": ()})
            return bounds
        return constraints.in_unit(
            term, self._type.attributes[term.attribute].unit if term.attribute in self._type.attributes else None
        )

    def _grouped(self, group: str, asked: bool) -> Fields:
        sentence, roles = self._sentence, self._roles
        bounded = bool(roles.measured and roles.measured.bounds)
        if group in ("position", "day") or (
            group == "entity" and not asked and len(self._words) > 1 and not roles.each
        ):
            self._take_statistic(1)
        rank = None
        if asked and not (bounded and len(self._words) == 1 and self._words[0].kind in _AGGREGATES):
            rank = self._take("top", "bottom", "rank", *COMPARATIVES) or self._take(*_ORDERS)
        outer = None
        if not asked and len([w for w in self._words if w.kind != "much"]) + self._tally > 1:
            outer = self._take(*_AGGREGATES, "most", "least")
        if rank and rank.kind in ("top", "rank") and not any(w.kind in AVERAGES for w in self._words[1:]):
            self._take("most")
        if len([word for word in self._words if word.kind in _AGGREGATES]) > 1 or (
            rank and self._words and self._words[-1].kind == "peak" and group != "entity"
        ):
            self._take_statistic(0)
        word = None if self._tally else self._take(*_AGGREGATES)
        total = any(w.kind in ("total", "much") for w in self._words)
        aggregate = self._group_aggregate(group, word, rank, total)
        fields: Fields = {"group_by": group, "aggregate": aggregate}
        if bounded and (roles.tally or word or (total and aggregate == "sum")):
            fields["having"] = self._having()
        else:
            self._bound_rows()
        if rank:
            fields["order"] = (_DATE_ORDERS if self._dated else _ORDERS)[rank.kind]
            if group == "entity" and not self._dated and rank.kind in ("first", "last"):
                raise Unreadable(f"I could not fit {quoted([rank.text])} into the question.", [rank.text])
            limit = sentence.take("limit")
            whole = rank.kind == "rank" or sentence.has("rank")
            fields["limit"] = (
                int(limit.number)
                if limit
                else None
                if whole
                else 5
                if rank.kind == "top" and roles.focus and roles.focus.plural
                else 1
            )
        if sentence.take("difference"):
            return fields | {"combine": "difference", "output": "value", "order": None, "limit": None}
        if outer:
            return fields | {
                "combine": _AGGREGATES.get(outer.kind) or _EXTREMES[_ORDERS[outer.kind]],
                "output": "value",
            }
        if not asked:
            sentence.take("versus")
            return fields | {"output": "table"}
        sentence.take("versus")
        if roles.counting or (sentence.yes_or_no and not rank):
            return fields | {"output": "count" if roles.counting else "exists"}
        if not (rank or bounded or self._is_test(word)):
            return fields | {"aggregate": word and aggregate, "output": "table"}
        many = (roles.focus and roles.focus.plural and not rank) or fields.get("limit") != 1 and rank
        return fields | {"output": "list" if many else "one"}

    def _is_test(self, word: Term | None) -> bool:
        """ "Which sites have flow data in 2019" asks only where there are rows."""
        return not word and (
            self._tally
            or self._measure.series
            or bool(self._roles.measured and self._sentence.before(self._roles.measured).kind == "has")
        )

    def _group_aggregate(self, group: str, word: Term | None, rank: Term | None, total: bool) -> str | None:
        if self._tally:
            return "count"
        if word:
            return _AGGREGATES[word.kind]
        across_places = group == self._own_grain() or (group == "position" and not self._measure.series)
        if (
            self._is_level()
            and not self._measure.series
            and across_places
            and (total or (rank and rank.kind not in ("first", "last")))
        ):
            return "sum"
        if total and not self._is_level():
            return "sum"
        if rank and rank.kind in ("first", "last") and not self._dated:
            return "count"
        if rank:
            usual = self._usual("most" if total else rank.kind)
            return (
                _EXTREMES[_ORDERS[rank.kind]]
                if self._measure.series and (group == "position" or (group == "entity" and rank.kind in _AGGREGATES))
                else usual
            )
        roles = self._roles
        if (
            roles.each is None
            and roles.focus
            and (roles.counting or self._is_test(None) or roles.measured and roles.measured.bounds)
        ):
            return "count"
        if total and not self._one_time():
            return self._implied(total)
        return "sum" if not self._is_level() and (self._measure.series or roles.each) else self._implied(False)
