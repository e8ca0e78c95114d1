"""Words whose role depends on their neighbours: "the record flow", "over the interval", "aren't null"."""

from core.ask.parser.grammar.bounding import RANKS
from core.ask.parser.grammar.roles import AVERAGES
from core.ask.parser.grammar.sentence import GRAINS, Sentence, Term


def settle_idioms(sentence: Sentence) -> None:
    """A word that fits none of these stays as it is, and so fails the reading if nothing else uses it."""
    _relative_who(sentence)
    _record_highs(sentence)
    _prepositions(sentence)
    _not_gaps(sentence)
    _places(sentence)
    _top_as_verb(sentence)
    _log_as_verb(sentence)
    _a_single(sentence)
    _idle_words(sentence)
    _along_the_log(sentence)
    _what_it_stands_on(sentence)


def _relative_who(sentence: Sentence) -> None:
    """In "the salary of doctors who treat…", "who" asks nothing."""
    for term in sentence.free("which"):
        noun = sentence.before(term)
        opens = sentence.terms[0] is noun and sentence.said[:1] in (["of"], ["among"])
        if term.text.lower() in ("who", "whom", "whose") and term.tight and noun.kind == "type" and not opens:
            term.kind = "that"


def _record_highs(sentence: Sentence) -> None:
    """“The record flow” is the highest, but in "sites that record flow" the word is a verb."""
    for term in sentence.free("has"):
        after = sentence.after(term)
        if term.text.lower() != "record" or not after.tight or sentence.has(*RANKS):
            continue
        before = sentence.said[: [*sentence.said, "record"].index("record")]
        subject = any(t.kind == "type" and t.plural for t in sentence.terms[: sentence.terms.index(term)])
        verb = subject or {"do", "does", "did", "to", "that", "who", "we", "they"} & {*before}
        numeric = after.kind == "attribute" or (after.kind == "value" and sentence.schema.types[after.type].axes)
        if numeric and (before[-1:] in (["the"], ["its"]) or not verb):
            term.kind = "max"


def _prepositions(sentence: Sentence) -> None:
    """“Over” and "under" compare only with an amount: not in "over every region" or "averaged over 2020"."""
    for term in sentence.free("across"):  # "Out of stock"
        after = sentence.after(term)
        if term.text.lower() == "out of" and after.kind == "attribute" and after.tight and not after.plural:
            term.kind = "not"
    for term in sentence.free("over", "short"):
        after = sentence.after(term)
        place = after.kind == "value" and not sentence.is_series(after)
        if term.text.lower() in ("past", "under") and place and not sentence.has("attribute"):
            sentence.drop(term)
            continue
        if term.text.lower() not in ("over", "under"):
            continue
        spans = after.kind in ("", "between", "type", "axis")
        tests = sentence.yes_or_no or sentence.has("count", "when", *GRAINS) or any(t.plural for t in sentence.terms)
        year = after.kind == "number" and after.words and sentence.has(*AVERAGES, *RANKS) and not tests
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


def _places(sentence: Sentence) -> None:
    """“The Grane field” is just Grane. "Drilled in block 31/2" says where, but no date is known to be of drilling."""
    for term in sentence.free("place"):
        beside = sentence.before(term) if term.tight else sentence.after(term)
        if beside.kind == "value" and beside.attribute != "label":
            sentence.drop(term)
    dated = sentence.has("period", "when", "first", "last", "since", "before", "after", *GRAINS)
    if not (dated or any(term.kind == "number" and term.words for term in sentence.terms)):
        sentence.drop(*(term for term in sentence.free("sited") if not any("date" in t.words for t in sentence.terms)))


def _top_as_verb(sentence: Sentence) -> None:
    """“The top 3” is a rank, but "did flow top 900 cfs" is a limit."""
    for term in sentence.free("top"):
        after, before = sentence.after(term), sentence.before(term)
        measured = term.tight and (before.kind == "attribute" or sentence.is_series(before))
        if (
            after.kind == "number"
            and term.lead != "the"
            and (after.unit or (measured and sentence.has("count", "when")))
        ):
            term.kind = "over"


