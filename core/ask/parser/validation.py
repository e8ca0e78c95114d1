"""Whether a query that a model wrote can be run on this collection. A `ValueError` says what is wrong with it."""

import re
from collections.abc import Iterator, Sequence

from core.ask.query import Condition, Measure, Period, Query, Step
from core.ask.schema import Schema

_DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-[0-3]\d( \d\d:\d\d)?)?)?")


def check_query(query: Query, schema: Schema) -> None:
    for step in steps(query):
        for type in step.types:
            _need(type in schema.types and schema.distance(step.entity_type, type) is not None, "an unknown type")
        _need(step.attribute in schema.types[step.entity_type].attributes, "an unknown attribute")
        _need(step.limit is None or (step.limit > 0 and step.order), "a limit without an order")
        _need(not step.skip or (step.skip > 0 and step.limit), "a skip without a limit")
        for link in (part for part in step.parts if not isinstance(part, Step)):
            known = link.relation is None or schema.routes(step.entity_type, link.entity_type, link.relation)
            _need(known, "an unknown relation")
        if step.measure:
            _check_measure(step, step.measure, schema)
        else:
            computed = step.aggregate or step.group_by or step.having or step.order or step.combine or step.unit
            _need(not computed and step.output not in ("value", "table", "unit"), "a computation without a measure")
    for type, condition in conditions(query):
        attribute = schema.types[type].attributes.get(condition.attribute)
        tests = {"text": condition.values or condition.contains, "number": condition.bounds, "date": condition.periods}
        kind = attribute and ("number" if condition.minus else "text" if condition.values else attribute.kind)
        _need(attribute and not any(test for own, test in tests.items() if own != kind), "a wrong test")
        others = ("", "(mean)", "(median)", *schema.types[type].attributes)
        _need(condition.minus in others, "an unknown attribute")
        _need(all(re.search(r"[^\W_]", part) for part in condition.contains), "an empty phrase")
        _check_periods(condition.periods)
    if query.among:
        joined = schema.distance(query.entity_type, query.among.entity_type) is not None
        _need(joined and query.among.output in ("one", "list"), "a first step that picks nothing")


def steps(query: Query) -> list[Step]:
    return [step for step in (query.among, query, query.versus) if step]


def conditions(query: Query) -> Iterator[tuple[str, Condition]]:
    """Every condition, with the type that it is on."""
    for step in steps(query):
        for part in step.parts:
            yield from ((condition.of or part.entity_type, condition) for condition in part.conditions)


def shared_names(query: Query, schema: Schema) -> dict[str, list[str]]:
    """Each name in the query that several things have, with the names that tell them apart."""
    named = {(type, v) for type, c in conditions(query) if c.attribute == "label" for v in c.values}
    found: dict[str, dict[str, None]] = {}
    for id, name in schema.namesakes.items() if named else ():
        if ((entity := schema.entities[id]).type, entity.label) in named:
            found.setdefault(entity.label, {})[name] = None
    return {label: sorted(names) for label, names in found.items()}


def unknown_values(query: Query, schema: Schema) -> list[str]:
    return [
        value
        for type, condition in conditions(query)
        for value in condition.values
        if schema.types[type].attributes[condition.attribute].find(value) is None
        and value not in schema.namesakes.values()
    ]


def _check_measure(step: Step, measure: Measure, schema: Schema) -> None:
    type = schema.types[measure.entity_type]
    attribute = type.attributes.get(measure.attribute or "")
    _need(bool(attribute) == bool(measure.attribute), "an unknown attribute")
    for operand in measure.operands:
        _need(attribute and operand.attribute in schema.types[operand.of or type.name].attributes, "an unknown operand")
    if measure.series:
        _need(type.axes and not attribute, "a series that is none")
        _need(not (measure.depths if "time" in type.axes else measure.periods), "the wrong axis")
        _need(not measure.gaps or (step.aggregate == "count" and not measure.bounds), "gaps that are not counted")
        _check_periods(measure.periods)
    else:
        _need(not (measure.periods or measure.depths or measure.bounds or measure.gaps), "rows without a series")
        _need(
            (attribute and (attribute.kind != "text" or attribute.is_flag)) or step.aggregate in ("count", "share"),
            "an aggregate of text",
        )
    if step.group_by not in (None, "entity"):
        along = "time" in type.axes or step.group_by == "position"
        _need(
            along if measure.series else len(type.dates) == 1 or step.attribute in schema.types[step.entity_type].dates,
            "groups by a date that it lacks",
        )
    _need(step.output != "all" and (not step.beyond or step.order in ("highest", "lowest")), "a wrong output")
    if step.group_by is None:
        _need(
            step.output in ("value", "exists", "unit") and not step.beyond and not (step.order or step.combine),
            "groups without group_by",
        )
        _need(step.output == "exists" or not step.having, "a test on one number")
    elif step.output == "value":
        _need(step.combine or step.limit == 1, "one value of many groups")


def _check_periods(periods: Sequence[Period]) -> None:
    _need(all(_DATE.fullmatch(end) for p in periods for end in (p.first, p.last) if end is not None), "a bad date")


def _need(met: object, fault: str) -> None:
    if not met:
        raise ValueError(f"The query has {fault}.")
