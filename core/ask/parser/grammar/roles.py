"""Which terms are asked for, measured and grouped by."""

from dataclasses import dataclass

from core.ask.parser.grammar.attaching import attach
from core.ask.parser.grammar.bounding import COMPARATIVES, RANKS
from core.ask.parser.grammar.listing import labels_of
from core.ask.parser.grammar.sentence import GRAINS, Sentence, Term, Unreadable, quoted

AVERAGES = ("mean", "median", "stdev", "sum", "total", "much")
_NOUNS = ("type", "attribute", "when", "axis", "points", *GRAINS)
_BEFORE_A_NOUN = ("distinct", "all", "id", "valid", "limit", "daily", "monthly", "yearly", "gaps")


@dataclass
class Roles:
    """`focus` is what the question lists or counts, `measured` its numbers, and `each` what it is broken down by.

    With `tally`, the measure is how many there are of `measured`.
    """

    focus: Term | None
    counting: bool
    measured: Term | None
    tally: bool
    each: Term | None
    depths: list[Term]


def find_roles(sentence: Sentence) -> Roles:
    _settle_counts(sentence)
    depths = [term for term in sentence.free("bound") if not attach(sentence, term)]
    each = _each(sentence)
    focus, cue = _focus(sentence)
    counting = bool(cue and cue.kind == "count")
    for term in (focus, cue):
        if term:
            term.used = True
    if counting and cue and sentence.before(cue).kind == "total":
        sentence.before(cue).used = True
    measured, tally = _measured(sentence, focus, bool(depths or each))
    if measured:
        measured.used = True
    if denied := [term.text for term in (focus, measured, each) if term and term.negated and not term.bounds]:
        raise Unreadable(f"I could not tell what “not” does to {quoted(denied)}.", denied)
    if tally and not (each or focus) and sentence.has("max", "min", "mean", "median"):
        each = sentence.take("type")  # "The highest number of curves in any well"
    return Roles(focus, counting, measured, tally, each, depths)


def _settle_counts(sentence: Sentence) -> None:
    """“Curve count” and “total curves” are “number of curves”; but a “number of rigs” is just the rig count."""
    for term in sentence.free("when"):  # In "months when", it only joins.
        if sentence.before(term).kind in GRAINS:
            term.kind = "that"
        elif any(sentence.holds(other, "date") for other in sentence.terms) and not sentence.has(*RANKS):
            term.kind = "which"  # "When was it published" asks for that date.
    for term in sentence.free("total"):
        nouns = [t for t in sentence.free("type", "attribute", "count") if sentence.before(t).kind != "across"]
        if nouns == [sentence.after(term)] and nouns[0].kind == "type":
            term.kind = "count" if nouns[0].plural or not sentence.has_series else term.kind
    for term in sentence.free("count"):
        before, after = sentence.before(term), sentence.after(term, *_BEFORE_A_NOUN)
        if term.tight and before.kind in ("type", "points", *GRAINS) and term.text.lower() in ("count", "counts"):
            sentence.terms.remove(term)
            sentence.terms.insert(sentence.terms.index(before), term)
            term.tight, before.tight, before.plural = before.tight, True, True
        elif after.kind == "unit":
            term.kind = "much"
        elif sentence.holds(after, "number") and not (
            sentence.after(after).kind == "points" or sentence.has("distinct")
        ):
            following = sentence.after(after)
            if not (following.tight and following.kind in ("type", *GRAINS) and following.plural):
                term.kind = "much"


def _each(sentence: Sentence) -> Term | None:
    for term in sentence.free("each", "by", "every"):
        noun = sentence.after(term)
        keyed = noun.kind in ("type", *GRAINS) or sentence.holds(noun, "text") or noun.attribute == "year"
        if term.kind == "every":
            pooled = sentence.has("sum", "total") and (
                term.lead in ("of", "from") or sentence.before(term).kind == "sum"
            )
            keyed = keyed and sentence.has(*AVERAGES, "max", "min") and not pooled
            if pooled:
                term.kind, noun.plural = "all", True
        elif term.kind == "by":
            keyed = keyed and not (noun.plural or sentence.before(term).kind in ("relation", "has"))
        if keyed and not noun.bounds:
            term.used = noun.used = True
            return noun
    return None


