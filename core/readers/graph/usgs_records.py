"""USGS sites and their series, the same whichever format they came in."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from dateutil import parser

from core.errors import InputError
from core.readers.tabular.cells import parse_date
from core.records.graph import Entity, GraphPart, Origin, Value, moment
from core.records.traits import Traits
from core.store.graph import Edge, Series

DOMAIN = "surface_water"
NO_DATA = -999999.0
STATISTICS = {
    "00000": "instantaneous", "00011": "instantaneous", "00001": "daily maximum", "00002": "daily minimum",
    "00003": "daily mean", "00006": "daily sum", "00008": "daily median", "peak": "annual peak",
}  # fmt: skip
PARAMETERS = {
    "00060": "Discharge, cubic feet per second", "00065": "Gage height, feet", "00045": "Precipitation, total, inches",
    "00010": "Temperature, water, degrees Celsius",
}  # fmt: skip
"""The commonest, for files that give only the code."""
_DAILY = ("daily mean", "daily maximum", "daily minimum", "daily sum", "daily median")
TRAITS = {
    "usgs_site": Traits(names=("name", "stream")),
    "usgs_measurement": Traits(
        description="description",
        variant="statistic",
        typical=("daily mean", "daily sum", "instantaneous", "daily median"),
        variant_words={
            "mean": ("daily mean",), "max": ("daily maximum",), "min": ("daily minimum",), "sum": ("daily sum",),
            "median": ("daily median",), "peak": ("annual peak",), "daily": _DAILY,
        },
        totals=("sum", "total"),
        method="method",
    ),
}  # fmt: skip
_UNITS = {"altitude": "ft", "altitude_accuracy": "ft", "drainage_area": "mi2", "latitude": "deg", "longitude": "deg"}
_STATE_NAMES = {
    "alabama": "AL", "alaska": "AK", "arizona": "AZ", "arkansas": "AR", "california": "CA", "colorado": "CO",
    "connecticut": "CT", "district of columbia": "DC", "delaware": "DE", "florida": "FL", "georgia": "GA",
    "guam": "GU", "hawaii": "HI", "idaho": "ID", "illinois": "IL", "indiana": "IN", "iowa": "IA", "kansas": "KS",
    "kentucky": "KY", "louisiana": "LA", "maine": "ME", "maryland": "MD", "massachusetts": "MA", "michigan": "MI",
    "minnesota": "MN", "mississippi": "MS", "missouri": "MO", "montana": "MT", "nebraska": "NE", "nevada": "NV",
    "new hampshire": "NH", "new jersey": "NJ", "new mexico": "NM", "new york": "NY", "north carolina": "NC",
    "north dakota": "ND", "ohio": "OH", "oklahoma": "OK", "oregon": "OR", "pennsylvania": "PA", "puerto rico": "PR",
    "rhode island": "RI", "south carolina": "SC", "south dakota": "SD", "tennessee": "TN", "texas": "TX", "utah": "UT",
    "vermont": "VT", "virginia": "VA", "virgin islands": "VI", "washington": "WA", "west virginia": "WV",
    "wisconsin": "WI", "wyoming": "WY",
}  # fmt: skip
# Older names end in the Government Printing Office's abbreviations, sometimes cut short.
_OLD_STATES = {
    "ALA": "AL", "ARIZ": "AZ", "ARK": "AR", "CALIF": "CA", "COLO": "CO", "CONN": "CT", "FLA": "FL", "ILL": "IL",
    "IND": "IN", "KANS": "KS", "MASS": "MA", "MICH": "MI", "MINN": "MN", "MISS": "MS", "MONT": "MT", "NEBR": "NE",
    "NEV": "NV", "OKLA": "OK", "OREG": "OR", "TEN": "TN", "TENN": "TN", "TEX": "TX", "WASH": "WA", "WIS": "WI",
    "WYO": "WY",
}  # fmt: skip
_STATE = re.compile(rf"(?:[ ,]({'|'.join(_STATE_NAMES.values())})|, ?({'|'.join(_OLD_STATES)}))(?: ?\(.*\))?$")
_SHORT_WORDS = {
    "R": "RIVER", "C": "CREEK", "CR": "CREEK", "CK": "CREEK", "F": "FORK", "FK": "FORK", "BR": "BRANCH", "N": "NORTH",
    "S": "SOUTH", "E": "EAST", "W": "WEST", "M": "MIDDLE", "WB": "WEST BRANCH", "EB": "EAST BRANCH",
}  # fmt: skip
_RESPELLED = re.compile(r"(?P<day>[^:]+?)(?: (?P<time>\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?))?", re.IGNORECASE)
_ZONE = re.compile(r"(?<=:\d\d)(\.\d+)?(Z|[+-]\d\d:?\d\d)?$")
_STREAM = re.compile(r"(?:\d{3,} )?(.+?) (?:AT|NEAR|NR|ABOVE|ABV?|BELOW|BLW?|@|U/?S|D/?S|UPSTREAM|DOWNSTREAM) ")


@dataclass
class Readings:
    """One parameter, statistic and method at one site, while its rows are gathered."""

    site: str
    parameter: str
    statistic: str
    method: str
    description: str
    unit: str
    line: int | None = None
    rows: list[tuple[float, float]] = field(default_factory=list)


def reading(text: str, no_data: float = NO_DATA) -> float:
    """NaN for a blank, the no-data number, or a word such as Ice, Eqp or Ssn."""
    try:
        number = float(text)
    except ValueError:
        return math.nan
    return number if math.isfinite(number) and number not in (no_data, NO_DATA) else math.nan


def when(text: str, where: str, day_first: Callable[[], bool | None]) -> float:
    """A spreadsheet respells dates. Records go back to the 1800s, so a year of two digits says too little."""
    if (number := moment(f"{text}-00" if len(text) == 4 else _ZONE.sub("", text))) is not None:
        return number
    spelled = _RESPELLED.fullmatch(text)
    with suppress(ValueError):
        if spelled and re.search(r"\d{4}", spelled["day"]) and (day := parse_date(spelled["day"], day_first())):
            clock = parser.parse(spelled["time"]).time() if spelled["time"] else ""
            if (number := moment(f"{day} {clock}".strip())) is not None:
                return number
    raise InputError(f"{where}: {text[:40]!r} is not a clear date. Write it as YYYY-MM-DD, or YYYY-MM-DD hh:mm.")


def state_code(name: str) -> str:
    return _STATE_NAMES.get(name.lower(), "")


def site(number: str, attributes: dict[str, Value], origin: Origin) -> Entity:
    """The station name gives the state, which ends it, and the stream, which starts it."""
    name = str(attributes.get("name", "")).upper()
    if state := _STATE.search(name.replace(".", "")):
        attributes = attributes | {"state": state[1] or _OLD_STATES[state[2]]}
    if stream := _STREAM.match(name):
        attributes = attributes | {"stream": " ".join(_SHORT_WORDS.get(w, w) for w in stream[1].strip(",").split())}
    return Entity(
        id=f"usgs_site:{number}",
        type="usgs_site",
        label=number,
        domain=DOMAIN,
        aliases=(f"USGS-{number}",),
        attributes=attributes,
        units={key: unit for key, unit in _UNITS.items() if key in attributes},
        origins=(origin,),
    )


def part(file: str, sites: Sequence[Entity], gathered: Sequence[Readings]) -> GraphPart:
    made = GraphPart(list(sites))
    for one in gathered:
        statistic = STATISTICS.get(one.statistic, one.statistic)
        id = f"usgs_measurement:{one.site}:{one.parameter}:{statistic}#{one.method}"
        rows = np.array(one.rows, float).reshape(-1, 2)
        rows = rows[np.argsort(rows[:, 0], kind="stable")]
        first, last = (rows[0, 0], rows[-1, 0]) if len(rows) else (None, None)
        said = {"description": one.description, "statistic": statistic, "unit": one.unit, "method": one.method}
        made.entities.append(
            Entity(
                id=id,
                type="usgs_measurement",
                label=one.parameter,
                domain=DOMAIN,
                about=f"{one.description or one.parameter}, {statistic}, measured at a stream gauge",
                attributes={name: text for name, text in said.items() if text},
                axis="time",
                origins=(Origin(file=file, line=one.line, first=first, last=last),),
            )
        )
        made.edges.append(Edge(f"usgs_site:{one.site}", "measures", id))
        if len(rows):
            made.series.append(Series(id, rows[:, 0].copy(), rows[:, 1].copy()))
    return made
