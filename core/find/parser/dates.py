"""Filters on a date: "checked since June", "released on or after 1 March", "updated in the last 6 months"."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from core.find.inventory import Inventory
from core.find.parser.columns import column_names
from core.find.parser.request import MarkedRequest
from core.find.types import Condition
from core.language.dates import Unclear, period_at

Days = tuple[date | None, date | None]
# The words before a date, by the days that they take in.
_WAYS = {
    "from": r"(?:on|in|at) or after|(?:no|not) (?:earlier|older) than|not before"
    r"|since|from|as of|starting(?: from| on| in)?|>=",
    "until": r"(?:on|in|at) or before|(?:no|not) (?:later|newer) than|not after"
    r"|up (?:to|until)(?: and including)?|until|till|through|by|<=",
    "after": r"after|(?:newer|later|more recent(?:ly)?) than|post|>",
    "before": r"before|(?:older|earlier) than|prior to|pre|<",
    "during": r"between|during|in|on|=|:",
}
_WAY = re.compile(
    r"(?<![a-z<>])(?:" + "|".join(f"(?P<{way}>{words})" for way, words in _WAYS.items()) + r")[ -]?(?=\w)"
)
_RECENT = (
    r"(?:(?:in|within|from|during) )?(?:the )?(?P<which>last|past|this) (?:(?P<count>\d{1,3}) )?"
    r"(?P<unit>day|week|month|year)s?|recently"
)
_RANGE = re.compile(r" (?:and|to|until|through) | ?- ?")
_ONWARDS = re.compile(
    r" (?:(?P<later>onwards?|(?:or|and) (?:later|after|newer))|(?:or|and) (?:earlier|before|older))\b"
)
_INCLUSIVE = re.compile(r",? \(?inclusive\)?")
_CHECKED = r"updated|checked|verified|priced|prices?|pricing|dated|data|current|as[ _]of"
_LINK = r"(?: (?:was|were|is|are|date|year|either))*:? ?"
_OWN_DATE = re.compile(rf"\b(?:last )?(?:{_CHECKED})(?: (?:{_CHECKED}|last|was|were|is|are))*{_LINK}$")
_EVENT = re.compile(rf"\b(?:first )?(?P<event>[a-z]{{2,}}ed|built|made|came out|out){_LINK}$")


def read_dates(request: MarkedRequest, inventory: Inventory, today: date) -> None:
    """A date belongs to the column named before it. The one date that any tool has is when its price was checked."""
    dated = [column for column in inventory.columns.values() if column.kind in ("date", "year")]
    names = list(column_names(request, dated))
    starts = {found.start() for found in _WAY.finditer(request.rest)} | {name.end + 1 for name in names}
    starts |= {
        found.start() for found in request.find(rf"{_RECENT}|(?:19|20)\d\d(?={_ONWARDS.pattern})|(?<=\d or )\w+")
    }
    field = None
    for start in sorted(starts):
        if not request.is_unread(start, start + 1):
            continue
        name = next(
            (name for name in names if re.fullmatch(_LINK, request.rest[name.end : start]) and name.end <= start), None
        )
        own, event = (said.search(request.rest, 0, start) for said in (_OWN_DATE, _EVENT))
        try:
            days, end = _days_at(request.rest, start, today)
        except Unclear as unclear:
            said = re.compile(r"\D*\S+").match(request.rest, start)
            request.cannot_apply(said.span() if said else (start, start + 1), f"it {unclear}")
            continue
        if not days:
            continue
        has_year = re.search(r"\d{4}", request.rest[start:end])
        # With no word for which date is meant, only an open end sets one: "since 2024", but not "taxes in 2024".
        is_bound = has_year and None in days and not request.rest.startswith(("by ", "through "), start)
        if name or own:
            field, start = (name.column.name, name.start) if name else ("as_of", own.start() if own else start)
        elif field and re.search(r"\0,? (?:and|but|or) $", request.rest[:start]):  # "after 2019 and before 2022"
            pass
        elif event and has_year:
            why = "the catalogue has no such date"
            request.unknown_column((event.start(), end), (event.start(), event.end("event")), dated, why)
            continue
        elif is_bound and len(dated) > 1:
            choices = [f"{column.name} {request.rest[start:end]}" for column in dated]
            request.cannot_apply((start, end), "it doesn't say which date", choices)
            continue
        elif is_bound:
            field = dated[0].name if dated and not request.rest.startswith("as of", start) else "as_of"
        else:
            continue
        request.mark((start, end), Condition(field=field, since=days[0], until=days[1]))
    for found in request.find(r"recently (?:updated|checked|verified)"):
        request.mark(found.span(), Condition(field="as_of", since=today - relativedelta(months=6)))


def _days_at(text: str, at: int, today: date) -> tuple[Days | None, int]:
    """The first and last day that the words here allow, and where the words end."""
    if recent := re.compile(rf"(?:{_RECENT})\b").match(text, at):
        return _recent(recent, today), recent.end()
    said = _WAY.match(text, at)
    at = said.end() if said else at
    years = re.compile(r"((?:19|20)\d\d)-((?:19|20)\d\d)\b").match(text, at)
    if years:
        return (date(int(years[1]), 1, 1), date(int(years[2]), 12, 31)), years.end()
    if not (first := period_at(text, at, today)):
        return None, at
    (start, last), end, day = first[0].days, first[1], timedelta(days=1)
    way = said.lastgroup if said else "during"
    if (
        way in ("from", "during")
        and (joint := _RANGE.match(text, end))
        and (second := period_at(text, joint.end(), today))
    ):
        way, last, end = "during", second[0].days[1], second[1]
    elif (onwards := _ONWARDS.match(text, end)) and not _is_followed(text, onwards.end(), today):
        way, end = "from" if onwards["later"] else "until", onwards.end()
    if inclusive := _INCLUSIVE.match(text, end):
        way, end = {"after": "from", "before": "until"}.get(way or "", way), inclusive.end()
    ends: dict[str | None, Days] = {
        "from": (start, None),
        "until": (None, last),
        "after": (last + day, None),
        "before": (None, start - day),
    }
    return ends.get(way, (start, last)), end


def _is_followed(text: str, at: int, today: date) -> bool:
    """Whether another bound goes on from here: "2019 and before 2022"."""
    return text.startswith(" than", at) or period_at(text, at + 1, today) is not None


def _recent(found: re.Match[str], today: date) -> Days:
    if found["which"] == "this" and found["unit"] in ("year", "month"):
        return today.replace(day=1, month=1 if found["unit"] == "year" else today.month), None
    count, unit = int(found["count"] or (1 if found["unit"] else 6)), found["unit"] or "month"
    days = {"day": count, "week": 7 * count}.get(unit, 0)
    return today - relativedelta(days=days, months={"month": count, "year": 12 * count}.get(unit, 0)), None
