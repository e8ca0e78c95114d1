"""The measure of a question: an attribute, a series with its period or depths, or entities to count."""

from typing import Any

from core.ask.parser.grammar.attaching import along_a_log
from core.ask.parser.grammar.constraints import in_unit
from core.ask.parser.grammar.roles import Roles
from core.ask.parser.grammar.sentence import GRAINS, Sentence, Term, Unreadable, quoted
from core.ask.query import Condition, Measure
from core.ask.units import convert
from core.records.graph import Entity


def find_measure(sentence: Sentence, roles: Roles, key: Term | None) -> Measure | None:
    term, focus = roles.measured, roles.focus
    if key and not term and (word := next(iter(sentence.free("commonest", "rarest")), None)):
        word.kind = "most" if word.kind == "commonest" else "least"
        return Measure(entity_type=key.type)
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
    """“Rows” or "months", with no measure named, are those of the one dated type nearby."""
    types = sentence.schema.types
    named = {term.type for term in sentence.terms if term.type}
    for near in (named, {other for type in named for other in types[type].joins} if named else set(types)):
        found = [name for name in near if types[name].axes or _is_dated_row(sentence, name)]
        if len(found) == 1:
            periods = sentence.take("period") if types[found[0]].axes else None
            if periods and periods.negated:
                break
            return Measure(
                entity_type=found[0], series=bool(types[found[0]].axes), periods=periods.periods if periods else ()
            )
    if word.kind == "points" and not found and len(rows := named or set(types)) == 1:
        return Measure(entity_type=rows.pop())
    raise Unreadable(f"Say what the {quoted([word.text])} should be of.", [word.text])


def _is_dated_row(sentence: Sentence, name: str) -> bool:
    """A file has a date too, but its rows are those of its series."""
    types = sentence.schema.types
    return bool(types[name].dates) and not any(types[other].axes for other in types[name].joins)


def _series_measure(sentence: Sentence, roles: Roles, term: Term) -> Measure:
    if term.items:
        raise Unreadable(f"Ask about one of {quoted(item.text for item in term.items)} at a time.", [term.text])
    type = sentence.schema.types[term.type]
    wanted = set(term.values)
    members = [e for e in map(sentence.schema.entities.__getitem__, type.ids) if wanted & set(e.texts(term.attribute))]
    fields: dict[str, Any] = {"bounds": in_unit(term, _one_unit(term, members))}
    if term.negated:
        raise Unreadable(f"Say the limit on {quoted([term.text])} without “not”.", [term.text])
    if "time" in type.axes and (period := next((t for t in sentence.free("period") if not t.negated), None)):
        period.used, fields["periods"] = True, period.periods
    if roles.depths:
        if len(units := {depth.unit for depth in roles.depths} - {""}) > 1 or any(d.negated for d in roles.depths):
            raise Unreadable("Give the depths as one range, in one unit.", [depth.text for depth in roles.depths])
        fields["depth_unit"] = next(iter(units), None)
        fields["depths"] = tuple(bound for depth in roles.depths for bound in along_a_log(depth))
    if roles.counting or roles.tally:
        fields["gaps"] = sentence.take("gaps") is not None
    conditions = (Condition(attribute=term.attribute, values=term.values),)
    return Measure(entity_type=term.type, conditions=conditions, series=True, **fields)


def _one_unit(term: Term, members: list[Entity]) -> str | None:
    units = {str(entity.attributes["unit"]) for entity in members if "unit" in entity.attributes}
    unit = min(units, default=None)
    if term.unit and unit and any(convert(1, other, unit) != 1 for other in units):
        raise Unreadable(f"{quoted([term.text])} is held in several units: {', '.join(sorted(units))}.", [term.unit])
    return unit
