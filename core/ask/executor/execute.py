"""A typed query is run: select, measure, group, order, and take the value."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from core.ask.executor.aggregates import OF_ALL_VALUES, Measured, measure_rows
from core.ask.executor.selection import NoAnswer, Selector, bounds_range, within
from core.ask.query import Measure, Query, Step
from core.ask.types import AnswerValue, Group, Status
from core.ask.units import convert
from core.records.graph import moment_text
from core.store.graph import Stats

_COMBINED: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": sum, "mean": statistics.fmean, "median": statistics.median, "min": min, "max": max,
    "difference": lambda pair: abs(pair[0] - pair[1]), "change": lambda pair: pair[1] - pair[0],
}  # fmt: skip
_OF_TWO = ("difference", "change")


@dataclass
class Outcome:
    """`subjects` are the entities behind the value. `groups` are all of them in order, and `kept` those that won."""

    status: Status = "answered"
    problem: str = ""
    value: AnswerValue = None
    unit: str | None = None
    subjects: set[str] = field(default_factory=set)
    measured: Measured | None = None
    groups: list[Group] = field(default_factory=list)
    kept: list[Group] = field(default_factory=list)
    group_unit: str | None = None

    @property
    def one_row_each(self) -> bool:
        return bool(self.groups) and all(group.rows == 1 for group in self.groups)


def execute(selector: Selector, query: Query) -> Outcome:
    outcome = Outcome()
    try:
        outcome.subjects = selector.subjects(query)
        if query.among:
            first = Outcome(subjects=selector.subjects(query.among))
            _run(selector, query.among, first)
            start, end = query.among.entity_type, query.entity_type
            outcome.subjects &= first.subjects if start == end else selector.schema.reach(first.subjects, start, end)
        _run(selector, query, outcome)
    except NoAnswer as refusal:
        outcome.status, outcome.problem, outcome.value, outcome.unit = refusal.status, str(refusal), None, None
    return outcome


def _run(selector: Selector, step: Step, outcome: Outcome) -> None:
    _check_names(selector, step)
    if step.measure is None:
        outcome.value = _of_subjects(selector, step, outcome.subjects)
        return
    measured = outcome.measured = measure_rows(selector, step, step.measure, outcome.subjects)
    _check_rows(selector, step, step.measure, outcome)
    if step.output == "unit":
        if not measured.unit:
            raise NoAnswer("The data gives no unit for that.")
        outcome.value = measured.unit
        return
    _check_unit(step, step.measure, measured.unit)
    outcome.groups = _groups(step, step.measure, measured)
    outcome.group_unit = None if step.aggregate == "count" else measured.unit
    if step.group_by is None:
        _take_number(selector, step, step.measure, outcome)
        return
    outcome.kept = _kept(step, outcome.groups)
    if step.group_by == "entity":
        outcome.subjects = {id for group in outcome.kept for id in measured.members[group.key]}
    _take_groups(selector, step, step.measure, outcome)


def _check_names(selector: Selector, step: Step) -> None:
    """Words that each name something may name nothing together, as a river and a town that it doesn't pass."""
    for type, conditions in [(step.entity_type, step.conditions), *((k.entity_type, k.conditions) for k in step.links)]:
        named = [c for c in conditions if not c.negated and (c.contains or c.attribute in ("name", "stream"))]
        if len(named) > 1 and not selector.matching(type, named):
            raise NoAnswer("Nothing in the data has that name.")


def _of_subjects(selector: Selector, step: Step, ids: set[str]) -> AnswerValue:
    schema = selector.schema
    if step.output == "exists":
        return "yes" if ids else "no"
    if step.output == "all":
        given = [condition for condition in step.conditions if step.links or condition.attribute == "label"]
        return "yes" if ids and ids == selector.matching(step.entity_type, given) else "no"
    # A table's edges are all there are, but a download may just have left out a site's series.
    for link in step.links if not ids and schema.types[step.entity_type].domain else ():
        others = selector.matching(link.entity_type, link.conditions)
        if len(others) == 1 and not (
            link.lacks or link.relation or schema.reach(others, link.entity_type, step.entity_type)
        ):
            raise NoAnswer(f"The data holds none for {schema.entities[min(others)].label}.")
    if step.output == "count" and not step.distinct:
        found = selector.index.graph().summarise(selector.filters(step.entity_type, ids), None)
        return found[None].n if found else 0
    texts = sorted({text for id in ids for text in schema.entities[id].texts(step.attribute)})
    if ids and not texts:
        raise NoAnswer(f"The data gives no {step.attribute.replace('_', ' ')} for that.")
    if step.attribute == "label" and len(apart := _names(selector, ids)) > len(texts):
        if step.output == "count":
            raise NoAnswer(f"There are {len(apart):,}, with {len(texts):,} different names.", "ambiguous")
        texts = apart
    if step.output == "count":
        return len(texts)
    if step.output == "one" and not texts:
        raise NoAnswer("Nothing in the data meets all of that.")
    return texts[0] if step.output == "one" and len(texts) == 1 else texts


