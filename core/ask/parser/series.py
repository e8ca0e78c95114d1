"""A series of numbers as the measure: which stretch of it is meant, and which of its values."""

from core.ask.parser.terms import Attempt, Term, Terms, misfit
from core.ask.query import Bound, Condition, Measure, Period
from core.ask.units import convert

_DOWNWARDS = {"above": "<", "below": ">"}


def series_measure(series: Term, terms: Terms, attempt: Attempt) -> tuple[Measure, list[Term]]:
    """The measure, and the terms that it leaves."""
    type = attempt.schema.types[series.type]
    units = {unit for entity in type.members if entity.label in series.values for unit in entity.texts("unit")}
    conditions = [Condition(attribute="label", values=series.values)]
    periods, depths, bounds, rest = list[Period](), list[Bound](), list[Bound](), list[Term]()
    depth_unit, gaps = None, False
    for term in terms:
        if term.kind in ("gaps", "valid", "points", "axis"):
            gaps |= term.kind == "gaps"
        elif term.kind == "grain" and (variants := type.traits.variant_words.get(term.text.lower())):
            conditions.append(Condition(attribute=type.traits.variant, values=variants))
        elif term.kind == "filter" and term.column == series.column and term.values != series.values:
            raise misfit(term)  # One series is not filtered by another.
        elif term.kind not in ("limit", "number", "period"):
            rest.append(term)
        elif term.negated or (term.items and term.role != "between" and not term.periods):
            raise misfit(term)
        elif "time" in type.axes and term.periods and not term.unit:
            periods += term.periods
        elif "depth" in type.axes and _is_depth(term, units, attempt):
            own = term.bounds or (Bound(op="=", number=term.number),)
            depths += [b.model_copy(update={"op": _DOWNWARDS.get(term.text.split()[0].lower(), b.op)}) for b in own]
            depth_unit = term.unit or depth_unit
        else:
            bounds += _in_unit(term, units)
    if series.role == "zero":
        bounds.append(Bound(op="=", number=0))
    if len(periods) > 1 and sum(bool(term.periods) for term in terms) > 1:
        raise misfit(*(term for term in terms if term.periods))
    measure = Measure(
        entity_type=type.name,
        conditions=tuple(conditions),
        series=True,
        periods=tuple(periods),
        depths=tuple(depths),
        depth_unit=depth_unit,
        bounds=tuple(bounds),
        gaps=gaps,
    )
    return measure, rest


def _is_depth(test: Term, units: set[str], attempt: Attempt) -> bool:
    if test.kind == "period":
        return False
    if test.follows == "axis" or test.led_by("at"):
        return True
    if test.unit:
        return convert(1, test.unit, "m") is not None and not any(convert(1, test.unit, unit) for unit in units)
    if test.role == "between" and test.follows in ("series", "points") and not test.led_by("from"):
        return attempt.decide("the range", {"of values": 0, "of depths": 0}) == "of depths"
    return test.role == "between"


def _in_unit(test: Term, units: set[str]) -> list[Bound]:
    if not test.bounds or (test.unit and len(units) != 1):
        raise misfit(test)
    numbers = [convert(b.number, test.unit, min(units)) if test.unit else b.number for b in test.bounds]
    if None in numbers:
        raise misfit(test)
    return [bound.model_copy(update={"number": n}) for bound, n in zip(test.bounds, numbers, strict=True)]
