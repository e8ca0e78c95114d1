"""Collections: all of importing, and then browse, edit and export."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from core import limits
from core.calibration import calibration_for
from core.errors import InputError
from core.history.visitor import OWNER
from core.plan.evidence import search_filters
from core.plan.listing import asks_for_a_list
from core.readers.workflows.example_field import with_field_examples
from core.readers.workflows.fields import make_workflow
from core.readers.workflows.units import common_unit, in_unit
from core.records.edits import as_edit_of
from core.records.workflow import Workflow, cost_unit_of
from core.retrieval.fusion import Fusion
from core.retrieval.indexing import Progress, Update, apply_update
from core.services import exporting, samples
from core.services.browsing import GROUPS, Branch, Listing, family, summarise
from core.services.import_log import ImportLog
from core.services.import_report import ImportReport
from core.services.importing import Importing
from core.services.merging import merged
from core.services.plans import PlanService
from core.services.workspace import DEFAULT_COLLECTIONS
from core.store.base import Collection, Document, Index, Kind
from core.store.filters import Filter
from core.text import keyword

__all__ = ["Catalogue", "ImportReport"]

SEARCH_HITS = 100


class Catalogue(Importing):
    def names(self, kind: Kind | None) -> list[str]:
        """The collections of this kind, or of any kind. The default one comes first."""
        names = (one.name for one in self._workspace.store.collections() if kind in (None, one.kind))
        return sorted(names, key=lambda name: (name != DEFAULT_COLLECTIONS[kind or "workflows"], name))

    def cost_unit(self, collection: str) -> str:
        return cost_unit_of(self._workspace.index(collection))

    def ensure_samples(self, progress: Progress | None = None, only: Kind | None = None) -> None:
        """Fill each default collection with the sample data, once. One that exists or was deleted is left alone.

        So is a store that this user can only read.
        """
        workspace = self._workspace.for_visitor(OWNER, origin=None)  # The first visitor may be a guest.
        for kind, paths in samples.pending(workspace).items():
            if only in (None, kind) and workspace.store.writable():
                Catalogue(workspace).import_paths(paths, DEFAULT_COLLECTIONS[kind], kind=kind, progress=progress)
                samples.mark_done(workspace, DEFAULT_COLLECTIONS[kind])
                ImportLog(workspace).forget(DEFAULT_COLLECTIONS[kind])
        if only in (None, "workflows"):
            samples.give_examples(workspace, progress)

    def export(self, collection: str, format: str | None = None) -> bytes:
        self._workspace.visitor.must_be_trusted("export collections")
        return exporting.export(self._workspace.index(collection), format)

    def remove(self, collection: str, ids: Sequence[str]) -> Collection:
        """Take workflows or tools out of a collection."""
        self._workspace.visitor.must_be_trusted("delete records")
        held = self._workspace.index(collection).collection
        if held.kind == "graph":
            raise InputError("A graph's entities can't be deleted one by one. Delete the collection and import again.")
        return self._change(held, ids, lambda _: Update(removed=ids))

    def save_workflow(
        self, collection: str, fields: Mapping[str, Any], opened: Workflow | None = None, *, overwrite: bool = False
    ) -> Workflow:
        """Replace the stored workflow that has these fields' id.

        Given the workflow as an editor `opened` it, what others have changed since is kept. A field that both changed
        raises `EditConflict`, unless `overwrite` is set.
        """
        self._workspace.visitor.must_be_trusted("edit workflows")
        mine = saved = make_workflow(fields, "The workflow")

        def update(held: Sequence[Document]) -> Update:
            nonlocal saved
            if opened:
                versions = (one.document().payload for one in (opened, mine, Workflow.from_document(held[0])))
                saved = make_workflow(merged(*versions, overwrite=overwrite), "The workflow")
            saved = in_unit(saved, common_unit([saved], self._workspace.index(collection)))
            return Update([as_edit_of(held[0], saved.document())])

        self._change(self._workflows(collection).collection, [mine.workflow_id], update)
        return saved

    def browse(
        self,
        collection: str,
        search: str = "",
        group: str | None = None,
        limit: int = 50,
        offset: int = 0,
        filters: Mapping[str, Any] = {},
    ) -> Listing:
        """One page of records: all by id, or those that match the search, best first.

        `group` is a type or category. Workflows also take a plan's `filters`.
        """
        index = self._workspace.index(collection)
        passing = [Filter(GROUPS[index.collection.kind], frozenset({keyword(group)}))] if group else []
        matches = {}
        if index.collection.kind == "workflows":
            plans, filters = PlanService(self._workspace), {**filters, "task_type": group}
            passing = list(search_filters(plans.options(collection, filters=filters)))
            if search.strip() and index.collection.count:
                found = plans.search(search, collection, top_k=SEARCH_HITS, filters=filters)
                matches = {match.workflow_id: match for match in found.results}
        is_question = index.collection.kind == "workflows" and asks_for_a_list(search.strip())
        ids = list(matches) if is_question else self._matching(index, search, passing)
        page, total = ids[offset : offset + limit], len(ids)
        if index.collection.table_rows:
            from core.services.graph_browsing import page_with_rows

            page, total = page_with_rows(index, ids, search, group, slice(offset, offset + limit), SEARCH_HITS)
        records = [summarise(index.collection.kind, document) for document in _documents(index, page)]
        return Listing(records, total, matches)

    def record(self, collection: str, id: str) -> Document:
        return _documents(self._workspace.index(collection), [id])[0]

    def facets(self, collection: str, field: str) -> dict[str, int]:
        """How many records have each value of a filter's field, the most common first."""
        counts = (index := self._workspace.index(collection)).facets(field)
        if index.collection.table_rows and field == GROUPS["graph"]:
            from core.services.graph_browsing import table_sizes

            counts |= table_sizes(index)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def workflow(self, collection: str, id: str) -> Workflow:
        return Workflow.from_document(_documents(self._workflows(collection), [id])[0])

    def workflows(self, collection: str, search: str = "", limit: int = 50) -> list[Workflow]:
        index = self._workflows(collection)
        return list(map(Workflow.from_document, _documents(index, self._matching(index, search)[:limit])))

    def family(self, collection: str, id: str) -> Branch:
        return family(self._workflows(collection), self.workflow(collection, id))

    def neighbours(self, collection: str, id: str) -> list[tuple[str, str]]:
        """The id of each entity that is joined to this one, with words for the link."""
        from core.services.graph_browsing import neighbours

        return neighbours(self._workspace.index(collection), id)

    def _workflows(self, collection: str) -> Index:
        index = self._workspace.index(collection)
        if index.collection.kind != "workflows":
            raise InputError(f"The collection {collection!r} holds {index.collection.kind}, not workflows.")
        return index

    def _matching(self, index: Index, search: str, filters: Sequence[Filter] = ()) -> list[str]:
        """An exact id first, then search hits, then ids that contain the text, which the search may miss."""
        ids = index.ids(filters)
        if not (search.strip() and ids):
            return ids
        search, held = limits.checked_query(search), index.collection
        searcher = self._workspace.context(held.kind, held.name, reasoner="local").searcher
        hits = searcher.search([search], SEARCH_HITS, Fusion(), filters)[0]
        wanted = keyword(search)
        containing = [id for id in ids if wanted in keyword(id)]
        exact = [id for id in containing if keyword(id) == wanted]
        known = set(ids)  # The search may have run on a newer version of the collection.
        related = calibration_for(self._workspace.embedder.name).cosines.related
        near = [hit.id for hit in hits if hit.id in known and (hit.bm25 > 0 or hit.cosine >= related)]
        return list(dict.fromkeys([*exact, *near, *containing]))

    def _change(self, held: Collection, ids: Sequence[str], make: Callable[[list[Document]], Update]) -> Collection:
        """Write the update that is made from these records, provided that they are still there."""

        def prepare(index: Index | None) -> Update:
            update = make(_documents(index or self._workspace.index(held.name), ids))
            return with_field_examples(update, index) if held.kind == "workflows" else update

        return apply_update(self._workspace.store, self._workspace.embedder, held.name, held.kind, prepare).collection


def _documents(index: Index, ids: Sequence[str]) -> list[Document]:
    found = index.get(ids)
    if index.collection.table_rows:
        from core.services.graph_browsing import rows_as_documents

        found |= rows_as_documents(index, [id for id in ids if id not in found])
    if missing := [id for id in ids if id not in found]:
        raise InputError(f"The collection {index.collection.name!r} has no record {missing[0][:80]!r}.")
    return [found[id] for id in ids]
