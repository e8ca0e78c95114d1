"""The Elasticsearch store.

The cluster has no transactions, so an import builds new indices and then points the collection's entry at them with
one conditional write. Until that write nobody reads them, and after it nobody changes them.
"""

import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from elasticsearch import BadRequestError, ConflictError

from core.errors import InputError, StoreError
from core.memo import Memo
from core.settings import Settings
from core.store.base import Change, Collection, Stale, collection_name
from core.store.elastic.builder import Totals, build
from core.store.elastic.cluster import EVERYTHING, Cluster, Json
from core.store.elastic.documents import MAX_DIMENSIONS
from core.store.elastic.examples import ExampleLog
from core.store.elastic.index import ElasticIndex
from core.store.revisions import check_change, new_version, revised

FORMAT = 2
RECENT_VERSIONS = 20
OPEN_INDICES = 8
_ENTRY_MAPPING = {"dynamic": False, "properties": {"name": {"type": "keyword"}}}


@dataclass(frozen=True)
class _Entry:
    """A collection's row in the catalogue index. A deleted one keeps its row, so that `generation` only ever rises.

    `stems` name the live indices and those of the version before, which requests in flight may still be reading.
    `earlier_examples` is kept likewise. `versions` are the last few, by which a writer knows that its write landed.
    `condition` lets a write succeed only if nobody has written the row since it was read.
    """

    generation: int = 0
    collection: Collection | None = None
    stems: tuple[str, ...] = ()
    total_terms: int = 0
    examples: ExampleLog = field(default_factory=ExampleLog)
    earlier_examples: str = ""
    versions: tuple[str, ...] = ()
    condition: Json = field(default_factory=lambda: {"op_type": "create"})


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
        return [collection for row in rows if (collection := self._parse(row).collection)]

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
                return self._publish(name, _Entry(old.generation, condition=old.condition))

    def check(self) -> None:
        """Raises unless every index of every collection answers."""
        for collection in self.collections():
            if index := self.open(collection.name):
                index.check()

    def describe(self) -> str:
        return f"Elasticsearch at {self._cluster.address}"

    def _write(self, name: str, old: _Entry, change: Change, stem: str, anew: bool) -> _Entry:
        """Write the change where nobody reads it yet, and return the entry that would make it count."""
        version, held = new_version(), None if anew else old.collection
        new = replace(old, versions=(version, *old.versions[: RECENT_VERSIONS - 1]))
        if held and not change.alters_records:
            totals = Totals(held.documents, held.children, old.total_terms, held.table_rows)
        else:
            totals = build(self._cluster, stem, self._index(old) if held else None, change)
            new = replace(new, stems=(stem, *old.stems[:1]))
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

    def _entry(self, name: str) -> _Entry:
        """Read by id, which unlike a search sees a write at once."""
        with self._cluster.errors():
            response = self._cluster.client.options(ignore_status=404).get(index=self._catalogue, id=name)
        reply = response.body
        if "x-elastic-product" not in response.meta.headers:  # The client checks for it on success alone.
            raise self._cluster.not_elasticsearch()
        if not reply.get("found"):
            return _Entry()
        condition = {"if_seq_no": reply["_seq_no"], "if_primary_term": reply["_primary_term"]}
        return replace(self._parse(reply["_source"]), condition=condition)

    def _parse(self, row: Json) -> _Entry:
        try:
            if row["format"] > FORMAT:
                raise StoreError(
                    f"The collection {row['name']!r} on Elasticsearch has format {row['format']}, and this Planscope "
                    f"reads up to {FORMAT}. It was left as it is. Upgrade Planscope to open it."
                )
            held, log = row["collection"], row.get("examples", {"index": "", "writes": []})
            return _Entry(
                row["generation"],
                held and Collection(**{"records_version": held["version"]} | held),  # Format 1 has one version.
                tuple(row["stems"]),
                row["total_terms"],
                ExampleLog(log["index"], tuple(log["writes"])),
                row.get("earlier_examples", ""),
                tuple(row.get("versions", ())),
            )
        except (KeyError, TypeError):
            raise StoreError(
                f"The index {self._catalogue} is damaged, or is not Planscope's, and was left as it is. "
                "Restore a snapshot, or set PLANSCOPE_ELASTICSEARCH_PREFIX to another prefix."
            ) from None

    def _index(self, entry: _Entry) -> ElasticIndex | None:
        if (collection := entry.collection) is None:
            return None
        return self._indices.one(
            "index",
            collection.records_version,
            lambda: ElasticIndex(self._cluster, collection, entry.stems[0], entry.total_terms),
        )[0].at(collection, entry.examples)

    def _publish(self, name: str, entry: _Entry) -> None:
        """Make `entry` the next generation. If the reply is lost, the indices stay: the write may have happened."""
        row = asdict(entry) | {"format": FORMAT, "name": name, "generation": entry.generation + 1}
        del row["condition"]
        writer = self._cluster.writer
        with self._cluster.errors():
            if not entry.generation:
                try:
                    writer.indices.create(index=self._catalogue, mappings=_ENTRY_MAPPING)
                except BadRequestError as error:
                    if error.error != "resource_already_exists_exception":
                        raise
            try:
                writer.index(index=self._catalogue, id=name, document=row, refresh=True, **entry.condition)
                won = True
            except ConflictError:  # It may be with our own write, which the client sent again.
                current = self._entry(name)
                won = entry.versions[0] in current.versions if entry.collection else current.collection is None
        with suppress(StoreError):
            self._sweep(name, self._entry(name))
        if not won:
            raise Stale

    def _sweep(self, name: str, entry: _Entry) -> None:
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
