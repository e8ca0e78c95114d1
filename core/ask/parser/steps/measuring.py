"""A step that works out a number, for all the rows or for each group."""

from typing import Any

from core.ask.parser.filters import bind, conditions_on, place, time_column
from core.ask.parser.frame import Frame
from core.ask.parser.series import series_measure
from core.ask.parser.steps.aggregates import aggregates_of
from core.ask.parser.steps.amounts import group_and_amount
from core.ask.parser.steps.outcome import outcome
from core.ask.parser.steps.predicate import predicate
from core.ask.parser.terms import (
    Attempt,
    Term,
    Terms,
    Unreadable,
    first,
    misfit,
    of_kind,
)
from core.ask.parser.tokens import phrase
from core.ask.query import Measure, Step
from core.ask.units import convert

_GRAINS = {"y": "year", "a": "year", "m": "month", "d": "day"}


def measuring(frame: Frame, attempt: Attempt) -> Step:
    group, amount, rest = group_and_amount(frame, attempt)
    series = amount.kind == "series"
    measure, rest = series_measure(amount, rest, attempt) if series else (_measure(amount, frame, attempt), rest)
    rest = bind(rest, [amount, *filter(None, [group])], attempt)
    tested = predicate(frame, rest, attempt) if frame.asks == "share" else []
    by, group = _grouping(group, amount, rest, attempt)
    if series and frame.rank and frame.rank.role in ("first", "last"):
        by = by or "position"
    base = group.type if group else _base(amount, rest, attempt)
    measure, own = _split(measure, base, group, amount, rest, tested, attempt)
    conditions, links = place(base, own, attempt, tested)
    aggregate, combine = aggregates_of(frame, amount, group, by, rest, attempt)
    if aggregate == "count" and by == "entity" and _counts_itself(measure, group, attempt):
        raise misfit(amount)
    return Step(
        entity_type=base,
        conditions=tuple(conditions),
        links=tuple(links),
        attribute=(group and group.attribute) or "label",
        distinct=aggregate == "count" and attempt.holds(amount, "number", "date"),
        measure=measure,
        aggregate=aggregate,
        group_by=by,
        having=frame.having,
        combine=combine,
        unit=_unit(frame, amount, attempt),
        **outcome(frame, group, by, amount, combine),
    )


def _counts_itself(measure: Measure, group: Term | None, attempt: Attempt) -> bool:
    """Each group would be one row, and count 1."""
    own = group and group.type == measure.entity_type and group.attribute in ("", "label") and not measure.relation
    return bool(own) and not measure.attribute and attempt.schema.types[measure.entity_type].rows_stay_apart


def _unit(frame: Frame, amount: Term, attempt: Attempt) -> str | None:
    """The unit to convert to. `wait_min` declares none, but is in minutes as it stands."""
    if not (asked := first(frame.terms, "unit")):
        return None
    if not attempt.is_amount(amount) and not amount.operands:
        raise misfit(asked)
    undeclared = amount.kind == "column" and not attempt.attribute(amount).unit
    return None if undeclared and convert(1, phrase(amount.attribute)[-1], asked.unit) == 1 else asked.unit


def _measure(amount: Term, frame: Frame, attempt: Attempt) -> Measure:
    attribute = amount.attribute or None
    if amount.kind == "type" and (frame.has("distinct") or amount.relation):
        attribute = "label" if frame.has("distinct") else None
    return Measure(entity_type=amount.type, attribute=attribute, operands=amount.operands)


def _grouping(group: Term | None, amount: Term, rest: Terms, attempt: Attempt) -> tuple[Any, Term | None]:
    """How rows are grouped, and by which type or column. Along a series, there is none."""
    if group is None:
        return None, None
    if group.kind == "points":
        raise misfit(group)
    if group.kind not in ("grain", "axis"):
        dated = attempt.holds(group, "date")
        return (
            "month" if attempt.attribute(group).grain == "month" and "month" in group.attribute else "day"
        ) if dated else "entity", group
    grain = "position" if group.kind == "axis" else _GRAINS[group.text[0].lower()]
    if amount.kind == "series":
        return grain, None
    if group.kind == "axis" and group.text != "when":
        raise misfit(group)
    column = time_column(
        [*rest, amount] if any(t.role == "present" for t in rest) else [amount.but(kind="type"), *rest], attempt
    )
    if attempt.holds(column, "date"):
        return "day" if grain == "position" else grain, column
    if grain not in ("year", "position"):
        raise misfit(group)
    return "entity", column


def _base(amount: Term, rest: Terms, attempt: Attempt) -> str:
    """A graph's numbers are reached from the thing that is named: a well's depths. A table's are its own rows'."""
    schema = attempt.schema
    others = [term.type for term in rest if term.type != amount.type and schema.routes(amount.type, term.type)]
    if not (others and schema.types[amount.type].domain):
        return amount.type
    return min(others, key=lambda type: schema.distance(amount.type, type) or 0)


def _split(
    measure: Measure, base: str, group: Term | None, amount: Term, rest: Terms, tested: Terms, attempt: Attempt
) -> tuple[Measure, list[Term]]:
    """Each filter goes to the measured rows or to the step's, whichever is nearer to it."""
    schema, of = attempt.schema, measure.entity_type
    for term in (*rest, *filter(None, [group])):
        _check_reach(amount, term, rest, attempt)
    relation = (group and group.relation) or next(
        (
            t
            for t in of_kind(rest, "relation")
            if group
            and group.kind == "type"
            and schema.routes(of, base, t.attribute)
            and not (of == base and amount.kind != "type")
        ),
        None,
    )
    if base == of and not relation:
        return measure, list(rest)
    rest = [term for term in rest if term is not relation]
    near = [
        t
        for t in rest
        if t.kind != "relation" and (schema.distance(of, t.type) or 0) <= (schema.distance(base, t.type) or 0)
    ]
    if any(
        term.kind == "type" and term.type != of and term.role != "verb" and schema.has_many(of, term.type)
        for term in near
    ):
        raise misfit(*of_kind(near, "type"))
    if any(term.negated not in ("", "non") and term.type != of and schema.has_many(of, term.type) for term in near):
        raise misfit(*near)
    ways = schema.ambiguous_joins(of, base) if base != of and not relation else []
    name = (
        relation.attribute if relation else attempt.decide(f"{base} of {of}", dict.fromkeys(ways, 0)) if ways else None
    )
    conditions = (*measure.conditions, *conditions_on(of, near, attempt, tested))
    return measure.model_copy(update={"conditions": conditions, "relation": name}), [t for t in rest if t not in near]


def _check_reach(amount: Term, term: Term, rest: Terms, attempt: Attempt) -> None:
    """A region's output is not each of its counties', unless the question goes by way of the region."""
    if term.type in ("", amount.type) or term.kind == "relation":
        return
    if not (routes := attempt.schema.routes(amount.type, term.type)):
        raise Unreadable(f"Nothing in the data joins {amount.type} to {term.type}.".replace("_", " "), [term.text])
    if term.follows == "which" and attempt.schema.types[term.type].axes and amount.kind == "column":
        raise misfit(amount)  # A file's depths are the same for each of its curves.
    if not attempt.is_amount(amount) or all(hop.to_one for hop in routes[0]):
        return
    attempt.cost += 1.5
    owner = routes[0][0].end.name
    if routes[0][0].to_one and all(other.type != owner for other in of_kind(rest, "type")):
        said = f"The data has that for each {owner}, not for each {term.type}.".replace("_", " ")
        raise Unreadable(said, [term.text], "not_found")
