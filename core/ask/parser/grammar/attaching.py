"""Each bound goes to the thing that it is about: an attribute, a series, a count, or the depth along a log."""

from core.ask.parser.grammar.sentence import GRAINS, Sentence, Term, Unreadable, quoted
from core.ask.query import Bound
from core.ask.units import convert

DEEPER = {"above": "<", "below": ">"}


def attach(sentence: Sentence, bound: Term) -> bool:
    """False if it is a depth along a log."""
    before, after = sentence.before(bound, "has", "that"), sentence.after(bound, "distinct", "valid")
    series = [term for term in sentence.terms if sentence.is_series(term)]
    earlier = sentence.terms[: sentence.terms.index(bound)]
    amounts = [term for term in sentence.terms if sentence.holds(term, "number") or term in series]
    along_log = any(sentence.schema.types[term.type].axes - {"time"} for term in series)
    if along_log and not sentence.holds(before, "number") and _is_depth(sentence, bound, before, series):
        bound.used = True
        for word in (before, after):
            word.used = word.used or (word.kind == "axis" and word.lead not in ("which", "what"))
        return False
    countable = after.kind == "type" or (after.plural and (after.kind in GRAINS or sentence.holds(after, "text")))
    measurable = after in amounts and (after.tight or before not in amounts) and not after.bounds
    if measurable or (countable and after.tight and not bound.unit):
        target = after
    elif age := _unspoken_age(sentence, bound, amounts):
        target = age
    else:
        nearest = [term for term in reversed(earlier) if term in amounts] + amounts
        target = nearest[0] if nearest else amount_in_unit(sentence, bound)
    adjacent = target is after or target is sentence.before(bound, "has", "that", "points")
    # With nothing to compare it by, a long number is more likely an id that the data lacks.
    plausible = bound.joint or (adjacent and (bound.unit or bound.bounds[0].number < 1e5))
    if target is bound or target.kind in GRAINS or not plausible:
        raise Unreadable(f"I could not tell what {quoted([bound.text])} is an amount of.", [bound.text])
    if target.bounds and (target.unit != bound.unit or target.negated or bound.negated):
        raise Unreadable(f"Give the limits on {quoted([target.text])} as one range.", [bound.text])
    if bound.joint in DEEPER and "depth" in target.attribute and "depth" not in target.text.lower():
        bound.bounds = along_a_log(bound)  # A log that "starts below 400 m" starts deeper.
    target.bounds, target.unit = target.bounds + bound.bounds, bound.unit
    target.negated = target.negated != bound.negated
    sentence.drop(bound)
    return True


def _unspoken_age(sentence: Sentence, bound: Term, amounts: list[Term]) -> Term | None:
    """“Patients over 60” is about the patients, whatever other amount the question names."""
    noun = sentence.before(bound)
    if noun.kind != "type" or bound.unit or not bound.joint or (type := sentence.schema.types[noun.type]).domain:
        return None
    aged = "age" in type.attributes and type.attributes["age"].kind == "number"
    own = {term.attribute for term in amounts if term.type == type.name}
    if (aged and own - {"age"}) or (amounts and not (aged or own)):
        said = f"Say what {quoted([bound.text])} is a limit on, as in “with an age over 60”."
        raise Unreadable(said, [bound.text], "ambiguous")
    if own or not aged:
        return None
    age = Term("attribute", bound.text, type.name, "age", tight=False)
    sentence.terms.insert(sentence.terms.index(bound), age)
    return age


def along_a_log(term: Term) -> tuple[Bound, ...]:
    return tuple(bound.model_copy(update={"op": DEEPER.get(term.joint, bound.op)}) for bound in term.bounds)


def amount_in_unit(sentence: Sentence, bound: Term) -> Term:
    """“Regions over 1 million bbl/d” names no amount, but one attribute in that unit has the plainest name."""
    schema, types = sentence.schema, {term.type for term in sentence.terms if term.type}
    found = sorted(
        (len(words), type, name)
        for type, name, words in sentence.lexicon.attributes
        if bound.unit
        and convert(1, bound.unit, schema.types[type].attributes[name].unit or "") is not None
        and any(schema.distance(type, other) in (0, 1) for other in types)
    )
    timed = (schema.entities[id] for type in schema.types.values() if "time" in type.axes for id in type.ids)
    series = {(e.type, e.label) for e in timed if bound.unit and convert(1, bound.unit, "".join(e.texts("unit"))) == 1}
    if found and not (found[1:] and found[1][0] == found[0][0]):
        term = Term("attribute", bound.text, *found[0][1:])
    elif len(series) == 1:
        type, label = series.pop()
        term = Term("value", bound.text, type, "label", (label,))
    else:
        return bound
    sentence.terms.insert(sentence.terms.index(bound), term)
    return term


def _is_depth(sentence: Sentence, bound: Term, before: Term, series: list[Term]) -> bool:
    if before.kind == "axis" or (sentence.after(bound).kind == "axis" and sentence.after(bound).tight):
        return True
    if bound.unit:  # A caliper is in inches, so those are its values.
        own = {
            str(entity.attributes.get("unit", ""))
            for entity in map(sentence.schema.entities.__getitem__, sentence.schema.types[series[0].type].ids)
            if entity.label in series[0].values
        }
        return convert(1, bound.unit, "m") is not None and not any(convert(1, bound.unit, unit) == 1 for unit in own)
    if bound.joint == "between" and sentence.has("count") and not sentence.has("axis"):
        raise Unreadable(f"Is {quoted([bound.text])} a depth or a value? Give its unit.", [bound.text], "ambiguous")
    listing = any(term.kind == "type" and term.plural for term in sentence.terms)
    return (bound.joint == "between" and not listing) or (not bound.joint and not bound.tight)
