"""What a file holds, told from its content, and the reader that takes it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.structured.documents import UNTYPED_SUFFIXES, is_structured, read_records
from core.readers.tabular.cells import match_names, plain_name
from core.readers.tabular.tables import Table, all_names, is_table, read_tables
from core.readers.tools import records as tools
from core.readers.workflows import n8n
from core.readers.workflows import records as workflows
from core.readers.workflows.fields import STEP_COLUMNS, WORKFLOW_COLUMNS
from core.readers.workflows.sheets import read_sheets
from core.records.tool import Tool
from core.records.workflow import Workflow
from core.results import Frozen
from core.store.base import Kind

if TYPE_CHECKING:
    from core.records.graph import GraphPart

FIELDS: dict[Kind, list[str]] = {"workflows": [*WORKFLOW_COLUMNS, *STEP_COLUMNS], "tools": list(tools.ALIASES)}
"""What a sheet's column can be mapped to."""
_SAY_NOTHING = {"title", "cost", "source", "url", "link", "date", "updated", "lastupdated"}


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
    if _is_field_data(source):
        return "graph"
    if n8n.recognises(source) or workflows.recognises(source):
        return "workflows"
    if workflows.resembles(source):
        return expected or ("tools" if tools.recognises(source) and _leans_to_tools(source) else "workflows")
    if tools.recognises(source):
        return "tools"
    from core.readers.graph import formats

    if formats.recognises(source):
        return "graph"
    if workflows.has_titles(source):  # Its reader says what each record lacks.
        return "workflows"
    if is_structured(source) and not read_records(source):
        raise InputError(f"{source.name}: holds no records.")
    raise InputError(
        f"{source.name}: no workflows, tools or graph data were recognised in it. "
        "The formats are JSON, JSON Lines, YAML, CSV, Excel (.xlsx), n8n exports, LAS and USGS files."
    )


def read_as(source: Source, kind: Kind) -> Reading:
    reading = Reading(source.name, source.named, kind)
    if kind == "graph":
        from core.readers.graph import formats

        reading.part = formats.read(source)
    elif not (is_structured(source) or is_table(source)):
        raise InputError(f"{source.name}: {kind} are read from JSON, JSON Lines, YAML, CSV or Excel (.xlsx) files.")
    elif kind == "tools":
        reading.records = [(source.name, tool) for tool in tools.read(source)]
    else:
        reading.from_n8n = n8n.recognises(source)
        found, reading.notes = (n8n if reading.from_n8n else workflows).read(source)
        reading.records = list(found)
    reading.columns = columns_of(source, kind)
    reading.notes += [note for table, _ in _tables(source, kind) for note in table.notes]
    return reading


def columns_of(source: Source, kind: Kind) -> list[Column]:
    """How a sheet's columns are understood as this kind; nothing for a file that is no sheet."""
    found = {
        typed: Column(name=typed, field=fields.get(name) if name else "", example=example)
        for table, fields in _tables(source, kind)
        for typed, name, example in table.outline()
    }
    return list(found.values())


def _tables(source: Source, kind: Kind) -> list[tuple[Table, dict[str, str]]]:
    """Each table, with the field of each column that has one."""
    if not is_table(source) or _is_field_data(source):
        return []
    if kind == "workflows":
        sheets = read_sheets(source)
        return [(sheet.table, sheet.fields) for sheet in [one for one in sheets if one.lists_workflows] or sheets]
    aliases = tools.ALIASES if kind == "tools" else {}
    tables = read_tables(source, all_names(aliases))
    return [(table, {column: name for name, column in table.match(aliases).items()}) for table in tables]


def _leans_to_tools(source: Source) -> bool:
    """Whether it has a name that only tools have ("licence"), or none that only workflows have ("title")."""
    names = workflows.names(source)
    of_tools = {name for name in match_names(names, tools.ALIASES).values() if plain_name(name) not in _SAY_NOTHING}
    return any(not names[name] for name in of_tools) or all(name in of_tools for name in names if names[name])


def _is_field_data(source: Source) -> bool:
    """A well log or a USGS download can pass for a table where its ending doesn't tell."""
    if source.suffix not in UNTYPED_SUFFIXES:
        return False
    from core.readers.graph import formats

    return formats.is_field_data(source)
