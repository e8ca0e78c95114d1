"""A log whose index is a clock time, such as a drilling record."""

import re
from datetime import date, timedelta
from typing import Literal

from core.language.dates import date_readings, day_comes_first

_DAY = r"\d{1,4}[-/.](?:\d{1,2}|[A-Za-z]{3})[-/.]\d{2,4}"
_STAMP = re.compile(
    rf"[ \t]*\"?(?:(?P<before>{_DAY})[ T/_-])?(?P<hour>[0-2]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    rf"(?:Z|[+-]\d\d:\d\d)?(?:[/_.](?P<after>{_DAY}))?\"?(?![^\s,])"
    rf"(?=(?:[ \t,]+(?P<next>{_DAY})(?![^\s,]))?)"  # The day may be the next curve.
)
_DAY_SECONDS = 86_400


def numbered(rows: str, logged: str) -> tuple[str, Literal["time", "index"] | None]:
    """The rows with each time as a number, and their axis; or None if they start with no time.

    The day comes from the row, or else from `logged`, the header's DATE. Without one, times are seconds from the first
    midnight. A time that falls back by over half a day is on the next day.
    """
    first = re.search(r"^[ \t]*[^#\s].*", rows, re.MULTILINE)
    if not (first and _STAMP.match(first[0])):
        return rows, None
    lines = rows.split("\n")
    stamps = {at: found for at, line in enumerate(lines) if (found := _STAMP.match(line))}
    texts = {at: found["before"] or found["after"] or found["next"] for at, found in stamps.items()}
    days = _days({text or logged for text in texts.values()})
    elapsed, before = 0, 0.0
    for at, found in stamps.items():
        seconds = 3600 * int(found["hour"]) + 60 * int(found["minute"]) + float(found["second"] or 0)
        elapsed, before = elapsed + (seconds < before - _DAY_SECONDS / 2), seconds
        number = elapsed * _DAY_SECONDS + seconds
        if days:
            day = days[texts[at]] if texts[at] else days[logged] + timedelta(elapsed)
            number = float(f"{day:%Y%m%d}{found['hour']:0>2}{found['minute']}{found['second'] or '00'}")
        lines[at] = f"{number!r}{lines[at][found.end() :]}"
    return "\n".join(lines), "time" if days else "index"


def _days(texts: set[str]) -> dict[str, date]:
    """Empty unless each is clearly one day."""
    order = day_comes_first(texts)
    readings = {text: {day for first, day in date_readings(text).items() if order in (None, first)} for text in texts}
    return (
        {text: min(some) for text, some in readings.items()}
        if all(len(some) == 1 for some in readings.values())
        else {}
    )
