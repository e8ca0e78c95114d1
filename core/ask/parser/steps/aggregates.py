"""Whether numbers are added up, averaged, counted or taken at an extreme."""

from typing import Any

from core.ask.parser.english import is_a
from core.ask.parser.frame import Frame, adds_up
from core.ask.parser.terms import (
    LOW,
    Attempt,
    Term,
    Terms,
    Unreadable,
    holds_years,
    misfit,
    of_kind,
)


def aggregates_of(
    frame: Frame, amount: Term, group: Term | None, by: str | None, rest: Terms, attempt: Attempt
) -> tuple[Any, Any]:
    """What makes each group's number, and what then makes one number of those."""
    said, rank = list(dict.fromkeys(frame.aggregates)), frame.rank
    if frame.has("together") and not said:
        said = ["sum"]
    extreme = "" if not rank else "min" if rank.role in LOW else "max"
    if frame.asks == "share":
        if said not in ([], ["sum"]):
            raise misfit(*of_kind(frame.terms, *said))
        return "share", None
    counted = not (
        attempt.is_amount(amount)
        or amount.operands
        or attempt.holds(amount, "flag")
        or (rank and attempt.holds(amount, "date"))
    )
    counted |= (
        frame.asks == "count"
        and amount.kind == "column"
        and (frame.has("distinct") or holds_years(attempt.attribute(amount)))
    )
    counted |= amount.kind == "series" and frame.asks == "count" and not rank and not said
    if counted:
        outer = next((name for name in said if name != "sum"), None) or (extreme if frame.key and by and rank else None)
        if (outer and not frame.key) or outer == "stdev":
            raise misfit(*of_kind(frame.terms, *said, "rank"))
        if rank and not by:
            raise misfit(rank)
        return "count", outer
    if (len(said) > 2 or (said[1:] and not by)) and (said != ["sum", "mean"] or not frame.has("together")):
        raise misfit(*of_kind(frame.terms, *said))
    if said[1:] and frame.key:
        return said[1], said[0]
    if said[1:]:
        raise misfit(*of_kind(frame.terms, *said))
    if said == ["mean"] and frame.key and by and _averages_totals(frame.key, amount, attempt):
        return "sum", "mean"
    if said and rank and not by:
        raise misfit(rank)
    if rank and frame.key and not frame.head:
        if frame.key.role == "adverb":
            return said[0] if said else "sum" if adds_up(amount, attempt) else extreme, extreme
        if not said:
            return extreme, None
    aggregate = said[0] if said else _unsaid(frame, amount, group, by, extreme, attempt)
    if aggregate == "sum" and amount.kind == "column":
        _check_level(amount, by, rest, attempt)
    return aggregate, None


def _averages_totals(key: Term, amount: Term, attempt: Attempt) -> bool:
    """“Average sales per order” is one number, where "per city" is a table."""
    if not adds_up(amount, attempt):
        return False
    if key.kind == "grain":
        options = {"one average of the totals": 0, "an average for each": 0}
        return key.role == "adverb" or (
            key.led_by("per") and attempt.decide("average per period", options) != "an average for each"
        )
    if key.kind == "type":
        return key.led_by("per") and not attempt.schema.types[key.type].label_from
    return key.led_by("per") and key.attribute.endswith("_id") and "id" not in key.text.lower()


def _unsaid(
    frame: Frame, amount: Term, group: Term | None, by: str | None, extreme: str, attempt: Attempt
) -> str | None:
    """The aggregate where the question names none."""
    schema, type, rank = attempt.schema, attempt.schema.types[amount.type], frame.rank
    if by == "position" or (group and group.kind == "type" and group.type == type.name and type.rows_stay_apart):
        return None
    if attempt.holds(amount, "date") and not amount.operands:
        return extreme
    totals = adds_up(amount, attempt) or (
        type.is_table
        and (
            frame.asks == "count"
            or bool(rank and rank.role in ("most", "least") and not is_a("intensive", amount.attribute))
        )
    )
    if not by:
        named = any(t.kind == "filter" and t.type == type.name and attempt.is_name(t) for t in frame.rest)
        return extreme or ("sum" if totals and (adds_up(amount, attempt) or not named) else None)
    if totals:
        return "sum"
    if type.domain:  # Readings over time: a month's highest is its peak, and a site's higher flow its mean.
        return extreme if rank and (by != "entity" or rank.role in ("max", "min")) else "mean"
    if group and group.kind == "type" and group.type != type.name and not schema.has_many(group.type, type.name):
        return None
    options = {"mean": 0.0, "sum": 0.0} | ({extreme: 0.0} if extreme else {})
    if is_a("intensive", amount.attribute):
        del options["sum"]
    return attempt.decide(f"{amount.attribute} of a group", options)


def _check_level(amount: Term, by: str | None, rest: Terms, attempt: Attempt) -> None:
    type = attempt.schema.types[amount.type]
    one_time = by in ("month", "day") or any(
        len(t.periods) == 1 and len(t.periods[0].first or "") > 4 and t.periods[0].first == t.periods[0].last
        for t in rest
    )
    if not type.is_table and type.is_level(amount.attribute) and not one_time:
        name = amount.attribute.replace("_", " ")
        raise Unreadable(
            f"The values of {name} don't add up over time. Ask for one month, or for the average.",
            [amount.text],
            "ambiguous",
        )
