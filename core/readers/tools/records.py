"""Tool catalogues: JSON, JSON Lines, YAML, CSV or Excel, with price plans or a plain price column."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from core.errors import InputError, explain
from core.readers.contents import Contents
from core.readers.faults import BadRows
from core.readers.files.source import Source
from core.readers.structured.documents import Record, is_structured, read_records
from core.readers.tabular.cells import (
    NO_VALUE,
    embedded_value,
    match_names,
    number_readings,
    parse_date,
    plain_name,
    split_list,
)
from core.readers.tabular.tables import Row, Table, all_names, is_table, read_tables
from core.readers.tools.prices import OTHER_CURRENCY, read_plans
from core.records.tool import Tool

ALIASES = {
    "id": ("tool id", "slug"),
    "name": ("tool", "tool name", "product", "product name", "app", "software", "title"),
    "description": ("desc", "summary", "about", "tagline", "what it does"),
    "aliases": ("alias", "aka", "other names"),
    "category": ("categories",),
    "vendor": ("company", "maker", "publisher", "developer"),
    "url": ("website", "link", "homepage"),
    "license": ("licence", "licenses", "licences"),
    "platforms": ("platform", "os", "operating systems", "runs on"),
    "features": ("feature", "tags", "keywords"),
    "plans": ("pricing plans", "tiers"),
    "price": (
        *("pricing", "cost", "price usd", "monthly price", "price per month", "price month", "usd per month"),
        *("monthly cost", "starting price", "annual price", "yearly price", "price per year"),
    ),
    "open_source": ("oss",),
    "source": (),
    "as_of": ("price date", "checked", "last checked", "updated", "last updated", "date"),
}
_TOOL_ONLY_FIELDS = {"license", "platforms", "plans", "price", "vendor", "open_source"}
_LISTS = ("aliases", "platforms", "features")
_YES = {"yes", "y", "true", "1", "x"}


def recognises(source: Source) -> bool:
    if is_structured(source):
        records = read_records(source, "tools")[:20]
        return any(isinstance(record.value, dict) and _describes_tools(record.value) for record in records)
    return is_table(source) and any(_describes_tools(t.header) for t in read_tables(source, all_names(ALIASES)))


def read(source: Source) -> Contents:
    tools: dict[str, tuple[str, Tool]] = {}
    faults: list[str] = []
    for record, bad_cells in _records(source):
        faults += bad_cells
        try:
            tool = _tool(record)
        except InputError as error:
            faults.append(str(error))
            continue
        if not bad_cells:
            first, earlier = tools.setdefault(tool.id, (record.where, tool))
            if earlier != tool:
                faults.append(f"{record.where}: the id {tool.id!r} is also that of {first}. Give each tool its own id.")
    if faults and not (source.choices.skip_bad_rows and tools):
        raise BadRows(faults)
    if not tools:
        raise InputError(f"{source.name}: there are no tools in it.")
    skipped = [(source.name, fault.removeprefix(source.name).lstrip(":, ")) for fault in faults]
    return Contents([(source.name, tool) for _, tool in tools.values()], skipped=skipped, unreadable=bool(faults))


def _tool(record: Record) -> Tool:
    try:
        return Tool.model_validate(_tidy(record.fields))
    except ValidationError as error:
        raise InputError(f"{record.where}: {explain(error)}.") from None
    except ValueError as error:
        raise InputError(f"{record.where}: {error}.") from None


def _describes_tools(names: Iterable[str]) -> bool:
    """A name and a description could be of anything, so most other columns must be a tool's too."""
    columns = list(names)
    matched = match_names(columns, ALIASES)
    signs = len(_TOOL_ONLY_FIELDS & matched.keys()) + plain_name(matched.get("name", "")).startswith("tool")
    if "name" not in matched or "description" not in matched:
        return signs > 1 and not matched.keys().isdisjoint({"name", "description"})
    return bool(signs) or len(matched) >= 0.75 * len(columns)


def _records(source: Source) -> Iterator[tuple[Record, list[str]]]:
    """Each with the faults of the cells that it had to leave out."""
    if is_structured(source):
        yield from ((record, []) for record in read_records(source, "tools"))
        return
    tables = read_tables(source, all_names(ALIASES))
    for table in [table for table in tables if _describes_tools(table.header)] or tables[:1]:
        columns = table.match(ALIASES)
        if missing := [field for field in ("name", "description") if field not in columns]:
            raise InputError(f"{table.name}: no {missing[0]} column. The columns are: {', '.join(table.header)}.")
        yield from (_read_row(table, row, columns) for row in table.rows)


def _read_row(table: Table, row: Row, columns: Mapping[str, str]) -> tuple[Record, list[str]]:
    """Numbers and dates are read by the table, whose other rows settle their spelling."""
    cells: dict[str, Any] = dict(row.cells)
    faults = []
    for column, cell in row.cells.items():
        try:
            if column == columns.get("as_of"):
                cells[column] = table.date(row, column)
            elif column == columns.get("price") and _is_dollars(str(cell)):
                cells[column] = table.number(row, column)
        except InputError as error:
            faults.append(str(error))
            del cells[column]
        if isinstance(cell, str) and column not in columns.values():
            cells[column] = embedded_value(cell) or cell
            with suppress(InputError):  # In a column of the user's own, what isn't plainly a number stays text.
                cells[column] = table.number(row, column) if number_readings(cell) else cells[column]
    return Record(row.where, cells), faults


def _is_dollars(cell: str) -> bool:
    return bool(number_readings(cell)) and not OTHER_CURRENCY.search(cell) and "token" not in cell.lower()


def _tidy(fields: Mapping[str, Any]) -> dict[str, Any]:
    keys = match_names(fields, ALIASES)
    record = {field: _stated(fields[key], field) for field, key in keys.items()}
    record = {field: value for field, value in record.items() if value is not None}
    for field in _LISTS:
        if not isinstance(value := record.get(field, []), list):
            record[field] = split_list(str(value).replace("/", ",") if field == "platforms" else str(value))
    for field, joint in (("license", " OR "), ("category", ", ")):
        if isinstance(record.get(field), list):
            record[field] = joint.join(map(str, record[field])) or None
    if str(record.pop("open_source", "")).lower() in _YES:
        record["features"] = [*record.get("features", []), "open source"]
    if isinstance(record.get("as_of"), str):
        record["as_of"] = parse_date(record["as_of"])
    price = record.pop("price", None)
    record["plans"] = read_plans(record.get("plans"), keys.get("plans", "")) or read_plans(price, keys.get("price", ""))
    return {key: value for key, value in fields.items() if key not in keys.values() and value is not None} | record


def _stated(value: Any, field: str) -> Any:
    if not isinstance(value, str):
        return value
    return None if value.strip().lower() in NO_VALUE and field not in ("id", "name") else value.strip()
