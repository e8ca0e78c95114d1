"""One version of an embedded collection: vectors and postings in memory, all else read from disk when asked for."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from core.store.base import Collection, Document, Pool, Probe
from core.store.bm25 import Bm25
from core.store.database import Snapshot
from core.store.embedded import examples, graph
from core.store.filters import Filter
from core.store.nearest import Nearest, Rows, top_rows

BATCH = 500
T = TypeVar("T")


class Loaded:
    """What has been read into memory of one version of the records. All requests on that version share it."""

    def __init__(self, version: str) -> None:
        self.version = version
        self.parts: dict[str, Any] = {}
        self.lock = Lock()


@dataclass(frozen=True)
class _Legs:
    dense: Nearest
    lexical: Bm25


@dataclass(frozen=True)
class _Fields:
    keywords: dict[str, dict[str, list[int]]]
    numbers: dict[str, NDArray[np.float64]]


class EmbeddedIndex:
    """`snapshot` pins the version. Rows are in order of id."""

    def __init__(self, collection: Collection, snapshot: Snapshot, loaded: Loaded) -> None:
        self.collection = collection
        self._reading = snapshot.read
        self._loaded = loaded

    def pools(self, probes: Sequence[Probe], filters: Sequence[Filter], size: int) -> list[Pool]:
        legs, ids = self._legs, self._ids
        allowed = self._passing(filters) if filters else None
        pools = []
        nearest = legs.dense.rows(np.array([probe.vector for probe in probes]), size, allowed) if probes else []
        for probe, near in zip(probes, nearest, strict=True):
            bm25 = legs.lexical.scores(probe.terms)
            best = top_rows(bm25, size) if allowed is None else allowed[top_rows(bm25[allowed], size)]
            rows = np.union1d(near, best[bm25[best] > 0])
            cosine = legs.dense.vectors[rows] @ probe.vector
            pools.append(Pool(tuple(map(ids.__getitem__, rows.tolist())), cosine, bm25[rows]))
        return pools

    def get(self, ids: Sequence[str]) -> dict[str, Document]:
        wanted, found = sorted(set(ids)), {}
        with self._reading() as db:
            for start in range(0, len(wanted), BATCH):
                batch = wanted[start : start + BATCH]
                for id, text, terms, payload, fields, packed in db.execute(
                    "SELECT id, text, terms, payload, fields, vector FROM documents "
                    f"WHERE collection = ? AND id IN ({', '.join('?' * len(batch))}) ORDER BY id",
                    [self.collection.name, *batch],
                ):
                    keywords, numbers = json.loads(fields)
                    vector = np.frombuffer(packed, "<f4")
                    found[id] = Document(
                        id, text, tuple(terms.split()), json.loads(payload), keywords, numbers, (), vector
                    )
        return found

    def children(self, parent_id: str) -> list[Document]:
        with self._reading() as db:
            rows = db.execute(
                "SELECT id, text, terms, payload FROM nodes WHERE collection = ? AND parent = ? ORDER BY ordinal",
                [self.collection.name, parent_id],
            )
            return [Document(id, text, tuple(terms.split()), json.loads(payload)) for id, text, terms, payload in rows]

    def ids(self, filters: Sequence[Filter] = ()) -> list[str]:
        return list(map(self._ids.__getitem__, self._passing(filters).tolist()))

    def scan(self) -> Iterator[Document]:
        for start in range(0, len(self._ids), BATCH):
            for document in self.get(self._ids[start : start + BATCH]).values():
                yield replace(document, children=tuple(self.children(document.id)))

    def digests(self, ids: Sequence[str] | None = None) -> dict[str, str]:
        with self._reading() as db:
            if ids is None:
                return dict(self._select(db, "id, digest"))
            query = "SELECT id, digest FROM documents WHERE collection = ? AND id = ?"
            return dict(row for id in ids for row in db.execute(query, [self.collection.name, id]))

    def facets(self, field: str) -> dict[str, int]:
        return {value: len(rows) for value, rows in self._fields.keywords.get(field, {}).items()}

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        return list(map(self._legs.lexical.frequency, terms))

    def examples(self, ids: Sequence[str] | None = None) -> list[Document]:
        with self._reading() as db:
            return examples.read(db, self.collection.name, ids)

    def examples_changed(self, since: str) -> set[str] | None:
        with self._reading() as db:
            return examples.changed(db, self.collection.name, since)

    def graph(self) -> graph.EmbeddedGraph:
        return graph.EmbeddedGraph(self._reading, self.collection.name)

    def _select(self, db: sqlite3.Connection, columns: str) -> sqlite3.Cursor:
        return db.execute(f"SELECT {columns} FROM documents WHERE collection = ? ORDER BY id", [self.collection.name])

    def _once(self, part: str, load: Callable[[sqlite3.Connection], T]) -> T:
        parts = self._loaded.parts
        if part not in parts:
            # Concurrent first requests load one copy. The locks are always taken in this order.
            with self._reading() as db, self._loaded.lock:
                if part not in parts:
                    parts[part] = load(db)
        return cast(T, parts[part])

    @property
    def _ids(self) -> list[str]:
        return self._once("ids", lambda db: [id for (id,) in self._select(db, "id")])

    @property
    def _rows(self) -> dict[str, int]:
        ids = self._ids
        return self._once("rows", lambda _: {id: row for row, id in enumerate(ids)})

    @property
    def _legs(self) -> _Legs:
        return self._once("legs", self._load_legs)

    @property
    def _fields(self) -> _Fields:
        return self._once("fields", self._load_fields)

    def _load_legs(self, db: sqlite3.Connection) -> _Legs:
        vectors = np.empty((self.collection.documents, self.collection.dimensions), np.float32)

        def terms_while_filling_vectors() -> Iterator[list[str]]:
            for row, (terms, vector) in enumerate(self._select(db, "terms, vector")):
                vectors[row] = np.frombuffer(vector, "<f4")
                yield terms.split()

        lexical = Bm25(terms_while_filling_vectors())
        return _Legs(Nearest(vectors), lexical)

    def _load_fields(self, db: sqlite3.Connection) -> _Fields:
        keywords: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        numbers: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.full(self.collection.documents, np.nan))
        for row, (fields,) in enumerate(self._select(db, "fields")):
            own_keywords, own_numbers = json.loads(fields)
            for name, values in own_keywords.items():
                for value in set(values):
                    keywords[name][value].append(row)
            for name, number in own_numbers.items():
                numbers[name][row] = number
        return _Fields(dict(keywords), dict(numbers))

    def _passing(self, filters: Sequence[Filter]) -> Rows:
        mask = np.ones(self.collection.documents, bool)
        for condition in filters:
            mask &= self._meeting(condition) != condition.exclude
        return np.flatnonzero(mask)

    def _meeting(self, condition: Filter) -> NDArray[np.bool_]:
        mask = np.zeros(self.collection.documents, bool)
        if condition.any_of is None:
            if (values := self._fields.numbers.get(condition.field)) is not None:
                low = -np.inf if condition.at_least is None else condition.at_least
                high = np.inf if condition.at_most is None else condition.at_most
                mask = (values >= low) & (values <= high)
        elif condition.field == "id":
            rows = self._rows
            mask[[rows[id] for id in condition.any_of if id in rows]] = True
        else:
            for value in condition.any_of:
                mask[self._fields.keywords.get(condition.field, {}).get(value, [])] = True
        return mask