def _names(selector: Selector, ids: set[str]) -> list[str]:
    """Labels, with an id beside those that stand for more than one of these entities."""
    names: dict[str, set[str]] = {}
    for id in ids:
        names.setdefault(selector.schema.entities[id].label, set()).add(selector.schema.name(id))
    return sorted(name for label, some in names.items() for name in (some if len(some) > 1 else [label]))


def _check_rows(selector: Selector, step: Step, measure: Measure, outcome: Outcome) -> None:
    """Where there are no rows to test, the answer is not "none" or 0: it is not in the data."""
    measured = outcome.measured
    assert measured
    dated = bool(measure.periods or measure.depths) or any(c.periods for c in (*step.conditions, *measure.conditions))
    if measured.groups or (step.output == "exists" and not (dated and _is_bounded(step, measure))):
        return
    if step.aggregate == "count" and not (measure.series or measure.attribute or dated):
        return
    if measure.series and measured.ids and step.aggregate == "count" and not dated:
        return
    if _is_bounded(step, measure) or measure.gaps:
        conditions = tuple(c for c in measure.conditions if not c.bounds)
        loose = measure.model_copy(update={"conditions": conditions, "bounds": (), "gaps": False})
        if measure_rows(selector, step, loose, outcome.subjects).groups:
            return
    raise NoAnswer(
        f"The data has no such values{' in that range' if dated and (measured.ids or not measure.series) else ''}."
    )


def _is_bounded(step: Step, measure: Measure) -> bool:
    return bool(measure.bounds or step.having) or any(condition.bounds for condition in measure.conditions)


def _groups(step: Step, measure: Measure, measured: Measured) -> list[Group]:
    found = dict(measured.groups)
    ranked = step.having or step.order or step.combine or step.output == "table"
    if step.aggregate == "count" and (step.group_by is None or (ranked and (measure.gaps or not measure.series))):
        found = dict.fromkeys(measured.members or ([] if step.group_by else [None]), Stats(0, 0, 0, 0)) | found
    compared = any(c.attribute == step.attribute and c.values and not c.negated for c in step.conditions)
    if compared and (step.order or step.combine) and (missing := [str(k) for k in measured.members if k not in found]):
        raise NoAnswer(f"The data has no such values for {', '.join(missing)}, so I can't compare them.")
    periods = [*measure.periods, *(period for c in (*step.conditions, *measure.conditions) for period in c.periods)]
    if step.group_by in ("year", "month", "day") and 0 < len(found) < len(periods):
        raise NoAnswer("The data has no such values for one of those dates, so I can't compare them.")
    if step.aggregate is None and any(stats.min != stats.max for stats in found.values()):
        _refuse_many(measured)
    return [Group(key or "", _value(step, measured, key, stats), stats.n) for key, stats in found.items()]


def _check_unit(step: Step, measure: Measure, unit: str | None) -> None:
    depth = measure.series and step.group_by == "position" and step.output == "one"
    if step.unit and convert(1, unit or "", step.unit) is None and not (depth and convert(1, step.unit, "m")):
        held = f"are in {unit}" if unit else "have no known unit"
        raise NoAnswer(f"The values {held}, which I can't give in {step.unit}.", "not_understood")


def _value(step: Step, measured: Measured, key: str | None, stats: Stats) -> float:
    if key in measured.spreads and step.aggregate in OF_ALL_VALUES:
        return measured.spreads[key]
    if step.aggregate in ("sum", "mean"):  # Stores add in different orders, which must not break a tie.
        return float(f"{stats.sum / (stats.n if step.aggregate == 'mean' else 1):.13g}")
    return stats.n if step.aggregate == "count" else stats.min if step.aggregate == "min" else stats.max


def _refuse_many(measured: Measured) -> None:
    every = measured.groups.values()
    low, high, n = min(s.min for s in every), max(s.max for s in every), sum(s.n for s in every)
    raise NoAnswer(
        f"That matches {n:,} values, from {low:,.10g} to {high:,.10g}{f' {measured.unit}' if measured.unit else ''}. "
        "Ask for their average, highest, lowest or sum, or narrow it to one.",
        "ambiguous",
    )


