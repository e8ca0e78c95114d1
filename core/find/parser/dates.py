"""Filters on a date: "checked since June", "on or after 1 March", "updated in the last 6 months"."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from core.find.inventory import Inventory
from core.find.parser.request import MarkedRequest
from core.find.types import Condition
from core.language.dates import Unclear, period_at

Days = tuple[date | None, date | None]
_CHECKED = r"updated|checked|verified|priced|prices?|pricing|dated|data|current"
_OTHER_EVENT = r"released|launched|founded|created|published|added|started|built|made"
_RANGE = re.compile(r" (?:and|to|until) ")


def read_dates(request: MarkedRequest, inventory: Inventory, today: date) -> None:
    """The one date that every tool has is when its price was checked."""
    for found in request.find(
        rf"(?:(?:(?P<other>{_OTHER_EVENT})|(?P<own>{_CHECKED})) (?:(?:{_CHECKED}|was|were|is|are) )*)?"
        r"(?:(?:(?:in|within|from) )?(?:the )?(?P<which>last|past|this) "
        r"(?:(?P<count>\d{1,3}) )?(?P<unit>day|week|month|year)s?"
        r"|(?P<way>since|after|before|until|in|during|from|as of|between|newer than|older than)"
        r"|(?P<recent>recently))|(?P<lately>recently) (?:updated|checked|verified)"
    ):
        try:
            days, end = _stated(found, today) if found["way"] else (_recent(found, today), found.end())
        except Unclear as unclear:
            request.unapplied.append(f"The date after “{found[0]}” was not applied: it {unclear}.")
            request.take(*found.span())
            continue
        whole = re.compile(".+").match(request.rest, found.start(), end)
        said = found["own"] or found["other"] or found["lately"]
        if not (
            days and whole and (said or (found["way"] in ("since", "after", "before", "as of") and "20" in whole[0]))
        ):
            continue
        if field := inventory.field_named(found["other"]) if found["other"] else "as_of":
            request.mark(whole, Condition(field=field, since=days[0], until=days[1]))
        else:
            request.cannot_apply(whole, "the catalogue has no such date, only the day on which each price was checked")


def _recent(found: re.Match[str], today: date) -> Days:
    if found["which"] == "this" and found["unit"] in ("year", "month"):
        return today.replace(day=1, month=1 if found["unit"] == "year" else today.month), None
    count, unit = int(found["count"] or (1 if found["unit"] else 6)), found["unit"] or "month"
    days = {"day": count, "week": 7 * count}.get(unit, 0)
    return today - relativedelta(days=days, months={"month": count, "year": 12 * count}.get(unit, 0)), None


def _stated(found: re.Match[str], today: date) -> tuple[Days | None, int]:
    text, day = found.string, timedelta(days=1)
    if not (first := period_at(text, found.end() + 1, today)):
        return None, 0
    start, end = first[0].days
    if (joint := _RANGE.match(text, first[1])) and (last := period_at(text, joint.end(), today)):
        return (start, last[0].days[1]), last[1]
    if text.startswith(" or later", first[1]):
        return (start, None), first[1] + len(" or later")
    return {
        "after": (end + day, None),
        "newer than": (end + day, None),
        "before": (None, start - day),
        "older than": (None, start - day),
        "until": (None, end),
        "in": (start, end),
        "during": (start, end),
    }.get(found["way"], (start, None)), first[1]
