"""One reading of a question becomes a typed query, or fails and says which words it could not use."""

from dataclasses import dataclass
from typing import Any

from core.graph import constraints
from core.graph.bounding import COMPARATIVES, RANKS, join_bounds, place_negations
from core.graph.naming import join_names
from core.graph.operations import Shape, plan_operations
from core.graph.query import Bound, Condition, Measure, Query, Step
from core.graph.roles import GRAINS, Roles, find_roles
from core.graph.sentence import Sentence, Term, Unreadable, quoted
from core.graph.units import convert

_DEEPER = {"above": "<", "below": ">"}


@dataclass
class Composed:
    """`describe` is true if the question names things and asks nothing exact of them. `cost` ranks readings."""

    query: Query
    cost: int = 0
    describe: bool = False


def compose(sentence: Sentence) -> Composed:
    captions = join_names(sentence)
    join_bounds(sentence)
    place_negations(sentence)
    among = None
    if inner := _split_off_superlative(sentence):
        among = _step(inner, None)
    step = _step(sentence, among)
    query = Query(**dict(step), among=among)
    types = {*step.types, *(among.types if among else ())}
    vague = step.measure is None and step.attribute == "label" and step.output in ("one", "list")
    return Composed(query, 10 * len(types) - 4 * captions, vague and _wants_description(sentence))


def _wants_description(sentence: Sentence) -> bool:
    return not sentence.has("type", "attribute", "id", "relation", "has") or (
        sentence.has("describe") and not any(term.kind == "type" and term.plural for term in sentence.terms)
    )


def _split_off_superlative(sentence: Sentence) -> Sentence | None:
    """In "the name of the well with the most curves", the well is found first."""
    for noun in sentence.free("type"):
        after = sentence.after(noun, "has", "that", "which", "value")
        before = sentence.before(noun)
        before = sentence.before(before) if before.kind in ("attribute", "value") and noun.tight else before
        if before.kind in RANKS and noun.tight and before.kind not in ("most", "least"):
            start = before
        elif after.kind in RANKS and (sentence.after(noun).kind in ("has", "that", "which")):
            start = noun
        else:
            continue
        at = sentence.terms.index(start)
        asks = [t for t in sentence.terms[:at] if t.kind in ("attribute", "type") or sentence.is_series(t)]
        if asks and not noun.plural and sentence.before(noun).kind not in ("which", "each"):
            inner, sentence.terms = sentence.terms[at:], sentence.terms[:at]
            return Sentence(inner, sentence.lexicon)
    return None


def _step(sentence: Sentence, among: Step | None) -> Step:
    roles = find_roles(sentence)
    compared = _compared(sentence, roles)
    key = roles.each or roles.focus
    key = key if key and (key.kind == "type" or key.kind == "attribute") else compared
    measure = _measure(sentence, roles, key)
    subject = _subject(sentence, roles, key, measure, among)
    _date_periods(sentence, subject, measure)
    attribute = key.attribute if key and key.kind != "type" else "label"
    shape = Shape(roles, subject, attribute, measure, compared, keyed=key is not None)
    fields = plan_operations(sentence, shape)
    measure = shape.measure
    listed = attribute if not measure and (fields["output"] != "count" or fields.get("distinct")) else None
    found = constraints.gather(sentence, subject, measure and measure.entity_type, listed)
    if measure:
        measure = measure.model_copy(update={"conditions": (*measure.conditions, *found.measured)})
    if among and sentence.schema.distance(subject, among.entity_type) is None:
        raise Unreadable("Nothing in the data joins the two things in this question.", status="not_found")
    fields["unit"] = _wanted_unit(sentence, measure)
    sentence.check_all_used()
    return Step(
        entity_type=subject,
        conditions=tuple(found.own),
        links=tuple(found.links),
        attribute=attribute,
        measure=measure,
        **fields,
    )


def _compared(sentence: Sentence, roles: Roles) -> Term | None:
    """A list of things that the question sets side by side, rather than taking together."""
    if not roles.measured:
        return None
    for term in sentence.free("value"):
        if term.items and not sentence.is_series(term) and not term.negated:
            pooled = sentence.has("total", "sum", "across") or (roles.counting and not sentence.has("versus"))
            if not pooled or sentence.has(*COMPARATIVES, "difference") or term.joint in ("or", "versus", "than"):
                return term
    return None


def _subject(sentence: Sentence, roles: Roles, key: Term | None, measure: Measure | None, among: Step | None) -> str:
    if key:
        return key.type
    named = sentence.free("type") + sentence.free("value") + sentence.free("attribute")
    if relation := next(iter(sentence.free("relation")), None):
        for term in sentence.free("value"):
            joins = sentence.schema.types[term.type].joins
            if not measure and (others := [type for type in joins if relation.attribute in joins[type]]):
                return others[0]
    if measure:
        near = [term.type for term in named if sentence.schema.distance(term.type, measure.entity_type) == 1]
        owners = [type for type in sentence.schema.types[measure.entity_type].joins if measure.series]
        owners.sort(key=lambda type: len(sentence.schema.types[type].joins[measure.entity_type] & {"lists"}))
        return next(iter(near + owners), measure.entity_type)
    if among:
        return among.entity_type
    if not named:
        raise Unreadable("The question names nothing in this collection.", status="out_of_scope")
    if not sentence.yes_or_no and all(sentence.is_series(term) for term in named) and sentence.has("has"):
        return max(sentence.schema.types[named[0].type].joins, default=named[0].type)
    return next((term for term in named if not sentence.is_series(term)), named[0]).type


