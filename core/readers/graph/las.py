"""LAS 1.2 and 2.0 well logs: a well, its file and its curves.

lasio splits the header lines. Their values stay text, as its own reading turns the well "007" into 7. The rows are
read here, as it guesses a wrapped file's columns and can't name the line of a short row.
"""

import hashlib
import re
import warnings
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from core.ask.units import convert
from core.errors import InputError
from core.language.dates import date_readings
from core.readers.files.source import Source
from core.records.graph import Entity, GraphPart, Origin, Value
from core.records.traits import Traits
from core.store.graph import Edge, Numbers, Series

DOMAIN = "subsurface"
USUAL_NULL = -999.25  # Many files use it whatever their NULL line says.
_WELL_FIELDS = {
    "UWI": "uwi", "API": "api", "COMP": "company", "FLD": "field", "LOC": "location", "SRVC": "service_company",
    "PROV": "province", "STAT": "state", "CNTY": "county", "COUN": "county", "CTRY": "country", "LEAS": "lease",
}  # fmt: skip
_DEPTH_FIELDS = {"STRT": "start_depth", "STOP": "stop_depth", "STEP": "depth_step"}
_START = re.compile(rb"^[^\w#\n]{0,8}~[VW]", re.IGNORECASE | re.MULTILINE)
_DATA = re.compile(r"^[ \t]*~A.*\n?", re.IGNORECASE | re.MULTILINE)
_INNER_COLON = re.compile(r"(?<=\d):(?=\d\d)|(?<=[hHmM]{2}):(?=[mMsS]{2})")
_OFFSHORE_ID = re.compile(r"(?:NO )?((\d{1,4})/(\d{1,2}[a-z]?)-(?:[A-Z]{1,2}-?)?\d+(?: ?[A-Z]{1,2}\d?\b)?)(?!\S)")
_RUN_ON = re.compile(r"(?<=\d)-(?=\d)")
_NO_NUMBER = re.compile(r"\*+|-|n/?a|null|none|\(null\)|-?1\.#\w+", re.IGNORECASE)


@dataclass(frozen=True)
class _Item:
    line: int
    name: str
    unit: str
    value: str
    description: str


def _with_top_and_bottom(file: Entity) -> Entity:
    """A log that was recorded upwards starts at its bottom."""
    ends = [name for name in ("start_depth", "stop_depth") if isinstance(file.attributes.get(name), int | float)]
    sources = dict(
        zip(
            ("top_depth", "bottom_depth"),
            sorted(ends, key=lambda end: abs(float(str(file.attributes[end])))),
            strict=False,
        )
    )
    sources = sources if len(ends) != 1 else {"top_depth" if ends == ["start_depth"] else "bottom_depth": ends[0]}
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
    rows = text[data.end() :] if data else ""
    table = _table(source, rows, header.count("\n") + 2, len(curves), null, wrapped=wrapped)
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
        part.entities.append(curve)
        part.edges += [Edge(owner.id, "has_curve", curve.id), Edge(file.id, "lists", curve.id)]
        if len(at):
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
                fields = read_header_line(_INNER_COLON.sub("\0", line[:1000]))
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


def _table(source: Source, text: str, first_line: int, width: int, null: str, *, wrapped: bool) -> Numbers:
    lines = text.split("\n")
    try:
        with warnings.catch_warnings(action="ignore"):  # That there are no rows.
            table = np.loadtxt([line for line in lines if line[:1] != "#"], comments=None, ndmin=2)
    except ValueError:
        table = np.empty((0, 0))
    if table.shape[1] != width:
        table = _careful_table(source, lines, first_line, width, null, wrapped=wrapped)
    table[np.isin(table, [marker for marker in (USUAL_NULL, _number(null)) if marker is not None])] = np.nan
    table[np.isinf(table)] = np.nan
    return table


def _careful_table(
    source: Source, lines: list[str], first_line: int, width: int, null: str, *, wrapped: bool
) -> Numbers:
    values: list[float] = []
    words: dict[int, tuple[int, str]] = {}
    started, alone = first_line, False
    for number, line in enumerate(lines, first_line):
        if line.lstrip().startswith("~"):
            raise InputError(f"{source.name}, line {number}: a section follows the rows. ~A must be the last one.")
        if not (cells := _cells(line, width, wrapped=wrapped)):
            continue
        held = len(values) % width
        if not values:
            alone = len(cells) == 1  # The standard puts each depth of a wrapped file on a line of its own.
        elif wrapped and alone and not held and len(cells) > 1:
            raise InputError(f"{source.name}, line {started}: a row with too few values, for {width} curves.")
        started = started if held else number
        if held + len(cells) > width or (len(cells) < width and not wrapped):
            raise InputError(f"{source.name}, line {started}: a row of {held + len(cells)} values, for {width} curves.")
        for column, cell in enumerate(cells, held):
            if (value := _number(cell)) is None and cell != null and not _NO_NUMBER.fullmatch(cell):
                words.setdefault(column, (number, cell))
            values.append(np.nan if value is None else value)
    if held := len(values) % width:
        raise InputError(f"{source.name}, line {started}: a row of {held} values, for {width} curves.")
    table = np.array(values).reshape(-1, width)
    for column, (number, cell) in words.items():  # A curve of words alone, such as rock names, is only listed.
        if column == 0 or np.any(table[:, column] > USUAL_NULL):
            raise InputError(f"{source.name}, line {number}: {cell[:40]!r} is neither a number nor the NULL value.")
    steps = np.sign(np.diff(table[:, 0]))
    if wrapped and steps.min(initial=0) < 0 < steps.max(initial=0):
        raise InputError(
            f"{source.name}: the wrapped rows after line {first_line} don't run in one direction of depth, "
            "so one of them lacks a value."
        )
    return table


def _cells(line: str, width: int, *, wrapped: bool) -> list[str]:
    line = line.partition("#")[0] if "#" in line and ".#" not in line else line
    cells = re.findall(r'"[^"]*"|\S+', line) if '"' in line else line.split()
    if len(cells) == width and not cells[0].endswith(","):
        return cells
    listed = line.replace(",", " ").split()
    return listed if len(listed) == width and not wrapped else _RUN_ON.sub(" -", line).split()


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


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
        if (number := _number(item.value)) is not None and np.isfinite(number) and 0 < len(field) < 100:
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
