"""Any CSV file or workbook as tables: what each is called, and which columns identify and name its rows."""

import calendar
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pyarrow as pa

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.graph.edge_tables import EDGE_COLUMNS, holds_edges, read_edges
from core.readers.graph.naming import attribute_names, snake_case, type_name
from core.readers.structured.documents import UNTYPED_SUFFIXES
from core.readers.tabular.by_column import Sheet, read_sheets
from core.readers.tabular.cells import plain_name
from core.readers.tabular.column_kinds import SheetColumns, is_date, is_number
from core.readers.tabular.tables import all_names, is_table, read_tables
from core.records import columns
from core.records.graph import GraphPart, Value
from core.records.table import FILE, LINE, Table, stack

_PERIOD = "|".join(name.lower() for name in (*calendar.month_name[1:], *calendar.month_abbr[1:], "sept"))
_NO_TYPE = re.compile(rf"(?:{_PERIOD}|[qhw]|fy|week|year|sheet|tabelle|feuil|hoja|ark|data|copy|[\W\d_])*")
_NAME_PARTS = {"first_name": ["given_name", "forename"], "last_name": ["surname", "family_name"]}


def recognises(source: Source) -> bool:
    if not is_table(source):
        return False
    # A file that ends in `.txt`, or in nothing, is prose unless its rows fill two or more columns.
    return source.suffix not in UNTYPED_SUFFIXES or any(
        table.rows and all(len(row.cells) > 1 for row in table.rows) for table in read_tables(source)
    )


def read(source: Source) -> GraphPart:
    part, path = GraphPart(complete=True), PurePath(source.name)
    by_type: dict[str, list[Sheet]] = {}
    for sheet in read_sheets(source, known=["id", "name", *all_names(EDGE_COLUMNS)]):
        part.notes += sheet.table.notes
        if holds_edges(sheet.table):
            part.named_edges += read_edges(sheet)
        elif len(sheet.lines):
            title = sheet.table.sheet
            by_type.setdefault(
                type_name(title if title and not _NO_TYPE.fullmatch(title.lower()) else path.stem), []
            ).append(sheet)
    tables: dict[str, list[Table]] = {}
    for type, sheets in by_type.items():
        for sheet in sheets:
            for table in _tables(sheet, type, path, _sheet_attribute(sheet, sheets)):
                tables.setdefault(table.name, []).append(table)
    part.tables = [_one_table(alike) for alike in tables.values()]
    if not (part.tables or part.named_edges):
        raise InputError(f"{source.name}: there are no rows under the header.")
    return part


def _one_table(sheets: list[Table]) -> Table:
    """An id on two sheets is two rows."""
    table = stack(sheets)
    return table if all(one.key == table.key for one in sheets) else replace(table, key="")


def _sheet_attribute(sheet: Sheet, alike: list[Sheet]) -> dict[str, Value]:
    """What tells the rows of several sheets of one type apart."""
    if len(alike) == 1:
        return {}
    names = {snake_case(heading) for other in alike for heading in other.table.header}
    years = {other.table.sheet: re.findall(r"\d+", other.table.sheet or "") for other in alike}
    dated = all(len(found) == 1 and re.fullmatch(r"(19|20)\d\d", found[0]) for found in years.values())
    if dated and "year" not in names and len({found[0] for found in years.values()}) == len(alike):
        return {"year": int(years[sheet.table.sheet][0])}
    return {"sheet" if "sheet" not in names else "workbook_sheet": sheet.table.sheet or ""}


def _tables(sheet: Sheet, type: str, path: PurePath, shared: Mapping[str, Value]) -> Iterator[Table]:
    """One, or one for each type that a column gives the rows."""
    special = sheet.table.match(
        {
            "entity_type": ["node_type", *(["type", "kind"] if type in ("node", "entity") else [])],
            "id": [f"{type}_id", f"{type}_no", f"{type}_number", "entity_id", "node_id", "key", "sku", "code"],
            "label": ["name", "title", f"{type}_name", type, "full_name"],
        }
    )
    reader, count = SheetColumns(sheet), len(sheet.lines)
    key, label = _key_and_label(reader, type, special)
    names = attribute_names((one for one in sheet.cells if one != special.get("entity_type")), special.get("label"))
    values, units = {}, dict[str, str]()
    for heading, name in names.items():
        column = reader.columns[heading]
        values[name], unit = (
            (column.as_text(code=heading == key), "") if heading in (key, *label) else column.read(name)
        )
        units |= {name: unit} if unit else {}
    values |= {name: columns.column_of([value]).take(np.zeros(count, np.int32)) for name, value in shared.items()}
    values[FILE] = columns.constant(path.name + (f", sheet {sheet.table.sheet}" if sheet.table.sheet else ""), count)
    values[LINE] = pa.array(sheet.lines, pa.int64())
    table = Table(type, values, names.get(key or "", ""), tuple(names[heading] for heading in label), units)
    if "entity_type" not in special:
        parts = [table.without_empty_columns()]
    else:
        cells = sheet.cells[special["entity_type"]]
        types = np.array([*map(type_name, cells.texts.to_pylist()), type])[cells.at]
        parts = [replace(table.take(np.flatnonzero(types == own)), name=own) for own in dict.fromkeys(types.tolist())]
    for part in parts:
        _check_ids(sheet, part)
        yield part


def _key_and_label(reader: SheetColumns, type: str, special: dict[str, str]) -> tuple[str | None, tuple[str, ...]]:
    """A column named just "id" must tell the rows apart. Another, such as an order's number on its lines, need not."""
    sheet = reader.sheet
    key, label, first = special.get("id"), special.get("label"), sheet.table.header[0]
    if key and plain_name(key) != "id" and not _is_unique(sheet, key):
        key = None
    if not (label or key) and _is_unique(sheet, first):
        label = None if any(is_number(text) or is_date(text) for text in reader.columns[first].sample) else first
    key = key or (label if label and _is_unique(sheet, label) and not _is_spelt_twice(sheet, label) else None)
    # A title that is not a book's but a job's repeats, or stands beside a name.
    parts, titled = sheet.table.match(_NAME_PARTS), label is not None and plain_name(label) == "title"
    if len(parts) == 2 and (titled or not label):
        return key, (parts["first_name"], parts["last_name"])
    if label and not (titled and key and 2 * len(sheet.cells[label].texts) <= len(sheet.lines)):
        return key, (label,)
    own = sheet.table.match({"name": [f"{type}_name", f"{type}_title", f"{type}_description", "full_name"]}).values()
    named = (one for one in sheet.cells if plain_name(one).endswith("name") and _is_unique(sheet, one))
    return key, tuple(one for one in (next(iter(own), None) or next(named, None),) if one and key)


def _is_unique(sheet: Sheet, heading: str) -> bool:
    return len(sheet.cells[heading].texts) == len(sheet.lines) and bool((sheet.cells[heading].at >= 0).all())


def _is_spelt_twice(sheet: Sheet, heading: str) -> bool:
    return len(columns.value_keys(sheet.cells[heading].texts).unique()) < len(sheet.lines)


def _check_ids(sheet: Sheet, table: Table) -> None:
    if not table.key:
        return
    ids, lines = table.columns[table.key], columns.as_numpy(table.columns[LINE])
    for row in np.flatnonzero(~table.has_id & (columns.codes(ids) >= 0))[:1]:
        first = np.argmax(columns.codes(ids) == columns.codes(ids)[row])
        raise InputError(
            f"{sheet.table.where(int(lines[row]))}: the id {ids[row].as_py()[:40]!r} is on line {lines[first]} too. "
            "Give each row its own id, or rename the column to keep both rows."
        )
