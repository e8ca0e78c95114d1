"""Dates as people write them: in a sentence (`period_at`), or alone in a cell (`date_readings`)."""

import calendar
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

MONTHS = [name.lower() for name in calendar.month_name[1:]]
_MONTH = rf"(?P<name>{'|'.join([*MONTHS, 'sept', *(name[:3] for name in MONTHS)])})(?![a-z])\.?"
_YEAR = r"(?P<year>[12]\d{3})"
_SHORT_YEAR = r"(?:(?P<year>[12]\d{3})|['’](?P<short>\d\d))"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_TIME = r"(?:(?:,? at |,? |t)(?P<hour>[0-2]?\d)(?::(?P<minute>[0-5]\d)(?::00)?|(?= ?[ap]m\b)) ?(?P<half>[ap]m)?)?"
_END = r"(?![\w/]|[.,:]\d)"
_DATES = [
    re.compile(pattern + _END)
    for pattern in (
        rf"{_YEAR}[-/.](?P<month>[01]?\d)[-/.]{_DAY}{_TIME}",
        rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)",
        rf"(?P<a>[0-3]?\d)(?P<mark>[-/.])(?P<b>[0-3]?\d)(?P=mark){_YEAR}{_TIME}",
        rf"{_MONTH} ?(?:the )?{_DAY}(?:,? |,)(?:of )?{_SHORT_YEAR}{_TIME}",
        rf"{_DAY}(?: of |[ -])?{_MONTH},?[ -]?{_SHORT_YEAR}{_TIME}",
        rf"{_MONTH}(?:,? of |, |[ /-])?{_SHORT_YEAR}",
        rf"{_MONTH}-(?P<short>\d\d)(?![-, ]+\d)",  # As a spreadsheet shows a month.
        rf"{_YEAR}[ -]{_MONTH}",
        rf"{_YEAR}[-/m](?P<month>[01]?\d)(?!-\d)",
        rf"(?P<month>[01]?\d)[-/]{_YEAR}",
        rf"(?P<part>q[1-4]|h[12]|(?:first|second|third|fourth|last|[1-4]\w\w) (?:quarter|half))(?: of|,)? ?{_YEAR}",
        rf"{_YEAR}[ -]?(?P<part>q[1-4]|h[12])",
        rf"(?P<part>water year|wy) ?{_YEAR}",
        r"(?P<year>[12]\d\d0)['’]?(?P<part>s)",
    )
]
_SHORT_DATES = [
    re.compile(pattern + _END)
    for pattern in (
        r"(?P<year>(?:19|20)\d\d)",
        rf"(?:the )?{_DAY}(?: of | ){_MONTH}",
        rf"{_MONTH}(?: (?:the )?{_DAY})?",
    )
]
_UNTIL = r"\s*(?:-|–|to|through|thru|until|and|(?P<either>or|vs\.?))\s*"
# "March to June 2020" and "1 to 7 May 2020": the first date takes what it lacks from the second.
_FIRST_HALF = re.compile(rf"(?:{_MONTH}(?: {_DAY})?|{_DAY.replace('<day>', '<only>')})(?={_UNTIL})")
_LATER_DAY = re.compile(rf"{_MONTH} {_DAY}\s*(?:-|–|to|through)\s*(?P<last>[0-3]?\d)(?:st|nd|rd|th)?,? {_YEAR}{_END}")
_ORDINALS = {"fi": 1, "se": 2, "th": 3, "fo": 4}


class Unclear(ValueError):
    """A date that could be two days, or is none."""


class Period(NamedTuple):
    """Both ends are included. Each is YYYY, YYYY-MM, YYYY-MM-DD or YYYY-MM-DD hh:mm."""

    first: str
    last: str

    @property
    def days(self) -> tuple[date, date]:
        """The first day and the last."""
        year, month = map(int, f"{self.last}-12".split("-")[:2])
        last = f"{self.last[:4]}-{month:02}-{self.last[8:10] or calendar.monthrange(year, month)[1]}"
        return date.fromisoformat(f"{self.first}-01-01"[:10]), date.fromisoformat(last)


