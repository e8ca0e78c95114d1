"""Filters on a date: "checked since June", "updated in the last 6 months"."""

import re
from datetime import date, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from core.find.inventory import Inventory
from core.find.parser.sheet import Sheet
from core.find.types import Condition

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = rf"20\d\d(?:[-/]\d\d?){{0,2}}|(?:{_DAY} )?{_MONTH}(?: {_DAY},?)? 20\d\d|(?:{_DAY} )?{_MONTH}(?: {_DAY})?"
_CHECKED = r"updated|checked|verified|priced|prices?|pricing|dated|data|current"
_OTHER_EVENT = r"released|launched|founded|created|published|added|started|built|made"


def read_dates(sheet: Sheet, inventory: Inventory, today: date) -> None:
    """The one date that a tool has is when its price was checked."""
    for found in sheet.find(
        rf"(?:(?:(?P<other>{_OTHER_EVENT})|(?P<own>{_CHECKED})) (?:(?:{_CHECKED}|was|were|is|are) )*)?"
        rf"(?:(?P<way>since|after|before|until|in|during|from|as of|between|newer than|older than) (?P<first>{_DATE})"
        rf"(?: (?:and|to|until) (?P<last>{_DATE})| or later)?"
        r"|(?:(?:in|within|from) )?(?:the )?(?P<which>last|past|this) "
        r"(?:(?P<count>\d{1,3}) )?(?P<unit>day|week|month|year)s?"
        r"|(?P<recent>recently))|(?P<lately>recently) (?:updated|checked|verified)"
    ):
        said = found["own"] or found["other"] or found["lately"]
        if not said and not (found["way"] in ("since", "after", "before", "as of") and "20" in found["first"]):
            continue
        try:
            since, until = _period(found, today)
        except (ValueError, OverflowError):
            sheet.cannot_apply(found, "that is not a date")
            continue
        if not found["other"]:
            sheet.mark(found, Condition(field="as_of", since=since, until=until))
        elif field := inventory.field_named(found["other"]):
            sheet.mark(found, Condition(field=field, since=since, until=until))
        else:
            sheet.cannot_apply(found, "the catalogue has no such date, only the day on which each price was checked")


def _period(found: re.Match[str], today: date) -> tuple[date | None, date | None]:
    if found["which"] == "this" and found["unit"] in ("year", "month"):
        return today.replace(day=1, month=1 if found["unit"] == "year" else today.month), None
    if not found["way"]:
        count, unit = int(found["count"] or (1 if found["unit"] else 6)), found["unit"] or "month"
        days = {"day": count, "week": 7 * count}.get(unit, 0)
        return today - relativedelta(days=days, months={"month": count, "year": 12 * count}.get(unit, 0)), None
    (start, end), day = _days(found["first"], today), timedelta(days=1)
    if found["last"]:
        return start, _days(found["last"], today)[1]
    return {
        "after": (end + day, None),
        "newer than": (end + day, None),
        "before": (None, start - day),
        "older than": (None, start - day),
        "until": (None, end),
        "in": (start, end),
        "during": (start, end),
    }.get(found["way"], (start, None))


def _days(text: str, today: date) -> tuple[date, date]:
    """The first and last day of a year, a month or a day. With no year, it is the latest one."""
    start, end = (parser.parse(text, default=datetime(today.year, *day)).date() for day in ((1, 1), (12, 31)))
    back = relativedelta(years=int(start > today and not re.search(r"20\d\d", text)))
    return start - back, end - back
