"""How a graph's tables are joined, and the user's say in it."""

from core.ask.schema.outline import outline
from core.readers.draft import Draft
from core.records.outline import KeyChoices, Outline
from core.retrieval.indexing import check_fit
from core.services.catalogue import Catalogue
from core.services.schemas import load_schema
from core.services.workspace import Workspace
from core.store.base import Index


class Joins:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def outline(self, collection: str) -> Outline:
        """The types with their columns, and each join with how many of its rows match."""
        schema = load_schema(self._graph(collection))
        return schema.memo.one("outline", None, lambda: outline(schema))[0]

    def set_foreign_keys(self, collection: str, choices: KeyChoices) -> Outline:
        """The choices are stored with the tables, so they outlast later imports, and travel in an export."""
        self._workspace.visitor.must_be_trusted("change foreign keys")
        name = self._graph(collection).collection.name
        return Catalogue(self._workspace).store(Draft("graph", foreign_keys=choices), name).outline

    def _graph(self, collection: str) -> Index:
        index = self._workspace.index(collection)
        check_fit(index.collection, "graph", self._workspace.embedder)
        return index
