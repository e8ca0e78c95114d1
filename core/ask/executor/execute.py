"""A typed query is run: select, measure, group, order, and take the value."""

import statistics
from collections.abc import Callable, Sequence

from core.ask.executor.listing import of_subjects, with_tests
from core.ask.executor.outcome import Outcome
from core.ask.executor.ranking import COMPARISONS, rank
from core.ask.executor.refusal import NoAnswer
from core.ask.executor.selection import Scope, Selector, routes_between
from core.ask.query import Condition, Measure, Query, Step
from core.ask.schema import RowSet
from core.ask.schema.attributes import number_text
from core.ask.units import convert
from core.records.graph import moment_text

__all__ = ["Outcome", "execute"]

_COMBINED: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": sum, "mean": statistics.fmean, "median": statistics.median, "min": min, "max": max,
    "difference": lambda pair: abs(pair[0] - pair[1]), "change": lambda pair: pair[1] - pair[0],
}  # fmt: skip
_OF_TWO = ("difference", "change")


def execute(selector: Selector, query: Query) -> Outcome:
    outcome = Outcome()
    try:
        among = _among(selector, query, outcome)
        _run(selector, Scope(with_tests(query), among), outcome)
        if query.versus:
            other = Outcome()
            _run(selector, Scope(query.versus, among if query.versus.entity_type == query.entity_type else None), other)
            _compare(query, outcome, other)
    except NoAnswer as refusal:
        outcome.status, outcome.problem, outcome.value, outcome.unit = refusal.status, str(refusal), None, None
    return outcome


def _among(selector: Selector, query: Query, outcome: Outcome) -> RowSet | None:
    """The rows that the first step leads to. One that gives a column's value leads to all rows with that value."""
    if query.among is None:
        return None
    first, start = Outcome(), query.among.entity_type
    _run(selector, Scope(query.among), first)
    outcome.ran(first.sql)
    outcome.notes += first.notes
    if query.among.measure is None and query.among.attribute != "label" and first.value is not None:
        values = first.value if isinstance(first.value, list) else [first.value]
        shared = tuple(value if isinstance(value, str) else number_text(value) for value in values)
        first.subjects = selector.matching(start, [Condition(attribute=query.among.attribute, values=shared)])
    if start == query.entity_type or first.subjects is None:
        return first.subjects
    return selector.schema.follow(first.subjects, routes_between(selector.schema, start, query.entity_type))


def _run(selector: Selector, scope: Scope, outcome: Outcome) -> None:
    step = scope.step
    outcome.subjects = selector.subjects(scope)
    _check_names(selector, step)
    outcome.notes += _notes_on_empty_cells(selector, step, outcome.subjects)
    if step.measure is None:
        outcome.value = of_subjects(selector, scope, outcome)
        return
    rank(selector, scope, step.measure, outcome)
    if step.output == "unit":
        if not (outcome.measured and outcome.measured.unit):
            raise NoAnswer("The data gives no unit for that.")
        outcome.value = outcome.measured.unit
    elif step.group_by is None:
        _take_number(selector, step, step.measure, outcome)
    else:
        _take_groups(selector, step, step.measure, outcome)


def _check_names(selector: Selector, step: Step) -> None:
    """Words that each name something may name nothing together, as a river and a town that it doesn't pass."""
    for type, conditions in [(step.entity_type, step.conditions), *((k.entity_type, k.conditions) for k in step.links)]:
        names = selector.schema.types[type].traits.names
        named = [
            c for c in conditions if (c.contains or c.attribute in names) and not (c.negated or c.either or c.tested)
        ]
        if len(named) > 1 and not selector.matching(type, named):
            raise NoAnswer("Nothing in the data has that name.")


def _notes_on_empty_cells(selector: Selector, step: Step, subjects: RowSet) -> list[str]:
    """People differ on whether a row with no deck is "not on deck C", so the answer says that it is."""
    notes = []
    for condition in (c for c in step.conditions if c.negated and (c.values or c.contains) and not c.of):
        attribute = subjects.type.attributes[condition.attribute]
        if attribute.name != "label" and attribute.empty and not attribute.many:
            blank = selector.matching(step.entity_type, [Condition(attribute=attribute.name, negated=True)])
            if count := len(subjects.within(blank.mask)):
                notes.append(f"This takes in {count:,} with no {attribute.name.replace('_', ' ')}.")
    return notes