def _log_as_verb(sentence: Sentence) -> None:
    """“Which sites log rain” is not about curves."""
    for term in sentence.free("type"):
        after = sentence.after(term)
        if (
            term.text.lower() in ("log", "logs")
            and after.tight
            and sentence.is_series(after)
            and after.type != term.type
        ):
            term.kind, term.type = "has", ""


def _a_single(sentence: Sentence) -> None:
    """To "have a single well" is to have exactly one."""
    for term in sentence.free("type"):
        if term.lead == "single" and sentence.before(term, "exactly").kind == "has" and not sentence.has("not"):
            term.tight = True
            sentence.terms.insert(sentence.terms.index(term), Term("number", "single", number=1))


def _idle_words(sentence: Sentence) -> None:
    """Nothing is added by "the water" beside a gauge's series, by "when exactly" or by "…, curves only"."""
    gauged = sentence.has_series_along("time")
    sentence.drop(*(term for term in sentence.free("adjective") if gauged and term.text.lower() == "water"))
    for term in sentence.free("exactly"):
        after, ends = sentence.after(term), term.tight and sentence.before(term).kind in ("type", "id")
        stresses = term.text.lower() in ("exactly", "precisely") and (
            after.kind not in ("number", "value") or term.lead in ("when", "where")
        )
        if (stresses and not sentence.has("number")) or (ends and not (after.kind or sentence.has_series)):
            sentence.drop(term)


def _along_the_log(sentence: Sentence) -> None:
    """The "deepest GR reading" is the last one, not the largest; and "where" in one well is a depth."""
    if not sentence.has_series_along("depth"):
        return
    for term in sentence.free("max", "min"):
        if term.text.lower() in ("deepest", "shallowest") and sentence.after(term).text != term.text:
            term.kind = "last" if term.kind == "max" else "first"
    places = [term for term in sentence.free("value") if not sentence.is_series(term)]
    cue = next((term for term in sentence.free("which") if term.text.lower() == "where"), None)
    if (
        cue
        and len(places) == 1
        and places[0].attribute == "label"
        and sentence.has(*RANKS)
        and not sentence.has("axis")
    ):
        sentence.after(cue).tight = False
        sentence.terms.insert(sentence.terms.index(cue) + 1, Term("axis", cue.text, lead="what"))


def settle_moves(sentence: Sentence) -> None:
    """Flow can "drop below" a limit, and rain can fall; but "the biggest drop" is a change, and "in fall" a season."""
    limited = sentence.has("above", "below", "over", "short", "at_least", "at_most", "than", "min", "max")
    for term in sentence.free("moves"):
        after = sentence.after(term)
        noun = term.lead in ("the", "a", "in", "during", "of", "for") or (
            term.tight and sentence.before(term).kind in RANKS
        )
        season = term.text.lower() == "fall" and after.kind in ("number", "period") and after.lead in ("fall", "of")
        amounts = [t for t in sentence.terms if sentence.holds(t, "number") or sentence.is_series(t)]
        if not (noun or season or after.kind == "by") and (limited or all(sentence.adds_up(t) for t in amounts)):
            sentence.drop(term)


def _what_it_stands_on(sentence: Sentence) -> None:
    """In "how high did the river get at Bower", the river is not asked for: it is that gauge's."""
    if not (sentence.has_series and sentence.has(*AVERAGES, *RANKS, "period")):
        return
    named = {t.type for t in sentence.free("value") if t.attribute in ("label", "name") and not sentence.is_series(t)}
    for term in sentence.free("attribute"):
        if term.words == ("stream",) and term.lead == "the" and not term.plural and len(sentence.free("value")) == 2:
            sentence.drop(*([term] if named else []))
