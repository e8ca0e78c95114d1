"""Planscope's own graph format, as `planscope export` writes it."""

import re
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from core.errors import InputError, explain
from core.readers import exported_examples
from core.readers.files.source import Source
from core.readers.graph.export import COLUMN_TYPES, FORMAT, FORMAT_KEY
from core.readers.structured.documents import read_documents
from core.records.columns import Array, text_column
from core.records.graph import Entity, GraphPart, Name, NamedEdge
from core.records.table import FILE, LINE, UNIT_OF, Table
from core.store.graph import Series


class _Series(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    id: str
    at: list[float]
    values: list[float | None]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name
    columns: dict[str, Literal["integer", "number", "text", "list"]]
    key: str = ""
    label: tuple[str, ...] = ()
    units: dict[str, str] = {}
    foreign_keys: dict[str, str] = {}

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        needed = dict.fromkeys(filter(None, [self.key, *self.label, FILE]), "text") | {LINE: "integer"}
        needed |= {name: "text" for name in self.columns if name.startswith(UNIT_OF)}
        if missing := [name for name, kind in needed.items() if self.columns.get(name) != kind]:
            raise ValueError(f"the table needs the {needed[missing[0]]} column {missing[0]!r}")
        if odd := [name for name in self.columns.keys() - needed if not re.fullmatch(r"\w{1,100}", name)]:
            raise ValueError(f"{odd[0][:80]!r} can't name a column")
        return self


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid")

    entity: Entity | None = None
    edge: tuple[str, str, str] | None = None
    series: _Series | None = None
    table: _Table | None = None
    rows: list[Any] | None = None


def recognises(source: Source) -> bool:
    return f'"{FORMAT_KEY}"'.encode() in source.data[:4000].replace(b"\0", b"")


def read(source: Source) -> GraphPart:
    part = GraphPart(complete=True)
    with_axis = set()
    tables: list[tuple[_Table, list[list[Array]]]] = []
    for record in read_documents(source):
        if isinstance(record.value, dict) and FORMAT_KEY in record.value:
            if (version := record.value[FORMAT_KEY]) not in range(1, FORMAT + 1):
                raise InputError(
                    f"{record.where}: graph format {version}; this Planscope reads up to {FORMAT}. Upgrade it."
                )
            part.examples += exported_examples.parsed(record.value.get(exported_examples.KEY, []), record.where)
            continue
        try:
            line = _Line.model_validate(record.value)
        except ValidationError as error:
            raise InputError(f"{record.where}: {explain(error)}.") from None
        if line.entity:
            part.entities.append(line.entity)
            with_axis |= {line.entity.id} if line.entity.axis else set()
        if line.table:
            tables.append((line.table, []))
        if line.rows:
            if not tables:
                raise InputError(f"{record.where}: rows, with no table above them.")
            tables[-1][1].append(_columns(tables[-1][0], line.rows, record.where))
        if line.edge:
            part.named_edges.append(NamedEdge(*line.edge, record.where))
        if rows := line.series:
            if rows.id not in with_axis:
                raise InputError(f"{record.where}: no entity above has the id {rows.id[:80]!r} and an axis.")
            if len(rows.at) != len(rows.values) or not rows.at:
                raise InputError(f"{record.where}: {len(rows.at)} positions, and {len(rows.values)} values.")
            order = np.argsort(rows.at, kind="stable")
            part.series.append(Series(rows.id, np.array(rows.at)[order], np.array(rows.values, float)[order]))
    part.tables = [_table(about, blocks) for about, blocks in tables if blocks]
    return part


def _columns(table: _Table, rows: list[Any], where: str) -> list[Array]:
    try:
        cells = zip(table.columns.values(), zip(*rows, strict=True), strict=True)
        return [pa.array(own, COLUMN_TYPES[kind]) for kind, own in cells]
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"{where}: the rows don't fit the columns of the table {table.name!r}.") from None


def _table(about: _Table, blocks: list[list[Array]]) -> Table:
    whole = dict(zip(about.columns, map(pa.concat_arrays, zip(*blocks, strict=True)), strict=True))
    columns = {name: text_column(one) if about.columns[name] == "text" else one for name, one in whole.items()}
    return Table(about.name, columns, about.key, about.label, about.units, about.foreign_keys).without_empty_columns()
