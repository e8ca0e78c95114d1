"""Which terms are asked for, measured and grouped by."""

from dataclasses import dataclass

from core.graph.bounding import COMPARATIVES, RANKS
from core.graph.sentence import Sentence, Term, Unreadable, quoted
from core.graph.units import convert

GRAINS = ("year", "month", "day")
AVERAGES = ("mean", "median", "sum", "total", "much")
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
    _put_count_first(sentence)
    depths = [term for term in sentence.free("bound") if not _attach(sentence, term)]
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
    return Roles(focus, counting, measured, tally, each, depths)


def _put_count_first(sentence: Sentence) -> None:
    """ "Curve count" is "number of curves"; and a "number of rigs" is just the rig count."""
    for term in sentence.free("count"):
        before, after = sentence.before(term), sentence.after(term, *_BEFORE_A_NOUN)
        if term.tight and before.kind in ("type", "points", *GRAINS) and term.text.lower() in ("count", "counts"):
            sentence.terms.remove(term)
            sentence.terms.insert(sentence.terms.index(before), term)
            term.tight, before.tight, before.plural = before.tight, True, True
        elif sentence.holds(after, "number") and not (
            sentence.after(after).kind == "points" or sentence.has("distinct")
        ):
            following = sentence.after(after)
            if not (following.tight and following.kind in ("type", *GRAINS) and following.plural):
                term.kind = "much"


def _attach(sentence: Sentence, bound: Term) -> bool:
    """Give a bound to the thing that it is about. False if it is a depth along a log."""
    before, after = sentence.before(bound, "has", "that"), sentence.after(bound, "distinct", "valid")
    series = [term for term in sentence.terms if sentence.is_series(term)]
    earlier = sentence.terms[: sentence.terms.index(bound)]
    amounts = [term for term in sentence.terms if sentence.holds(term, "number") or term in series]
    along_log = any(sentence.schema.types[term.type].axes - {"time"} for term in series)
    if along_log and not sentence.holds(before, "number") and _is_depth(sentence, bound, before, series):
        bound.used = True
        for word in (before, after):
            word.used = word.used or (word.kind == "axis" and sentence.before(word).kind != "which")
        return False
    if after.tight and not bound.unit and (after.kind == "type" or (after.kind in GRAINS and after.plural)):
        target = after
    elif after in amounts and (after.tight or before not in amounts) and not after.bounds:
        target = after
    else:
        nearest = [term for term in reversed(earlier) if term in amounts] + amounts
        target = nearest[0] if nearest else bound
    adjacent = target is after or target is sentence.before(bound, "has", "that", "points")
    if target is bound or target.kind in GRAINS or not (bound.joint or adjacent):
        raise Unreadable(f"I could not tell what {quoted([bound.text])} is an amount of.", [bound.text])
    if target.bounds and (target.unit != bound.unit or target.negated or bound.negated):
        raise Unreadable(f"Give the limits on {quoted([target.text])} as one range.", [bound.text])
    target.bounds, target.unit = target.bounds + bound.bounds, bound.unit
    target.negated = target.negated != bound.negated
    sentence.drop(bound)
    return True


def _is_depth(sentence: Sentence, bound: Term, before: Term, series: list[Term]) -> bool:
    if before.kind == "axis" or (sentence.after(bound).kind == "axis" and sentence.after(bound).tight):
        return True
    if bound.unit:  # A caliper is in inches, so those are its values.
        own = {
            str(entity.attributes.get("unit", ""))
            for entity in map(sentence.schema.entities.__getitem__, sentence.schema.types[series[0].type].ids)
            if entity.label in series[0].values
        }
        return convert(1, bound.unit, "m") is not None and not any(convert(1, bound.unit, unit) == 1 for unit in own)
    if bound.joint == "between" and sentence.has("count") and not sentence.has("axis"):
        raise Unreadable(f"Is {quoted([bound.text])} a depth or a value? Give its unit.", [bound.text], "ambiguous")
    listing = any(term.kind == "type" and term.plural for term in sentence.terms)
    return (bound.joint == "between" and not listing) or (not bound.joint and not bound.tight)


