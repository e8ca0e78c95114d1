"""Nouns that a question leaves unsaid are put in: "who" is a region, and "bopd" is oil production."""

from core.graph.grammar.attaching import amount_in_unit
from core.graph.grammar.bounding import RANKS
from core.graph.grammar.sentence import Sentence, Term


def add_implied(sentence: Sentence) -> None:
    _name_by_unit(sentence)
    _name_the_asked(sentence)
    _name_the_members(sentence)


def _name_the_asked(sentence: Sentence) -> None:
    """“Who produced the most oil?” and "where was DTS run?" ask for the owner of the numbers."""
    cue = next((term for term in sentence.free("which") if term.text.lower() in ("who", "where")), None)
    named = [term for term in sentence.terms if term.type and term.attribute != "statistic"]
    if not cue or len(types := {term.type for term in named}) != 1 or sentence.has("axis", "count"):
        return
    type = sentence.schema.types[types.pop()]
    numbers = all(sentence.is_series(term) or sentence.holds(term, "number") for term in named)
    if numbers and type.owned and (type.axes or (type.dates and len(type.joins) == 1)):
        owner = Term("type", cue.text, sentence.schema.owner(type.name), plural=not sentence.has(*RANKS))
        sentence.after(cue).tight = False
        sentence.terms.insert(sentence.terms.index(cue) + 1, owner)


def _name_by_unit(sentence: Sentence) -> None:
    """“Bakken bopd” and "cfs at Asheville" name an amount only by its unit."""
    named = any(
        t.kind == "attribute" or sentence.is_series(t) or (t.kind == "number" and t.unit) for t in sentence.terms
    )
    for term in sentence.free("unit")[:1] if not named else ():
        amount_in_unit(sentence, term)


def _name_the_members(sentence: Sentence) -> None:
    """“What is in block 16/2?” asks for its wells."""
    if [term.kind for term in sentence.terms if term.kind != "list"] == ["which", "value"] and "in" in sentence.said:
        (value,) = sentence.free("value")
        if value.attribute not in ("label", "name") and not sentence.is_series(value):
            sentence.terms.insert(sentence.terms.index(value), Term("type", "", value.type, plural=True))
