"""A yes/no column's name stands for the things that have a yes in it: "smokers" are patients who smoke."""

from core.ask.parser.grammar.bounding import RANKS
from core.ask.parser.grammar.sentence import Sentence, Term

_COUNTING = ("count", "most", "least", "more", "fewer", "number", "than")


def settle_flags(sentence: Sentence) -> None:
    for term in sentence.free("attribute"):
        attribute = sentence.schema.types[term.type].attributes[term.attribute]
        if not attribute.is_flag or _is_asked_for(sentence, term):
            continue
        word = sentence.before(term)
        # "Doctors with no smokers" lack them, which is not the same as having non-smokers.
        denied = word.kind == "not" and word.text.lower().startswith(("no", "is", "are", "was", "were", "do", "did"))
        denied = denied and word.text.lower() != "no"
        sentence.drop(*([word] if denied else []))
        term.kind, term.words, term.values = "value", (), attribute.flag_values(yes=not denied)
        nouns = sentence.free("type")
        counted = sentence.before(term).kind in _COUNTING
        is_noun = term.plural or (sentence.has(*RANKS) and not sentence.has("which"))
        if is_noun and (counted or not nouns) and all(noun.type != term.type for noun in nouns):
            sentence.terms.insert(
                sentence.terms.index(term) + 1, Term("type", term.text, term.type, plural=term.plural)
            )


def _is_asked_for(sentence: Sentence, term: Term) -> bool:
    """As in "patients per smoker" and "smoker of P1"."""
    if sentence.before(term).kind in ("each", "by", "distinct", "commonest", "rarest") and not term.plural:
        return True
    named = any(value.type == term.type and value.attribute == "label" for value in sentence.free("value"))
    return named and not (term.plural or sentence.yes_or_no or sentence.has("type", "relation", "than"))
