"""The rows that a measure takes in, each once however many ways lead to it, and the number that each gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from core.ask.executor.conditions import days_between
from core.ask.executor.refusal import NoAnswer
from core.ask.executor.selection import Filters, Joined, Scope, Selector, picking, routes_between
from core.ask.executor.series import read_series
from core.ask.executor.statement import Alias, where
from core.ask.query import Measure, Operand, Step
from core.ask.schema import Attribute, RowSet, Schema
from core.ask.schema.joins import Route
from core.records import columns
from core.store.graph import Rows, Series

_SIGNS = {"plus": "+", "minus": "-", "times": "*"}


@dataclass
class Measured:
    """`ids` are the rows with a value, or the chosen series. `rows` say which of their readings were taken.

    With `as_stored`, the rows are all in one unit that is not their column's usual one.
    """

    ids: RowSet
    unit: str | None = None
    has_values: bool = False
    as_stored: bool = False
    rows: list[Rows] = field(default_factory=list)
    readings: list[Series] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def measure_rows(selector: Selector, scope: Scope, measure: Measure) -> Measured:
    rows = _reached(selector, scope, measure)
    if measure.series:
        read = read_series(selector, scope.step, measure, rows)
        return Measured(read.chosen, read.unit, bool(read.found), False, read.rows, read.found, read.notes)
    attribute = rows.type.attributes.get(measure.attribute or "")
    if attribute and attribute.name != "label" and attribute.empty:
        rows = rows.within(columns.as_numpy(attribute.column.is_valid()))
    measured = Measured(rows, _unit(selector.schema, measure), bool(rows.mask.any()))
    if attribute and attribute.mixed and measured.has_values:
        _settle_units(measured, attribute, alone=not measure.operands)
    return measured


def measure_routes(schema: Schema, step: Step, measure: Measure) -> list[Route]:
    """From the measured rows to the step's. Within one type, a manager's are those who refer to the manager."""
    if measure.entity_type != step.entity_type:
        return routes_between(schema, measure.entity_type, step.entity_type, measure.relation)
    if measure.relation is None:
        return [()]
    routes = routes_between(schema, step.entity_type, step.entity_type, measure.relation)
    return [route for route in routes if route[1:] or route[0].forward == route[0].join.by_key]


def select_measured(
    sql: Filters, scope: Scope, measure: Measure, selected: Callable[[Alias, Alias, Joined], tuple[list[str], str]]
) -> str:
    """A SELECT along each route. Of the measure's rows and the step's, `selected` makes columns and more joins."""
    selects = []
    for route in measure_routes(sql.schema, scope.step, measure):
        own = sql.statement.alias(sql.schema.types[measure.entity_type])
        joins, joined = sql.join(own, route)
        listed, more = selected(own, joined[route], joined)
        tests = [*sql.picked(joined[route], scope), *sql.conditions(own, picking(measure.conditions), joined)]
        selects.append(f"SELECT {', '.join(listed)}\n  FROM {own.source}{joins}{more}{where(tests, chr(10) + '  ')}")
    return "\n  UNION ALL\n  ".join(selects)


def counts_distinct(step: Step, attribute: Attribute | None) -> bool:
    counted = step.aggregate in ("count", "share")
    return bool(
        attribute and counted and (step.distinct or (attribute.kind == "text" and not _is_rate(step, attribute)))
    )


def value_sql(sql: Filters, alias: Alias, step: Step, measure: Measure, measured: Measured) -> tuple[str, str]:
    """A row's value, and the joins that it needs."""
    attribute = alias.type.attributes.get(measure.attribute or "")
    if attribute is None:
        return "1", ""
    if counts_distinct(step, attribute):
        by_row = attribute.name == "label" and alias.type.is_table and alias.type.rows_stay_apart
        return alias.row if by_row else alias.code(attribute.name), ""
    if attribute.kind != "number" and not (attribute.is_flag or attribute.kind == "date"):
        raise NoAnswer(f"The column {attribute.name.replace('_', ' ')} holds text, not numbers.", "not_understood")
    value, joins, operands = alias.number(attribute.name), "", measure.operands
    if attribute.kind == "date" and operands:
        other, joins = _operand_rows(sql, alias, operands[0])
        if operands[0].op != "minus" or other.type.attributes[operands[0].attribute].kind != "date":
            raise NoAnswer("Only another date can be taken from a date.", "not_understood")
        value, operands = days_between(alias.value(attribute.name), other.value(operands[0].attribute)), operands[1:]
    elif attribute.kind == "date" and step.aggregate not in (None, "min", "max", "count"):
        raise NoAnswer("Dates have an earliest and a latest, but no total or average.", "not_understood")
    elif operands:
        value = f"CAST({value} AS DOUBLE)"
    for operand in operands:
        other, more = _operand_rows(sql, alias, operand)
        value, joins = _applied(value, operand, other), joins + more
    return alias.as_stored(attribute.name) if measured.as_stored else value, joins


