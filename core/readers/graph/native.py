"""Planscope's own graph format, as `planscope export` writes it."""

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from core.errors import InputError, explain
from core.readers.files.source import Source
from core.readers.graph.export import FORMAT, FORMAT_KEY
from core.readers.structured.documents import read_documents
from core.records.graph import Entity, GraphPart, NamedEdge
from core.store.graph import Series


class _Series(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    id: str
    at: list[float]
    values: list[float | None]


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid")

    entity: Entity | None = None
    edge: tuple[str, str, str] | None = None
    series: _Series | None = None


def recognises(source: Source) -> bool:
    return f'"{FORMAT_KEY}"'.encode() in source.data[:4000].replace(b"\0", b"")


def read(source: Source) -> GraphPart:
    part = GraphPart(complete=True)
    with_axis = set()
    for record in read_documents(source):
        if isinstance(record.value, dict) and FORMAT_KEY in record.value:
            if (version := record.value[FORMAT_KEY]) != FORMAT:
                raise InputError(f"{record.where}: graph format {version}; this Planscope reads {FORMAT}. Upgrade it.")
            continue
        try:
            line = _Line.model_validate(record.value)
        except ValidationError as error:
            raise InputError(f"{record.where}: {explain(error)}.") from None
        if line.entity:
            part.entities.append(line.entity)
            with_axis |= {line.entity.id} if line.entity.axis else set()
        if line.edge:
            part.named_edges.append(NamedEdge(*line.edge, record.where))
        if rows := line.series:
            if rows.id not in with_axis:
                raise InputError(f"{record.where}: no entity above has the id {rows.id[:80]!r} and an axis.")
            if len(rows.at) != len(rows.values) or not rows.at:
                raise InputError(f"{record.where}: {len(rows.at)} positions, and {len(rows.values)} values.")
            order = np.argsort(rows.at, kind="stable")
            part.series.append(Series(rows.id, np.array(rows.at)[order], np.array(rows.values, float)[order]))
    return part