def _focus(sentence: Sentence) -> tuple[Term | None, Term | None]:
    """The noun after "which" or "how many", or else the first one; and the word that asked for it."""
    cues = [
        term
        for term in sentence.free("count", "which", "list")
        if term.kind != "count" or sentence.before(term).kind not in (*RANKS, *COMPARATIVES, "mean", "median", "by")
    ]
    if sentence.has("which") and sentence.has(*COMPARATIVES) and any(term.items for term in sentence.terms):
        cues = [cue for cue in cues if cue.kind != "count" or sentence.has("than")]  # "Curve count: which has more?"
    cues.sort(key=lambda cue: (cue.kind != "count", sentence.after(cue, *_BEFORE_A_NOUN).kind not in _NOUNS))
    cue = cues[0] if cues else None
    start = sentence.terms.index(cue) + 1 if cue else 0
    head = _head(sentence, sentence.terms[start:])
    if head is None and cue and not any(term.kind in _NOUNS for term in sentence.terms[start:]):
        head = _head(sentence, sentence.terms)
    elif head is None and cue and cue.text.lower().startswith(("which", "who")):  # "Of all wells, which has…"
        head = next((t for t in sentence.terms[:start] if t.kind == "type" and t.plural and not t.used), None)
    amounts = [term for term in sentence.free("attribute") if sentence.holds(term, "number") and not term.bounds]
    if (
        head
        and head.kind == "type"
        and amounts
        and not (head.plural or head.tight or sentence.has(*RANKS, *COMPARATIVES))
    ):
        return None, cue  # "Where does the log start" asks for the number.
    if head and _is_named(sentence, head):
        return None, cue
    if head and (word := sentence.before(head)).kind == "every" and not sentence.yes_or_no:
        word.used = head.plural = True
    return head, cue


def _is_named(sentence: Sentence, noun: Term) -> bool:
    """“Asheville gauge max flow” has said which gauge, so it asks for the flow."""
    names = [t for t in sentence.free("value") if t.type == noun.type and not (t.negated or t.items)]
    asked = noun.lead in ("which", "what") or sentence.before(noun).kind in RANKS
    following, prefixed = sentence.after(noun, "value").kind, noun.tight and sentence.before(noun) in names
    described = following == "id" or (following in ("has", "that") and not prefixed)
    numbers = sentence.has(*RANKS) or (sentence.has(*AVERAGES, "period") and sentence.has_series)
    if noun.kind != "type" or noun.plural or asked or described or not (names and numbers):
        return False
    return any(t.attribute in ("name", "stream") for t in names) and len(labels_of(sentence, names)) == 1


def _head(sentence: Sentence, terms: list[Term]) -> Term | None:
    """Of nouns in a row the last is the head, as in "curve units" and "deepest well". A number is not a focus."""
    head: Term | None = None
    computed = False
    for term in terms:
        noun = (term.kind in _NOUNS and not term.used and not term.bounds) or sentence.is_series(term)
        noun = noun and not (head and term.negated and term.kind == "attribute")  # "Products without stock"
        inside = term.kind == "id" or (term.kind == "distinct" and sentence.after(term).text == term.text)
        if head and term.kind == "value" and sentence.holds(head, "number"):  # "The cheapest crime book"
            following = sentence.after(term, "value")
            ranked = sentence.before(head).text == head.text
            inside = ranked and following.kind == "type" and following.tight and following.type == term.type
        if head and (not (term.tight and (noun or inside)) or _is_settled(sentence, head, term)):
            break
        if noun and not (head and head.kind in ("type", *GRAINS) and head.plural and sentence.is_series(term)):
            head = term
        computed |= (
            not head and term.kind in (*AVERAGES, *COMPARATIVES, "most", "least", "count") and term.kind != "total"
        )
    if head is None or head.kind == "value" or (head.kind == "points" and not sentence.has("count")):
        return None
    if sentence.holds(head, "number"):  # But for a year, as in "which year had the most films".
        others = [t for t in sentence.terms if t is not head and (sentence.holds(t, "number") or t.kind == "type")]
        return head if head.attribute == "year" and others and sentence.has(*RANKS) else None
    return (
        None if computed and (head.kind in ("attribute", "points") or (head.kind == "type" and head.plural)) else head
    )