def _kept(step: Step, groups: list[Group]) -> list[Group]:
    """Sorts `groups` too."""
    groups.sort(key=lambda group: (_position(group.key), group.key), reverse=step.order == "latest")
    if step.order in ("highest", "lowest"):
        groups.sort(key=lambda group: group.value, reverse=step.order == "highest")
    kept = [group for group in groups if within(group.value, bounds_range(step.having))]
    if step.beyond:
        if (rival := next((group for group in groups if group.key == step.beyond), None)) is None:
            if any(group.key.startswith(f"{step.beyond} (") for group in groups):
                raise NoAnswer(f"Several have the name {step.beyond}. Give the id of one.", "ambiguous")
            raise NoAnswer(f"The data has no such values for {step.beyond}, so I can't compare with it.")
        sign = 1 if step.order == "highest" else -1
        kept = [group for group in kept if sign * (group.value - rival.value) > 0]
    kept = kept[step.skip :]
    if step.order and step.limit and len(kept) > step.limit:
        tied = step.order in ("highest", "lowest")
        return [g for n, g in enumerate(kept) if n < step.limit or (tied and g.value == kept[step.limit - 1].value)]
    return kept


def _position(key: str) -> float:
    try:
        return float(key) if "." in key else 0
    except ValueError:
        return 0


def _take_number(selector: Selector, step: Step, measure: Measure, outcome: Outcome) -> None:
    numbers = [group.value for group in outcome.groups]
    if step.output == "exists":
        met = any(within(n, bounds_range(step.having)) if step.having else n > 0 for n in numbers)
        outcome.value = "yes" if met else "no"
    elif not numbers:
        raise NoAnswer("No value in the data meets that.")
    else:
        _set_number(selector, step, measure, outcome, numbers[0])


def _set_number(selector: Selector, step: Step, measure: Measure, outcome: Outcome, number: float) -> None:
    attribute = selector.schema.types[measure.entity_type].attributes.get(measure.attribute or "")
    if attribute and attribute.kind == "date" and step.aggregate != "count":
        outcome.value = moment_text(number)
        return
    number, outcome.unit = _in_wanted_unit(step, number, outcome.group_unit)
    outcome.value = int(number) if float(number).is_integer() else number


def _in_wanted_unit(step: Step, number: float, unit: str | None) -> tuple[float, str | None]:
    if not (step.unit and unit):
        return number, unit
    converted, zero = convert(number, unit, step.unit), convert(0, unit, step.unit)
    if converted is None or zero is None:
        return number, unit
    if step.combine in _OF_TWO:  # A difference of temperatures has no offset.
        converted -= zero
    return converted, unit if convert(1, unit, step.unit) == 1 else step.unit


def _take_groups(selector: Selector, step: Step, measure: Measure, outcome: Outcome) -> None:
    kept = outcome.kept
    if step.output in ("count", "exists"):
        outcome.value = len(kept) if step.output == "count" else "yes" if kept else "no"
    elif step.output == "list":
        outcome.value = [group.key for group in kept]
    elif not kept:
        raise NoAnswer("Nothing in the data meets all of that.")
    elif step.output == "table" and len(kept) > 1:
        outcome.unit = _in_wanted_unit(step, 0, outcome.group_unit)[1]
        outcome.value = [f"{g.key}: {_in_wanted_unit(step, g.value, outcome.group_unit)[0]:.10g}" for g in kept]
    elif step.output in ("value", "table"):
        if step.combine in _OF_TWO and len(kept) != 2:
            raise NoAnswer(f"A difference needs two things, and this names {len(kept)}.", "ambiguous")
        if step.group_by == "position" and outcome.measured and len(outcome.measured.ids) > 1 and measure.series:
            raise NoAnswer(f"That matches {len(outcome.measured.ids)} series. Name one.", "ambiguous")
        _set_number(selector, step, measure, outcome, _COMBINED[step.combine or "max"]([g.value for g in kept]))
    elif len(kept) > 1:
        outcome.value = [group.key for group in kept]
    elif (
        step.group_by == "position" and "time" not in (axes := selector.schema.types[measure.entity_type].axes) and axes
    ):
        assert outcome.measured
        units = {selector.schema.entities[id].units.get("axis") for id in outcome.measured.ids}
        outcome.value, outcome.unit = _in_wanted_unit(
            step, float(kept[0].key), units.pop() if len(units) == 1 else None
        )
    else:
        outcome.value = kept[0].key
