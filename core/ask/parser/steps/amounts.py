"""Which number a question measures, and for which groups."""

from core.ask.parser.english import language, name_words
from core.ask.parser.filters import time_column
from core.ask.parser.frame import AGGREGATES, Frame
from core.ask.parser.steps.subject import asked_for, check_number, rows_named
from core.ask.parser.terms import (
    BE,
    HAVE,
    Attempt,
    Term,
    Terms,
    Unreadable,
    first,
    holds_years,
    misfit,
)
from core.ask.parser.tokens import phrase
from core.ask.query import Operand
from core.ask.units import spellings
from core.text import fold


def group_and_amount(frame: Frame, attempt: Attempt) -> tuple[Term | None, Term, list[Term]]:
    head, amount, rank, rest = frame.head, frame.amount, frame.rank, list(frame.rest)
    picks = bool(rank or frame.having) or (head is not None and head.kind in ("grain", "axis"))
    if frame.asks == "when" and amount and rank and rank.role not in ("first", "last"):
        head = head or Term("axis", "when")
    in_unit = _asks_in_a_unit(frame)
    if rank and not head and not frame.key and not in_unit:
        head = _compared(frame, attempt)
    if frame.asks == "spread" and not frame.key and head and head.kind == "column":
        head, group = None, head
    elif (
        picks
        and head
        and not (frame.key and rank and amount and not rank.number and head.type == amount.type and head.lead)
    ):
        if frame.key and not (frame.key.kind == "type" and frame.aggregates[:1] == ("mean",)):
            raise misfit(head, frame.key)
        whole = (
            rank
            and head.kind == "type"
            and head.led_by("of", "in", "among", "for", "across", "on", "from", "at", "by")
            and frame.terms.index(head) > frame.terms.index(first(frame.terms, "rank") or head)
            and amount
            and not head.number
        )
        head, group = (
            (head, None)
            if whole
            or (in_unit and amount and head.type == amount.type)
            or (frame.asks == "closed" and not rank and head.follows in ("count", "column"))
            else (None, head)
        )
    else:
        group = frame.key
    if amount is None and rank and rank.role in ("first", "last"):
        amount = time_column([*filter(None, [group]), *rest], attempt)
    if amount is None:
        if (
            rank
            and rank.role not in ("commonest", "rarest", "most", "least", "more", "fewer")
            and not frame.has("count", "share", "rate")
        ):
            raise Unreadable(f"Say by what: “{rank.text}” needs a column of numbers.", [rank.text])
        amount, head = head or _counted(group, rest, attempt), None
    if not amount.type:
        raise misfit(amount)
    _check_rank(rank, amount, attempt)
    if rank and group and rank.text == amount.text and group.type != amount.type and _is_age(amount, attempt):
        raise misfit(rank)  # The oldest teacher is not the one with the oldest pupil.
    if head:
        check_number(head, attempt)
        if head.kind not in ("type", "points") or (head.follows == "which" and not head.lead):
            raise misfit(head)
        if frame.asks == "count" and head.follows == "count" and head.kind == "type":
            raise misfit(amount)
        leads = head.kind == "type" and not any(term.type for term in frame.terms[: frame.terms.index(head)])
        bare = amount.kind == "series" and not (rank or frame.key or amount.follows in AGGREGATES)
        if leads and bare and (head.plural or amount.led_by(*HAVE)):
            raise misfit(amount)  # "Wells with GR" asks for wells.
        rest.insert(0, head)
    if amount.kind == "column" and amount.operands[:1] and amount.operands[0].op == "times":
        amount, rest = _less_discount(amount, rest, attempt)
    if (
        group
        and group.kind == "type"
        and frame.key is group
        and group.type == amount.type
        and "mean" in frame.aggregates
    ):
        group = None  # "Average price per product" is the average price.
    return group, amount, rest


def _asks_in_a_unit(frame: Frame) -> bool:
    """“The heaviest parcel, in kg” is a number. "Which parcel is heaviest" is a parcel."""
    named = frame.head and ((frame.head.follows == "which" and not frame.head.lead) or frame.head.kind != "type")
    plain = frame.rank and frame.rank.role in ("max", "min") and not (frame.rank.number or frame.rank.skip)
    said = any(term.led_by("in") and fold(term.text) in spellings() for term in frame.terms)
    return bool(said and plain and not named and frame.asks in ("", "much"))


