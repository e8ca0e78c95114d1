"""Stage 2: phrases that spelling left unknown are linked by meaning, and the user's picks are applied."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz, process

from core.ask.parser.english import entries, is_a, name_words
from core.ask.parser.lexicon import Lexicon
from core.ask.parser.senses import Meaning, Mention, Sense
from core.ask.parser.tokens import phrase
from core.ask.schema import EntityType
from core.store.base import Vectors

Embed = Callable[[Sequence[str]], Vectors]
Picks = Mapping[str, str]
"""What the user has said that each phrase means."""
# Cosines with all-MiniLM-L6-v2, set by reading word pairs: "vendor" and "supplier" are 0.74, "wage" and "price" 0.45.
SAME, ALIKE, RELATED, OFFERED = 0.72, 0.5, 0.42, 0.3
AS_NEAR = 0.08
FEW_VALUES = 12
MAX_UNKNOWN = 4
PICKED = -2.5
"""A pick settles a near tie. It doesn't make "country" the customer's in a question about suppliers."""
LEFT_OUT = Sense((Meaning("glue"),), 4, "offer")


def link(mentions: Sequence[Mention], lexicon: Lexicon, embed: Embed | None, picks: Picks) -> tuple[Mention, ...]:
    unknown = [mention for mention in mentions if not mention.is_known and not mention.fault]
    named = {s.meanings[-1].type for m in mentions for s in m.senses if s.kind == "type" and s.trust == "sure"}
    linked = []
    for mention in mentions:
        senses = mention.senses
        if mention in unknown and len(unknown) <= MAX_UNKNOWN:
            senses += tuple(
                replace(sense, cost=1, trust="offer") for sense in near_values(mention.text, lexicon).values()
            )
            if not any(map(str.isdigit, mention.text)):
                senses += (*(_by_meaning(mention, lexicon, embed, named) if embed else ()), LEFT_OUT)
        linked.append(replace(mention, senses=_with_pick(senses, picks.get(mention.key))))
    return tuple(linked)


def near_values(text: str, lexicon: Lexicon) -> dict[str, Sense]:
    """Values that it may have been meant for. They are only offered: a near id is another thing."""
    typed = " ".join(phrase(text))
    found = process.extract(typed, lexicon.value_spellings, scorer=fuzz.ratio, score_cutoff=72, limit=3)
    best = (name for _, score, name in found if score >= found[0][1] - 5)
    return {name: Sense((replace(lexicon.values[name].meanings[-1], values=(name,)),)) for name in best}


def _with_pick(senses: tuple[Sense, ...], pick: str | None) -> tuple[Sense, ...]:
    picked = [replace(s, cost=min(s.cost, 1) + PICKED, trust="sure") for s in senses if str(s) == pick]
    return (*picked, *(s for s in senses if str(s) != pick and s.trust != "offer")) if picked else senses


def _by_meaning(mention: Mention, lexicon: Lexicon, embed: Embed, named: Collection[str]) -> Iterator[Sense]:
    """`named` are the types that other words of the question name. This one then means something else."""
    known = [
        (text, meaning) for text, meaning in _names(lexicon) if meaning.kind != "type" or meaning.type not in named
    ]
    texts, meanings = [text for text, _ in known], [meaning for _, meaning in known]
    word, names = embed([mention.key])[0], embed(texts or [""])
    concepts = embed([concept for _, some in entries("concepts.txt") for concept in some])
    cosines = (names @ word)[: len(texts)]
    order = [at for at in np.argsort(-cosines, kind="stable")[:4] if cosines[at] >= OFFERED]
    for at in order:
        meaning, cosine = meanings[at], float(cosines[at])
        cost = 2 + 10 * (float(cosines.max()) - cosine)
        if meaning.kind == "value":  # Opposites, such as "open" and "closed", are as near as synonyms.
            yield Sense((meaning,), cost, "offer")
        elif meaning.attribute and lexicon.schema.types[meaning.type].attributes[meaning.attribute].is_flag:
            yield from (Sense(own, cost, "offer") for own in ((meaning,), (Meaning("non"), meaning)))
        else:
            # A nurse is as near to a doctor as a client is to a customer, so a noun needs more than a verb does.
            thing = meaning.attribute in ("", "label") and not mention.text.endswith(("ed", "ing"))
            one_concept = np.argmax(concepts @ word) == np.argmax(concepts @ names[at])
            alike = cosine >= SAME or (cosine >= ALIKE and one_concept and not thing)
            nearest = cosine >= cosines.max() - AS_NEAR
            yield Sense((meaning,), cost, "guess" if alike and nearest and not mention.text[0].isupper() else "offer")
            if cosine >= RELATED:  # Enough to say what a value beside it is: "boarded at Cherbourg".
                yield Sense((replace(meaning, kind="caption"),), 5, "guess")
    tables = [type for type in lexicon.schema.types.values() if type.is_table]
    for type in tables if len(tables) == 1 and not named else ():
        fits = _names_the_rows(mention.key, type, embed)
        yield Sense((Meaning("type", type.name),), 3.5, "guess" if fits else "offer")


def _names_the_rows(noun: str, type: EntityType, embed: Embed) -> bool:
    """A file's name often doesn't say what a row is. The word does if no common noun fits the columns better.

    The embedder can't tell one kind of person from another so well. There it must be a usual word for the people in a
    table, and have to do with one of the columns.
    """
    word, names = embed([noun])[0], [name.replace("_", " ") for name in type.attributes if name != "label"]
    if is_a("personal", type.name):
        return False
    if any(is_a("personal", name) for name in names if not name.endswith(" id")):
        return is_a("personal", noun) and bool((embed(names) @ word).max() >= OFFERED + AS_NEAR)
    about, things = embed([f"{type.name}: {', '.join(names)}"])[0], embed(dict(entries("concepts.txt"))["things"])
    return bool(word @ about >= max((things @ about).max() - 0.02, 0.2))


def _names(lexicon: Lexicon) -> Iterator[tuple[str, Meaning]]:
    for type in lexicon.schema.types.values():
        yield lexicon.noun(type.name), Meaning("type", type.name)
        for name, meaning in lexicon.columns(type):
            attribute = type.attributes[name]
            if not attribute.refers_to and name != type.key:
                yield " ".join(name_words(name)), replace(meaning, words=name_words(name))
            few = attribute.kind == "text" and not attribute.is_flag and len(attribute.values) <= FEW_VALUES
            for value in attribute.values.values() if few and not attribute.is_code else ():
                if 2 < len(value) < 30:
                    yield value.lower(), replace(meaning, kind="value", values=(value,))
