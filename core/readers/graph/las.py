"""LAS 1.2 and 2.0 well logs: a well, its file and its curves.

lasio splits the header lines. Their values stay text, as its own reading turns the well "007" into 7.
"""

import hashlib
import re
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from core.ask.units import convert
from core.errors import InputError
from core.language.dates import date_readings
from core.readers.files.source import Source
from core.readers.graph.las_rows import number_in, read_rows
from core.readers.graph.las_times import numbered
from core.records.graph import Entity, GraphPart, Origin, Value
from core.records.traits import Traits
from core.store.graph import Edge, Series

DOMAIN = "subsurface"
_WELL_FIELDS = {
    "UWI": "uwi", "API": "api", "COMP": "company", "FLD": "field", "LOC": "location", "SRVC": "service_company",
    "PROV": "province", "STAT": "state", "CNTY": "county", "COUN": "county", "CTRY": "country", "LEAS": "lease",
}  # fmt: skip
_DEPTH_FIELDS = {"STRT": "start_depth", "STOP": "stop_depth", "STEP": "depth_step"}
_START = re.compile(rb"^[^\w#\n]{0,8}~[VW]", re.IGNORECASE | re.MULTILINE)
_DATA = re.compile(r"^[ \t]*~A.*\n?", re.IGNORECASE | re.MULTILINE)
_INNER_COLON = re.compile(r"(?<=\d):(?=\d\d)|(?<=[hHmM]{2}):(?=[mMsS]{2})")
# "I. Res..OHM-M", but not "DEPT..1IN", whose unit is a tenth of an inch.
_DOTTED = re.compile(r"[^:]*?[^\s.]\.\.(?!\d)")
_OFFSHORE_ID = re.compile(r"(?:NO )?((\d{1,4})/(\d{1,2}[a-z]?)-(?:[A-Z]{1,2}-?)?\d+(?: ?[A-Z]{1,2}\d?\b)?)(?!\S)")


@dataclass(frozen=True)
class _Item:
    line: int
    name: str
    unit: str
    value: str
    description: str


def _with_top_and_bottom(file: Entity) -> Entity:
    """A log that was recorded upwards starts at its bottom."""
    start, stop = (file.attributes.get(name) for name in ("start_depth", "stop_depth"))
    upwards = isinstance(start, int | float) and isinstance(stop, int | float) and abs(start) > abs(stop)
    ends = zip(("top_depth", "bottom_depth"), ("start_depth", "stop_depth")[:: -1 if upwards else 1], strict=True)
    sources = {name: end for name, end in ends if end in file.attributes}
    attributes = {name: file.attributes[end] for name, end in sources.items()}
    units = {name: file.units[end] for name, end in sources.items() if end in file.units}
    return file.model_copy(update={"attributes": file.attributes | attributes, "units": file.units | units})


TRAITS = {
    "well": Traits(names=("name",)),
    "las_document": Traits(derive=_with_top_and_bottom),
    "las_curve": Traits(description="description"),
}


def recognises(source: Source) -> bool:
    start = source.data[:20_000].replace(b"\0", b"").replace(b"\r", b"\n")
    return source.suffix == ".las" or bool(_START.search(start))


def read(source: Source) -> GraphPart:
    if source.data.startswith(b"LASF"):
        raise InputError(f"{source.name}: a LiDAR point cloud, not a well log.")
    text = source.text.rstrip("\x1a\r\n ")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    data = _DATA.search(text)
    header = text[: data.start()] if data else text
    sections = _sections(source, header)
    version, well = ({item.name: item for item in sections.get(key, [])} for key in "VW")
    if not (curves := sections.get("C")):
        raise InputError(f"{source.name}: no curves are listed. A LAS file needs a ~Curve section.")
    wrapped = "WRAP" in version and version["WRAP"].value.upper().startswith("Y")
    null = well["NULL"].value if "NULL" in well else ""
    rows, clock = numbered(text[data.end() :] if data else "", well["DATE"].value if "DATE" in well else "")
    table = read_rows(source, rows, header.count("\n") + 2, len(curves), null, wrapped=wrapped)
    said = [(i.name, i.unit, i.value) for key in "WCP" for i in sections.get(key, [])]
    digest = hashlib.blake2b(repr(said).encode() + table.tobytes(), digest_size=6).hexdigest()

    name = PurePath(source.name).name
    owner = _well(well, name)
    file = _file(f"las_document:{owner.label}:{digest}", name, version, well, sections.get("P", []), len(table))
    part = GraphPart([owner, file], [Edge(owner.id, "has_file", file.id)])
    order = np.argsort(table[:, 0], kind="stable")[: np.count_nonzero(~np.isnan(table[:, 0]))]
    at = table[order, 0]
    depth_unit = curves[0].unit or (well["STRT"].unit if "STRT" in well else "")
    for column, item in enumerate(curves):
        curve = _curve(f"las_curve:{owner.label}:{digest}:{column}", item, depth_unit, name)
        if clock:
            curve = curve.model_copy(update={"axis": clock, "units": {"axis": "s"} if clock == "index" else {}})
        part.entities.append(curve)
        part.edges += [Edge(owner.id, "has_curve", curve.id), Edge(file.id, "lists", curve.id)]
        if len(at) and (column or not clock):  # Clock times are no readings.
            part.series.append(Series(curve.id, at, table[order, column]))
    return part


