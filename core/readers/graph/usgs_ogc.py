"""Replies of the USGS Water Data OGC API, as GeoJSON or CSV: values, monitoring locations and series metadata."""

import math
import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath
from typing import Any

from core.ask.units import symbol
from core.errors import InputError
from core.language.dates import day_comes_first
from core.readers.files.source import Source
from core.readers.graph import usgs_records
from core.readers.graph.naming import snake_case
from core.readers.graph.usgs_records import PARAMETERS, Readings, reading, when
from core.readers.structured.documents import is_structured, read_documents
from core.readers.tabular.ends import top
from core.readers.tabular.tables import is_table, read_tables
from core.records.graph import Entity, GraphPart, Origin, Value

Feature = tuple[str, int | None, dict[str, str]]
"""Its place for a message, its line if it has one, and its filled properties."""

_TEXTS = {
    "monitoring_location_name": "name", "agency_code": "agency", "site_type_code": "site_type",
    "hydrologic_unit_code": "huc", "vertical_datum": "altitude_datum", "county_name": "county",
}  # fmt: skip
_NUMBERS = {
    "y": "latitude", "x": "longitude", "altitude": "altitude", "altitude_accuracy": "altitude_accuracy",
    "drainage_area": "drainage_area",
}  # fmt: skip
_MARK = re.compile(rb"monitoring.?location.?(?:id|number)|api\.waterdata\.usgs\.gov", re.IGNORECASE)
_SITE = re.compile(r"(?:[A-Z][A-Z\d]*-)?(\w+)", re.IGNORECASE)
_KNOWN = ["monitoring_location_id", "monitoring_location_number", "parameter_code", "time", "value"]
_PAGE_SIZES = (10, 100, 1_000, 10_000, 50_000)


def recognises(source: Source) -> bool:
    start = source.data[:20_000].replace(b"\0", b"")
    if not _MARK.search(start):
        return False
    if source.suffix == ".geojson" or is_structured(source):
        return b'"properties"' in start or b'"FeatureCollection"' in start
    headers = (
        ({*map(snake_case, table.header)} for table in read_tables(top(source), _KNOWN)) if is_table(source) else ()
    )
    return any(
        {"monitoring_location_id", "parameter_code"} <= own or "monitoring_location_number" in own for own in headers
    )


def read(source: Source) -> GraphPart:
    file, notes = PurePath(source.name).name, list[str]()
    features = list((_rows if is_table(source) else _features)(source, notes))
    if not features:
        raise InputError(f"{source.name}: the service returned nothing.")
    day_first = cache(lambda: day_comes_first(said.get("time", "") for _, _, said in features))
    sites: dict[str, Entity] = {}
    series: dict[tuple[str, ...], tuple[Readings, dict[float, float]]] = {}
    for where, line, said in features:
        site = _site_number(said, where)
        if site not in sites:
            sites[site] = usgs_records.site(site, _site_attributes(said, where), Origin(file=file, line=line))
        if "parameter_code" in said:
            own = _readings(site, said, line)
            _, rows = series.setdefault((site, own.parameter, own.statistic, own.method), (own, {}))
            if "time" in said:
                rows[when(said["time"], where, day_first)] = _number(said, "value", where)
            elif "value" in said:
                raise InputError(f"{where}: a value with no time. Download it with the property `time`.")
    for own, rows in series.values():
        own.rows = list(rows.items())
    part = usgs_records.part(file, list(sites.values()), [own for own, _ in series.values()])
    if any(re.search(r":\d\d(Z|\+00:?00)$", said.get("time", "")) for _, _, said in features):
        notes.append("its times are UTC, and are kept so. RDB and WaterML files give the gauge's local time.")
    part.notes = [f"{source.name}: {note}" for note in notes]
    return part


def _features(source: Source, notes: list[str]) -> Iterator[Feature]:
    """Pages may have been saved one after another, or as a list. Only the last can lack its sequel."""
    values = [document.value for document in read_documents(source)]
    pages = [page for value in values for page in (value if isinstance(value, list) else [value])]
    where, count = source.name, 0
    try:
        for feature in (feature for page in pages for feature in page.get("features", [page])):
            where = f"{source.name}, feature {(count := count + 1)}"
            point = dict(zip("xy", (feature.get("geometry") or {}).get("coordinates") or (), strict=False))
            said: dict[str, Any] = {"id": feature.get("id")} | feature["properties"] | point
            yield where, None, {name: str(value).strip() for name, value in said.items() if value not in (None, "")}
        if pages and any(link.get("rel") == "next" for link in pages[-1].get("links", [])):
            notes.append(
                "the service has a further page. Download its `next` link too, or answers will miss those rows."
            )
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{where}: not a GeoJSON feature with properties.") from None


def _rows(source: Source, notes: list[str]) -> Iterator[Feature]:
    for table in read_tables(source, _KNOWN):
        names = {heading: snake_case(heading) for heading in table.header}
        if len(table.rows) in _PAGE_SIZES:
            notes.append(
                f"it has just {len(table.rows):,} rows, so the service may have a further page. CSV doesn't say."
            )
        for row in table.rows:
            said = {names[heading]: str(cell) for heading, cell in row.cells.items()}
            for heading, name in names.items():  # A spreadsheet may have given them commas.
                if name in ("value", *_NUMBERS) and "," in said.get(name, ""):
                    said[name] = str(table.number(row, heading))
            yield row.where, row.line, said


def _site_number(said: dict[str, str], where: str) -> str:
    named = said.get("monitoring_location_id") or said.get("monitoring_location_number") or ""
    if not (found := _SITE.fullmatch(named)):
        raise InputError(f"{where}: it needs a monitoring_location_id such as USGS-05427718, not {named[:40]!r}.")
    return found[1].zfill(8) if found[1].isdigit() else found[1]


def _site_attributes(said: dict[str, str], where: str) -> dict[str, Value]:
    attributes: dict[str, Value] = {name: said[key] for key, name in _TEXTS.items() if key in said}
    attributes |= {name: n for key, name in _NUMBERS.items() if not math.isnan(n := _number(said, key, where))}
    return attributes | ({"state": state} if (state := usgs_records.state_code(said.get("state_name", ""))) else {})


def _readings(site: str, said: dict[str, str], line: int | None) -> Readings:
    """Leading zeros are put back, where a spreadsheet has dropped them."""
    parameter = said["parameter_code"].zfill(5)
    method = said.get("time_series_id") or ("" if "time" in said else said.get("id", ""))
    timed = ":" in said.get("time", "") or said.get("computation_period_identifier") == "Points"
    statistic = said["statistic_id"].zfill(5) if "statistic_id" in said else "00011" if timed else ""
    description = said.get("parameter_description") or PARAMETERS.get(parameter, "")
    unit = symbol(said.get("unit_of_measure", ""))
    return Readings(site, parameter, "peak" if "water_year" in said else statistic, method[:8], description, unit, line)


def _number(said: dict[str, str], name: str, where: str) -> float:
    text = said.get(name, "")
    if math.isnan(number := reading(text)) and re.search(r"\d", text) and not text.startswith("-999999"):
        raise InputError(f"{where}, {name}: {text[:40]!r} is not a number.")
    return number
