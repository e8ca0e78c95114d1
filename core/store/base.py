"""The search protocol that every store implements, and the values that cross it."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.store.filters import Filter
from core.store.graph import GraphChange, GraphView

Kind = Literal["workflows", "tools", "graph"]
Vectors = NDArray[np.float32]
"""One unit-length vector, or a matrix with one a row."""


@dataclass(frozen=True, slots=True)
class Document:
    """A searchable record: `text` is embedded, `terms` are matched by BM25, and `payload` is kept as it is.

    `keywords` (spelt by `text.keyword`) and `numbers` are what filters see. `children`, such as a workflow's steps,
    are searched only within their parent, and are filled in only on the way into a store and by `Index.scan`.
    """

    id: str
    text: str
    terms: tuple[str, ...]
    payload: Mapping[str, Any]
    keywords: Mapping[str, Sequence[str]] = field(default_factory=dict)
    numbers: Mapping[str, float] = field(default_factory=dict)
    children: tuple["Document", ...] = ()
    vector: Vectors | None = field(default=None, compare=False)

    def digest(self) -> str:
        """Changes whenever anything but a vector does."""
        own = [self.text, self.terms, self.payload, self.keywords, self.numbers]
        children = [[child.id, child.text, child.payload] for child in self.children]
        return hashlib.blake2b(json.dumps([own, children]).encode(), digest_size=12).hexdigest()


@dataclass(frozen=True, slots=True)
class Probe:
    """One query, for both legs."""

    terms: tuple[str, ...]
    vector: Vectors


@dataclass(frozen=True, slots=True)
class Pool:
    """The union of each leg's best documents, in order of id, every one with both raw scores."""

    ids: tuple[str, ...]
    cosine: Vectors
    bm25: Vectors


@dataclass(frozen=True, slots=True)
class Collection:
    """`version` is new after every change, even a deletion and a new import; `revision` counts changes for people.

    `records_version` and `examples_version` are the versions at which the records, and the examples, last changed.
    The second is empty until there has been an example.
    """

    name: str
    kind: Kind
    count: int
    children: int
    embedding_model: str
    dimensions: int
    version: str
    revision: int
    updated: str
    examples: int = 0
    records_version: str = ""
    examples_version: str = ""
    table_rows: int = 0
    """How many of the `count` records are the rows of a graph's tables, and so not documents."""

    @property
    def documents(self) -> int:
        return self.count - self.table_rows


@dataclass(frozen=True, slots=True)
class Change:
    """One all-or-nothing write. `documents` carry vectors and replace those of the same id, children and all.

    `base_version` is the version that it was worked out against, or None for a new collection. `examples` carry
    vectors too, and go after all others, in place of those of the same id.
    """

    kind: Kind
    embedding_model: str
    dimensions: int
    base_version: str | None
    documents: Sequence[Document] = ()
    removed: Sequence[str] = ()
    graph: GraphChange | None = None
    examples: Sequence[Document] = ()
    withdrawn: Sequence[str] = ()

    @property
    def alters_records(self) -> bool:
        return bool(self.documents or self.removed or self.graph)

    @property
    def example_ids(self) -> list[str]:
        """Those that are written or withdrawn."""
        return [*self.withdrawn, *(example.id for example in self.examples)]


class Stale(Exception):
    """Another writer committed first: work the change out again."""


class Index(Protocol):
    """One version of a collection. Later imports don't show in it."""

    @property
    def collection(self) -> Collection: ...

    def pools(self, probes: Sequence[Probe], filters: Sequence[Filter], size: int) -> list[Pool]:
        """For each probe, the best `size` by cosine and by BM25 among the documents that pass every filter."""

    def get(self, ids: Sequence[str]) -> dict[str, Document]:
        """Those of the documents that exist, with vectors."""

    def children(self, parent_id: str) -> list[Document]:
        """In order. A child's vector is None if the store leaves it to be made on first use."""

    def ids(self, filters: Sequence[Filter] = ()) -> list[str]:
        """Every id that passes, sorted."""

    def scan(self) -> Iterator[Document]:
        """Every document by id, with its vector and children."""

    def digests(self, ids: Sequence[str] | None = None) -> dict[str, str]:
        """`Document.digest` by id, of all the documents or of those of the ids that exist."""

    def facets(self, field: str) -> dict[str, int]:
        """How many documents have each value of a keyword field."""

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        """How many documents hold each term."""

    def examples(self, ids: Sequence[str] | None = None) -> list[Document]:
        """All the examples, or those of the ids that exist, with vectors and in the order of their learning."""

    def examples_changed(self, since: str) -> set[str] | None:
        """The ids written or withdrawn after that `examples_version`, or None if the store no longer knows."""

    def graph(self) -> GraphView:
        """The edges, series and tables of a graph collection."""


class Store(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def embeds_children(self) -> bool:
        """Whether children get their vectors at import. If not, each machine makes them on first use."""

    def collections(self) -> list[Collection]: ...

    def open(self, name: str) -> Index | None:
        """The newest version, or None if there is no such collection. Cheap while it is unchanged."""

    def commit(self, name: str, change: Change) -> Collection:
        """Raises `Stale` if the collection is no longer at `change.base_version`."""

    def delete(self, name: str) -> None: ...

    def has_held(self, name: str) -> bool:
        """Whether there is such a collection, or the store remembers deleting one."""

    def writable(self) -> bool:
        """False if this user may only read. Ask before slow work that nobody has asked for."""


def collection_name(name: str) -> str:
    """The name as it is stored. The alphabet is safe in a path, a URL and an Elasticsearch index name."""
    tidy = "-".join(name.lower().split())
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", tidy):
        raise InputError(
            f"{name[:80]!r} can't name a collection. Use up to 64 of a-z, 0-9, '-' and '_', "
            "starting with a letter or digit."
        )
    return tidy