def _sections(source: Source, header: str) -> dict[str, list[_Item]]:
    from lasio.reader import read_header_line

    sections: dict[str, list[_Item]] = {}
    key, old = "", False
    for number, line in enumerate(map(str.strip, header.split("\n")), 1):
        if line.startswith("~"):
            key = line[1:2].upper()
        elif line and key in tuple("VWCP") and not line.startswith("#"):
            try:
                section = "Curves" if key == "C" and _DOTTED.match(line) else None
                fields = read_header_line(_INNER_COLON.sub("\0", line[:1000]), section_name=section)
            except (AttributeError, TypeError):
                if key != "C":
                    continue
                raise InputError(f"{source.name}, line {number}: a curve reads NAME.UNIT : description.") from None
            name, unit, value, said = (fields[part].replace("\0", ":") for part in ("name", "unit", "value", "descr"))
            name = name.upper()
            if name == "VERS" and key == "V":
                if not re.match(r"[12](\D|$)", value):
                    raise InputError(f"{source.name}: LAS version {value} can't be read. Export it as LAS 2.0.")
                old = value.startswith("1")
            # LAS 1.2 puts a well's values after the colon, though some writers keep to the order of 2.0.
            if old and key == "W" and name not in (*_DEPTH_FIELDS, "NULL") and not _is_caption(said, name, value):
                value, said = said, value
            sections.setdefault(key, []).append(_Item(number, name, unit.strip("[]()_"), value, said))
    return sections


def _is_caption(text: str, name: str, other: str) -> bool:
    captions = (name, "WELL NAME", "UNIQUE WELL ID", "API NUMBER", _WELL_FIELDS.get(name, name).upper())
    return text.upper() in captions and other.upper() not in captions


def _well(header: dict[str, _Item], file: str) -> Entity:
    found = {name: item.value for name, item in header.items() if item.value.strip("-").upper() not in ("", "UNKNOWN")}
    attributes: dict[str, Value] = {field: found[name] for name, field in _WELL_FIELDS.items() if name in found}
    name = " ".join(found.get("WELL", "").split())
    label = found.get("UWI") or found.get("API") or name or PurePath(file).stem or file
    if offshore := _OFFSHORE_ID.match(label) or _OFFSHORE_ID.match(name):
        label = offshore[1]
        attributes |= {"block": f"{offshore[2]}/{offshore[3]}", "quadrant": offshore[2]}
        name = re.sub(r"^(?:NO )?" + r"[\W_]*".join(re.findall(r"\d+|[A-Za-z]+", label)) + r"(?!\S)", "", name)
    elif name != label:
        name = name.removeprefix(f"{label} ")
    return Entity(
        id=f"well:{label}",
        type="well",
        label=label,
        domain=DOMAIN,
        attributes=({"name": name.strip()} if name.strip() else {}) | attributes,
        origins=(Origin(file=file, line=header["WELL"].line if "WELL" in header else None),),
    )


def _file(
    id: str, name: str, version: dict[str, _Item], well: dict[str, _Item], parameters: list[_Item], rows: int
) -> Entity:
    attributes: dict[str, Value] = {"row_count": rows}
    units: dict[str, str] = {}
    named = {field: well[key] for key, field in (_DEPTH_FIELDS | {"NULL": "null_value"}).items() if key in well}
    for item in parameters:
        named.setdefault("_".join(re.findall(r"[a-z0-9]+", item.description.partition("(")[0].lower())[:6]), item)
    for field, item in named.items():
        if (number := number_in(item.value)) is not None and np.isfinite(number) and 0 < len(field) < 100:
            attributes[field] = number
            units |= {field: item.unit} if item.unit else {}
    if "VERS" in version:
        attributes["las_version"] = version["VERS"].value
    if "DATE" in well and well["DATE"].value:
        days = set(date_readings(well["DATE"].value).values())
        attributes["log_date"] = days.pop().isoformat() if len(days) == 1 else well["DATE"].value
    return Entity(
        id=id,
        type="las_document",
        label=name,
        domain=DOMAIN,
        about="LAS well log file with its start depth, stop depth and step",
        attributes=attributes,
        units=units,
        origins=(Origin(file=name, line=well["STRT"].line if "STRT" in well else None),),
    )


def _curve(id: str, item: _Item, depth_unit: str, file: str) -> Entity:
    description = re.sub(r"^\d+\s+|\s*\{.*\}", "", item.description).strip("? ")
    description = "" if description.upper() == item.name else description
    said = {"unit": item.unit, "description": description}
    return Entity(
        id=id,
        type="las_curve",
        label=item.name or "UNKNOWN",
        domain=DOMAIN,
        about=" ".join(filter(None, [item.name, "well log curve", description, item.unit])),
        attributes={name: text for name, text in said.items() if text},
        units={"axis": depth_unit} if depth_unit else {},
        axis="depth" if not depth_unit or convert(1, depth_unit, "m") else "index",
        origins=(Origin(file=file, line=item.line),),
    )
