"""Graphs and series in the embedded store. A series is one packed column, and a file's curves share their depths."""

import hashlib
import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager

import numpy as np

from core.store.filters import Filter
from core.store.graph import Edge, GraphChange, Numbers, Range, Rows, Series, Stats

SCHEMA = """
CREATE TABLE edges (
    collection TEXT NOT NULL, source TEXT NOT NULL, type TEXT NOT NULL, target TEXT NOT NULL,
    PRIMARY KEY (collection, source, type, target)
) WITHOUT ROWID;
CREATE TABLE axes (collection TEXT NOT NULL, digest TEXT NOT NULL, at BLOB NOT NULL, PRIMARY KEY (collection, digest));
CREATE TABLE series (
    collection TEXT NOT NULL, id TEXT NOT NULL, axis TEXT NOT NULL, n INTEGER NOT NULL, sum REAL, min REAL, max REAL,
    numbers BLOB NOT NULL, PRIMARY KEY (collection, id)
);
"""
_LISTED = "collection = ? AND id IN (SELECT value FROM json_each(?))"


def apply(db: sqlite3.Connection, collection: str, change: GraphChange) -> None:
    db.executemany("INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?)", ((collection, *edge) for edge in change.edges))
    axis, digest = None, ""
    for series in change.series:
        if series.at is not axis:
            axis, packed = series.at, _pack(series.at)
            digest = hashlib.blake2b(packed, digest_size=16).hexdigest()
            db.execute("INSERT OR IGNORE INTO axes VALUES (?, ?, ?)", [collection, digest, packed])
        present = series.values[~np.isnan(series.values)]
        stats = _stats(present) if len(present) else (0, None, None, None)
        db.execute(
            "INSERT OR REPLACE INTO series VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [collection, series.id, digest, *stats, _pack(series.values)],
        )
    db.execute(
        "DELETE FROM axes WHERE collection = :name "
        "AND digest NOT IN (SELECT axis FROM series WHERE collection = :name)",
        {"name": collection},
    )


def delete(db: sqlite3.Connection, collection: str) -> None:
    for table in ("edges", "axes", "series"):
        db.execute(f"DELETE FROM {table} WHERE collection = ?", [collection])


class EmbeddedGraph:
    """`passing` gives the ids of the documents that pass filters."""

    def __init__(
        self,
        reading: Callable[[], AbstractContextManager[sqlite3.Connection]],
        collection: str,
        passing: Callable[[Sequence[Filter]], list[str]],
    ) -> None:
        self._reading = reading
        self._collection = collection
        self._passing = passing

    def edges(self) -> list[Edge]:
        with self._reading() as db:
            query = "SELECT source, type, target FROM edges WHERE collection = ? ORDER BY 1, 2, 3"
            return [Edge(*row) for row in db.execute(query, [self._collection])]

    def summarise(
        self, filters: Sequence[Filter], field: str | None, by: str | None = None, interval: float | None = None
    ) -> dict[str | float | None, Stats]:
        groups: dict[str | float | None, list[float]] = defaultdict(list)
        with self._reading() as db:
            listed = [self._collection, json.dumps(self._passing(filters))]
            for id, fields in db.execute(f"SELECT id, fields FROM documents WHERE {_LISTED}", listed):
                keywords, numbers = json.loads(fields if field or by not in (None, "id") else "[{}, {}]")
                if (number := numbers.get(field) if field else 1.0) is None:
                    continue
                if by is None or by == "id":
                    keys = [id if by else None]
                elif interval:
                    keys = [math.floor(numbers[by] / interval) * interval] if by in numbers else []
                else:
                    keys = list(set(keywords.get(by, ())))
                for key in keys:
                    groups[key].append(float(number))
        return {key: Stats(len(found), sum(found), min(found), max(found)) for key, found in groups.items()}

    def summarise_rows(self, rows: Rows, interval: float | None = None) -> dict[tuple[str, float | None], Stats]:
        if not (rows.at or rows.values or interval):
            with self._reading() as db:
                query = f"SELECT id, n, sum, min, max FROM series WHERE {_LISTED} AND n > 0"
                found = db.execute(query, [self._collection, json.dumps(rows.ids)])
                return {(id, None): Stats(*stats) for id, *stats in found}
        groups: dict[tuple[str, float | None], Stats] = {}
        for series in self.series(Rows(rows.ids, rows.at, rows.values or Range())):
            if not interval:
                groups[series.id, None] = _stats(series.values)
                continue
            floors = np.floor(series.at / interval) * interval
            keys, starts, counts = np.unique(floors, return_index=True, return_counts=True)
            folded = (fold.reduceat(series.values, starts).tolist() for fold in (np.add, np.minimum, np.maximum))
            for key, *stats in zip(keys.tolist(), counts.tolist(), *folded, strict=True):
                groups[series.id, key] = Stats(*stats)
        return groups

    def series(self, rows: Rows) -> Iterator[Series]:
        digest, at = None, np.empty(0)
        for id in sorted(set(rows.ids)):
            with self._reading() as db:
                query = "SELECT axis, numbers FROM series WHERE collection = ? AND id = ?"
                if (row := db.execute(query, [self._collection, id]).fetchone()) is None:
                    continue
                if row[0] != digest:
                    digest, query = row[0], "SELECT at FROM axes WHERE collection = ? AND digest = ?"
                    at = np.frombuffer(db.execute(query, [self._collection, digest]).fetchone()[0], "<f8")
            if selected := rows.select(Series(id, at, np.frombuffer(row[1], "<f8"))):
                yield selected

    def dump(self) -> GraphChange:
        with self._reading() as db:
            ids = tuple(id for (id,) in db.execute("SELECT id FROM series WHERE collection = ?", [self._collection]))
        return GraphChange(self.edges(), list(self.series(Rows(ids))))


def _pack(numbers: Numbers) -> bytes:
    return np.asarray(numbers, "<f8").tobytes()


def _stats(values: Numbers) -> Stats:
    return Stats(len(values), float(values.sum()), float(values.min()), float(values.max()))
