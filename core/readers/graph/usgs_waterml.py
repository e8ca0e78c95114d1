"""WaterML as JSON, from the USGS daily and instantaneous values services. Times stay as the gauge's clock gave them."""

import html
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.graph import usgs_records
from core.readers.graph.usgs_records import NO_DATA, Readings, reading
from core.readers.structured.documents import read_documents
from core.records.graph import Entity, GraphPart, Origin, Value, moment

_PROPERTIES = {"siteTypeCd": "site_type", "hucCd": "huc"}


def recognises(source: Source) -> bool:
    start = source.data[:20_000].replace(b"\0", b"")
    return b'"timeSeries"' in start and (b'"sourceInfo"' in start or b'"queryInfo"' in start)


def read(source: Source) -> GraphPart:
    file = PurePath(source.name).name
    sites: list[Entity] = []
    gathered: list[Readings] = []
    for document in read_documents(source):
        where = source.name
        try:
            for number, series in enumerate(document.value.get("value", document.value)["timeSeries"], 1):
                where = f"{source.name}, time series {number}"
                sites.append(_site(series["sourceInfo"], file))
                gathered += _readings(sites[-1].label, series)
        except KeyError as error:
            raise InputError(f"{where}: WaterML needs {error} here.") from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise InputError(f"{where}: a site, time or value is not as WaterML spells it.") from None
    if not sites:
        raise InputError(f"{source.name}: the service returned no time series.")
    return usgs_records.part(file, sites, gathered)


def _site(info: dict[str, Any], file: str) -> Entity:
    code, place = info["siteCode"][0], info.get("geoLocation", {}).get("geogLocation", {})
    said = {"name": info.get("siteName"), "agency": code.get("agencyCode")}
    said |= {_PROPERTIES[p["name"]]: p.get("value") for p in info.get("siteProperty", []) if p["name"] in _PROPERTIES}
    attributes: dict[str, Value] = {name: str(text).strip() for name, text in said.items() if text}
    attributes |= {name: float(place[name]) for name in ("latitude", "longitude") if place.get(name) is not None}
    return usgs_records.site(str(code["value"]), attributes, Origin(file=file))


def _readings(site: str, series: dict[str, Any]) -> Iterator[Readings]:
    variable = series["variable"]
    options = variable.get("options", {}).get("option", [])
    statistic = next((o.get("optionCode") for o in options if o.get("name") == "Statistic"), None) or "00000"
    description = html.unescape(variable.get("variableDescription") or variable.get("variableName", ""))
    unit, no_data = variable.get("unit", {}).get("unitCode", ""), float(variable.get("noDataValue") or NO_DATA)
    for number, block in enumerate(series["values"], 1):
        method = (block.get("method") or [{}])[0]
        said = ", ".join(filter(None, [description, method.get("methodDescription")]))
        parameter = str(variable["variableCode"][0]["value"])
        found = Readings(site, parameter, statistic, str(method.get("methodID", number)), said, str(unit))
        for stamp, value in {point["dateTime"]: point["value"] for point in block["value"]}.items():
            if (when := moment(stamp[:19])) is None:
                raise ValueError(stamp)
            found.rows.append((when, reading(str(value), no_data)))
        yield found
