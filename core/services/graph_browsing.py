"""A graph's table rows as the records of a list. They are no documents, so the schema has them."""

from collections.abc import Sequence

import numpy as np

from core.ask.schema.search import search_rows
from core.services.schemas import load_schema
from core.store.base import Document, Index
from core.text import keyword

LINKS = 200
"""How many neighbours a record lists for each relation."""


def table_sizes(index: Index) -> dict[str, int]:
    return {keyword(type.name): type.count for type in load_schema(index).types.values() if not type.members}


def rows_as_documents(index: Index, ids: Sequence[str]) -> dict[str, Document]:
    entities = load_schema(index).entities
    return {id: entities[id].document() for id in ids if id in entities}


def page_with_rows(
    index: Index, documents: Sequence[str], search: str, group: str | None, page: slice, hits: int
) -> tuple[list[str], int]:
    """The ids on one page of the documents and the rows together, and how many there are in all."""
    schema = load_schema(index)
    tables = [t for t in schema.types.values() if not t.members and (not group or keyword(t.name) == keyword(group))]
    if search.strip():
        exact = [
            id for id in (search.strip(), *(f"{t.name}:{search.strip()}" for t in tables)) if id in schema.entities
        ]
        exact = [id for id in exact if schema.entities.place(id)[0] in tables]
        ids = list(dict.fromkeys([*exact, *(id for id, _ in search_rows(tables, search, hits)), *documents]))
        return ids[page], len(ids)
    ids, total = list(documents[page]), len(documents)
    for table in tables:
        ids += table.ids_of(np.arange(max(page.start - total, 0), min(page.stop - total, table.count)))
        total += table.count
    return ids, total


def neighbours(index: Index, id: str) -> list[tuple[str, str]]:
    schema = load_schema(index)
    found = (
        sorted(schema.neighbours(id, limit=LINKS), key=lambda other: other.outgoing) if id in schema.entities else []
    )
    entities = schema.entities.many(other.id for other in found)
    return [
        (other.id, f"{other.relation} {'→' if other.outgoing else '←'} {entity.label}")
        for other, entity in zip(found, entities, strict=True)
    ]
