"""Which entities a query is about. The store tests the conditions on all of them, and links follow the edges."""

import math
from collections.abc import Iterable, Sequence

from core.ask.parser.tokens import phrase
from core.ask.query import Bound, Condition, Link, Period, Step
from core.ask.schema import Schema
from core.ask.types import Status
from core.records.graph import attribute_field, value_key
from core.store.base import Index
from core.store.filters import Filter
from core.store.graph import Range
from core.text import keyword


class NoAnswer(Exception):
    """The query is sound, but the data gives it no one value. The message is for the user."""

    def __init__(self, message: str, status: Status = "not_found") -> None:
        super().__init__(message)
        self.status = status


def bounds_range(bounds: Iterable[Bound]) -> Range:
    lows, highs = [], []
    for bound in bounds:
        if bound.op in (">", ">=", "="):
            lows.append(math.nextafter(bound.number, math.inf) if bound.op == ">" else bound.number)
        if bound.op in ("<", "<=", "="):
            highs.append(math.nextafter(bound.number, -math.inf) if bound.op == "<" else bound.number)
    return Range(max(lows, default=None), min(highs, default=None))


def period_range(period: Period, *, monthly: bool = False) -> Range:
    """A month's figure is dated to no day, so with `monthly` a period from the 1st takes it in."""
    first = period.first[:7] if monthly and period.first and period.first[7:] == "-01" else period.first
    low, high = ("".join(filter(str.isdigit, end or "")) for end in (first, period.last))
    return Range(float(low.ljust(14, "0")) if low else None, float(high.ljust(14, "9")) if high else None)


def within(number: float, span: Range) -> bool:
    return (span.at_least is None or number >= span.at_least) and (span.at_most is None or number <= span.at_most)


class Selector:
    def __init__(self, index: Index, schema: Schema) -> None:
        self.index, self.schema = index, schema

    def subjects(self, step: Step) -> set[str]:
        ids = self.matching(step.entity_type, step.conditions)
        # The first link picks the entities themselves, so that namesakes from elsewhere are not among the sources.
        first = next((link for link in step.links if not (link.lacks or link.every)), None)
        for link in step.links:
            ids = self._linked(step, ids, link.model_copy(update={"by_value": False}) if link is first else link)
        return ids

    def matching(self, type: str, conditions: Sequence[Condition]) -> set[str]:
        ids = set(self.schema.types[type].ids)
        for condition in conditions:
            passing = self._passing(type, condition)
            if condition.negated and (condition.bounds or condition.periods):  # An unknown height is not "not above".
                ids &= self._passing(type, Condition(attribute=condition.attribute))
            ids = ids - passing if condition.negated else ids & passing
        return ids

    def filters(self, type: str, ids: set[str]) -> list[Filter]:
        whole = len(ids) == len(self.schema.types[type].ids)
        return [Filter("entity_type", frozenset([keyword(type)])) if whole else Filter("id", frozenset(ids))]

    def _passing(self, type: str, condition: Condition) -> set[str]:
        members, field = self.schema.types[type], attribute_field(condition.attribute)
        attribute = members.attributes[condition.attribute]
        if attribute.mixed and condition.bounds:
            numbers = ((id, self.schema.number(id, attribute.name)) for id in members.ids)
            return {id for id, n in numbers if n is not None and within(n, bounds_range(condition.bounds))}
        if attribute.kind == "text" or condition.values:
            texts = [
                *condition.values,
                *(text for part in condition.contains for text in attribute.holding(phrase(part))),
            ]
            any_text = not (condition.values or condition.contains)
            choices = [Filter(field, frozenset(attribute.values if any_text else map(value_key, texts)))]
        else:
            monthly = attribute.kind == "date" and attribute.grain == "month"
            spans = [period_range(period, monthly=monthly) for period in condition.periods]
            choices = [Filter(field, None, s.at_least, s.at_most) for s in spans or [bounds_range(condition.bounds)]]
        of_type = Filter("entity_type", frozenset([keyword(type)]))
        found = {id for choice in choices for id in self.index.ids([of_type, choice])}
        if condition.attribute == "label":
            namesakes = (id for id, name in self.schema.namesakes.items() if name in condition.values)
            found |= {id for id in namesakes if self.schema.entities[id].type == type}
        return found

    def _linked(self, step: Step, ids: set[str], link: Link) -> set[str]:
        others = self.matching(link.entity_type, link.conditions)
        outgoing = link.incoming if link.entity_type == step.entity_type else None

        def joined(some: Iterable[str]) -> set[str]:
            reached = self.schema.reach(some, link.entity_type, step.entity_type, link.relation, outgoing)
            if not link.by_value:
                return reached & ids
            values = {text for id in reached for text in self.schema.keys(id, step.attribute)}
            return {id for id in ids if not values.isdisjoint(self.schema.keys(id, step.attribute))}

        passing = ids.intersection(*(joined([id]) for id in others)) if link.every and others else joined(others)
        return ids - passing if link.lacks else passing
