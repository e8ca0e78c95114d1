"""Every file format that can be imported, and how a file's format is told from its content.

To add a format, write a module with `recognises(source)` and `read(source)`, and give it a line in `FORMATS`.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from core.errors import InputError
from core.language.lists import listed
from core.readers.contents import Contents
from core.readers.files.source import Source
from core.readers.structured.documents import UNTYPED_SUFFIXES, is_structured, read_records
from core.readers.tabular.cells import match_names, plain_name
from core.readers.tabular.tables import is_table
from core.readers.tools import records as tools
from core.readers.workflows import records as workflows
from core.store.base import Kind

if TYPE_CHECKING:
    from core.records.graph import GraphPart


class Reader(Protocol):
    """What a format's module offers. Both functions raise `InputError` for a file that is broken."""

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> "Contents | GraphPart": ...


@dataclass(frozen=True)
class Format:
    name: str
    kind: Kind
    module: str
    """Under `core.readers`. It is imported only when a file has to be tried on it."""
    signature: bool = False
    """Whether its first bytes give it away, whatever the file's ending."""
    general: bool = False
    """Whether it takes any records or sheet said to hold its kind. Each kind has one such format."""
    loose: bool = False
    """Whether a file that is only a note beside the data would pass for it."""

    @property
    def reader(self) -> Reader:
        return cast("Reader", import_module(f"core.readers.{self.module}"))


# The first format that recognises a file reads it, so the particular ones come before the general ones.
FORMATS = (
    Format("Agent Skills", "workflows", "workflows.skills"),
    Format("Markdown runbooks", "workflows", "workflows.runbooks", loose=True),
    Format("BPMN", "workflows", "workflows.bpmn"),
    Format("OpenAPI", "workflows", "workflows.apis.openapi"),
    Format("GitHub Actions", "workflows", "workflows.github_actions"),
    Format("n8n exports", "workflows", "workflows.n8n"),
    Format("MCP and function definitions", "workflows", "workflows.apis.functions"),
    Format("lists of workflows", "workflows", "workflows.records", general=True),
    Format("lists of tools", "tools", "tools.records", general=True),
    Format("exported graphs", "graph", "graph.native", signature=True),
    Format("USGS JSON", "graph", "graph.usgs_waterml", signature=True),
    Format("USGS OGC API replies", "graph", "graph.usgs_ogc", signature=True),
    Format("EIA API replies", "graph", "graph.eia_api", signature=True),
    Format("LAS well logs", "graph", "graph.las", signature=True),
    Format("USGS tables", "graph", "graph.usgs_rdb", signature=True),
    Format("EIA workbooks", "graph", "graph.eia"),
    Format("any other table", "graph", "graph.entities", general=True),
)
_GENERAL = {one.kind: one for one in FORMATS if one.general}
_HINT = f"Planscope reads JSON, YAML and sheets; and {listed(one.name for one in FORMATS if not one.general)}."
_SHARED_NAMES = {"title", "cost", "source", "url", "link", "date", "updated", "lastupdated"}
"""Columns that a list of tools may have, but that say nothing about whether it is one."""


def detect(source: Source, expected: Kind | None = None) -> Format:
    """The file's format. `expected` settles a file that has only names and descriptions, which could list anything."""
    if not source.data.strip():
        raise InputError(f"{source.name}: the file is empty.")
    if signed := by_signature(source):
        return signed
    for format in FORMATS:
        if format.reader.recognises(source):
            return format
        if format is _GENERAL["workflows"] and workflows.resembles(source):
            return format_of(source, expected or ("tools" if _more_like_tools(source) else "workflows"))
    if workflows.has_titles(source):  # The reader will say what each record lacks.
        return _GENERAL["workflows"]
    if is_structured(source) and not read_records(source):
        raise InputError(f"{source.name}: holds no records.")
    raise InputError(f"{source.name}: no workflows, tools or graph data were recognised in it. {_HINT}")


def format_of(source: Source, kind: Kind) -> Format:
    """The format of a file that is known to hold this kind."""
    for format in FORMATS:
        if format.kind == kind and not format.general and format.reader.recognises(source):
            return format
    if kind == "graph" and not is_table(source):
        raise InputError(f"{source.name}: not a LAS, USGS, CSV or Excel file, nor a graph that Planscope exported.")
    if not (is_structured(source) or is_table(source)):
        raise InputError(f"{source.name}: {kind} are read from JSON, JSON Lines, YAML, CSV or Excel (.xlsx) files.")
    return _GENERAL[kind]


def by_signature(source: Source) -> Format | None:
    """A well log or a USGS download that ends in `.txt`, or in nothing, would otherwise pass for a sheet."""
    if source.suffix not in UNTYPED_SUFFIXES:
        return None
    return next((format for format in FORMATS if format.signature and format.reader.recognises(source)), None)


def _more_like_tools(source: Source) -> bool:
    """Whether it has a column that only tools have ("licence"), or none that only workflows have ("title")."""
    if not tools.recognises(source):
        return False
    is_workflow_field = workflows.names(source)
    matched = match_names(is_workflow_field, tools.ALIASES)
    tool_fields = {name for name in matched.values() if plain_name(name) not in _SHARED_NAMES}
    if workflows.has_task_fields(source):  # Then a price is a workflow's.
        tool_fields -= {matched.get("price")}
    workflow_fields = {name for name, known in is_workflow_field.items() if known}
    return bool(tool_fields - workflow_fields) or workflow_fields <= tool_fields
