"""Terms that name things are joined up: lists of values, the words of an attribute, and "well" with its id."""

import re
from dataclasses import replace

from core.graph.grammar.sentence import Sentence, Term, Unreadable, quoted
from core.graph.units import convert

_JOINTS = ("and", "or", "versus", "than")


def join_names(sentence: Sentence) -> int:
    """Returns how many values stood beside their own type or attribute, which speaks for this reading."""
    _find_ids(sentence)
    _resolve_attributes(sentence)
    _resolve_names(sentence)
    captioned = _drop_captions(sentence)
    _narrow_places(sentence)
    _join_alternatives(sentence)
    _join_lists(sentence)
    _look_up_same(sentence)
    for term in sentence.free("between"):
        sentence.drop(*([term] if sentence.after(term).items else []))
    for term in sentence.free("above", "below"):  # A gauge can be on a river "above" a town.
        sentence.drop(
            *(
                [term]
                if sentence.before(term).kind == "value"
                and sentence.after(term).words
                and sentence.after(term).kind == "value"
                else []
            )
        )
    for term in sentence.free("value"):
        if re.fullmatch(r"[\d.]{1,4}", term.text.partition(",")[0]) and not captioned & {term, *term.items}:
            raise Unreadable(f"I could not tell what {quoted([term.text])} refers to.", [term.text])
    return sum(not term.words for term in captioned)


def _find_ids(sentence: Sentence) -> None:
    """The "site number of" a gauge is not a count, and "site no. 03451500" is not a denial."""
    for term in sentence.free("count", "not"):
        noun, after = sentence.before(term), sentence.after(term, "distinct")
        counted = after.kind == "attribute" or (after.plural and after.type != noun.type)
        of_one = noun.kind in ("type", "value") and not (noun.plural or counted)
        own = term.kind == "count" or (noun.kind == "type" and after.type in ("", noun.type))
        if term.tight and of_one and own and term.text.lower() in ("number of", "no of", "#", "no"):
            term.kind = "id"
        elif term.text.lower() == "no" and after.tight and after.attribute == "label" and after.text[0].isdigit():
            sentence.drop(*([] if sentence.is_series(after) else [term]))


def _resolve_attributes(sentence: Sentence) -> None:
    """“Produced the most gas” and "gas production" name one attribute: the smallest that has all their words."""
    known, heads = sentence.lexicon.attributes, list[Term]()
    for term in sentence.free("attribute"):
        for head in reversed(heads):
            between = sentence.terms[sentence.terms.index(head) : sentence.terms.index(term)]
            words = {*head.words, *term.words}
            apart = any(t.kind in _JOINTS[:2] for t in between) and not set(term.words) <= set(head.words)
            if any(words <= own for *_, own in known) and not apart:
                # A noun says where the attribute stands better than a verb does.
                kept, gone = (term, head) if head.text.lower().endswith(("ed", "ing", "er")) else (head, term)
                kept.words, kept.text = tuple(words), f"{head.text} {term.text}"
                heads[heads.index(head)] = kept
                sentence.drop(gone)
                break
        else:
            heads.append(term)
    for head in heads:
        head.type, head.attribute = _closest_attribute(sentence, head)
        # Words of its own name add nothing: "at what depth does it start".
        sentence.drop(*sentence.free("change") if "change" in head.attribute else ())
        if "depth" in head.attribute and not any(map(sentence.is_series, sentence.terms)):
            sentence.drop(*sentence.free("axis"))


def _closest_attribute(sentence: Sentence, term: Term) -> tuple[str, str]:
    schema, words = sentence.schema, set(term.words)
    context = {other.type for other in sentence.terms if other.type and other is not term}
    beside = sentence.before(term) if term.tight else sentence.after(term)
    units = [other.unit for other in sentence.terms if other.unit]
    ranked = []
    for type, name, own in sentence.lexicon.attributes:
        if words <= own and not any(word.startswith("per ") for word in own - words):
            distances = [schema.distance(type, other) for other in context]
            unit = schema.types[type].attributes[name].unit
            fits = bool(unit) and any(convert(1, given, unit or "") is not None for given in units)
            far = sum(9 if distance is None else distance for distance in distances)
            rank = (far >= 9, len(own - words), not (beside.kind == "type" and beside.type == type), far, not fits)
            ranked.append((rank, type, name))
    best = [(type, name) for rank, type, name in ranked if rank == min(ranked)[0]]
    if len(best) != 1:
        noun = sentence.lexicon.noun
        options = " or ".join(f"a {noun(type)}'s {name.replace('_', ' ')}" for type, name in best[:4])
        said = f"could be {options}. Say which" if best else "is not enough to name an attribute"
        raise Unreadable(f"{quoted([term.text])} {said}.", [term.text], "ambiguous" if best else "not_understood")
    return best[0]


