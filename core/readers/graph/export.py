"""A whole graph in Planscope's own format: JSON Lines, with a header and then one entity, edge or series a line."""

import json
import math
from collections.abc import Iterator
from typing import Any

from core.records.graph import Entity, GraphPart
from core.store.base import Index

FORMAT_KEY, FORMAT = "planscope_graph", 1


def export(index: Index) -> bytes:
    entities = [Entity.from_document(document) for document in index.scan()]
    ids, stored = {entity.id for entity in entities}, index.graph().dump()
    edges = [edge for edge in stored.edges if edge.source in ids and edge.target in ids]
    return write(GraphPart(entities, edges, [series for series in stored.series if series.id in ids]))


def write(part: GraphPart, **header: Any) -> bytes:
    """`header` is for people, such as a credit; it is not imported."""
    lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in _records(part, header))
    return "".join(lines).encode()


def _records(part: GraphPart, header: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield {FORMAT_KEY: FORMAT, **header}
    for entity in part.entities:
        yield {"entity": entity.model_dump(mode="json", exclude_defaults=True)}
    for edge in part.edges:
        yield {"edge": edge}
    for series in part.series:
        at, values = ([_plain(number) for number in column.tolist()] for column in (series.at, series.values))
        yield {"series": {"id": series.id, "at": at, "values": values}}


def _plain(number: float) -> int | float | None:
    return None if math.isnan(number) else int(number) if number.is_integer() and abs(number) < 1e15 else number