def period_at(text: str, start: int, today: date | None = None) -> tuple[Period, int] | None:
    """The date that starts here in lower-case text, and where it ends.

    Given `today`, a bare year is a date too, and so is a month or a day with no year: the latest one.
    """
    if found := _LATER_DAY.match(text, start):
        first, last = (_period(found.groupdict() | {"day": found[day]}) for day in ("day", "last"))
        return Period(first=first.first, last=last.last), found.end()
    if found := _full_date(text, start):
        return _period(found.groupdict()), found.end()
    half = _FIRST_HALF.match(text, start)
    joint = half and re.compile(_UNTIL).match(text, half.end())
    if half and joint and (found := _full_date(text, joint.end())) and (later := found.groupdict()).get("name"):
        own = {"name": half["name"] or later["name"], "day": half["day"] or half["only"]}
        if bool(own["day"]) == bool(later.get("day")):
            return _period(later | own | {"hour": None}), half.end()
    return _short_date(text, start, today) if today else None


def _short_date(text: str, start: int, today: date) -> tuple[Period, int] | None:
    if not (found := next(filter(None, (pattern.match(text, start) for pattern in _SHORT_DATES)), None)):
        return None
    if year := found.groupdict().get("year"):
        return Period(year, year), found.end()
    period = _period(found.groupdict() | {"year": str(today.year)})
    if period.days[0] > today:
        period = _period(found.groupdict() | {"year": str(today.year - 1)})
    return period, found.end()


def _full_date(text: str, start: int) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(text, start) for pattern in _DATES)), None)


def _period(parts: dict[str, str | None]) -> Period:
    year = _full_year(parts.get("year") or parts.get("short") or "")
    if part := parts.get("part"):
        return _part_of_year(year, part)
    name, day = parts.get("name"), int(parts.get("day") or 0)
    month = [full[:3] for full in MONTHS].index(name[:3]) + 1 if name else int(parts.get("month") or 0)
    if parts.get("a"):
        readings = _numeric_readings(year, int(parts["a"] or 0), int(parts["b"] or 0), parts["mark"] or "")
        if len(set(readings.values())) > 1:
            raise Unclear(f"could be {readings[False]} or {readings[True]}; write it as one of those")
        month, day = next(((one.month, one.day) for one in readings.values()), (0, 0))
    try:
        text = date(year, month, day if parts.get("day") or parts.get("a") else 1).isoformat()[: 10 if day else 7]
    except ValueError:
        raise Unclear("is not a date") from None
    if hour := parts.get("hour"):
        hours = int(hour) % 12 + 12 * (parts["half"] == "pm") if parts["half"] else int(hour)
        text += f" {hours:02}:{parts['minute'] or '00'}"
    return Period(first=text, last=text)


def _part_of_year(year: int, part: str) -> Period:
    if part == "s":
        return Period(first=str(year), last=str(year + 9))
    if part[0] == "w":  # A water year is named for the year in which it ends.
        return Period(first=f"{year - 1}-10", last=f"{year}-09")
    months = 6 if part[0] == "h" or part.endswith("half") else 3
    digit = re.search(r"\d", part)
    nth = min(int(digit[0]) if digit else _ORDINALS.get(part[:2], 4), 12 // months)
    return Period(first=f"{year}-{months * (nth - 1) + 1:02}", last=f"{year}-{months * nth:02}")


def date_readings(text: str) -> dict[bool, date]:
    """A whole text, such as a cell, as a date with the day first (True) and the month first (False), where possible."""
    if len(text) > 60:
        return {}
    if re.fullmatch(r"[2-5]\d{4}", text):  # A spreadsheet's day number, from 1954 to 2064.
        return dict.fromkeys((True, False), date(1899, 12, 30) + timedelta(int(text)))
    with suppress(ValueError):
        return dict.fromkeys((True, False), date.fromisoformat(text))
    if numeric := re.fullmatch(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})(?:[ T,].*)?", text):
        return _numeric_readings(_full_year(numeric[4]), int(numeric[1]), int(numeric[3]), numeric[2])
    from dateutil import parser

    try:
        # Two defaults show whether the year came from the text.
        one, other = (parser.parse(text, default=datetime(y, 1, 1), ignoretz=True).date() for y in (2000, 2004))
    except (ValueError, ArithmeticError):
        return {}
    return {True: one, False: one} if one == other else {}


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """What the dates that can be read only one way say. None if there are none, or they disagree."""
    orders = {order for reading in map(date_readings, set(texts)) if len(reading) == 1 for order in reading}
    return orders.pop() if len(orders) == 1 else None


def _numeric_readings(year: int, first: int, second: int, separator: str) -> dict[bool, date]:
    """With dots between the numbers, the day always comes first."""
    orders = {True: (second, first)} | ({} if separator == "." else {False: (first, second)})
    return {day_first: found for day_first, order in orders.items() if (found := _date(year, *order))}


def _full_year(digits: str) -> int:
    """Two digits are a year from 1969 to 2068, as in POSIX."""
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 69 else 1900)


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
