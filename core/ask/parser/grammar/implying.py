"""Nouns that a question leaves unsaid are put in: "who" is a region, and "bopd" is oil production."""

from core.ask.parser.grammar.attaching import amount_in_unit
from core.ask.parser.grammar.bounding import COMPARATIVES, RANKS
from core.ask.parser.grammar.roles import AVERAGES
from core.ask.parser.grammar.sentence import Sentence, Term, Unreadable
from core.ask.query import Bound
from core.records.graph import UNNAMED


def add_implied(sentence: Sentence) -> None:
    _name_by_unit(sentence)
    _name_the_asked(sentence)
    _name_the_person(sentence)
    _name_the_members(sentence)
    _some_of_it(sentence)


def _name_the_asked(sentence: Sentence) -> None:
    """“Who produced the most oil?” and "where was DTS run?" ask for the owner of the numbers."""
    cue = next((term for term in sentence.free("which") if term.text.lower() in ("who", "where")), None)
    named = [term for term in sentence.terms if term.type and term.attribute != "statistic"]
    if not cue or len(types := {term.type for term in named}) != 1 or sentence.has("axis", "count"):
        return
    type = sentence.schema.types[types.pop()]
    numbers = all(sentence.is_series(term) or sentence.holds(term, "number") for term in named)
    readings = type.dates and len(type.joins) == 1 and (type.domain or UNNAMED in type.ids[0])
    if numbers and type.owned and (type.axes or readings):
        owner = Term("type", cue.text, sentence.schema.owner(type.name), plural=not sentence.has(*RANKS))
        sentence.after(cue).tight = False
        sentence.terms.insert(sentence.terms.index(cue) + 1, owner)


def _name_the_person(sentence: Sentence) -> None:
    """“Who was admitted last?” asks for the patient, and not for the date."""
    asking = ("who", "which one", "which ones")
    cue = next((term for term in sentence.free("which") if term.text.lower() in asking), None)
    named = [term for term in sentence.terms if term.type]
    if not cue or len(types := {term.type for term in named}) != 1 or sentence.has("type", "count", "relation"):
        return
    type = sentence.schema.types[types.pop()]
    if type.domain or type.axes or any(sentence.holds(term, "text") or term.attribute == "label" for term in named):
        return
    texts = [name for name, a in type.attributes.items() if a.kind == "text" and name != "label" and not a.is_flag]
    numbered = all(any(map(str.isdigit, label)) for label in type.attributes["label"].values)
    if numbered and texts and cue.text.lower() == "who":
        options = " or ".join(f"“which {name.replace('_', ' ')}”" for name in [type.name, *texts[:3]])
        raise Unreadable(f"I can't tell what “who” stands for here. Ask {options}.", [cue.text], "ambiguous")
    sentence.after(cue).tight = False
    noun = Term("type", cue.text, type.name, plural=not sentence.has(*RANKS))
    sentence.terms.insert(sentence.terms.index(cue) + 1, noun)


def _some_of_it(sentence: Sentence) -> None:
    """“Products in stock” have a stock above 0."""
    if sentence.has(*AVERAGES, *RANKS, *COMPARATIVES, "number", "each", "by", "not"):
        return
    for term in sentence.free("attribute"):
        noun = sentence.before(term, "that")
        owned = noun.kind == "type" and noun.type == term.type and not sentence.schema.types[term.type].domain
        if owned and term.lead == "in" and sentence.holds(term, "number"):
            term.bounds = (Bound(op=">", number=0),)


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
