"""How collections come and go: preview, import, undo and delete."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import PurePath

from core.errors import InputError, StoreError
from core.readers.draft import KINDS, Draft, Input, read_draft, sheet_columns, sheet_names
from core.readers.files.source import AS_FOUND, Choices
from core.readers.mapping import Column
from core.records.outline import KeyChoices
from core.retrieval.indexing import Progress, Update, apply_update, check_fit
from core.services import import_cache, samples
from core.services.import_log import Entry, ImportLog, LastImport
from core.services.import_report import ImportReport, prepared
from core.services.matching import matching_collection, sampled
from core.services.reimport import KEEP_ALL, Policy
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Collection, Index, Kind, collection_name
from core.text import fold


class Importing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def import_paths(
        self,
        paths: Iterable[Input],
        collection: str | None = None,
        *,
        kind: Kind | None = None,
        columns: Mapping[str, str] | None = None,
        foreign_keys: KeyChoices | None = None,
        choices: Choices = AS_FOUND,
        policy: Policy = KEEP_ALL,
        progress: Progress | None = None,
    ) -> ImportReport:
        """Store files, folders and zips, all at once or not at all. `columns` maps a sheet's headers to fields."""
        self._workspace.visitor.must_be_trusted("import files")
        inputs, workspace = list(paths), self._workspace
        key = import_cache.import_key(
            inputs, collection, kind, columns, foreign_keys, repr((choices, policy)), workspace.embedder.name
        )
        if key and (report := import_cache.cached_report(workspace, key)):
            return report
        draft = self.read(inputs, collection, kind=kind, columns=columns, choices=choices, progress=progress)
        report = self.store(replace(draft, foreign_keys=foreign_keys or {}), collection, policy, progress=progress)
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
        choices: Choices = AS_FOUND,
        progress: Progress | None = None,
    ) -> Draft:
        """Read and check paths or (name, bytes) uploads, and store nothing."""
        self._workspace.visitor.must_be_trusted("import files")
        if kind not in (None, *KINDS):
            raise InputError(f"There is no kind {kind!r}. The kinds are: {', '.join(KINDS)}.")
        if choices.unit is not None and not re.fullmatch(r"[^\d\n]{1,20}", choices.unit.strip()):
            raise InputError("A unit of cost is a short word or sign, such as tokens, USD or credits.")
        expected = self._kind_of(collection)
        return read_draft(inputs, kind=kind, expected=expected, columns=columns, choices=choices, progress=progress)

    def columns(
        self, inputs: Iterable[Input], collection: str, kind: Kind | None, choices: Choices = AS_FOUND
    ) -> tuple[Kind, list[Column]]:
        self._workspace.visitor.must_be_trusted("import files")
        return sheet_columns(inputs, kind, self._kind_of(collection), choices)

    def sheets(self, inputs: Iterable[Input]) -> list[str]:
        """Those that can be left out."""
        self._workspace.visitor.must_be_trusted("import files")
        return list(dict.fromkeys(sheet_names(inputs)))

    def matching(self, inputs: Sequence[Input]) -> str | None:
        """The collection that the files are a new version of, if there is one."""
        self._workspace.visitor.must_be_trusted("import files")
        return matching_collection(self._workspace.store, *sampled(inputs))

    def suggest_name(self, file: str) -> str:
        """An unused collection name based on the file's, so that an upload changes nothing by accident."""
        stem = "-".join(re.findall(r"[a-z0-9]+", fold(PurePath(file).stem)))[:56].strip("-") or "imported"
        taken = {*DEFAULT_COLLECTIONS.values(), *(one.name for one in self._workspace.store.collections())}
        return next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)

    def preview(self, draft: Draft, collection: str | None = None, policy: Policy = KEEP_ALL) -> ImportReport:
        """What `store` would do."""
        name = _target(draft, collection)
        if index := self._workspace.store.open(name):
            check_fit(index.collection, draft.kind, self._workspace.embedder)
        (update, facts), digests = prepared(draft, index, policy, preview=True), index.digests() if index else {}
        same = [digests[d.id] == d.digest() for d in update.documents if d.id in digests]
        counts = {
            "added": len(update.documents) - len(same),
            "replaced": same.count(False),
            "unchanged": same.count(True),
        }
        total = len(digests) + counts["added"] - len(update.removed)
        counts = {change: number + update.rows.get(change, 0) for change, number in counts.items()}
        return ImportReport.model_validate(
            {"collection": name, "total": total, "embedded": 0} | facts | counts | self._match(draft, name, collection)
        )

    def store(
        self,
        draft: Draft,
        collection: str | None = None,
        policy: Policy = KEEP_ALL,
        *,
        progress: Progress | None = None,
    ) -> ImportReport:
        self._workspace.visitor.must_be_trusted("import files")
        name, before = _target(draft, collection), list[tuple[str | None, Entry]]()
        facts = self._match(draft, name, collection)

        def prepare(index: Index | None) -> Update:
            update, own = prepared(draft, index, policy)
            facts.update(own)
            version = index.collection.version if index else None
            before[:] = [(version, Entry.before(Update() if draft.kind == "graph" else update, index))]
            return update

        done = apply_update(self._workspace.store, self._workspace.embedder, name, draft.kind, prepare, progress)
        counts = {
            "added": done.added,
            "replaced": done.replaced,
            "unchanged": done.unchanged,
            "embedded": done.embedded,
        }
        state = {"collection": name, "total": done.collection.count, "version": done.collection.version}
        report, ((version, entry),) = ImportReport.model_validate(facts | counts | state), before
        try:
            if version != report.version and (entry.created or draft.kind != "graph"):
                ImportLog(self._workspace).keep(done.collection, report.summary, entry)
                return report.model_copy(update={"undoable": True})
            if version != report.version:
                ImportLog(self._workspace).forget(name)
        except StoreError as error:  # The import itself is stored.
            return report.model_copy(update={"notes": (*report.notes, f"This import can't be undone. {error}")})
        return report

    def last_import(self, collection: str | None = None, *, strict: bool = False) -> LastImport | None:
        """The one that `undo_import` would undo, into this collection or any. A damaged log raises only if `strict`."""
        self._workspace.visitor.must_be_trusted("undo imports")
        try:
            return ImportLog(self._workspace).last(collection and collection_name(collection))
        except StoreError:
            if strict:
                raise
            return None

    def undo_import(self, last: LastImport) -> str:
        """Put back what the import changed, and say so. A collection that it made goes, unless it has changed."""
        self._workspace.visitor.must_be_trusted("undo imports")
        log, held = ImportLog(self._workspace), self._workspace.index(last.collection).collection
        if log.last(held.name) != last or (entry := log.entry(held.name)) is None:
            raise InputError(f"That is no longer the last import into {held.name!r}. Nothing was changed.")
        if entry.created and held.version == last.version:
            self.delete(held.name)
            return f"Undid the import that made “{held.name}”, which is gone."
        if held.kind == "graph":
            raise InputError(f"The last import can't be undone, as {held.name!r} changed after it.")
        store, embedder = self._workspace.store, self._workspace.embedder
        apply_update(
            store, embedder, held.name, held.kind, lambda now: entry.reversal(now or self._workspace.index(held.name))
        )
        log.forget(held.name)
        return f"Undid the last import into “{held.name}”."

    def delete(self, collection: str) -> Collection:
        """Remove the collection and its presets, and return what it was. History keeps its runs."""
        self._workspace.visitor.must_be_trusted("delete collections")
        gone = self._workspace.index(collection).collection
        samples.mark_done(self._workspace, gone.name)
        self._workspace.store.delete(gone.name)
        self._workspace.presets.delete(gone.name)
        with suppress(StoreError):
            ImportLog(self._workspace).forget(gone.name)
        return gone

    def _match(self, draft: Draft, target: str, named: str | None) -> dict[str, object]:
        """Unless the user named a collection that exists, the files may be meant for another."""
        store = self._workspace.store
        match = None if named and store.open(target) else matching_collection(store, draft)
        return {"matches": None if match == target else match}

    def _kind_of(self, collection: str | None) -> Kind | None:
        """What a collection holds, or is meant to hold if it is a default one."""
        held = {name: kind for kind, name in DEFAULT_COLLECTIONS.items()}
        held |= {one.name: one.kind for one in self._workspace.store.collections()}
        return None if collection is None else held.get(collection_name(collection))


def _target(draft: Draft, collection: str | None) -> str:
    return DEFAULT_COLLECTIONS[draft.kind] if collection is None else collection_name(collection)
