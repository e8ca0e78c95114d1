"""A whole graph in Planscope's own format: JSON Lines, with a header and then one thing a line."""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from core.readers import exported_examples
from core.records.columns import TEXTS, is_text
from core.records.graph import Entity, GraphPart
from core.records.table import Table
from core.store.base import Index

FORMAT_KEY, FORMAT = "planscope_graph", 2
ROWS_A_LINE = 1_000
COLUMN_TYPES = {"integer": pa.int64(), "number": pa.float64(), "text": pa.string(), "list": TEXTS}


def export(index: Index) -> bytes:
    entities = [Entity.from_document(document) for document in index.scan()]
    ids, stored = {entity.id for entity in entities}, index.graph().dump()
    tables = list(map(Table.from_stored, stored.tables))
    ids.update(id for table in tables if stored.edges for id in table.edge_ends())
    edges = [edge for edge in stored.edges if edge.source in ids and edge.target in ids]
    part = GraphPart(entities, edges, [series for series in stored.series if series.id in ids], tables=tables)
    examples = exported_examples.to_export(index)
    return write(part, **({exported_examples.KEY: examples} if examples else {}))


def write(part: GraphPart, **header: Any) -> bytes:
    """Of the `header`, only examples are imported. The rest is for people, such as a credit."""
    lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in _records(part, header))
    return "".join(lines).encode()


def _records(part: GraphPart, header: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield {FORMAT_KEY: FORMAT if part.tables else 1, **header}  # Format 1 is the same, but for tables.
    for entity in part.entities:
        yield {"entity": entity.model_dump(mode="json", exclude_defaults=True)}
    for table in part.tables:
        yield from _table_records(table)
    for edge in part.edges:
        yield {"edge": edge}
    for series in part.series:
        at, values = ([_plain(number) for number in column.tolist()] for column in (series.at, series.values))
        yield {"series": {"id": series.id, "at": at, "values": values}}


def _table_records(table: Table) -> Iterator[dict[str, Any]]:
    names = {type: name for name, type in COLUMN_TYPES.items()}
    columns = {name: "text" if is_text(column) else names[column.type] for name, column in table.columns.items()}
    about = {"key": table.key, "label": table.label, "units": table.units, "foreign_keys": table.foreign_keys}
    yield {"table": {"name": table.name, "columns": columns, **about}}
    for start in range(0, len(table), ROWS_A_LINE):
        rows = np.arange(start, min(start + ROWS_A_LINE, len(table)))
        cells = (column.take(rows) for column in table.columns.values())
        yield {
            "rows": list(
                zip(*((one.dictionary_decode() if is_text(one) else one).to_pylist() for one in cells), strict=True)
            )
        }


def _plain(number: float) -> int | float | None:
    return None if math.isnan(number) else int(number) if number.is_integer() and abs(number) < 1e15 else number
