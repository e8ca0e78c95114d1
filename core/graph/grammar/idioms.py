"""Words whose role depends on their neighbours: "the record flow", "over the interval", "aren't null"."""

from core.graph.grammar.bounding import COMPARATIVES, RANKS
from core.graph.grammar.sentence import GRAINS, Sentence, Term


def settle_idioms(sentence: Sentence) -> None:
    """A word that fits none of these stays as it is, and so fails the reading if nothing else uses it."""
    _record_highs(sentence)
    _prepositions(sentence)
    _not_gaps(sentence)
    _extras(sentence)
    _places(sentence)


def name_the_asked(sentence: Sentence) -> None:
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


def _record_highs(sentence: Sentence) -> None:
    """“The record flow” is the highest, but in "sites that record flow" the word is a verb."""
    for term in sentence.free("has"):
        after = sentence.after(term)
        if term.text.lower() != "record" or not after.tight or sentence.has(*RANKS):
            continue
        before = sentence.said[: [*sentence.said, "record"].index("record")]
        subject = any(t.kind == "type" for t in sentence.terms[: sentence.terms.index(term)])
        verb = subject or {"do", "does", "did", "to", "that", "who", "we", "they"} & {*before}
        numeric = after.kind == "attribute" or (after.kind == "value" and sentence.schema.types[after.type].axes)
        if numeric and (before[-1:] in (["the"], ["its"]) or not verb):
            term.kind = "max"


def _prepositions(sentence: Sentence) -> None:
    """“Over” and "under" compare only with an amount: not in "over every region" or "averaged over 2020"."""
    for term in sentence.free("over", "short"):
        after = sentence.after(term)
        if term.text.lower() not in ("over", "under"):
            continue
        spans = after.kind in ("", "between", "type", "axis")
        tests = sentence.yes_or_no or sentence.has("count", "when", *GRAINS) or any(t.plural for t in sentence.terms)
        year = after.kind == "number" and after.words and sentence.has("mean", "median", "sum", "total") and not tests
        if term.kind == "over" and after.kind == "every":
            term.kind, after.kind = "across", "all"
        elif (term.kind == "over" and (year or spans)) or (
            after.kind == "attribute" and sentence.after(after).kind == "value"
        ):
            sentence.drop(term)


def _not_gaps(sentence: Sentence) -> None:
    """“That aren't null” and "ignoring missing values" ask for the valid ones."""
    for term in sentence.free("gaps"):
        if (word := sentence.before(term, "has")).kind == "not" and sentence.after(term).kind != "value":
            term.kind = "valid"
            sentence.drop(word)


def _extras(sentence: Sentence) -> None:
    """“The extra curves in A compared with B” are those in A and not in B."""
    for term in sentence.free("extra"):
        rivals = [t for t in sentence.free("versus", "over", "than") if sentence.after(t, "type").kind == "value"]
        if len(sentence.free("value")) != 2 or len(rivals) + sentence.has("not") != 1 or sentence.has(*COMPARATIVES):
            continue
        sentence.drop(term)
        for rival in rivals:
            rival.kind = "not"


def _places(sentence: Sentence) -> None:
    """“The Grane field” is just Grane. "Drilled in block 31/2" says where, but no date is known to be of drilling."""
    for term in sentence.free("place"):
        beside = sentence.before(term) if term.tight else sentence.after(term)
        if beside.kind == "value" and beside.attribute != "label":
            sentence.drop(term)
    dated = sentence.has("period", "when", "first", "last", "since", "before", "after", *GRAINS)
    if not (dated or any(term.kind == "number" and term.words for term in sentence.terms)):
        sentence.drop(*(term for term in sentence.free("sited") if not any("date" in t.words for t in sentence.terms)))
