"""USGS sites and their series, the same whichever format they came in."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.records.graph import Entity, GraphPart, Origin, Value
from core.records.traits import Traits
from core.store.graph import Edge, Series

DOMAIN = "surface_water"
NO_DATA = -999999.0
STATISTICS = {
    "00000": "instantaneous", "00011": "instantaneous", "00001": "daily maximum", "00002": "daily minimum",
    "00003": "daily mean", "00006": "daily sum", "00008": "daily median", "peak": "annual peak",
}  # fmt: skip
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
_STATES = (
    "AL AK AZ AR CA CO CT DC DE FL GA GU HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK "
    "OR PA PR RI SC SD TN TX UT VT VA VI WA WV WI WY"
)
# Older names end in the Government Printing Office's abbreviations, sometimes cut short.
_OLD_STATES = {
    "ALA": "AL", "ARIZ": "AZ", "ARK": "AR", "CALIF": "CA", "COLO": "CO", "CONN": "CT", "FLA": "FL", "ILL": "IL",
    "IND": "IN", "KANS": "KS", "MASS": "MA", "MICH": "MI", "MINN": "MN", "MISS": "MS", "MONT": "MT", "NEBR": "NE",
    "NEV": "NV", "OKLA": "OK", "OREG": "OR", "TEN": "TN", "TENN": "TN", "TEX": "TX", "WASH": "WA", "WIS": "WI",
    "WYO": "WY",
}  # fmt: skip
_STATE = re.compile(rf"(?:[ ,]({_STATES.replace(' ', '|')})|, ?({'|'.join(_OLD_STATES)}))(?: ?\(.*\))?$")
_SHORT_WORDS = {
    "R": "RIVER", "C": "CREEK", "CR": "CREEK", "CK": "CREEK", "F": "FORK", "FK": "FORK", "BR": "BRANCH", "N": "NORTH",
    "S": "SOUTH", "E": "EAST", "W": "WEST", "M": "MIDDLE", "WB": "WEST BRANCH", "EB": "EAST BRANCH",
}  # fmt: skip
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