def _each(sentence: Sentence) -> Term | None:
    for term in sentence.free("each", "by", "every"):
        noun = sentence.after(term)
        keyed = noun.kind in ("type", *GRAINS) or sentence.holds(noun, "text") or noun.attribute == "year"
        if term.kind == "every":
            keyed = keyed and sentence.has(*AVERAGES, "max", "min")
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
    cues.sort(key=lambda cue: (cue.kind != "count", sentence.after(cue, *_BEFORE_A_NOUN).kind not in _NOUNS))
    cue = cues[0] if cues else None
    start = sentence.terms.index(cue) + 1 if cue else 0
    head = _head(sentence, sentence.terms[start:])
    if head is None and cue and not any(term.kind in _NOUNS for term in sentence.terms[start:]):
        head = _head(sentence, sentence.terms)
    if head and head.kind == "axis" and sentence.holds(amount := _first_amount(sentence), "number"):
        head.used = "depth" in amount.attribute  # "At what depth does it start" asks for the start depth.
        return None, cue
    return head, cue


def _first_amount(sentence: Sentence) -> Term:
    return next((t for t in sentence.terms if sentence.holds(t, "number")), Term("", ""))


def _head(sentence: Sentence, terms: list[Term]) -> Term | None:
    """Of nouns in a row the last is the head, as in "curve units" and "deepest well". A number is not a focus."""
    head: Term | None = None
    computed = False
    for term in terms:
        noun = (term.kind in _NOUNS and not term.used and not term.bounds) or sentence.is_series(term)
        if head and not (term.tight and (noun or term.kind == "id")):
            break
        asked = head and head.kind != "value" and sentence.before(head, "limit").kind in ("which", "count", "top")
        if head and asked and not sentence.holds(head, "number") and term.kind != "points":
            if not sentence.holds(term, "text"):
                break
        if noun and not (head and head.kind in ("type", *GRAINS) and sentence.is_series(term) and head.plural):
            head = term
        elif not head and term.kind in (*AVERAGES, *COMPARATIVES, "most", "least", "count"):
            computed = computed or term.kind != "total"
    if head is None or head.kind == "value" or head.type and computed and head.plural and head.kind == "type":
        return None
    if sentence.holds(head, "number"):
        others = [t for t in sentence.terms if t is not head and (sentence.holds(t, "number") or t.kind == "type")]
        return head if head.attribute == "year" and others and sentence.has(*RANKS) else None
    if head.kind == "points" and not sentence.has("count"):
        return None
    return None if computed and head.kind in ("attribute", "points") else head


def _measured(sentence: Sentence, focus: Term | None, sliced: bool) -> tuple[Term | None, bool]:
    for term in sentence.free("type", "attribute", "points", *GRAINS):
        word = sentence.before(term, "distinct", "valid", "value", "gaps")
        tallied = word.kind in ("most", "least", "more", "fewer", "count", "difference") and not word.used
        tallied = tallied or (word.kind in ("mean", "median") and term.plural and term.kind == "type")
        if (tallied or term.bounds) and (term.kind in ("type", "points") or sentence.holds(term, "text")):
            word.used = word.used or word.kind == "count"
            series = [other for other in sentence.free("value") if sentence.is_series(other)]
            if term.kind != "points":
                return term, True
            term.used = True
            return next(iter(series), term), True
    amounts = [term for term in sentence.free("attribute") if sentence.holds(term, "number")]
    free = [term for term in amounts if not (term.bounds or term.negated)]
    working = sentence.has(*AVERAGES, *RANKS, *COMPARATIVES, "difference")
    if free and (working or not focus or focus.kind != "type" or sentence.before(free[0]).kind != "has"):
        return free[0], False
    series = [term for term in sentence.free("value") if sentence.is_series(term) and (term.bounds or not term.negated)]
    series.sort(key=lambda term: (not term.bounds, sentence.before(term).kind in ("has", "both")))
    along = not focus or focus.kind in ("points", "when", "axis", *GRAINS)
    computing = sentence.free(*(set(AVERAGES) - {"total"}), *RANKS, *COMPARATIVES, "difference", "period", "valid")
    if series and (
        series[0].bounds or sliced and sentence.has("bound") or computing or (along and not _is_test(sentence))
    ):
        return series[0], False
    if amounts and (computing or along or sentence.free("total")) and not sentence.yes_or_no or amounts and computing:
        return amounts[0], False
    dates = [term for term in sentence.free("attribute") if sentence.holds(term, "date")]
    return (dates[0] if dates and sentence.has(*RANKS) else None), False


def _is_test(sentence: Sentence) -> bool:
    """ "Does 31/2-7 have DTS?" and "who has DTS?" are about the curve's being there, not about its values."""
    has = any(term.kind == "has" or term.negated for term in sentence.terms)
    return (sentence.yes_or_no and not sentence.has("when")) or (
        has
        and not any(term.kind == "value" and not sentence.is_series(term) for term in sentence.terms)
        and not sentence.has("points", "when", *GRAINS)
    )