def _compare(query: Query, outcome: Outcome, other: Outcome) -> None:
    outcome.ran(other.sql)
    outcome.notes = list(dict.fromkeys(outcome.notes + other.notes))
    one, two = outcome.value, other.value
    if not (isinstance(one, int | float) and isinstance(two, int | float)):
        raise NoAnswer("Each side of a comparison must be one number.", "ambiguous")
    if outcome.unit and other.unit and (two := convert(two, other.unit, outcome.unit)) is None:
        raise NoAnswer(f"One side is in {outcome.unit} and the other in {other.unit}.", "ambiguous")
    outcome.sides = one, two
    own, theirs = outcome.deciding or outcome.subjects, other.deciding or other.subjects
    if own is not None and theirs is not None and own.type is theirs.type and not own.type.axes:
        outcome.deciding = RowSet(own.type, own.mask | theirs.mask)
    if query.compare in (">", "<"):
        outcome.value, outcome.unit = "yes" if COMPARISONS[query.compare](one, two) else "no", None
    elif query.compare == "difference":
        digits = 13 - len(str(int(max(abs(one), abs(two)))))  # The sides' last digits are not exact.
        outcome.value = _plain(round(one - two, max(digits, 2)) if max(abs(one), abs(two)) >= 1 else one - two)
    elif two == 0:
        raise NoAnswer("The second number is 0, so there is no ratio.")
    elif query.compare == "ratio":
        outcome.value, outcome.unit = _plain(one / two), None
    else:
        outcome.value, outcome.unit = _plain(100 * (one - two) / abs(two)), "%"


def _plain(number: float) -> int | float:
    return int(number) if float(number).is_integer() else float(f"{number:.15g}")


def _take_number(selector: Selector, step: Step, measure: Measure, outcome: Outcome) -> None:
    numbers = [group.value for group in outcome.groups]
    if step.output == "exists":
        met = any(all(COMPARISONS[b.op](n, b.number) for b in step.having) if step.having else n > 0 for n in numbers)
        outcome.value = "yes" if met else "no"
    elif not numbers:
        raise NoAnswer("No value in the data meets that.")
    else:
        _set_number(selector, step, measure, outcome, numbers[0])


def _set_number(selector: Selector, step: Step, measure: Measure, outcome: Outcome, number: float) -> None:
    if _gives_dates(selector, step, measure):
        outcome.value = moment_text(number)
        return
    number, outcome.unit = _in_wanted_unit(step, number, outcome.group_unit)
    outcome.value = int(number) if float(number).is_integer() else number


def _gives_dates(selector: Selector, step: Step, measure: Measure) -> bool:
    attribute = selector.schema.types[measure.entity_type].attributes.get(measure.attribute or "")
    return bool(attribute and attribute.kind == "date" and not measure.operands) and step.aggregate not in (
        "count",
        "share",
    )


def _in_wanted_unit(step: Step, number: float, unit: str | None) -> tuple[float, str | None]:
    if not (step.unit and unit):
        return number, unit
    converted, zero = convert(number, unit, step.unit), convert(0, unit, step.unit)
    if converted is None or zero is None:
        return number, unit
    if step.combine in _OF_TWO or step.aggregate == "stdev":  # A difference of temperatures has no offset.
        converted -= zero
    return converted, unit if convert(1, unit, step.unit) == 1 else step.unit


def _take_groups(selector: Selector, step: Step, measure: Measure, outcome: Outcome) -> None:
    kept, type = outcome.kept, selector.schema.types[measure.entity_type]
    if step.output in ("count", "exists"):
        outcome.value = len(kept) if step.output == "count" else "yes" if kept else "no"
    elif step.output == "list":
        outcome.value = [group.key for group in kept]
    elif not kept:
        raise NoAnswer("Nothing in the data meets all of that.")
    elif step.output == "table" and len(kept) > 1:
        outcome.unit = _in_wanted_unit(step, 0, outcome.group_unit)[1]
        spelt = moment_text if _gives_dates(selector, step, measure) else "{:.12g}".format
        outcome.value = [f"{g.key}: {spelt(_in_wanted_unit(step, g.value, outcome.group_unit)[0])}" for g in kept]
    elif step.output in ("value", "table"):
        if step.combine in _OF_TWO and len(kept) != 2:
            raise NoAnswer(f"A difference needs two things, and this names {len(kept)}.", "ambiguous")
        if step.group_by == "position" and outcome.measured and len(outcome.measured.ids) > 1 and measure.series:
            raise NoAnswer(f"That matches {len(outcome.measured.ids)} series. Name one.", "ambiguous")
        _set_number(selector, step, measure, outcome, _COMBINED[step.combine or "max"]([g.value for g in kept]))
    elif len(kept) > 1:
        outcome.value = [group.key for group in kept]
    elif step.group_by == "position" and outcome.measured and _lies_along_depth(outcome.measured.ids):
        units = {entity.units.get("axis") for entity in type.entities(outcome.measured.ids.rows())}
        unit = units.pop() if len(units) == 1 else None
        outcome.value, outcome.unit = _in_wanted_unit(step, float(kept[0].key), unit)
    else:
        outcome.value = kept[0].key


def _lies_along_depth(series: RowSet) -> bool:
    return bool(series.type.axes) and all(entity.axis != "time" for entity in series.type.entities(series.rows()))
