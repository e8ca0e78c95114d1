"""A step with a measure: its groups are aggregated, put in order, and cut to those that win."""

import operator

from core.ask.executor.aggregates import Aggregation
from core.ask.executor.keys import Key, in_order
from core.ask.executor.measures import Measured, measure_routes, measure_rows
from core.ask.executor.outcome import Outcome
from core.ask.executor.refusal import NoAnswer
from core.ask.executor.selection import Filters, Scope, Selector
from core.ask.executor.statement import where
from core.ask.query import Measure, Step
from core.ask.types import Group
from core.ask.units import convert

FEW_GROUPS = 7
"""Of up to this many groups, those that lost are sources too: the answer compares them."""
COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}


def rank(selector: Selector, scope: Scope, measure: Measure, outcome: Outcome) -> None:
    step = scope.step
    measured = outcome.measured = measure_rows(selector, scope, measure)
    outcome.deciding = measured.ids
    outcome.notes += measured.notes
    _check_rows(selector, scope, measure, measured)
    if step.output == "unit":
        return
    outcome.group_unit = "%" if step.aggregate == "share" else None if step.aggregate == "count" else measured.unit
    _check_unit(step, measure, outcome.group_unit if step.aggregate == "share" else measured.unit)
    aggregation = Aggregation(selector, scope, measure, measured)
    found, key = aggregation.run(), aggregation.key
    measured.readings = []  # The outcome is remembered, and they can be large.
    outcome.ran(found.sql)
    outcome.groups = found.groups
    if step.group_by is None:
        return
    _check_compared(selector, scope, measure, key, found.groups)
    outcome.kept = _kept(step, outcome.groups)
    if key and outcome.subjects is not None and (len(outcome.kept) < len(found.groups) or step.having):
        winners = key.rows_with([found.keys[group.key] for group in outcome.kept])
        if key.of_measure:
            outcome.deciding = measured.ids.within(winners)
            return
        outcome.subjects = reached = outcome.subjects.within(winners)
        if (routes := measure_routes(selector.schema, step, measure)) != [()]:
            reached = selector.schema.follow(reached, [tuple(h.back for h in reversed(way)) for way in routes])
        if len(found.groups) > FEW_GROUPS or step.having or key.length:
            outcome.deciding = measured.ids.within(reached.mask)


def _check_rows(selector: Selector, scope: Scope, measure: Measure, measured: Measured) -> None:
    """Where there are no rows to test, the answer is not "none" or 0: it is not in the data."""
    step = scope.step
    dated = bool(measure.periods or measure.depths) or any(c.periods for c in (*step.conditions, *measure.conditions))
    bounded = bool(measure.bounds or step.having) or any(condition.bounds for condition in measure.conditions)
    if measured.has_values or (step.output == "exists" and not (dated and bounded)):
        return
    if step.aggregate == "count" and step.order == "highest" and not (step.beyond or dated or measure.series):
        raise NoAnswer("Nothing in the data meets all of that.")
    if step.aggregate == "count" and not dated and (measured.ids if measure.series else not measure.attribute):
        return
    if bounded or measure.gaps:
        conditions = tuple(c for c in measure.conditions if not c.bounds)
        loose = measure.model_copy(update={"conditions": conditions, "bounds": (), "gaps": False})
        if measure_rows(selector, scope, loose).has_values:
            return
    in_range = dated and (measured.ids or not measure.series)
    raise NoAnswer(f"The data has no such values{' in that range' if in_range else ''}.")


def _check_unit(step: Step, measure: Measure, unit: str | None) -> None:
    depth = measure.series and step.group_by == "position" and step.output == "one"
    if step.unit and convert(1, unit or "", step.unit) is None and not (depth and convert(1, step.unit, "m")):
        held = f"are in {unit}" if unit else "have no known unit"
        raise NoAnswer(f"The values {held}, which I can't give in {step.unit}.", "not_understood")


def _check_compared(selector: Selector, scope: Scope, measure: Measure, key: Key | None, groups: list[Group]) -> None:
    """Of things that the question names to compare, none may be missing."""
    step = scope.step
    if step.having or (step.limit and len(groups) > step.skip + step.limit + FEW_GROUPS):
        return
    named = any(c.attribute == step.attribute and c.values and not (c.negated or c.of) for c in step.conditions)
    if named and key and step.group_by == "entity" and (step.order or step.combine):
        sql = Filters(selector.schema)
        alias = sql.statement.alias(key.type)
        (keys,) = sql.statement.run(
            f"SELECT DISTINCT {key.sql(alias)} FROM {alias.source}{where(sql.picked(alias, scope))}"
        )
        if missing := in_order(set(key.texts(keys.drop_null())) - {group.key for group in groups}):
            raise NoAnswer(f"The data has no such values for {', '.join(missing)}, so I can't compare them.")
    periods = [*measure.periods, *(period for c in (*step.conditions, *measure.conditions) for period in c.periods)]
    if step.group_by in ("year", "month", "day") and 0 < len(groups) < len(periods):
        raise NoAnswer("The data has no such values for one of those dates, so I can't compare them.")


def _kept(step: Step, groups: list[Group]) -> list[Group]:
    """Sorts `groups` too: equal values go by their keys' texts, which SQL doesn't see."""
    places = {key: place for place, key in enumerate(in_order(group.key for group in groups))}
    groups.sort(key=lambda group: places[group.key], reverse=step.order == "latest")
    if ranked := step.order in ("highest", "lowest"):
        groups.sort(key=lambda group: group.value, reverse=step.order == "highest")
    kept = groups
    if step.beyond:
        if (rival := next((group for group in groups if group.key == step.beyond), None)) is None:
            if any(group.key.startswith(f"{step.beyond} (") for group in groups):
                raise NoAnswer(f"Several have the name {step.beyond}. Give the id of one.", "ambiguous")
            raise NoAnswer(f"The data has no such values for {step.beyond}, so I can't compare with it.")
        kept = [
            group for group in kept if COMPARISONS[">" if step.order == "highest" else "<"](group.value, rival.value)
        ]
    kept = kept[step.skip :]
    if step.order and step.limit and len(kept) > step.limit:
        return [g for n, g in enumerate(kept) if n < step.limit or (ranked and g.value == kept[step.limit - 1].value)]
    return kept