def _is_rate(step: Step, attribute: Attribute) -> bool:
    return step.aggregate == "share" and attribute.is_flag


def _reached(selector: Selector, scope: Scope, measure: Measure) -> RowSet:
    schema = selector.schema
    routes = measure_routes(schema, scope.step, measure)
    conditions = picking(measure.conditions)
    if routes != [()] and any(condition.of for condition in conditions):
        sql = Filters(schema)
        select = select_measured(sql, scope, measure, lambda own, *_: ([own.row], ""))
        return sql.rows(schema.types[measure.entity_type], select)
    rows = selector.subjects(scope)
    if routes != [()]:
        rows = schema.follow(rows, [tuple(hop.back for hop in reversed(route)) for route in routes])
    return rows.within(selector.matching(measure.entity_type, conditions).mask) if conditions else rows


def _settle_units(measured: Measured, attribute: Attribute, *, alone: bool) -> None:
    rows = measured.ids.rows()
    units = attribute.row_units.take(rows).unique().to_pylist()
    if len(units) == 1 and alone:
        measured.unit, measured.as_stored = units[0], True
    elif attribute.numbers.take(rows).null_count:
        raise NoAnswer(f"The values are in units that can't be compared: {', '.join(map(str, units))}.", "ambiguous")
    else:
        measured.notes.append(f"Values in other units were converted to {attribute.unit}.")


def _unit(schema: Schema, measure: Measure) -> str | None:
    if (attribute := schema.types[measure.entity_type].attributes.get(measure.attribute or "")) is None:
        return None
    unit = "days" if attribute.kind == "date" and measure.operands else attribute.unit
    for operand in measure.operands[attribute.kind == "date" :]:
        theirs = schema.types[operand.of or measure.entity_type].attributes[operand.attribute].unit
        if operand.op in ("plus", "minus") and unit and theirs and unit != theirs:
            raise NoAnswer(f"One column is in {unit} and the other in {theirs}.", "ambiguous")
        if operand.op != "discount" and theirs:
            unit = theirs if operand.op in ("plus", "minus") or (operand.op == "times" and not unit) else None
    return unit


def _operand_rows(sql: Filters, alias: Alias, operand: Operand) -> tuple[Alias, str]:
    if operand.of in ("", alias.type.name):
        return alias, ""
    route, *others = routes_between(sql.schema, alias.type.name, operand.of)
    if others or not all(hop.to_one for hop in route):
        said = (
            f"Each {alias.type.name} can have several of {operand.of}, so their numbers can't be combined row by row."
        )
        raise NoAnswer(said.replace("_", " "), "ambiguous")
    joins, joined = sql.join(alias, route, "LEFT JOIN")
    return joined[route], joins


def _applied(value: str, operand: Operand, other: Alias) -> str:
    attribute = other.type.attributes[operand.attribute]
    if attribute.kind != "number":
        raise NoAnswer(f"The column {attribute.name.replace('_', ' ')} holds no numbers.", "not_understood")
    number = other.number(attribute.name)
    if operand.op == "discount":
        in_percent = attribute.unit == "%" or np.greater(attribute.high or 0, 1)
        if in_percent and (attribute.unit not in (None, "%") or np.greater(attribute.high or 0, 100)):
            return f"({value} - coalesce({number}, 0))"  # An amount of money, not a rate.
        return f"({value} * (1 - coalesce({number}, 0){' / 100' * bool(in_percent)}))"
    return f"({value} / nullif({number}, 0))" if operand.op == "over" else f"({value} {_SIGNS[operand.op]} {number})"
