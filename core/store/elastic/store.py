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
from core.store.elastic.builder import build
from core.store.elastic.cluster import EVERYTHING, Cluster, Json
from core.store.elastic.documents import MAX_DIMENSIONS
from core.store.elastic.index import ElasticIndex
from core.store.revisions import check_change, revised

FORMAT = 1
OPEN_INDICES = 8
_ENTRY_MAPPING = {"dynamic": False, "properties": {"name": {"type": "keyword"}}}


@dataclass(frozen=True)
class _Entry:
    """A collection's row in the catalogue index. A deleted one keeps its row, so that `generation` only ever rises.

    `stems` name the live indices and those of the version before, which requests in flight may still be reading.
    `condition` lets a write succeed only if nobody has written the row since it was read.
    """

    generation: int = 0
    collection: Collection | None = None
    stems: tuple[str, ...] = ()
    total_terms: int = 0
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
            totals = build(self._cluster, stem, None if anew else self._index(old), change)
        except BaseException as error:
            with suppress(StoreError):  # What can't be removed now goes with the next import.
                self._drop(index for index in self._built(name) if index.startswith(f"{stem}."))
            # A writer that got there first removes the indices of those who no longer can.
            if isinstance(error, StoreError) and self._entry(name).generation != old.generation:
                raise Stale from None
            raise
        new = revised(name, old.collection, change, totals.documents, totals.children)
        self._publish(name, replace(old, collection=new, stems=(stem, *old.stems[:1]), total_terms=totals.terms))
        return new

    def delete(self, name: str) -> None:
        while True:
            with suppress(Stale):
                return self._publish(name, replace(self._entry(name), collection=None, stems=(), total_terms=0))

    def check(self) -> None:
        """Raises unless every index of every collection answers."""
        for collection in self.collections():
            if index := self.open(collection.name):
                index.check()

    def describe(self) -> str:
        return f"Elasticsearch at {self._cluster.address}"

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
            collection = row["collection"] and Collection(**row["collection"])
            return _Entry(row["generation"], collection, tuple(row["stems"]), row["total_terms"])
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
            collection.version,
            lambda: ElasticIndex(self._cluster, collection, entry.stems[0], entry.total_terms),
        )[0]

    def _publish(self, name: str, entry: _Entry) -> None:
        """Make `entry` the next generation. If the reply is lost, the indices stay: the write may have happened."""
        row = {
            "format": FORMAT,
            "name": name,
            "generation": entry.generation + 1,
            "collection": entry.collection and asdict(entry.collection),
            "stems": entry.stems,
            "total_terms": entry.total_terms,
        }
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
                won = entry.stems[0] in current.stems if entry.stems else current.collection is None
        with suppress(StoreError):
            self._sweep(name, self._entry(name))
        if not won:
            raise Stale

    def _sweep(self, name: str, entry: _Entry) -> None:
        """Remove old versions and what failed imports left. An import that can still succeed has a later generation."""
        self._drop(
            index
            for index, generation in self._built(name).items()
            if generation <= entry.generation and index.rpartition(".")[0] not in entry.stems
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
