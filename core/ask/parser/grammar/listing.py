"""Values that name one thing together are looked up, and values side by side become one list."""

from dataclasses import replace

from core.ask.parser.grammar.sentence import Sentence, Term, Unreadable

JOINTS = ("and", "or", "versus", "than")


def join_values(sentence: Sentence) -> None:
    _narrow_places(sentence)
    _join_alternatives(sentence)
    _join_lists(sentence)


def labels_of(sentence: Sentence, terms: list[Term]) -> tuple[str, ...]:
    schema = sentence.schema
    ids = schema.types[terms[0].type].ids
    return tuple(schema.name(id) for id in ids if all(schema.has_value(id, t.attribute, t.values) for t in terms))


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
            elif not sides or before.kind in JOINTS or before is sides[-1][-1]:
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


def _join_lists(sentence: Sentence) -> None:
    """Values of one attribute, in a row or with "and", "or" or "vs" between, become one term."""
    heads: dict[bool, Term] = {}  # A series may stand between two things: "Asheville flow vs Dotsero".
    for term in sentence.free("value"):
        head, joint = heads.get(sentence.is_series(term)), sentence.before(term, "type")
        linked = joint.kind in JOINTS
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
