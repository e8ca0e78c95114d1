"""The EIA Drilling Productivity Report workbook: regions, a record for each region and month, and counties."""

import re
from pathlib import PurePath

from core.errors import InputError
from core.language.dates import date_readings
from core.readers.files.source import Source
from core.readers.tabular.cells import parse_number, plain_name
from core.readers.tabular.grids import Cell, Grid, read_grids
from core.readers.tabular.tables import is_table
from core.readers.tabular.workbooks import is_workbook
from core.records.graph import Entity, GraphPart, Origin, Value
from core.store.graph import Edge

DOMAIN = "energy"
_MEASURES = {
    "productionperrig": "{}_production_per_rig",
    "legacyproductionchange": "legacy_{}_production_change",
    "totalproduction": "{}_production",
}


def recognises(source: Source) -> bool:
    return is_table(source) and is_workbook(source) and any(_header_at(grid) for grid in read_grids(source))


def read(source: Source) -> GraphPart:
    part, file = GraphPart(), PurePath(source.name).name
    for grid in read_grids(source):
        if at := _header_at(grid):
            _add_months(part, grid, at, f"{file}, sheet {grid.sheet}")
        else:
            _add_counties(part, grid, f"{file}, sheet {grid.sheet}")
    return part


def _header_at(grid: Grid) -> int | None:
    """The row that names the columns. The one above it names the products and their units."""
    for at, (_, cells) in enumerate(grid.rows[:10]):
        if at and {"month", "rigcount", "totalproduction"} <= {plain_name(str(cell)) for cell in cells}:
            return at
    return None


def _region(name: Cell, origin: Origin) -> Entity:
    label = re.sub(r"\s+region$", "", str(name), flags=re.IGNORECASE)
    about = f"{label} shale oil and gas region"
    return Entity(id=f"region:{label}", type="region", label=label, domain=DOMAIN, about=about, origins=(origin,))


def _add_months(part: GraphPart, grid: Grid, at: int, file: str) -> None:
    above, header = grid.rows[at - 1][1], [plain_name(str(cell)) for cell in grid.rows[at][1]]
    region = _region(grid.sheet or above[0], Origin(file=file))
    part.entities.append(region)
    columns, units, product = {header.index("rigcount"): "rig_count"}, {}, None
    for column, name in enumerate(header):
        product = (column < len(above) and re.search(r"(oil|gas) *\((.+)\)", str(above[column]), re.I)) or product
        if product and name in _MEASURES:
            columns[column] = _MEASURES[name].format(product[1].lower())
            units[columns[column]] = product[2]
    for line, cells in grid.rows[at + 1 :]:
        if sum(cell != "" for cell in cells) < 2:  # A note under the table.
            continue
        row = dict(enumerate(cells))
        months = {f"{day:%Y-%m}" for day in date_readings(str(row.get(header.index("month")))).values() if day.day == 1}
        if len(months) != 1:
            raise InputError(f"{grid.where(line)}: {str(row.get(header.index('month')))[:40]!r} is not a month.")
        attributes: dict[str, Value] = {"month": (month := months.pop())}
        for column, name in columns.items():
            try:
                number = parse_number(cell, ".") if isinstance(cell := row.get(column, ""), str) else cell
            except ValueError as error:
                raise InputError(f"{grid.where(line)}: {error}.") from None
            attributes |= {} if number is None else {name: number}
        record = Entity(
            id=f"eia_record:{region.label}:{month}",
            type="eia_record",
            label=f"{region.label} {month}",
            domain=DOMAIN,
            about=f"{region.label} monthly rig count, oil production and natural gas production",
            attributes=attributes,
            units=units,
            origins=(Origin(file=file, line=line),),
        )
        part.entities.append(record)
        part.edges.append(Edge(region.id, "has_record", record.id))


def _add_counties(part: GraphPart, grid: Grid, file: str) -> None:
    header: list[str] = []
    for line, cells in grid.rows:
        row = dict(zip(header, map(str, cells), strict=False))
        if {"state", "county", "region"} <= {name for name, cell in row.items() if cell}:
            origin, name, state = Origin(file=file, line=line), row["county"].upper(), row["state"].upper()
            region = _region(row["region"], Origin(file=file))
            county = Entity(
                id=f"county:{state}:{name}",
                type="county",
                label=name,
                domain=DOMAIN,
                about=f"county in {state}, in the {region.label} region",
                attributes={"state": state},
                origins=(origin,),
            )
            part.entities += [region, county]
            part.edges.append(Edge(region.id, "has_county", county.id))
        elif "county" in (names := [plain_name(str(cell)) for cell in cells]):
            header = names
