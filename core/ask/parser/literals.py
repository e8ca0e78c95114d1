"""Dates, periods and quantities, as people type them in a question."""

import calendar
import re
from datetime import date

from core.ask import units
from core.ask.parser.lexicon import Meaning
from core.ask.query import Period
from core.text import fold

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
_UNTIL = r"\s*(?:-|–|to|through|thru|until|and|(?P<either>or|vs\.?))\s*"
# "March to June 2020" and "1 to 7 May 2020": the first date takes what it lacks from the second.
_FIRST_HALF = re.compile(rf"(?:{_MONTH}(?: {_DAY})?|{_DAY.replace('<day>', '<only>')})(?={_UNTIL})")
_LATER_DAY = re.compile(rf"{_MONTH} {_DAY}\s*(?:-|–|to|through)\s*(?P<last>[0-3]?\d)(?:st|nd|rd|th)?,? {_YEAR}{_END}")
_ORDINALS = {"fi": 1, "se": 2, "th": 3, "fo": 4}

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SIZES = {"hundred": 1e2, "k": 1e3, "thousand": 1e3, "million": 1e6, "mil": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9}
_NUMBER = re.compile(
    r"(?:(?P<sign>[$€£]) ?)?(?P<digits>(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,14}|0|(?=\.\d))(?:\.\d+)?(?:e\d\d?)?(?!\d)"
    rf"|(?:{'|'.join(_SMALL)})\b|(?:half )?an?(?= (?:hundred|thousand|million|billion)\b))"
    rf"(?: ?(?P<size>{'|'.join(_SIZES)}|mm?(?= (?:bbl|barrels|bpd|b/d|mcf)))\b)?"
)
_UNIT = re.compile(rf" ?({'|'.join(map(re.escape, sorted(units.spellings(), key=len, reverse=True)))})(?![\w/])")


class Unclear(ValueError):
    """A date that could be two days, or is none."""


def period_at(text: str, start: int) -> tuple[Period, int] | None:
    """The date that starts here in lower-case text, and where it ends."""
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
    return None


def _full_date(text: str, start: int) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(text, start) for pattern in _DATES)), None)


def _period(parts: dict[str, str | None]) -> Period:
    short = int(parts.get("short") or 0)
    year = int(parts.get("year") or short + (2000 if short < 69 else 1900))
    if part := parts.get("part"):
        return _part_of_year(year, part)
    name, day = parts.get("name"), int(parts.get("day") or 0)
    month = [full[:3] for full in MONTHS].index(name[:3]) + 1 if name else int(parts.get("month") or 0)
    if parts.get("a"):
        a, b = int(parts["a"] or 0), int(parts["b"] or 0)
        if a != b and max(a, b) <= 12 and parts["mark"] != ".":
            raise Unclear(f"could be {year}-{a:02}-{b:02} or {year}-{b:02}-{a:02}; write it as one of those")
        month, day = (a, b) if b > 12 else (b, a)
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


def quantity_at(text: str, start: int) -> tuple[Meaning, int] | None:
    """The number that starts here, with its unit. Its `words` say "year" if it could be one."""
    if not (found := _NUMBER.match(text, start)) or not (digits := found["digits"]):
        return None
    if digits[-1].isdigit():
        number = float(digits.replace(",", ""))
    else:
        number = _SMALL.index(digits) if digits in _SMALL else 0.5 if digits.startswith("half") else 1
    number *= _SIZES.get(found["size"], 1e6) if found["size"] else 1
    end, unit = found.end(), found["sign"] or ""
    after = _UNIT.match(text, end)
    # "In" and "min" are units only where no sentence can go on from them.
    goes_on = after and text[end] == " " and (text[after.end() :].strip(" ?.") or number >= 100)
    if after and not (after[1] in ("in", "min") and goes_on):
        end, unit = after.end(), after[1]
    year = re.fullmatch(r"1[5-9]\d\d|20[0-4]\d", text[start:end])
    return Meaning("number", number=number, unit=fold(unit), words=("year",) if year else ()), end
