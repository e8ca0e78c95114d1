"""Collections: import, preview, browse, edit, export and delete."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import PurePath
from typing import Any

from core import limits
from core.calibration import calibration_for
from core.errors import InputError
from core.history.visitor import OWNER
from core.plan.evidence import search_filters
from core.plan.listing import asks_for_a_list
from core.readers.draft import KINDS, Draft, Input, read_draft, sheet_columns
from core.readers.mapping import Column
from core.readers.workflows.example_field import with_field_examples
from core.readers.workflows.fields import make_workflow
from core.records.outline import KeyChoices
from core.records.workflow import Workflow
from core.retrieval.fusion import Fusion
from core.retrieval.indexing import Progress, Update, apply_update, check_fit
from core.services import exporting, import_cache, samples
from core.services.browsing import GROUPS, Branch, Listing, family, summarise
from core.services.import_report import ImportReport, prepared
from core.services.merging import merged
from core.services.plans import PlanService
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Collection, Document, Index, Kind, collection_name
from core.store.filters import Filter
from core.text import fold, keyword

__all__ = ["Catalogue", "ImportReport"]

SEARCH_HITS = 100


class Catalogue:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def names(self, kind: Kind | None) -> list[str]:
        """The collections of this kind, or of any kind. The default one comes first."""
        names = (one.name for one in self._workspace.store.collections() if kind in (None, one.kind))
        return sorted(names, key=lambda name: (name != DEFAULT_COLLECTIONS[kind or "workflows"], name))

    def import_paths(
        self,
        paths: Iterable[Input],
        collection: str | None = None,
        *,
        kind: Kind | None = None,
        columns: Mapping[str, str] | None = None,
        foreign_keys: KeyChoices | None = None,
        progress: Progress | None = None,
    ) -> ImportReport:
        """Store files, folders and zips, all at once or not at all. `columns` maps a sheet's headers to fields."""
        self._workspace.visitor.must_be_trusted("import files")
        inputs, workspace = list(paths), self._workspace
        key = import_cache.import_key(inputs, collection, kind, columns, foreign_keys, workspace.embedder.name)
        if key and (report := import_cache.cached_report(workspace, key)):
            return report
        draft = self.read(inputs, collection, kind=kind, columns=columns, progress=progress)
        report = self.store(replace(draft, foreign_keys=foreign_keys or {}), collection, progress=progress)
        if key:
            import_cache.keep_report(workspace, key, report)
        return report

    def read(
        self,
        inputs: Iterable[Input],
        collection: str | None = None,
        *,
        kind: Kind | None = None,
        columns: Mapping[str, str] | None = None,
        progress: Progress | None = None,
    ) -> Draft:
        """Read and check paths or (name, bytes) uploads, and store nothing."""
        self._workspace.visitor.must_be_trusted("import files")
        if kind not in (None, *KINDS):
            raise InputError(f"There is no kind {kind!r}. The kinds are: {', '.join(KINDS)}.")
        return read_draft(inputs, kind=kind, expected=self._kind_of(collection), columns=columns, progress=progress)

    def columns(self, inputs: Iterable[Input], collection: str, kind: Kind | None) -> tuple[Kind, list[Column]]:
        self._workspace.visitor.must_be_trusted("import files")
        return sheet_columns(inputs, kind, self._kind_of(collection))

    def suggest_name(self, file: str) -> str:
        """An unused collection name based on the file's, so that an upload changes nothing by accident."""
        stem = "-".join(re.findall(r"[a-z0-9]+", fold(PurePath(file).stem)))[:56].strip("-") or "imported"
        taken = {*DEFAULT_COLLECTIONS.values(), *(one.name for one in self._workspace.store.collections())}
        return next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)

    def preview(self, draft: Draft, collection: str | None = None) -> ImportReport:
        """What `store` would do."""
        name = _target(draft, collection)
        if index := self._workspace.store.open(name):
            check_fit(index.collection, draft.kind, self._workspace.embedder)
        (update, facts), digests = prepared(draft, index), index.digests() if index else {}
        same = [digests[d.id] == d.digest() for d in update.documents if d.id in digests]
        counts = {
            "added": len(update.documents) - len(same),
            "replaced": same.count(False),
            "unchanged": same.count(True),
        }
        total = len(digests) + counts["added"] - len(update.removed)
        counts = {change: number + update.rows.get(change, 0) for change, number in counts.items()}
        return ImportReport.model_validate({"collection": name, "total": total, "embedded": 0} | facts | counts)

    def store(self, draft: Draft, collection: str | None = None, *, progress: Progress | None = None) -> ImportReport:
        self._workspace.visitor.must_be_trusted("import files")
        name, facts = _target(draft, collection), dict[str, object]()

        def prepare(index: Index | None) -> Update:
            update, own = prepared(draft, index)
            facts.update(own)
            return update

        done = apply_update(self._workspace.store, self._workspace.embedder, name, draft.kind, prepare, progress)
        counts = {
            "added": done.added,
            "replaced": done.replaced,
            "unchanged": done.unchanged,
            "embedded": done.embedded,
        }
        state = {"collection": name, "total": done.collection.count, "version": done.collection.version}
        return ImportReport.model_validate(facts | counts | state)

    def ensure_samples(self, progress: Progress | None = None, only: Kind | None = None) -> None:
        """Fill each default collection with the sample data, once. One that exists or was deleted is left alone.

        So is a store that this user can only read.
        """
        workspace = self._workspace.for_visitor(OWNER, origin=None)  # The first visitor may be a guest.
        for kind, paths in samples.pending(workspace).items():
            if only in (None, kind) and workspace.store.writable():
                Catalogue(workspace).import_paths(paths, DEFAULT_COLLECTIONS[kind], kind=kind, progress=progress)
                samples.mark_done(workspace, DEFAULT_COLLECTIONS[kind])
        if only in (None, "workflows"):
            samples.give_examples(workspace, progress)

    def export(self, collection: str, format: str | None = None) -> bytes:
        self._workspace.visitor.must_be_trusted("export collections")
        return exporting.export(self._workspace.index(collection), format)

    def delete(self, collection: str) -> Collection:
        """Remove the collection and its presets, and return what it was. History keeps its runs."""
        self._workspace.visitor.must_be_trusted("delete collections")
        gone = self._workspace.index(collection).collection
        samples.mark_done(self._workspace, gone.name)
        self._workspace.store.delete(gone.name)
        self._workspace.presets.delete(gone.name)
        return gone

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
            return Update([saved.document()])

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

    def _kind_of(self, collection: str | None) -> Kind | None:
        """What a collection holds, or is meant to hold if it is a default one."""
        held = {name: kind for kind, name in DEFAULT_COLLECTIONS.items()}
        held |= {one.name: one.kind for one in self._workspace.store.collections()}
        return None if collection is None else held.get(collection_name(collection))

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


def _target(draft: Draft, collection: str | None) -> str:
    return DEFAULT_COLLECTIONS[draft.kind] if collection is None else collection_name(collection)


def _documents(index: Index, ids: Sequence[str]) -> list[Document]:
    found = index.get(ids)
    if index.collection.table_rows:
        from core.services.graph_browsing import rows_as_documents

        found |= rows_as_documents(index, [id for id in ids if id not in found])
    if missing := [id for id in ids if id not in found]:
        raise InputError(f"The collection {index.collection.name!r} has no record {missing[0][:80]!r}.")
    return [found[id] for id in ids]
