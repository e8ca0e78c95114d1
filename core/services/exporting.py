"""A collection as a file that imports back to the same thing."""

import json
from collections.abc import Mapping
from typing import Any

from core.errors import InputError
from core.exports import safe_cell, to_csv, to_json_lines
from core.readers.exported_examples import attached
from core.readers.tabular.cells import match_names, plain_name
from core.readers.workflows.fields import NUMBERS, REQUIRED, STEP_COLUMNS, WORKFLOW_COLUMNS, cell_value
from core.records.workflow import Workflow
from core.store.base import Index, Kind

FORMATS: dict[Kind, tuple[str, ...]] = {
    "workflows": ("json", "jsonl", "yaml", "csv"),
    "tools": ("jsonl", "json", "yaml", "csv"),
    "graph": ("jsonl",),
}
"""The first is the default."""
_OWN_COLUMNS = {*Workflow.model_fields, "examples"}


def export(index: Index, format: str | None = None) -> bytes:
    kind = index.collection.kind
    format = (format or FORMATS[kind][0]).lower().replace("yml", "yaml")
    if format not in FORMATS[kind]:
        raise InputError(
            f"A {kind} collection can't be written as {format!r}. The formats are: {', '.join(FORMATS[kind])}."
        )
    if kind == "graph":
        from core.readers.graph.export import export as export_graph

        return export_graph(index)
    return write_records(
        kind, attached({document.id: dict(document.payload) for document in index.scan()}, index), format
    )


def write_records(kind: Kind, records: list[dict[str, Any]], format: str) -> bytes:
    if format == "jsonl":
        return to_json_lines(records)
    if format == "json":
        return (json.dumps({kind: records}, ensure_ascii=False, indent=2) + "\n").encode()
    if format == "yaml":
        from core.readers.structured.yaml_values import to_yaml

        return to_yaml({kind: records}).encode()
    if kind == "tools":
        return to_csv(records)
    rows = list(map(_workflow_row, records))
    # With every field's own column there, no column of the user's can be taken for one.
    return to_csv(rows, list(dict.fromkeys([*Workflow.model_fields, *(column for row in rows for column in row)])))


def _workflow_row(record: Mapping[str, Any]) -> dict[str, Any]:
    """A value that would not come back from a cell as it is goes into `other_fields`, as JSON."""
    row, others = {}, {}
    for name, value in record.items():
        if name in NUMBERS or (_round_trips(name, value) and (name in _OWN_COLUMNS or _is_unreserved(name))):
            row[name] = value
        else:
            others[name] = value
            if name in REQUIRED:
                row[name] = json.dumps(value)
    return row | ({"other_fields": others} if others else {})


def _round_trips(name: str, value: Any) -> bool:
    text = value if isinstance(value, str) else safe_cell(value)
    plain = text != "" and text == text.strip() and text.replace("\n", "").isprintable()
    return plain and bool(cell_value(name, text) == value)


def _is_unreserved(column: str) -> bool:
    """Whether a sheet's reader would keep a column of this name as it is."""
    tidy = column != "" and column.isprintable() and column == " ".join(column.split())
    return (
        tidy
        and not match_names([column], WORKFLOW_COLUMNS | STEP_COLUMNS)
        and not plain_name(column).startswith("step")
    )