def _measure(sentence: Sentence, roles: Roles, key: Term | None) -> Measure | None:
    term, focus = roles.measured, roles.focus
    if term and sentence.is_series(term):
        return _series_measure(sentence, roles, term)
    if roles.depths:
        raise Unreadable("Say which curve's values you want at that depth.", [roles.depths[0].text])
    if term and term.kind != "points":
        return Measure(
            entity_type=term.type, attribute=term.attribute or ("label" if _is_distinct(sentence, term) else None)
        )
    if roles.counting and roles.each and focus and focus.type:
        return Measure(
            entity_type=focus.type, attribute=focus.attribute or ("label" if _is_distinct(sentence, focus) else None)
        )
    timed = [t for t in (term, focus, roles.each) if t and t.kind in ("points", "when", *GRAINS)]
    ordered = key and sentence.free("first", "last") and sentence.schema.types[key.type].dates
    if key and ordered and len(dates := sentence.schema.types[key.type].dates) == 1:
        return Measure(entity_type=key.type, attribute=dates[0])
    return _dated_rows(sentence, timed[0]) if timed else None


def _is_distinct(sentence: Sentence, term: Term) -> bool:
    return sentence.before(term).kind == "distinct"


def _dated_rows(sentence: Sentence, word: Term) -> Measure:
    """ "Rows" or "months", with no measure named, are those of the one dated type nearby."""
    types = sentence.schema.types
    named = {term.type for term in sentence.terms if term.type}
    for near in (named, {other for type in named for other in types[type].joins} if named else set(types)):
        found = [name for name in near if types[name].dates or types[name].axes]
        if len(found) == 1:
            periods = sentence.take("period") if types[found[0]].axes else None
            if periods and periods.negated:
                break
            return Measure(
                entity_type=found[0], series=bool(types[found[0]].axes), periods=periods.periods if periods else ()
            )
    if word.kind == "points" and len(rows := named or set(types)) == 1:
        return Measure(entity_type=rows.pop())
    raise Unreadable(f"Say what the {quoted([word.text])} should be of.", [word.text])


def _series_measure(sentence: Sentence, roles: Roles, term: Term) -> Measure:
    if term.items:
        raise Unreadable(f"Ask about one of {quoted(item.text for item in term.items)} at a time.", [term.text])
    type = sentence.schema.types[term.type]
    wanted = set(term.values)
    members = [e for e in map(sentence.schema.entities.__getitem__, type.ids) if wanted & set(e.texts(term.attribute))]
    fields: dict[str, Any] = {"bounds": constraints.in_unit(term, _one_unit(term, members))}
    if term.negated:
        raise Unreadable(f"Say the limit on {quoted([term.text])} without “not”.", [term.text])
    if "time" in type.axes and (period := next((t for t in sentence.free("period") if not t.negated), None)):
        period.used, fields["periods"] = True, period.periods
    if roles.depths:
        if len(units := {depth.unit for depth in roles.depths} - {""}) > 1 or any(d.negated for d in roles.depths):
            raise Unreadable("Give the depths as one range, in one unit.", [depth.text for depth in roles.depths])
        fields["depth_unit"] = next(iter(units), None)
        fields["depths"] = tuple(
            Bound.model_validate({"op": _DEEPER.get(depth.joint, bound.op), "number": bound.number})
            for depth in roles.depths
            for bound in depth.bounds
        )
    if roles.counting or roles.tally:
        fields["gaps"] = sentence.take("gaps") is not None
    conditions = (Condition(attribute=term.attribute, values=term.values),)
    return Measure(entity_type=term.type, conditions=conditions, series=True, **fields)


def _one_unit(term: Term, members: list[Any]) -> str | None:
    units = {str(entity.attributes["unit"]) for entity in members if "unit" in entity.attributes}
    unit = min(units, default=None)
    if term.unit and unit and any(convert(1, other, unit) != 1 for other in units):
        raise Unreadable(f"{quoted([term.text])} is held in several units: {', '.join(sorted(units))}.", [term.unit])
    return unit


def _date_periods(sentence: Sentence, subject: str, measure: Measure | None) -> None:
    """A period is on the date that the question names, or else on the only one of what it is about."""
    types = sentence.schema.types
    for period in sentence.free("period"):
        named = [
            t for t in sentence.terms if sentence.holds(t, "date") or t.attribute == "year" and t.kind == "attribute"
        ]
        found = [(term.type, term.attribute) for term in named if not term.used or len(named) == 1]
        mentioned = [term.type for term in sentence.terms if term.kind in ("type", "attribute")]
        for type in [*([measure.entity_type] if measure else []), subject, *mentioned]:
            years = [name for name, attribute in types[type].attributes.items() if "year" in name.split("_")]
            found = found or [(type, name) for name in types[type].dates or years]
        if len(found) > 1:
            options = " or ".join(name.replace("_", " ") for _, name in found)
            raise Unreadable(f"{quoted([period.text])} could be the {options}. Say which.", [period.text], "ambiguous")
        if not found:
            raise Unreadable(f"This has no dates to match {quoted([period.text])} with.", [period.text], "not_found")
        period.type, period.attribute = found[0]
        for term in named:
            term.used = True


def _wanted_unit(sentence: Sentence, measure: Measure | None) -> str | None:
    if measure and (measure.series or measure.attribute) and (term := sentence.take("unit")):
        return term.unit
    return None