def _resolve_names(sentence: Sentence) -> None:
    """“Name” is the name attribute of the type beside it or, where there is none, its label."""
    for term in sentence.free("name"):
        before, after = sentence.before(term, "has"), sentence.after(term, "has", "all")
        named = [t for t in (before, after) if t.kind == "value" and t.attribute in ("name", "stream", "label")]
        listed = not term.text.lower().endswith(("name", "names", "title")) and after in named
        if listed or (before in named and before.words and not before.tight and not term.tight):
            sentence.drop(term)
            continue
        near = [t for t in ((before, after) if term.tight else (after, before)) if t.kind in ("type", "value")]
        owner = next(iter(near + sentence.free("type", "value")), None)
        if owner and "name" in sentence.schema.types[owner.type].attributes:
            term.kind, term.type, term.attribute = "attribute", owner.type, "name"
        else:
            term.kind = "id"


def _drop_captions(sentence: Sentence) -> set[Term]:
    """In "well 15/9-13", "McKenzie county" and "block 31/2", the noun only says what the value is."""
    captioned = set()
    for term in sentence.free("value"):
        before, after = sentence.before(term, "id", "exactly"), sentence.after(term)
        for noun in (before, after):
            asked = (
                noun.tight
                and noun.kind
                and sentence.before(noun, "distinct", "all").kind in ("which", "count", "each", "every")
            )
            leads = noun is before and term.tight and (noun.kind == "attribute" or not noun.plural)
            if noun.type != term.type or (asked and not leads):
                continue
            tight = term.tight if noun is before else noun.tight
            if noun.kind == "attribute":
                fits = noun.attribute == term.attribute or (noun.attribute == "name" and term.attribute == "stream")
            else:
                named = term.attribute == "label" and not (noun.plural and term.words)
                fits = noun.kind == "type" and tight and named
                # "Midland and Ector counties" are two counties, but "Texas counties" are not Texas County.
                listed = sentence.before(term, "and", "or", "versus").attribute == "label" and not sentence.is_series(
                    term
                )
                fits = fits and not (noun.plural and noun is after and not listed)
            if fits:
                captioned.add(term)
                term.tight = term.tight or noun is before
                if noun is before and sentence.before(term).kind == "exactly":
                    sentence.drop(sentence.before(term))
                sentence.drop(noun)
    return captioned


def _look_up_same(sentence: Sentence) -> None:
    """“In the same block as 31/2-7” is "in block 31/2, but not 31/2-7"."""
    for word in sentence.free("same"):
        shared = sentence.after(word)
        named = sentence.after(shared) if shared.kind else shared
        if named.kind != "value" or named.items or len(labels := labels_of(sentence, [named])) != 1:
            continue
        schema = sentence.schema
        own = [e for e in map(schema.entities.__getitem__, schema.types[named.type].ids) if e.label in labels]
        if shared.kind == "type" and shared.type != named.type:
            own = [schema.entities[id] for id in schema.reach([e.id for e in own], named.type, shared.type)]
            shared.attribute = "label"
        elif not (sentence.holds(shared, "text") and shared.type == named.type):
            continue
        if len(values := {text for entity in own for text in entity.texts(shared.attribute)}) == 1:
            shared.kind, shared.values, shared.words = "value", tuple(values), ()
            named.negated = True
            sentence.drop(
                word, *sentence.free("other"), *([sentence.after(named)] * (sentence.after(named).kind == "type"))
            )


