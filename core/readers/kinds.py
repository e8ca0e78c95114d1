"""What a file holds, told from its content, and the reader that takes it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.errors import InputError
from core.readers import n8n, tools, workflows
from core.readers.cells import match_names
from core.readers.source import Source
from core.readers.structured import UNTYPED_SUFFIXES, is_structured, read_records
from core.readers.tables import Table, all_names, is_table, read_tables
from core.readers.workflow_fields import STEP_COLUMNS, WORKFLOW_COLUMNS
from core.readers.workflow_sheets import read_sheets
from core.records.tool import Tool
from core.records.workflow import Workflow
from core.results import Frozen
from core.store.base import Kind

if TYPE_CHECKING:
    from core.records.graph import GraphPart

FIELDS: dict[Kind, list[str]] = {"workflows": [*WORKFLOW_COLUMNS, *STEP_COLUMNS], "tools": list(tools.ALIASES)}
"""What a sheet's column can be mapped to."""
_ONLY_TOOLS = {name: tools.ALIASES[name] for name in tools.ALIASES.keys() - {"source", "as_of", "url"}}


class Column(Frozen):
    """A sheet's column as it was typed, and the field that it was read as. None: kept as it is; "": left out."""

    name: str
    field: str | None
    example: str


@dataclass
class Reading:
    """What one file holds: workflows or tools, each with its place in the file, or a part of a graph."""

    name: str
    named: bool
    kind: Kind
    records: list[tuple[str, Workflow | Tool]] = field(default_factory=list)
    part: "GraphPart | None" = None
    notes: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    from_n8n: bool = False


def recognise(source: Source, expected: Kind | None = None) -> Kind:
    """`expected` settles a file that has only names and descriptions, which could list anything."""
    if not source.data.strip():
        raise InputError(f"{source.name}: the file is empty.")
    if source.suffix in UNTYPED_SUFFIXES and _is_field_data(source):
        return "graph"
    if n8n.recognises(source) or workflows.recognises(source):
        return "workflows"
    if workflows.resembles(source):
        if expected in ("tools", "graph"):
            return expected
        if expected or not match_names(workflows.other_names(source), _ONLY_TOOLS):
            return "workflows"
    if tools.recognises(source):
        return "tools"
    if workflows.resembles(source):
        return "workflows"
    from core.readers import graph

    if graph.recognises(source):
        return "graph"
    if is_structured(source) and not read_records(source):
        raise InputError(f"{source.name}: holds no records.")
    raise InputError(
        f"{source.name}: no workflows, tools or graph data were recognised in it. "
        "The formats are JSON, JSON Lines, YAML, CSV, Excel (.xlsx), n8n exports, LAS and USGS files."
    )


def read_as(source: Source, kind: Kind) -> Reading:
    reading = Reading(source.name, source.named, kind)
    if kind == "graph":
        from core.readers import graph

        reading.part = graph.read(source)
    elif not (is_structured(source) or is_table(source)):
        raise InputError(f"{source.name}: {kind} are read from JSON, JSON Lines, YAML, CSV or Excel (.xlsx) files.")
    elif kind == "tools":
        reading.records = [(source.name, tool) for tool in tools.read(source)]
    else:
        reading.from_n8n = n8n.recognises(source)
        found, reading.notes = (n8n if reading.from_n8n else workflows).read(source)
        reading.records = list(found)
    return reading


def columns_of(source: Source, kind: Kind) -> list[Column]:
    """How a sheet's columns are understood as this kind; nothing for a file that is no sheet."""
    if not is_table(source) or (source.suffix in UNTYPED_SUFFIXES and _is_field_data(source)):
        return []
    if kind == "workflows":
        sheets = read_sheets(source)
        laid_out = [(sheet.table, sheet.fields) for sheet in [s for s in sheets if s.lists_workflows] or sheets]
    else:
        aliases = tools.ALIASES if kind == "tools" else {}
        tables = read_tables(source, all_names(aliases))
        laid_out = [(table, {column: name for name, column in table.match(aliases).items()}) for table in tables]
    found = {column.name: column for table, fields in laid_out for column in _columns(table, fields)}
    return list(found.values())


def _columns(table: Table, fields: dict[str, str]) -> list[Column]:
    return [
        Column(name=typed, field=fields.get(name) if name else "", example=example)
        for typed, name, example in table.outline()
    ]


def _is_field_data(source: Source) -> bool:
    from core.readers import graph

    return graph.is_field_data(source)