def _is_settled(sentence: Sentence, head: Term, following: Term) -> bool:
    """In the terse "which region oil production…", the noun that is asked for stays the head."""
    asked = head.kind != "value" and sentence.before(head, "limit").kind in ("which", "count", "top")
    return asked and not (
        sentence.holds(head, "number")
        or following.kind == "points"
        or sentence.holds(following, "text")
        or (following.kind in ("type", "distinct") and following.plural and not head.plural)
    )


def _measured(sentence: Sentence, focus: Term | None, sliced: bool) -> tuple[Term | None, bool]:
    """The term that has the numbers, and whether they are a count of it. `sliced` is true with depths or groups."""
    if counted := _counted(sentence):
        return counted, True
    amounts = [term for term in sentence.free("attribute") if sentence.holds(term, "number")]
    free = [term for term in amounts if not (term.bounds or term.negated)]
    working = sentence.has(*AVERAGES, *RANKS, *COMPARATIVES, "difference")
    if free and (working or not focus or focus.kind != "type" or sentence.before(free[0]).kind != "has"):
        return free[0], False
    series = [t for t in sentence.free("value") if sentence.is_series(t) and (t.bounds or not t.negated)]
    series.sort(key=lambda term: (not term.bounds, sentence.before(term).kind in ("has", "both")))
    along = not focus or focus.kind in ("points", "when", "axis", *GRAINS)
    computing = sentence.free(*(set(AVERAGES) - {"total"}), *RANKS, *COMPARATIVES, "difference", "period", "valid")
    if series and (
        series[0].bounds or computing or (sliced and sentence.has("bound")) or (along and not _is_test(sentence))
    ):
        return series[0], False
    if amounts and (computing or ((along or sentence.free("total")) and not sentence.yes_or_no)):
        return amounts[0], False
    dates = [term for term in sentence.free("attribute") if sentence.holds(term, "date")]
    return (dates[0] if dates and sentence.has(*RANKS, "higher", "lower") else None), False


def _counted(sentence: Sentence) -> Term | None:
    """The curves of "the most curves", "more than 20 curves" and "the average number of curves"."""
    for term in sentence.free("type", "attribute", "points"):
        word = sentence.before(term, "distinct", "valid", "value", "gaps")
        tallied = word.kind in ("most", "least", "more", "fewer", "count", "difference") and not word.used
        tallied = tallied or (word.kind in ("mean", "median") and term.plural and term.kind == "type")
        if (tallied or term.bounds) and (term.kind != "attribute" or sentence.holds(term, "text")):
            word.used = word.used or word.kind == "count"
            series = filter(sentence.is_series, sentence.free("value") if term.kind == "points" else ())
            return next(series, term)
    return None


def _is_test(sentence: Sentence) -> bool:
    """“Does 31/2-7 have DTS?” and "who has DTS?" are about the curve's being there, not about its values."""
    if sentence.yes_or_no:
        return not sentence.has("when")
    one_thing = any(not (sentence.is_series(term) or term.items) for term in sentence.free("value"))
    having = any(term.kind == "has" or term.negated for term in sentence.terms)
    return having and not one_thing and not sentence.has("points", "when", *GRAINS)
