"""Numbers and dates get their meaning from the words around them: limits, periods and bounds. Then "not" is placed."""

from datetime import date, datetime, timedelta

from core.ask.parser.grammar.sentence import Sentence, Term, Unreadable, quoted
from core.ask.query import Bound, Period
from core.ask.units import convert

RANKS = ("max", "min", "peak", "most", "least", "top", "bottom", "rank", "first", "last")
COMPARATIVES = ("more", "fewer", "higher", "lower")
_OPS = {
    "over": ">", "above": ">", "after": ">", "more": ">", "higher": ">", "at_least": ">=", "since": ">=",
    "below": "<", "short": "<", "before": "<", "fewer": "<", "lower": "<", "at_most": "<=", "to": "<=", "exactly": "=",
}  # fmt: skip


def join_bounds(sentence: Sentence) -> None:
    """Leaves terms of the kinds limit, period and bound, and no number."""
    for term in sentence.free("number"):
        if _counts_a_list(sentence, term):
            sentence.drop(term)
        elif _is_limit(sentence, term):
            term.kind = "limit"
        elif (noun := sentence.after(term)).kind == "type" and _counts_all(sentence, term):
            if term.number != (held := len(sentence.schema.types[noun.type].ids)):
                raise Unreadable(f"The data holds {held:,} {noun.text}, not {term.text}.", [term.text], "ambiguous")
            sentence.drop(term)
    _join_periods(sentence)
    for term in sentence.free("number"):
        if term in sentence.terms:
            _make_bound(sentence, term)


def _counts_a_list(sentence: Sentence, term: Term) -> bool:
    """“Which of the two is deeper, A or B?”"""
    definite = term.lead in ("the", "these", "those") and not term.unit and sentence.after(term).kind not in RANKS
    return definite and any(len(other.items) == term.number for other in sentence.free("value") if other.items)


def _counts_all(sentence: Sentence, term: Term) -> bool:
    """“All 7 regions” and "of the 26 wells" only say how many there are."""
    if term.unit or term.words:
        return False
    definite = term.lead in ("the", "our", "these", "those") and sentence.after(term).plural
    return definite or sentence.before(term).kind in ("all", "across", "list", "which")


def _is_limit(sentence: Sentence, term: Term) -> bool:
    if term.unit or term.words or term.number < 1 or not float(term.number).is_integer():
        return False
    before, after = sentence.before(term), sentence.after(term)
    if before.kind in ("top", "bottom") or (before.kind in ("max", "min") and after.plural):
        return True
    opens = before.kind in ("", "which", "list") and sentence.has(*RANKS)
    return opens and (after.kind in RANKS or after.plural)


def _join_periods(sentence: Sentence) -> None:
    for term in sentence.free("number"):
        if _is_year(sentence, term):
            term.kind, term.periods = "period", (Period(first=f"{term.number:.0f}", last=f"{term.number:.0f}"),)
    head = None
    for term in sentence.free("period"):
        if term not in sentence.terms:
            continue
        caption = sentence.before(term)  # "The year 2004"
        named = caption.kind in ("year", "month", "day") and (not caption.plural or caption.lead == "the")
        asked = ("which", "each", "by", *RANKS, *(("count", "list", "") if caption.plural else ()))
        if named and sentence.before(caption).kind not in asked:
            sentence.drop(caption)
        _widen(sentence, term)
        dated = sentence.before(term, "not")  # "Published in 2021", "birth year after 1980"
        if sentence.holds(dated, "date") or (sentence.holds(dated, "number") and "year" in dated.words):
            term.type, term.attribute = dated.type, dated.attribute
            sentence.drop(dated)
        joint = sentence.before(term)
        linked = joint.kind in ("and", "or", "versus", "than", "to")
        if head and not term.attribute and term.periods[0].first is None and head.periods[0].last is None:
            head.periods = (Period(first=head.periods[0].first, last=term.periods[0].last),)
            sentence.drop(term)
        elif (
            head
            and term.attribute in ("", head.attribute)
            and (joint is head or (linked and (sentence.before(joint) is head or joint.kind == "than")))
        ):
            head.periods, head.joint = head.periods + term.periods, joint.kind if linked else head.joint
            sentence.drop(term, *([joint] if linked else []))
        else:
            head = term


def _is_year(sentence: Sentence, term: Term) -> bool:
    """2004 is a year, unless it is compared as an amount or lies along a log."""
    if not term.words:
        return False
    before, after = sentence.before(term), sentence.after(term)
    if before.kind in ("than", "over", "above", "below", "short", "at_least", "exactly") and term.tight:
        return before.kind == "than" and sentence.has("period")
    other = sentence.after(after) if after.kind in ("and", "to") else None
    other = other or (sentence.before(before) if before.kind in ("and", "to") else None)
    if other and other.kind == "number" and not other.words and sentence.has("between", "to"):
        return False
    opener = sentence.before(other) if other and before.kind in ("and", "to") else before
    if opener.kind == "between" and opener.tight and sentence.holds(sentence.before(opener), "number"):
        owner = sentence.schema.types[sentence.before(opener).type]
        return bool(owner.dates)
    axes = {axis for t in sentence.terms if sentence.is_series(t) for axis in sentence.schema.types[t.type].axes}
    return not axes or "time" in axes


