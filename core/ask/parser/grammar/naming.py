"""Terms that name things are joined up: the words of an attribute, and "well" with its id."""

import re

from core.ask.parser.grammar.listing import join_values, labels_of
from core.ask.parser.grammar.sentence import Sentence, Term, Unreadable, quoted
from core.ask.units import convert


def join_names(sentence: Sentence) -> int:
    """Returns how many values stood beside their own type or attribute, which speaks for this reading."""
    _find_ids(sentence)
    _resolve_attributes(sentence)
    _resolve_names(sentence)
    captioned = _drop_captions(sentence)
    join_values(sentence)
    _look_up_same(sentence)
    _drop_the_logs(sentence)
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
            apart = any(t.kind in ("and", "or") for t in between) and not set(term.words) <= set(head.words)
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
        if "depth" in head.attribute and not sentence.has_series:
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


def _drop_the_logs(sentence: Sentence) -> None:
    """“The logs of 31/2-7 start” where its file does: a curve has no start depth of its own."""
    amounts = [term for term in sentence.terms if sentence.holds(term, "number")]
    for term in sentence.free("type"):
        whole = term.lead in ("the", "its") and sentence.schema.types[term.type].axes and term.plural
        asked = sentence.has("count", "name", "id") or sentence.has_series
        if whole and not asked and [t for t in amounts if "depth" in t.attribute] and not sentence.has("number"):
            sentence.drop(*([term] if any(t.attribute == "label" for t in sentence.free("value")) else []))


def _look_up_same(sentence: Sentence) -> None:
    """“In the same block as 31/2-7” is "in block 31/2, but not 31/2-7"."""
    for word in sentence.free("same"):
        shared = sentence.after(word)
        named = sentence.after(shared) if shared.kind else shared
        if named.kind != "value" or named.items or len(labels := labels_of(sentence, [named])) != 1:
            continue
        schema = sentence.schema
        own = [schema.entities[id] for id in schema.types[named.type].ids if schema.name(id) in labels]
        if shared.kind == "type" and shared.type != named.type:
            own = [schema.entities[id] for id in schema.reach([e.id for e in own], named.type, shared.type)]
            shared.attribute = "label"
        elif not (sentence.holds(shared, "text") and shared.type == named.type):
            continue
        if len(values := {text for entity in own for text in schema.keys(entity.id, shared.attribute)}) == 1:
            shared.kind, shared.values, shared.words = "value", tuple(values), ()
            named.negated = True
            sentence.drop(
                word, *sentence.free("other"), *([sentence.after(named)] * (sentence.after(named).kind == "type"))
            )
