"""A collection's examples in memory. Learning one more reads that one, and copies no other's vector."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from threading import Lock

import numpy as np

from core.records.example import Example, example_id
from core.store.base import Collection, Document, Index, Vectors
from core.store.filters import Filter

SPARE_ROWS = 1_024
OPEN_COLLECTIONS = 8


@dataclass
class _Matrix:
    """Vectors with room to grow. Sets of examples share it, as a row that is `used` is never written again."""

    rows: Vectors
    used: int


class Examples:
    """In the order in which they were learned. Row n of `vectors` is the query of `items[n]`, embedded as a query.

    Every record that an example names exists: one that names a removed record is left out until that returns.
    """

    def __init__(
        self, items: tuple[Example, ...], rows: dict[str, int], by_record: dict[str, tuple[int, ...]], matrix: _Matrix
    ) -> None:
        self.items = items
        self.vectors: Vectors = matrix.rows[: len(items)]
        self.vectors.flags.writeable = False
        self._rows = rows
        self._by_record = by_record
        self._matrix = matrix

    @classmethod
    def empty(cls, dimensions: int) -> "Examples":
        return cls((), {}, {}, _Matrix(np.empty((0, dimensions), np.float32), 0))

    def __len__(self) -> int:
        return len(self.items)

    def rows_of(self, record_id: str) -> tuple[int, ...]:
        """The rows of the examples that name the record."""
        return self._by_record.get(record_id, ())

    def get(self, query: str) -> Example | None:
        """The example for this very request, letter case and spacing aside."""
        row = self._rows.get(example_id(query))
        return None if row is None else self.items[row]

    def without(self, ids: Set[str]) -> "Examples":
        if self._rows.keys().isdisjoint(ids):
            return self
        kept = {id: row for id, row in self._rows.items() if id not in ids}
        items, rows = tuple(self.items[row] for row in kept.values()), list(kept.values())
        by_record = _by_record({}, items, 0)
        matrix = _with_room(self.vectors.shape[1], len(rows))
        np.take(self.vectors, rows, axis=0, out=matrix.rows[: len(rows)], mode="clip")
        return Examples(items, {id: row for row, id in enumerate(kept)}, by_record, matrix)

    def extended(self, documents: Sequence[Document]) -> "Examples":
        """With examples of new ids at the end. Not for two threads at once."""
        if not documents:
            return self
        start, end, matrix = len(self), len(self) + len(documents), self._matrix
        if matrix.used != start or end > len(matrix.rows):
            matrix = _with_room(self.vectors.shape[1], end)
            matrix.rows[:start] = self.vectors
        for row, document in enumerate(documents, start):
            matrix.rows[row] = document.vector
        matrix.used = end
        new = tuple(map(Example.from_document, documents))
        rows = self._rows | {document.id: row for row, document in enumerate(documents, start)}
        return Examples(self.items + new, rows, _by_record(self._by_record, new, start), matrix)


class ExampleCache:
    """The newest examples of the last few collections, for all requests."""

    def __init__(self) -> None:
        self._newest: dict[str, tuple[Collection, Examples]] = {}
        self._last_view: tuple[Examples, frozenset[str], Examples] | None = None
        self._lock = Lock()

    def of(self, index: Index, hidden: frozenset[str] = frozenset()) -> Examples:
        """The last set with some hidden is kept, as a study asks for it many times in a row."""
        examples, last = self._all(index), self._last_view
        if not hidden:
            return examples
        if not (last and last[0] is examples and last[1] == hidden):
            last = self._last_view = examples, hidden, examples.without(hidden)
        return last[2]

    def _all(self, index: Index) -> Examples:
        now = index.collection
        if not now.examples:
            return Examples.empty(now.dimensions)
        if (held := self._newest.get(now.name)) and held[0].version == now.version:
            return held[1]
        with self._lock:
            held, changed = self._newest.get(now.name), None
            same_records = held is not None and held[0].records_version == now.records_version
            if held and same_records:
                since = held[0].examples_version
                changed = set() if since == now.examples_version else index.examples_changed(since)
            if held and changed is not None:
                examples = held[1].without(changed).extended(_usable(index, index.examples(sorted(changed))))
            else:
                examples = Examples.empty(now.dimensions).extended(_usable(index, index.examples()))
            others = [entry for entry in self._newest.items() if entry[0] != now.name]
            self._newest = dict([*others, (now.name, (now, examples))][-OPEN_COLLECTIONS:])
        return examples


def missing_records(index: Index, examples: Sequence[Example]) -> set[str]:
    """The ids that the examples name and the collection lacks."""
    named = frozenset(id for example in examples for id in example.records)
    return set(named.difference(index.ids([Filter("id", named)]))) if named else set()


def _usable(index: Index, documents: Sequence[Document]) -> list[Document]:
    missing = missing_records(index, list(map(Example.from_document, documents)))
    return [document for document in documents if missing.isdisjoint(document.payload["records"])]


def _with_room(dimensions: int, used: int) -> _Matrix:
    return _Matrix(np.empty((used + SPARE_ROWS, dimensions), np.float32), used)


def _by_record(
    known: dict[str, tuple[int, ...]], examples: Sequence[Example], start: int
) -> dict[str, tuple[int, ...]]:
    new: dict[str, list[int]] = {}
    for row, example in enumerate(examples, start):
        for id in example.records:
            new.setdefault(id, []).append(row)
    return known | {id: (*known.get(id, ()), *rows) for id, rows in new.items()}
