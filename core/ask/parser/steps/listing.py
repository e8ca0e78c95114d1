"""A step that lists, counts or tests rows."""

from dataclasses import replace
from typing import Any

from core.ask.parser.english import name_words
from core.ask.parser.filters import bind, conditions_on, place
from core.ask.parser.frame import Frame
from core.ask.parser.steps.measuring import measuring
from core.ask.parser.steps.predicate import predicate
from core.ask.parser.steps.subject import check_number, implied_head
from core.ask.parser.terms import (
    DO,
    VERBS,
    Attempt,
    Term,
    Terms,
    misfit,
    of_kind,
)
from core.ask.query import Bound, Measure, Step


def listing(frame: Frame, attempt: Attempt) -> Step:
    """The rows, or the values of one column: listed, counted or tested."""
    head = frame.head or implied_head(frame, attempt)
    counts = frame.asks == "count" or "sum" in frame.aggregates
    if not head.type or {*frame.aggregates} - {"sum"} or frame.asks == "much" or frame.has("unit"):
        raise misfit(*of_kind(frame.terms, "mean", "median", "stdev", "sum", "much", "unit", "points", "axis"))
    if frame.terms[0].kind == "which" and head.led_by(*DO) and frame.terms[-1].kind in VERBS:
        raise misfit(frame.terms[-1])  # In "what does the gauge measure", the gauge is not what is asked for.
    type, attribute = attempt.schema.types[head.type], _listed(head, frame, attempt)
    rest = bind(frame.rest, [head], attempt)
    check_number(head, attempt)
    if counts and not frame.head and _may_count_units(head, frame, attempt):
        quantity = next(name for name in type.attributes if name_words(name) == ("quantity",))
        units = Term("column", "", type.name, quantity)
        return measuring(replace(frame, amount=units, aggregates=("sum",)), attempt)
    if attribute != "label" and head.kind == "column" and (grouped := _by_rows_of_each(head, rest, counts, attempt)):
        return grouped
    tested = predicate(frame, rest, attempt) if frame.asks == "all" else []
    shared = attribute != "label" or bool(type.axes)
    conditions, links = place(type.name, rest, attempt, tested, by_value=shared and not tested, both=frame.has("both"))
    closed = {"closed": "exists", "all": "all"}.get(frame.asks)
    if closed and (
        head.kind == "column" and not head.led_by("there") and attribute not in (c.attribute for c in conditions)
    ):
        raise misfit(head)
    pairs = [t for t in rest if t.joint == "and" and t.type == type.name and not attempt.attribute(t).many]
    if closed == "exists" and pairs:
        raise misfit(*pairs)  # One of the two would be enough for a yes.
    if frame.has("both") and len(links) < 2 and not any(term.items for term in rest) and len(conditions) < 2:
        raise misfit(*of_kind(frame.terms, "both"))
    several = head.plural or (frame.has("list", "all") and head.kind == "type")
    output: Any = closed or ("count" if counts else "list" if several else "one")
    distinct = counts and (
        attribute != "label"
        or (bool(type.axes) and (frame.has("distinct") or len(links) > 1))
        or (not type.rows_stay_apart and not type.axes and (frame.has("distinct") or head.kind == "column"))
    )
    return Step(
        entity_type=type.name,
        conditions=tuple(conditions),
        links=tuple(links),
        attribute=attribute,
        distinct=distinct,
        output=output,
    )


def _listed(head: Term, frame: Frame, attempt: Attempt) -> str:
    type = attempt.schema.types[head.type]
    if head.kind == "column":
        return head.attribute
    if frame.has("id") and frame.asks != "count":
        return type.key or "label"
    given = any(term.kind == "filter" and term.follows == "name" for term in frame.rest)  # "Known as Grane"
    return type.traits.names[0] if frame.has("name") and type.traits.names and not given else "label"


def _may_count_units(rows: Term, frame: Frame, attempt: Attempt) -> bool:
    """“How many widgets” may count rows, or add up their quantity."""
    type = attempt.schema.types[rows.type]
    if not any(name_words(name) == ("quantity",) and a.kind == "number" for name, a in type.attributes.items()):
        return False
    if not any(term.follows == "count" and term.role == "value" and not term.lead for term in frame.rest):
        return False
    return attempt.decide(f"how many, of {type.name}", {"the total quantity": 0, "the rows": 1.5}) != "the rows"


def _by_rows_of_each(head: Term, rest: Terms, counts: bool, attempt: Attempt) -> Step | None:
    """In one table, "customers who never bought tea" and "who bought tea and milk" are about all of each one's rows."""
    tests = [term for term in rest if term.kind == "filter" and term.column != head.column]
    denied = next((t for t in rest if t.type == head.type and t.negated == "no" and t.column != head.column), None)
    both = next((t for t in tests if t.type == head.type and t.joint == "and" and not attempt.attribute(t).many), None)
    if not (term := denied or both) or (both and denied):
        return None
    if denied and any(noun.kind == "type" and noun.type == head.type for noun in rest[: rest.index(denied)]):
        return None
    inside = [other.but(negated="") if other is term else other for other in rest]
    measure = Measure(
        entity_type=head.type,
        conditions=tuple(conditions_on(head.type, inside, attempt)),
        attribute=both and both.attribute,
    )
    if denied and any(other in tests for other in rest[: rest.index(denied)]):
        raise misfit(denied)
    having = (Bound(op="=", number=len(both.items) if both else 0),)
    return Step(
        entity_type=head.type,
        attribute=head.attribute,
        measure=measure,
        aggregate="count",
        group_by="entity",
        having=having,
        output="count" if counts else "list",
    )