def _narrow_places(sentence: Sentence) -> None:
    """The one gauge "at Grayson" is not the one "below Grayson Dam", if the names tell them apart."""
    for term in sentence.free("value"):
        several = any(noun.type == term.type and noun.plural for noun in sentence.free("type"))
        if term.words and term.lead in ("at", "near", "nr", "above", "below") and not several:
            words = (term.lead, *term.words)
            exact = sentence.schema.types[term.type].attributes[term.attribute].holding(words)
            others = [t for t in sentence.free("value") if t.type == term.type and t.attribute in ("name", "stream")]
            narrowed = replace(term, values=tuple(exact))
            if labels_of(sentence, [narrowed, *others]):
                sentence.drop(*(word for word in sentence.free("above", "below") if sentence.after(word) is term))
                if len(exact) < len(term.values) or term.lead in ("above", "below"):
                    term.values, term.words = narrowed.values, words


def _join_alternatives(sentence: Sentence) -> None:
    """“The French Broad at Asheville or 02177000”: each side is looked up, so that they can be compared by label."""
    for type in {term.type for term in sentence.free("value") if not sentence.schema.types[term.type].axes}:
        sides: list[list[Term]] = []
        for term in (t for t in sentence.free("value") if t.type == type):
            before = sentence.before(term, "type")
            if sides and before is sides[-1][-1] and before.attribute + term.attribute != "labellabel":
                sides[-1].append(term)
            elif not sides or before.kind in _JOINTS or before is sides[-1][-1]:
                sides.append([term])
            else:
                sides = []
                break
        terms = [term for side in sides for term in side]
        plain = len({term.attribute for term in terms}) == 1 and not any(term.words for term in terms)
        found = [labels_of(sentence, side) for side in sides] if len(sides) > 1 else []
        named = all(term.attribute in ("label", "name", "stream") for term in terms)
        if found and all(found) and named and (not plain or all(len(labels) == 1 for labels in found)):
            for side, labels in zip(sides, found, strict=True):
                side[0].attribute, side[0].values, side[0].words = "label", labels, ()
                sentence.drop(*side[1:])


def labels_of(sentence: Sentence, terms: list[Term]) -> tuple[str, ...]:
    entities = map(sentence.schema.entities.__getitem__, sentence.schema.types[terms[0].type].ids)
    return tuple(e.label for e in entities if all(set(t.values) & set(e.texts(t.attribute)) for t in terms))


def _join_lists(sentence: Sentence) -> None:
    """Values of one attribute, in a row or with "and", "or" or "vs" between, become one term."""
    heads: dict[bool, Term] = {}  # A series may stand between two things: "Asheville flow vs Dotsero".
    for term in sentence.free("value"):
        head, joint = heads.get(sentence.is_series(term)), sentence.before(term, "type")
        linked = joint.kind in _JOINTS
        if head and (head.type, head.attribute) == (term.type, term.attribute) and not (head.words or term.words):
            last = sentence.before(joint, "type", "attribute") if linked else joint
            if last is head or (joint.kind in ("than", "versus") and not sentence.has("not")):
                if set(term.values) <= set(head.values):
                    sentence.drop(term)
                    continue
                if linked and _each_has_a_date(sentence, joint):
                    raise Unreadable("I can compare several things at one date, or one thing at several dates.")
                if linked and {head.joint, joint.kind} == {"and", "or"}:
                    raise Unreadable(
                        "I can't tell how “and” and “or” are grouped there. Ask it in parts.", ["and", "or"]
                    )
                head.items = (head.items or (replace(head),)) + (term,)
                head.values = tuple(dict.fromkeys(head.values + term.values))
                head.joint = joint.kind if linked else head.joint
                head.text += f", {term.text}"
                sentence.drop(term, *([joint] if linked else []))
                continue
        heads[sentence.is_series(term)] = term


def _each_has_a_date(sentence: Sentence, joint: Term) -> bool:
    """As in "A in 2019 vs B in 2020"."""
    dates = {
        (term.periods, term.number): sentence.terms.index(term)
        for term in sentence.terms
        if term.kind == "period" or (term.kind == "number" and term.words)
    }
    return len(dates) > 1 and min(dates.values()) < sentence.terms.index(joint) < max(dates.values())
