"""USGS RDB files: site lists, daily and instantaneous values, and annual peaks. Columns may change midway."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath

from core.ask.units import unit_in
from core.errors import InputError
from core.language.dates import day_comes_first
from core.readers.files.source import Source
from core.readers.graph import usgs_records
from core.readers.graph.usgs_records import PARAMETERS, Readings, reading, when
from core.records.graph import Entity, GraphPart, Origin, Value

_TEXT_COLUMNS = {
    "station_nm": "name", "agency_cd": "agency", "site_tp_cd": "site_type", "huc_cd": "huc",
    "alt_datum_cd": "altitude_datum", "dec_coord_datum_cd": "coordinate_datum",
}  # fmt: skip
_NUMBER_COLUMNS = {
    "dec_lat_va": "latitude", "dec_long_va": "longitude", "alt_va": "altitude", "alt_acy_va": "altitude_accuracy",
    "drain_area_va": "drainage_area",
}  # fmt: skip
_PEAK_COLUMNS = {"peak_va": "00060", "gage_ht": "00065"}
_HEADER = re.compile(rb'^(?!"?#)[^\n]{0,200}?\bsite_no[" ]*([\t,;])', re.MULTILINE | re.IGNORECASE)
# With commas or semicolons it could be anyone's table of sites, unless it kept its row of widths or its times.
_RESAVED = re.compile(rb'^"?5s"?[,;]"?15s|^"?agency_cd"?[,;]"?site_no"?[,;]"?(?:datetime|peak_dt)\b', re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_FORMAT = re.compile(r"\d*[sdn]", re.IGNORECASE)
_VALUES = re.compile(r"(\w+?)_(\d{5})(?:_(\d{5}))?")
_SITE_NOTE = re.compile(r"#\s+[A-Z]{2,5}\d*\s+(\d{8,15})\s+(\S.*)")
_SERIES_NOTE = re.compile(r"#\s+(\d+)\s+(\d{5})\s+(?:\d+\s+){0,2}(\S.*)")
_STATISTIC_NOTE = re.compile(r" \((?:Mean|Maximum|Minimum|Sum|Median)\)")


def recognises(source: Source) -> bool:
    start = _start(source)
    marked = b"agency_cd" in start or b"\t15s" in start or start.startswith(b"15s")
    header = _HEADER.search(start) if marked else None
    return source.suffix == ".rdb" or bool(header and (header[1] == b"\t" or _RESAVED.search(start)))


def _start(source: Source) -> bytes:
    return source.data[:2_000_000].replace(b"\0", b"").replace(b"\r", b"\n").removeprefix(b"\xef\xbb\xbf")


def read(source: Source) -> GraphPart:
    file, lines = PurePath(source.name).name, source.text.rstrip("\x1a").splitlines()
    delimiter = header[1].decode() if (header := _HEADER.search(_start(source))) else "\t"
    names, descriptions = _notes(lines, delimiter)
    sites: dict[str, Entity] = {}
    gathered: dict[tuple[str, str], Readings] = {}
    seen = Counter[tuple[object, ...]]()
    day_first = cache(lambda: day_comes_first(_stamp(row) or "" for _, row in _rows(source, lines, delimiter)))
    for number, row in _rows(source, lines, delimiter):
        where = f"{source.name}, line {number}"
        if not (site := row["site_no"]).isalnum():
            raise InputError(f"{where}: {site[:40]!r} is not a site number.")
        site = site.zfill(8) if site.isdigit() else site  # A spreadsheet drops the leading zero.
        if site not in sites or "station_nm" in row:
            attributes = ({"name": names[site]} if site in names else {}) | _site_attributes(row, where)
            sites[site] = usgs_records.site(site, attributes, Origin(file=file, line=number))
        if (stamp := _stamp(row)) is None:
            continue
        at = when(stamp, where, day_first)
        for column, cell in row.items():
            if (site, column) not in gathered and (found := _readings(site, column, descriptions, number)):
                gathered[site, column] = found
            # Downloads joined end to end repeat rows. The hour that repeats in autumn has another zone.
            if (site, column) in gathered:
                if math.isnan(value := reading(cell)) and re.search(r"\d", cell) and not cell.startswith("-999999"):
                    raise InputError(f"{where}, column {column!r}: {cell[:40]!r} is not a number.")
                seen[key := (site, column, at, row.get("tz_cd"))] += 1
                if seen[key] == 1:
                    gathered[site, column].rows.append((at, value))
    if not sites:
        raise InputError(f"{source.name}: an RDB file with no rows of sites, values or peaks.")
    return usgs_records.part(file, list(sites.values()), list(gathered.values()))


def _rows(source: Source, lines: list[str], delimiter: str) -> Iterator[tuple[int, dict[str, str]]]:
    header: list[str] = []
    for number, line in enumerate(lines, 1):
        cells = _cells(line, delimiter)
        widths = "15s" in cells[:2] or all(map(_FORMAT.fullmatch, filter(None, cells)))
        if widths or cells[0].startswith("#"):  # An empty row passes for one of widths.
            continue
        if "site_no" in (lowered := [cell.lower() for cell in cells]):
            header = lowered
            if not {"datetime", "peak_dt", *_TEXT_COLUMNS, *_NUMBER_COLUMNS} & set(header) - {"agency_cd"}:
                raise InputError(f"{source.name}, line {number}: not a table of sites, timed values or peaks.")
        elif header and (any(cells[len(header) :]) or (delimiter != "\t" and len(cells) > len(header))):
            hint = "" if delimiter == "\t" else f" Put quotes around any cell that holds {delimiter!r}."
            raise InputError(f"{source.name}, line {number}: {len(cells)} cells under a header of {len(header)}.{hint}")
        elif header:
            yield number, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))


def _cells(line: str, delimiter: str) -> list[str]:
    """A spreadsheet saves the file with commas or, where the comma is the decimal mark, with semicolons."""
    split = line.split("\t") if delimiter == "\t" else next(csv.reader([line], delimiter=delimiter))
    cells = [cell.strip().strip('"').strip() for cell in split]
    return [c.replace(",", ".") if _DECIMAL_COMMA.fullmatch(c) else c for c in cells] if delimiter == ";" else cells


def _notes(lines: list[str], delimiter: str) -> tuple[dict[str, str], dict[tuple[str, str], str]]:
    """Station names by site, and descriptions by method and parameter, from the comments."""
    names, descriptions = {}, {}
    for line in (line.strip(f' \t"{delimiter}') for line in lines if "#" in line[:2]):
        if found := _SITE_NOTE.fullmatch(line):
            names[found[1]] = found[2]
        elif found := _SERIES_NOTE.fullmatch(line):
            descriptions[found[1], found[2]] = _STATISTIC_NOTE.sub("", found[3])
    return names, descriptions


def _site_attributes(row: dict[str, str], where: str) -> dict[str, Value]:
    attributes: dict[str, Value] = {name: row[column] for column, name in _TEXT_COLUMNS.items() if row.get(column)}
    for column, name in _NUMBER_COLUMNS.items():
        if not math.isnan(number := reading(cell := row.get(column, ""))):
            attributes[name] = number
        elif re.search(r"\d", cell):
            raise InputError(f"{where}, column {column!r}: {cell[:40]!r} is not a number.")
    return attributes


def _readings(site: str, column: str, descriptions: dict[tuple[str, str], str], line: int) -> Readings | None:
    if column in _PEAK_COLUMNS:
        description = PARAMETERS[parameter := _PEAK_COLUMNS[column]]
        return Readings(site, parameter, "peak", "", description, unit_in(description), line)
    if not (found := _VALUES.fullmatch(column)):
        return None
    description = descriptions.get((found[1], found[2])) or PARAMETERS.get(found[2], "")
    return Readings(site, found[2], found[3] or "00000", found[1], description, unit_in(description), line)


def _stamp(row: dict[str, str]) -> str | None:
    return row.get("datetime", row.get("peak_dt"))
