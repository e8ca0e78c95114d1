"""One version of an embedded collection: vectors and postings in memory, all else read from disk when asked for."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from core.store import embedded_graph
from core.store.base import Collection, Document, Filter, Pool, Probe
from core.store.bm25 import Bm25
from core.store.nearest import Nearest, Rows, top_rows

if TYPE_CHECKING:
    from core.store.graph import GraphView

SCAN_BATCH = 500


@dataclass(frozen=True)
class _Legs:
    dense: Nearest
    lexical: Bm25


@dataclass(frozen=True)
class _Fields:
    keywords: dict[str, dict[str, list[int]]]
    numbers: dict[str, NDArray[np.float64]]


class EmbeddedIndex:
    """`connection` is inside a read transaction, which pins the version. Rows are in order of id."""

    def __init__(
        self, collection: Collection, connection: sqlite3.Connection, errors: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self.collection = collection
        self._connection = connection
        self._errors = errors
        self._lock = RLock()
        self._loaded: _Legs | None = None

    def __del__(self) -> None:
        self._connection.close()

    def pools(self, probes: Sequence[Probe], filters: Sequence[Filter], size: int) -> list[Pool]:
        legs, ids = self._legs(), self._ids
        allowed = self._passing(filters) if filters else None
        pools = []
        for probe in probes:
            bm25 = legs.lexical.scores(probe.terms)
            matching = np.flatnonzero(bm25 > 0) if allowed is None else allowed[bm25[allowed] > 0]
            rows = np.union1d(legs.dense.rows(probe.vector, size, allowed), matching[top_rows(bm25[matching], size)])
            cosine = legs.dense.vectors[rows] @ probe.vector
            pools.append(Pool(tuple(map(ids.__getitem__, rows.tolist())), cosine, bm25[rows]))
        return pools

    def get(self, ids: Sequence[str]) -> dict[str, Document]:
        with self._reading() as db:
            rows = db.execute(
                "SELECT id, text, terms, payload, fields, vector FROM documents "
                "WHERE collection = ? AND id IN (SELECT value FROM json_each(?)) ORDER BY id",
                [self.collection.name, json.dumps(list(ids))],
            ).fetchall()
        found = {}
        for id, text, terms, payload, fields, vector in rows:
            keywords, numbers = json.loads(fields)
            found[id] = Document(
                id, text, tuple(terms.split()), json.loads(payload), keywords, numbers, (), np.frombuffer(vector, "<f4")
            )
        return found

    def children(self, parent_id: str) -> list[Document]:
        with self._reading() as db:
            rows = db.execute(
                "SELECT id, text, terms, payload FROM nodes WHERE collection = ? AND parent = ? ORDER BY ordinal",
                [self.collection.name, parent_id],
            ).fetchall()
        return [Document(id, text, tuple(terms.split()), json.loads(payload)) for id, text, terms, payload in rows]

    def ids(self, filters: Sequence[Filter] = ()) -> list[str]:
        return [self._ids[row] for row in self._passing(filters).tolist()]

    def scan(self) -> Iterator[Document]:
        for start in range(0, len(self._ids), SCAN_BATCH):
            for document in self.get(self._ids[start : start + SCAN_BATCH]).values():
                yield replace(document, children=tuple(self.children(document.id)))

    def digests(self) -> dict[str, str]:
        with self._reading() as db:
            return dict(self._select(db, "id, digest"))

    def facets(self, field: str) -> dict[str, int]:
        return {value: len(rows) for value, rows in self._fields.keywords.get(field, {}).items()}

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        return list(map(self._legs().lexical.frequency, terms))

    def graph(self) -> "GraphView":
        return embedded_graph.EmbeddedGraph(self._reading, self.collection.name, self.ids)

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._errors():
            yield self._connection

    def _select(self, db: sqlite3.Connection, columns: str) -> sqlite3.Cursor:
        return db.execute(f"SELECT {columns} FROM documents WHERE collection = ? ORDER BY id", [self.collection.name])

    @cached_property
    def _ids(self) -> list[str]:
        with self._reading() as db:
            return [id for (id,) in self._select(db, "id")]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self._ids)}

    def _legs(self) -> _Legs:
        if self._loaded is None:
            with self._reading() as db:  # Under the lock, so that concurrent first requests load one copy.
                self._loaded = self._loaded or self._load(db)
        return self._loaded

    def _load(self, db: sqlite3.Connection) -> _Legs:
        vectors = np.empty((self.collection.count, self.collection.dimensions), np.float32)

        def terms_while_filling_vectors() -> Iterator[list[str]]:
            for row, (terms, vector) in enumerate(self._select(db, "terms, vector")):
                vectors[row] = np.frombuffer(vector, "<f4")
                yield terms.split()

        lexical = Bm25(terms_while_filling_vectors())
        return _Legs(Nearest(vectors), lexical)

    @cached_property
    def _fields(self) -> _Fields:
        keywords: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        numbers: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.full(self.collection.count, np.nan))
        with self._reading() as db:
            for row, (fields,) in enumerate(self._select(db, "fields")):
                own_keywords, own_numbers = json.loads(fields)
                for name, values in own_keywords.items():
                    for value in set(values):
                        keywords[name][value].append(row)
                for name, number in own_numbers.items():
                    numbers[name][row] = number
        return _Fields(dict(keywords), dict(numbers))

    def _passing(self, filters: Sequence[Filter]) -> Rows:
        mask = np.ones(self.collection.count, bool)
        for condition in filters:
            mask &= self._meeting(condition) != condition.exclude
        return np.flatnonzero(mask)

    def _meeting(self, condition: Filter) -> NDArray[np.bool_]:
        mask = np.zeros(self.collection.count, bool)
        if condition.any_of is None:
            if (values := self._fields.numbers.get(condition.field)) is not None:
                low = -np.inf if condition.at_least is None else condition.at_least
                high = np.inf if condition.at_most is None else condition.at_most
                mask = (values >= low) & (values <= high)
        elif condition.field == "id":
            mask[[self._rows[id] for id in condition.any_of if id in self._rows]] = True
        else:
            for value in condition.any_of:
                mask[self._fields.keywords.get(condition.field, {}).get(value, [])] = True
        return mask