def _widen(sentence: Sentence, term: Term) -> None:
    """Take in "since", "before", "from … to …" and the like."""
    (period,), opener, joint = term.periods, sentence.before(term), sentence.after(term)
    end = sentence.after(joint) if joint.kind else joint
    if end.kind == "period" and (joint.kind == "to" or (joint.kind == "and" and opener.kind == "between")):
        if sentence.has("difference", "change"):
            return sentence.drop(*([opener] if opener.kind == "between" else []))
        term.periods = (Period(first=period.first, last=end.periods[0].last),)
        if (period.first or "") > (end.periods[0].last or "") + "~":
            raise Unreadable(f"The period from {term.text} to {end.text} ends before it starts.", [term.text])
        return sentence.drop(joint, end, *([opener] if opener.kind in ("between", "since") else []))
    opened = {
        "since": Period(first=period.first),
        "after": Period(first=_step(period.last or "", 1)),
        "before": Period(last=_step(period.first or "", -1)),
        "to": Period(last=period.last),
        "at_most": Period(last=period.last),
    }
    if opener.kind in opened and (opener.kind != "to" or opener.text.lower() != "to"):
        term.periods = (opened[opener.kind],)
        sentence.drop(opener)
    elif joint.kind in ("or_more", "or_less"):
        term.periods = (opened["since" if joint.kind == "or_more" else "to"],)
        sentence.drop(joint)
    elif opener.kind == "over":
        sentence.drop(opener)
    return None


def _step(text: str, by: int) -> str:
    """The year, month, day or minute beside this one."""
    if len(text) == 4:
        return str(int(text) + by)
    if len(text) == 7:
        year, month = divmod(int(text[:4]) * 12 + int(text[5:]) - 1 + by, 12)
        return f"{year}-{month + 1:02}"
    if len(text) == 10:
        return (date.fromisoformat(text) + timedelta(by)).isoformat()
    return f"{datetime.fromisoformat(text) + timedelta(minutes=by):%Y-%m-%d %H:%M}"


def _make_bound(sentence: Sentence, term: Term) -> None:
    """The comparing word stays in `joint`: along a log, "below" means deeper."""
    before, after = sentence.before(term), sentence.after(term)
    if (before.kind in ("attribute", "axis") and sentence.before(before).text == before.text) or (
        before.kind == "axis" and sentence.before(before).kind in ("between", "above", "below")
    ):
        before = sentence.before(before)
    end = sentence.after(after) if after.kind else after
    term.kind = "bound"
    if end.kind == "number" and (after.kind == "to" or (after.kind == "and" and before.kind == "between")):
        if term.unit and end.unit and convert(1, term.unit, end.unit) != 1:
            raise Unreadable(f"Give {quoted([term.text, end.text])} in one unit.", [term.text, end.text])
        # In "1 to 2 million", the size goes for both.
        size = 1e9 if "billion" in end.text else 1e6 if "million" in end.text else 1
        low, high = sorted([term.number * (size if term.number < 1000 else 1), end.number])
        term.bounds, term.unit = (Bound(op=">=", number=low), Bound(op="<=", number=high)), term.unit or end.unit
        term.joint, term.text = "between", term.text if term.text == end.text else f"{term.text} to {end.text}"
        sentence.drop(after, end, *([before] if before.kind in ("between", "over") else []))
        return
    if before.kind == "than":
        word = next(reversed([t for t in sentence.terms[: sentence.terms.index(term)] if t.kind in COMPARATIVES]), None)
        sentence.drop(before)
        before = word or before
    if after.kind in ("or_more", "or_less"):
        op, word = ">=" if after.kind == "or_more" else "<=", after
    elif before.kind in _OPS and (before.kind != "to" or before.text.lower() != "to"):
        op, word = _OPS[before.kind], before
    else:
        op, word = "=", Term("", "")
    term.bounds, term.joint = (Bound.model_validate({"op": op, "number": term.number}),), word.kind
    sentence.drop(word)


def place_negations(sentence: Sentence) -> None:
    """“Not” goes with the next thing named or, as in "that 15/9-13 doesn't have", with the last."""
    for term in sentence.free("not"):
        lacking = term.text.lower().startswith(("lack", "miss", "without"))  # "Not both" is another thing.
        following = sentence.after(
            term, "has", "list", "by", "all", "relation", "valid", "points", "not", *(["both"] if lacking else [])
        )
        previous = sentence.before(term, "has")
        if following.kind == "type" or following.kind == "attribute":
            # "No well with DTS" and "altitude not above 500" deny what comes after the noun.
            beyond = sentence.after(following, "has", "that")
            is_part = beyond.kind == "bound" or (beyond.kind == "value" and following.kind == "type")
            if is_part and beyond.kind == "value":
                beyond.joint = beyond.joint or "none"
            following = beyond if is_part else following
        if following.kind in ("value", "bound", "period", "type", "attribute"):
            target = following
        elif previous.kind == "value" and following.kind in ("", "that", "versus", "and"):
            target = previous
            sentence.drop(*([following] if following.kind == "versus" else []))
        else:
            continue
        if sentence.after(term, "has").kind == "not":
            continue
        target.negated = True
        sentence.drop(term)
