"""Ways to speak of two things at once become the plain ones: "A or B", "both A and B", "A but not B"."""

from core.ask.parser.grammar.bounding import COMPARATIVES
from core.ask.parser.grammar.roles import AVERAGES
from core.ask.parser.grammar.sentence import Sentence, Term


def settle_pairs(sentence: Sentence) -> None:
    _extras(sentence)
    _plus(sentence)
    _as_well_as(sentence)
    _compare_with(sentence)
    _repeats(sentence)


def _extras(sentence: Sentence) -> None:
    """“The extra curves in A compared with B” are those in A and not in B."""
    for term in sentence.free("extra"):
        rivals = [t for t in sentence.free("versus", "over", "than") if sentence.after(t, "type").kind == "value"]
        if len(sentence.free("value")) != 2 or len(rivals) + sentence.has("not") != 1 or sentence.has(*COMPARATIVES):
            continue
        sentence.drop(term)
        for rival in rivals:
            rival.kind = "not"


def _plus(sentence: Sentence) -> None:
    """“Permian plus Bakken oil” is their total."""
    for term in sentence.free("and"):
        named = all(
            t.kind == "value" and not sentence.is_series(t) for t in (sentence.before(term), sentence.after(term))
        )
        if term.text.lower() == "plus" and named and sentence.has("attribute") and not sentence.has("total", "sum"):
            sentence.terms.append(Term("total", term.text, tight=False))


def _as_well_as(sentence: Sentence) -> None:
    """“Which curves are in A as well as B” wants those in both."""
    named = [term for term in sentence.free("value") if term.attribute == "label" and not sentence.is_series(term)]
    joints = [term for term in sentence.free("and") if term.text.lower() in ("as well as", "also")]
    asked = sentence.has("which", "count") and not sentence.has("not", "both", "attribute") and not sentence.has_series
    if asked and len(named) == 2 and joints and sentence.after(joints[0], "has", "type") is named[1]:
        sentence.drop(*(t for t in sentence.free("and", "that", "has") if t is not joints[0]))
        sentence.terms.append(Term("both", joints[0].text, tight=False))


def _compare_with(sentence: Sentence) -> None:
    """“Comparing A with B” is "A versus B"."""
    for term in sentence.free("versus"):
        first = sentence.after(term, "type")
        joint = sentence.after(first, "value") if first.kind == "value" else first
        if joint.text.lower() in ("with", "to") and sentence.after(joint, "type").type == first.type:
            joint.kind = "versus"
            sentence.drop(term)


def _repeats(sentence: Sentence) -> None:
    """“Mean GR in A or mean GR in B” says its measure twice."""
    joints = ("or", "versus", "than", *(["and"] if sentence.has("difference", *COMPARATIVES) else []))
    if (joint := next(iter(sentence.free(*joints)), None)) is None:
        return
    at = sentence.terms.index(joint)
    said = {(term.kind, term.values, term.words) for term in sentence.terms[:at]}
    later = sentence.terms[at + 1 :]
    measures = [t for t in later if t.kind in (*AVERAGES, "max", "min", "peak", "attribute") or sentence.is_series(t)]
    rest = [term for term in later if term not in measures and term.kind not in ("type", "has", "which")]
    plain = all(
        t.kind in ("value", "period", "difference", *COMPARATIVES) or (t.kind == "number" and t.words) for t in rest
    )
    if rest and plain and all((term.kind, term.values, term.words) in said for term in measures):
        sentence.drop(*(term for term in measures if term.kind != "attribute"))
