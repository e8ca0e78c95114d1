"""Graphs in the embedded store. A series is one packed column, and a file's curves share their depths."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import groupby

import numpy as np

from core.store.graph import Edge, GraphChange, Numbers, Rows, Series, StoredTable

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
TABLES = """
CREATE TABLE table_blocks (
    collection TEXT NOT NULL, name TEXT NOT NULL, start INTEGER NOT NULL, rows INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (collection, name, start)
);
ALTER TABLE collections ADD COLUMN table_rows INTEGER NOT NULL DEFAULT 0;
"""
BLOCK_BYTES = 4 * 1024 * 1024


def apply(db: sqlite3.Connection, collection: str, change: GraphChange) -> None:
    db.executemany("INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?)", ((collection, *edge) for edge in change.edges))
    axis, digest = None, ""
    for series in change.series:
        if series.at is not axis:
            axis, packed = series.at, _pack(series.at)
            digest = hashlib.blake2b(packed, digest_size=16).hexdigest()
            db.execute("INSERT OR IGNORE INTO axes VALUES (?, ?, ?)", [collection, digest, packed])
        present = series.values[~np.isnan(series.values)]
        stats = (len(present), present.sum(), present.min(), present.max()) if len(present) else (0, None, None, None)
        db.execute(
            "INSERT OR REPLACE INTO series VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [collection, series.id, digest, *stats, _pack(series.values)],
        )
    db.execute(
        "DELETE FROM axes WHERE collection = :name "
        "AND digest NOT IN (SELECT axis FROM series WHERE collection = :name)",
        {"name": collection},
    )
    for table in change.tables:
        db.execute("DELETE FROM table_blocks WHERE collection = ? AND name = ?", [collection, table.name])
        for start in range(0, len(table.data) if table.rows else 0, BLOCK_BYTES):
            block = memoryview(table.data)[start : start + BLOCK_BYTES]
            db.execute(
                "INSERT INTO table_blocks VALUES (?, ?, ?, ?, ?)", [collection, table.name, start, table.rows, block]
            )


def table_rows(db: sqlite3.Connection, collection: str) -> int:
    query = "SELECT total(rows) FROM table_blocks WHERE collection = ? AND start = 0"
    return int(db.execute(query, [collection]).fetchone()[0])


def delete(db: sqlite3.Connection, collection: str) -> None:
    for table in ("edges", "axes", "series", "table_blocks"):
        db.execute(f"DELETE FROM {table} WHERE collection = ?", [collection])


class EmbeddedGraph:
    def __init__(self, reading: Callable[[], AbstractContextManager[sqlite3.Connection]], collection: str) -> None:
        self._reading = reading
        self._collection = collection

    def edges(self) -> list[Edge]:
        with self._reading() as db:
            query = "SELECT source, type, target FROM edges WHERE collection = ? ORDER BY 1, 2, 3"
            return [Edge(*row) for row in db.execute(query, [self._collection])]

    def tables(self) -> list[StoredTable]:
        with self._reading() as db:
            query = "SELECT name, rows, data FROM table_blocks WHERE collection = ? ORDER BY name, start"
            tables = groupby(db.execute(query, [self._collection]), lambda block: block[:2])
            return [StoredTable(name, rows, b"".join(block[2] for block in blocks)) for (name, rows), blocks in tables]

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
        return GraphChange(self.edges(), list(self.series(Rows(ids))), self.tables())


def _pack(numbers: Numbers) -> bytes:
    return np.asarray(numbers, "<f8").tobytes()