def _is_age(amount: Term, attempt: Attempt) -> bool:
    return attempt.holds(amount, "date") or not {"age", "year"}.isdisjoint(name_words(amount.attribute))


def _check_rank(rank: Term | None, amount: Term, attempt: Attempt) -> None:
    """“Last” orders by time alone, and "deepest" says nothing of a series' values."""
    if rank is None or rank.text == amount.text:
        return
    timely = not attempt.holds(amount, "number") or holds_years(attempt.attribute(amount))
    plain = any(key in language() for key in (phrase(rank.text), phrase(rank.text)[-1:]))
    if (rank.role in ("first", "last") and not timely) or (amount.kind == "series" and not plain):
        raise misfit(rank)


def _compared(frame: Frame, attempt: Attempt) -> Term | None:
    """What is ranked where no noun says: the things in "A or B", or "who"."""
    assert frame.rank
    listed = next(
        (term for term in frame.rest if term.items and term.joint != "either" and term.role != "between"), None
    )
    asks_which = (
        frame.rank.role in ("more", "fewer")
        or any(
            t.kind == "which" and not (frame.terms[frame.terms.index(t) + 1 :] or [t])[0].led_by(*BE)
            for t in frame.terms
        )
        or frame.asks in ("who", "closed")
    )
    if listed and asks_which:
        if not listed.type:
            return Term(
                "grain", {4: "year", 7: "month"}.get(len(listed.periods[0].first or "") if listed.periods else 0, "day")
            )
        return Term("type", "", listed.type) if attempt.is_name(listed) else Term("column", "", *listed.column)
    named = [*filter(None, [frame.amount]), *frame.rest]
    if frame.asks in ("who", "where"):
        if frame.asks == "where" and frame.amount and frame.amount.kind == "series" and first(frame.rest, "filter"):
            return Term("axis", "where")
        return asked_for(frame.asks, rows_named(named, attempt), frame, attempt)
    if frame.rival or frame.has("name", "id") or (frame.rank.number and frame.amount and not frame.amount.plural):
        return rows_named([frame.rival] if frame.rival else named, attempt)
    return (
        rows_named(named, attempt)
        if asks_which
        or (
            frame.amount
            and frame.amount.text == frame.rank.text
            and frame.asks != "much"
            and sum(t.column == frame.amount.column for t in frame.terms) == 1
        )
        else None
    )


def _counted(group: Term | None, rest: Terms, attempt: Attempt) -> Term:
    """The rows that are counted where the question names none: "count by city", "the most popular product"."""
    rows = rows_named([*filter(None, [group]), *rest], attempt)
    if not (group and group.kind == "type" and group.type == rows.type):
        return rows
    children = [
        hop.end.name for hop in attempt.schema.hops[group.type] if not hop.to_one and hop.end.name != group.type
    ]
    if not children:
        if attempt.schema.types[group.type].rows_stay_apart:
            raise misfit(group)
        return rows
    return Term("type", "", attempt.decide(f"count, of {group.type}", dict.fromkeys(children, 1)))


def _less_discount(amount: Term, rest: list[Term], attempt: Attempt) -> tuple[Term, list[Term]]:
    """Takings are before or after the discount, where the rows have one."""
    type = attempt.schema.types[amount.type]
    name = next((name for name, a in type.attributes.items() if "discount" in name and a.kind == "number"), None)
    cue = first(rest, "after", "before", "minus", "fewer")
    said = next((term for term in rest if term.column == (type.name, name) and term.kind == "column"), None)
    # "Not counting freight" is already so of a column that the product leaves out.
    rest = [t for t in rest if not (t.negated == "non" and attempt.is_amount(t) and t is not said)]
    if name is None or (amount.words and not said):
        return amount, rest
    if cue and said:
        net, rest = cue.kind != "before", [term for term in rest if term not in (cue, said)]
    else:
        net = attempt.decide(f"discount on {amount.text.lower()}", {"taken off": 0, "not taken off": 0}) == "taken off"
    return amount.but(operands=amount.operands + (Operand(op="discount", attribute=name),) * net), rest
