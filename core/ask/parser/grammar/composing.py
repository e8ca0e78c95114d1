"""One reading of a question becomes a typed query, or fails and says which words it could not use."""

from dataclasses import dataclass, replace

from core.ask.parser.grammar import constraints
from core.ask.parser.grammar.ages import settle_ages
from core.ask.parser.grammar.bounding import COMPARATIVES, RANKS, join_bounds, place_negations
from core.ask.parser.grammar.flags import settle_flags
from core.ask.parser.grammar.grouping import find_grouping, of_groups
from core.ask.parser.grammar.idioms import settle_idioms, settle_moves
from core.ask.parser.grammar.implying import add_implied
from core.ask.parser.grammar.measures import find_measure
from core.ask.parser.grammar.naming import join_names
from core.ask.parser.grammar.operations import of_entities, of_one_number
from core.ask.parser.grammar.pairing import settle_pairs
from core.ask.parser.grammar.quantity import Quantity
from core.ask.parser.grammar.roles import Roles, find_roles
from core.ask.parser.grammar.sentence import Sentence, Term, Unreadable, quoted
from core.ask.parser.lexicon import IDLE, PER_CAPTION, PER_TYPE
from core.ask.query import Measure, Query, Step


@dataclass
class Composed:
    """`describe` is true if the question names things and asks nothing exact of them. `cost` ranks readings."""

    query: Query
    cost: int = 0
    describe: bool = False


def compose(sentence: Sentence) -> Composed:
    settle_ages(sentence)
    settle_idioms(sentence)
    settle_pairs(sentence)
    captions = join_names(sentence)
    settle_flags(sentence)
    add_implied(sentence)
    settle_moves(sentence)
    join_bounds(sentence)
    place_negations(sentence)
    among = None
    if inner := _split_off_superlative(sentence):
        among = _step(inner, None)
    step = _step(sentence, among)
    query = Query(**dict(step), among=among)
    types = {*step.types, *(among.types if among else ())}
    _check_whose(sentence, step)
    unnamed = bool(
        step.measure and step.measure.series and not any(c.attribute != "statistic" for c in step.measure.conditions)
    )
    echo = not (step.links or among) and [(c.attribute, c.negated, c.contains) for c in step.conditions] == [
        ("label", False, ())
    ]
    vague = step.measure is None and step.attribute == "label" and step.output in ("one", "list")
    # Of readings that are otherwise as good, the one with fewer attributes and no order in time is the plainer.
    roundabout = max(sum(term.kind == "attribute" for term in sentence.terms) - 1, 0) + (
        step.order in ("earliest", "latest")
    )
    return Composed(
        query,
        PER_TYPE * len(types) + PER_CAPTION * captions + IDLE * unnamed + (step.attribute != "label") + roundabout,
        vague and ((echo and not sentence.has("id")) or _wants_description(sentence)),
    )


def _check_whose(sentence: Sentence, step: Step) -> None:
    """A region's production is not that of one of its counties, unless the question asks for the region's."""
    if not step.measure or not (step.measure.series or step.aggregate != "count" or step.measure.conditions):
        return
    if step.group_by == "entity" and step.measure.attribute and step.aggregate != "count":
        own = sentence.schema.types[step.entity_type]
        if own.axes and step.measure.entity_type != own.name:
            whole, part = map(sentence.lexicon.noun, (step.measure.entity_type, own.name))
            raise Unreadable(f"The data has that for each {whole}, not for each {part}.", status="not_found")
    named = {term.type for term in sentence.terms if term.kind == "type"}
    for type in step.types:
        for middle, *end in sentence.schema.paths(step.measure.entity_type, type):
            asked = middle not in named or (type == step.entity_type and step.group_by == "entity")
            if end and type != step.measure.entity_type and asked and sentence.schema.has_many(middle, type):
                whole, part = map(sentence.lexicon.noun, (middle, type))
                raise Unreadable(f"The data has that for each {whole}, not for each {part}.", status="not_found")


def _wants_description(sentence: Sentence) -> bool:
    return not sentence.has("type", "attribute", "id", "relation", "has", "points") or (
        sentence.has("describe") and not any(term.kind == "type" and term.plural for term in sentence.terms)
    )


def _split_off_superlative(sentence: Sentence) -> Sentence | None:
    """In "the name of the well with the most curves", the well is found first."""
    for noun in sentence.free("type"):
        after = sentence.after(noun, "has", "that", "which", "value")
        if after.kind == "count" and after.tight:  # "The highest well count"
            continue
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
            # In "how deep is the deepest well", one attribute is both asked for and ranked by.
            inner += [
                replace(t, tight=False) for t in asks if t.kind == "attribute" and t.text.endswith(f" {start.text}")
            ]
            return Sentence(inner, sentence.lexicon)
    return None


