"""The Elasticsearch store.

The cluster has no transactions, so a change first writes rows that nobody reads: new indices for an import, or a patch
to the live ones for a small change. One conditional write of the collection's entry then makes them count.
"""

import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from elasticsearch import ConflictError

from core.errors import InputError, ReadOnlyStore, StoreError
from core.memo import Memo
from core.settings import Settings
from core.store.base import Change, Collection, Stale, collection_name
from core.store.elastic.builder import Totals, build, patch
from core.store.elastic.cluster import EVERYTHING, Cluster
from core.store.elastic.documents import MAX_DIMENSIONS
from core.store.elastic.entry import ENTRY_MAPPING, Entry
from core.store.elastic.examples import ExampleLog
from core.store.elastic.index import ElasticIndex
from core.store.elastic.patches import Patches
from core.store.revisions import check_change, new_version, revised

RECENT_VERSIONS = 20
OPEN_INDICES = 8


class ElasticStore:
    name = "elasticsearch"
    embeds_children = True

    def __init__(self, settings: Settings) -> None:
        self._cluster = Cluster(settings)
        self._prefix = settings.elasticsearch_prefix
        self._catalogue = f"{self._prefix}-_catalogue"  # No collection's name starts with "_".
        self._indices = Memo(OPEN_INDICES)

    def collections(self) -> list[Collection]:
        # As a pattern, the name may match nothing: before the first import there is no catalogue.
        rows = self._cluster.rows(f"{self._catalogue}*", EVERYTHING, ["name"], ["*"])
        return [collection for row in rows if (collection := Entry.from_row(row, self._catalogue).collection)]

    def open(self, name: str) -> ElasticIndex | None:
        return self._index(self._entry(name))

    def commit(self, name: str, change: Change, *, anew: bool = False) -> Collection:
        """With `anew`, nothing of the old version is kept."""
        if change.dimensions > MAX_DIMENSIONS:
            raise InputError(
                f"{change.embedding_model} has {change.dimensions:,} dimensions, and Elasticsearch indexes up to "
                f"{MAX_DIMENSIONS:,}. Use another model, or the embedded store."
            )
        old = self._entry(name)
        check_change(old.collection, change)
        stem = f"{self._prefix}-{collection_name(name)}.{old.generation + 1}-{uuid.uuid4().hex[:8]}"
        try:
            new = self._write(name, old, change, stem, anew)
        except BaseException as error:
            with suppress(StoreError):  # What can't be removed now goes with the next import.
                self._drop(index for index in self._built(name) if index.startswith(f"{stem}."))
            # A writer that got there first removes the indices of those who no longer can.
            if isinstance(error, StoreError) and self._entry(name).generation != old.generation:
                raise Stale from None
            raise
        self._publish(name, new)
        assert new.collection
        return new.collection

    def delete(self, name: str) -> None:
        while True:
            with suppress(Stale):
                old = self._entry(name)
                return self._publish(name, Entry(old.generation, condition=old.condition))

    def has_held(self, name: str) -> bool:
        return self._entry(name).generation > 0

    def writable(self) -> bool:
        try:
            self._cluster.ensure(self._catalogue, ENTRY_MAPPING)  # Privileges are checked even if it exists.
        except ReadOnlyStore:
            return False
        return True

    def check(self) -> None:
        """Raises unless every index of every collection answers."""
        for collection in self.collections():
            if index := self.open(collection.name):
                index.check()

    def describe(self) -> str:
        return f"Elasticsearch at {self._cluster.address}"

    def _write(self, name: str, old: Entry, change: Change, stem: str, anew: bool) -> Entry:
        """Write the change where nobody reads it yet, and return the entry that would make it count."""
        version, held = new_version(), None if anew else old.collection
        new = replace(old, versions=(version, *old.versions[: RECENT_VERSIONS - 1]))
        index = self._index(old) if held else None
        totals = Totals(held.documents, held.children, old.total_terms, held.table_rows) if held else Totals()
        if change.alters_records or not index:
            patched = None
            if index and old.patches:
                patched = patch(self._cluster, old.stems[0], index, totals, old.patches, change, version)
            totals, patches = patched or (build(self._cluster, stem, index, change), Patches())
            new = replace(new, stems=old.stems if patched else (stem, *old.stems[:1]), patches=patches)
        log, grown = old.examples if held else ExampleLog(), 0
        if change.example_ids:
            log, grown = log.write(self._cluster, change, version, f"{stem}.examples")
        if log.index != old.examples.index:
            new = replace(new, earlier_examples=old.examples.index)
        examples = (held.examples if held else 0) + grown
        collection = revised(
            name, old.collection, change, version, totals.documents, totals.children, examples, totals.table_rows
        )
        return replace(new, collection=collection, total_terms=totals.terms, examples=log)

    def _entry(self, name: str) -> Entry:
        """Read by id, which unlike a search sees a write at once."""
        with self._cluster.errors():
            response = self._cluster.client.options(ignore_status=404).get(index=self._catalogue, id=name)
        reply = response.body
        if "x-elastic-product" not in response.meta.headers:  # The client checks for it on success alone.
            raise self._cluster.not_elasticsearch()
        if not reply.get("found"):
            return Entry()
        condition = {"if_seq_no": reply["_seq_no"], "if_primary_term": reply["_primary_term"]}
        return replace(Entry.from_row(reply["_source"], self._catalogue), condition=condition)

    def _index(self, entry: Entry) -> ElasticIndex | None:
        if (collection := entry.collection) is None:
            return None
        return self._indices.one(
            "index",
            collection.records_version,
            lambda: ElasticIndex(
                self._cluster, collection, entry.stems[0], entry.total_terms, entry.patches or Patches()
            ),
        )[0].at(collection, entry.examples)

    def _publish(self, name: str, entry: Entry) -> None:
        """Make `entry` the next generation. If the reply is lost, the indices stay: the write may have happened."""
        writer = self._cluster.writer
        if not entry.generation:
            self._cluster.ensure(self._catalogue, ENTRY_MAPPING)
        with self._cluster.errors():
            try:
                writer.index(
                    index=self._catalogue, id=name, document=entry.next_row(name), refresh=True, **entry.condition
                )
                won = True
            except ConflictError:  # It may be with our own write, which the client sent again.
                current = self._entry(name)
                won = entry.versions[0] in current.versions if entry.collection else current.collection is None
        with suppress(StoreError):
            self._sweep(name, self._entry(name))
        if not won:
            raise Stale

    def _sweep(self, name: str, entry: Entry) -> None:
        """Remove old versions and what failed imports left. An import that can still succeed has a later generation."""
        self._drop(
            index
            for index, generation in self._built(name).items()
            if generation <= entry.generation
            and index.rpartition(".")[0] not in entry.stems
            and index not in (entry.examples.index, entry.earlier_examples)
        )

    def _built(self, name: str) -> dict[str, int]:
        """The generation of every index that an import made for the collection."""
        start = f"{self._prefix}-{collection_name(name)}."
        with self._cluster.errors():
            names = self._cluster.client.indices.get_alias(index=f"{start}*").body
        ours = re.compile(rf"{re.escape(start)}(\d+)-[0-9a-f]{{8}}\.[a-z_]+")
        return {index: int(match[1]) for index in names if (match := ours.fullmatch(index))}

    def _drop(self, indices: Iterable[str]) -> None:
        with self._cluster.errors():
            for index in indices:
                self._cluster.writer.indices.delete(index=index, ignore_unavailable=True)
