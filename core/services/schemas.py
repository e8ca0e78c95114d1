"""A graph collection's schema, made once for each version of its records."""

from typing import TYPE_CHECKING

from core.ask.schema import Schema
from core.ask.schema.outline import outline
from core.errors import InputError
from core.memo import Memo
from core.readers.graph import las, usgs_records
from core.records.graph import Entity
from core.records.outline import KeyChoices, Outline
from core.records.table import Table
from core.store.base import Index

if TYPE_CHECKING:
    from core.readers.graph.building import Built

TRAITS = las.TRAITS | usgs_records.TRAITS
"""What the readers declare about the types that they make."""
_SCHEMAS = Memo(capacity=8)  # Each holds a whole graph's entities and tables. The router looks at this many.


def load_schema(index: Index) -> Schema:
    def make() -> Schema:
        graph = index.graph()
        return Schema(
            map(Entity.from_document, index.scan()), graph.edges(), map(Table.from_stored, graph.tables()), TRAITS
        )

    return _SCHEMAS.one("schema", index.collection.records_version, make)[0]


def checked_outline(built: "Built", chosen: KeyChoices) -> Outline:
    """The outline of a graph that is about to be stored. Each foreign key that the user chose must join some rows."""
    drawn = outline(Schema(built.entities, built.edges, built.tables, TRAITS))
    keys = {key.column: key for key in drawn.foreign_keys}
    for column, target in chosen.items():
        if target and target not in drawn.targets:
            raise InputError(
                f"{column} can't refer to {target[:80]!r}. A foreign key refers to a column of ids or names that "
                f"tells its table's rows apart: {', '.join(drawn.targets[:40]) or 'there is none'}."
            )
        if target and not (column in keys and keys[column].matched):
            raise InputError(f"No value of {column} is in {target}, so it can't refer to it.")
    return drawn
