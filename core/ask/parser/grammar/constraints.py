"""The terms that are left once the roles are known become conditions, and links to other types."""

from collections import defaultdict
from dataclasses import dataclass, field

from core.ask.parser.grammar.sentence import Sentence, Term, Unreadable, quoted
from core.ask.query import Bound, Condition, Link
from core.ask.units import convert


@dataclass
class Constraints:
    """`own` are on the subject, and `measured` on the type that holds the numbers."""

    own: list[Condition] = field(default_factory=list)
    measured: list[Condition] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


def gather(sentence: Sentence, subject: str, measured: str | None, listed: str | None) -> Constraints:
    """`listed` is the subject's attribute whose values the answer lists, if it does."""
    found = Constraints()
    shared: dict[str, list[Condition]] = defaultdict(list)
    for term in sentence.free("value", "attribute", "period"):
        if (condition := _condition(sentence, term)) is None:
            continue
        term.used = True
        relation = _relation(sentence, term, subject)
        series = sentence.is_series(term)
        if series and measured and not (term.negated or sentence.before(term, "both").kind in ("has", "and")):
            raise Unreadable(f"I can work on one series at a time, so I can't use {quoted([term.text])}.", [term.text])
        if term.type == subject and not relation:
            each = (
                term.joint == "and"
                and not term.negated
                and sentence.schema.types[subject].attributes[term.attribute].many
            )
            found.own += (
                [condition.model_copy(update={"values": item.values}) for item in term.items] if each else [condition]
            )
        elif term.type == measured and not (series or (relation and term.attribute == "label")):
            found.measured.append(condition)
        elif relation or term.items or series or (term.negated and term.kind == "value") or term.attribute == "label":
            found.links += _links(sentence, term, subject, listed, relation)
        else:
            shared[term.type].append(condition)
    found.links += [_shared_link(type, some) for type, some in shared.items()]
    _link_bare_types(sentence, found, subject, measured, listed)
    for type in {link.entity_type for link in found.links} | {measured or subject}:
        if sentence.schema.distance(subject, type) is None:
            a, b = map(sentence.lexicon.noun, (subject, type))
            raise Unreadable(f"Nothing in the data joins a {a} to a {b}.", status="not_found")
    return found


def _shared_link(type: str, conditions: list[Condition]) -> Link:
    """A region that "never had more than 200 rigs" lacks such a month; it is not enough that it has another."""
    denied = [c for c in conditions if c.negated and c.bounds]
    if denied and sum(bool(c.bounds) for c in conditions) > 1:
        raise Unreadable("Ask about one of those limits at a time.")
    plain = (c.model_copy(update={"negated": False}) if c in denied else c for c in conditions)
    return Link(entity_type=type, conditions=tuple(plain), lacks=bool(denied))


def in_unit(term: Term, unit: str | None) -> tuple[Bound, ...]:
    """A term's bounds, in the unit of the data."""
    if not term.unit:
        return term.bounds
    numbers = [convert(bound.number, term.unit, unit or "") for bound in term.bounds]
    if None in numbers:
        held = f"is in {unit}" if unit else "has no known unit"
        raise Unreadable(f"{quoted([term.text])} {held}, which I can't compare with {term.unit}.", [term.unit])
    return tuple(bound.model_copy(update={"number": n}) for bound, n in zip(term.bounds, numbers, strict=True))


def _condition(sentence: Sentence, term: Term) -> Condition | None:
    if term.kind == "value":
        texts = {"contains": (" ".join(term.words),)} if term.words else {"values": term.values}
        return Condition.model_validate({"attribute": term.attribute, "negated": term.negated, **texts})
    if term.kind == "period":
        if not term.attribute:
            return None
        if sentence.schema.types[term.type].attributes[term.attribute].kind == "date":
            return Condition(attribute=term.attribute, periods=term.periods, negated=term.negated)
        (period, *others), ends = term.periods, (">=", "<=")
        years = [(op, year) for op, year in zip(ends, (period.first, period.last), strict=True) if year]
        if others or any(len(year) != 4 for _, year in years):
            return None
        bounds = tuple(Bound.model_validate({"op": op, "number": year}) for op, year in years)
        return Condition(attribute=term.attribute, bounds=bounds, negated=term.negated)
    attribute = sentence.schema.types[term.type].attributes[term.attribute]
    if term.bounds:
        return Condition(attribute=term.attribute, bounds=in_unit(term, attribute.unit), negated=term.negated)
    if attribute.is_flag:
        return Condition(attribute=term.attribute, values=attribute.flag_values(yes=not term.negated))
    if term.negated and attribute.kind == "number":
        return _none_of(sentence, term)
    if term.negated or sentence.before(term).kind == "has":
        return Condition(attribute=term.attribute, negated=term.negated)
    return None