def _step(sentence: Sentence, among: Step | None) -> Step:
    roles = find_roles(sentence)
    compared = _compared(sentence, roles)
    key = roles.each or roles.focus
    key = key if key and (key.kind == "type" or key.kind == "attribute") else compared
    measure = find_measure(sentence, roles, key)
    subject = _subject(sentence, roles, key, measure, among)
    _date_periods(sentence, subject, measure)
    attribute = key.attribute if key and key.kind != "type" else "label"
    if measure:
        quantity = Quantity(sentence, roles, measure)
        if grouping := find_grouping(sentence, roles, quantity, compared=compared is not None):
            fields = of_groups(sentence, roles, quantity, grouping, (subject, attribute))
        else:
            fields = of_one_number(sentence, roles, quantity)
        quantity.check_all_applied()
        measure = quantity.measure
    else:
        fields = of_entities(sentence, roles, subject, attribute)
    listed = attribute if not measure and (fields["output"] != "count" or fields.get("distinct")) else None
    found = constraints.gather(sentence, subject, measure.entity_type if measure else None, listed)
    if measure:
        measure = measure.model_copy(update={"conditions": (*measure.conditions, *found.measured)})
    if measure and measure.entity_type != subject:
        joins = sentence.schema.types[subject].joins.get(measure.entity_type, ())
        if word := next((term for term in sentence.free("relation") if term.attribute in joins), None):
            word.used, measure = True, measure.model_copy(update={"relation": word.attribute})
    if among and sentence.schema.distance(subject, among.entity_type) is None:
        raise Unreadable("Nothing in the data joins the two things in this question.", status="not_found")
    fields["unit"] = _wanted_unit(sentence, measure)
    sentence.check_all_used()
    step = Step(
        entity_type=subject,
        conditions=tuple(found.own),
        links=tuple(found.links),
        attribute=attribute,
        measure=measure,
        **fields,
    )
    limits = [term for term in sentence.terms if term.bounds]
    if step.model_dump_json().count('"op":') < sum(len(term.bounds) for term in limits):
        raise Unreadable(f"I could not apply the limit on {quoted(term.text for term in limits)}.")
    return step


def _compared(sentence: Sentence, roles: Roles) -> Term | None:
    """A list of things that the question sets side by side, rather than taking together."""
    if not roles.measured:
        return None
    for term in sentence.free("value"):
        if term.items and not sentence.is_series(term) and not term.negated:
            picks = any(cue.text.lower().startswith(("which", "who")) for cue in sentence.terms if cue.kind == "which")
            across = sentence.has("across") and not picks  # "Out of A, B and C, which…" sets them side by side.
            pooled = sentence.has("total", "sum") or across or (roles.counting and not sentence.has("versus"))
            if not pooled or sentence.has(*COMPARATIVES, "difference") or term.joint in ("or", "versus", "than"):
                return term
    return None


def _subject(sentence: Sentence, roles: Roles, key: Term | None, measure: Measure | None, among: Step | None) -> str:
    if not measure and (held := _what_it_has(sentence, key)):
        return held
    if key:
        return key.type
    named = sentence.free("type") + sentence.free("value") + sentence.free("attribute")
    if relation := next(iter(sentence.free("relation")), None):
        for term in sentence.free("value"):
            joins = sentence.schema.types[term.type].joins
            if not measure and (others := [type for type in joins if relation.attribute in joins[type]]):
                return term.type if _describes_the_doer(sentence, relation, term) else others[0]
    if measure:
        beyond = (term for term in named if term.type != measure.entity_type and not measure.series)
        if any(term.negated and sentence.schema.has_many(measure.entity_type, term.type) for term in beyond):
            return measure.entity_type  # A doctor who treats no smokers is not just one who treats someone else.
        near = [term.type for term in named if sentence.schema.distance(term.type, measure.entity_type) == 1]
        return next(iter(near), sentence.schema.owner(measure.entity_type) if measure.series else measure.entity_type)
    if among:
        return among.entity_type
    if not named:
        raise Unreadable("The question names nothing in this collection.", status="out_of_scope")
    whose = {"who", "where", "which", "which ones"} & {*sentence.said}
    if whose and all(sentence.is_series(term) for term in named) and sentence.has("has"):
        return sentence.schema.owner(named[0].type)
    return next((term for term in named if not sentence.is_series(term)), named[0]).type


def _describes_the_doer(sentence: Sentence, relation: Term, value: Term) -> bool:
    """In "who teaches maths", maths is the teacher's subject, so the pupils are not asked for."""
    edges = (edge for id in sentence.schema.types[value.type].ids for edge in sentence.schema.neighbours(id))
    if value.attribute == "label" or sentence.after(relation) is not value or relation.attribute.endswith("_by"):
        return False
    relation.used = all(edge.outgoing for edge in edges if edge.relation == relation.attribute)
    return relation.used


def _what_it_has(sentence: Sentence, key: Term | None) -> str | None:
    """“What does the gauge at Bush measure?” names no type for its answer: it is the gauge's series."""
    cue = next((term for term in sentence.terms if term.kind == "which"), None)
    types = {term.type for term in sentence.terms if term.type}
    # "What is in A that isn't in B?"
    contrasted = [term.negated for term in sentence.free("value") if term.attribute == "label"] == [False, True]
    having = sentence.has("has", "points") or (contrasted and not key)
    if not (cue and having and len(types) == 1) or (key and key.plural and not sentence.has("value")):
        return None
    if key and sentence.after(cue) is key and key.tight:
        return None
    if sentence.has("attribute", "id", "relation", "axis") or sentence.has_series:
        return None
    joins = list(sentence.schema.types[types.pop()].joins)
    found = [type for type in joins if sentence.schema.types[type].axes] or joins
    if len(found) != 1:
        raise Unreadable("Say what kind of thing you want to know about it.")
    if key:
        sentence.drop(key)
    sentence.terms.append(Term("type", "", found[0], plural=True, tight=False))
    return found[0]


def _date_periods(sentence: Sentence, subject: str, measure: Measure | None) -> None:
    """A period is on the date that the question names, or else on the only one of what it is about."""
    types = sentence.schema.types
    for period in (term for term in sentence.free("period") if not term.attribute):
        named = [
            t for t in sentence.terms if sentence.holds(t, "date") or (t.attribute == "year" and t.kind == "attribute")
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