def _none_of(sentence: Sentence, term: Term) -> Condition:
    """“No stock” is 0 where the column has zeros, and an empty cell where it has none."""
    numbers = {sentence.schema.number(id, term.attribute) for id in sentence.schema.types[term.type].ids}
    if 0 not in numbers or sentence.schema.types[term.type].domain:
        return Condition(attribute=term.attribute, negated=True)
    if None in numbers:
        said = f"{quoted([term.text])} is 0 for some and empty for others. For the first, ask for “{term.text} 0”."
        raise Unreadable(said, [term.text], "ambiguous")
    return Condition(attribute=term.attribute, bounds=(Bound(op="=", number=0),))


def _relation(sentence: Sentence, term: Term, subject: str) -> Term | None:
    joins = sentence.schema.types[subject].joins.get(term.type, ())
    fitting = [word for word in sentence.terms if word.kind == "relation" and word.attribute in joins]
    if term.type == subject and term.attribute != "label":
        return None
    return min(fitting, key=lambda word: abs(sentence.terms.index(word) - sentence.terms.index(term)), default=None)


def _links(sentence: Sentence, term: Term, subject: str, listed: str | None, relation: Term | None) -> list[Link]:
    """One link for "A or B", and one each for "A and B" where an entity can have both."""
    schema = sentence.schema
    many = schema.has_many(subject, term.type)
    if (
        sentence.is_series(term)
        and term.negated
        and sentence.after(term).kind == "points"
        and "depth" in schema.types[term.type].axes
    ):
        raise Unreadable("A curve can be listed and hold no values. Ask for the wells without the curve.", [term.text])
    # A curve is in one well, so "in A but not in B" is about curves of the same name.
    by_value = bool(listed) and not many and (listed == "label" or sentence.has("both"))
    by_value = by_value or (listed not in (None, "label") and not _is_spelt_out(sentence, subject))
    each = term.items and term.joint != "or" and not term.negated and (many or (by_value and sentence.has("both")))
    incoming = False
    if relation:
        relation.used = True
        active = sentence.terms.index(relation) < sentence.terms.index(term)
        passive = sentence.after(relation).kind == "by"
        incoming = term.type == subject and active == passive
    return [
        Link(
            entity_type=term.type,
            conditions=(condition.model_copy(update={"negated": False}),),
            relation=relation.attribute if relation else None,
            incoming=incoming,
            lacks=term.negated,
            by_value=(by_value and (term.negated or not many)) or bool(listed and term.joint == "none"),
        )
        for item in (term.items if each else (term,))
        if (condition := _condition(sentence, item))
    ]


def _is_spelt_out(sentence: Sentence, subject: str) -> bool:
    """“Blocks with a well that lacks SP” tests each well; "blocks without SP" tests each block."""
    return any(term.kind == "type" and term.type == subject for term in sentence.terms)


def _link_bare_types(
    sentence: Sentence, found: Constraints, subject: str, measured: str | None, listed: str | None
) -> None:
    """A type with no condition is a link too: "sites with no measurements", "curves in every well"."""
    named = {subject, measured, *(link.entity_type for link in found.links)}
    on_the_way = {path[0] for type in named - {subject} if type for path in sentence.schema.paths(subject, type)}
    for term in sentence.free("type"):
        word = sentence.before(term)
        every = word.kind == "every" or (word.kind == "all" and bool(listed) and _means_every(sentence))
        # The verb that leads to the measured type is left for the measure, so that it follows only those edges.
        linking = term.type != subject and (term.type != measured or every or term.negated)
        relation = _relation(sentence, term, subject) if linking else None
        if term.bounds or (term.type == subject and term.negated):
            continue
        term.used = True
        word.used = word.used or word.kind == "every"
        if term.text.lower() == "files" and sentence.schema.distance(subject, term.type) is None and not term.negated:
            continue  # "Sites across all the files" speaks of what was imported.
        if term.type != subject and (every or term.negated or relation or term.type not in named | on_the_way):
            same = [link for link in found.links if link.entity_type == term.type and not link.lacks]
            found.links = [link for link in found.links if link not in same]
            if relation:
                relation.used = True
            link = Link(
                entity_type=term.type,
                conditions=tuple(condition for link in same for condition in link.conditions),
                relation=relation.attribute if relation else None,
                lacks=term.negated,
                every=every,
                by_value=every and not sentence.schema.has_many(subject, term.type),
            )
            found.links.append(link)


def _means_every(sentence: Sentence) -> bool:
    """“Which curves are in all wells” wants those in common; "list the curves in all wells" wants any."""
    return sentence.has("both") or (sentence.has("which") and not sentence.has("distinct", "list"))
