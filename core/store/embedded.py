"""The embedded store: every collection in one SQLite file."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from core.store import embedded_graph
from core.store.base import Change, Collection, Document
from core.store.database import Database
from core.store.embedded_index import EmbeddedIndex
from core.store.revisions import check_base, revised

_DOCUMENTS = """
CREATE TABLE collections (
    name TEXT PRIMARY KEY, kind TEXT NOT NULL, count INTEGER NOT NULL, children INTEGER NOT NULL,
    embedding_model TEXT NOT NULL, dimensions INTEGER NOT NULL, version TEXT NOT NULL, revision INTEGER NOT NULL,
    updated TEXT NOT NULL
);
CREATE TABLE documents (
    collection TEXT NOT NULL, id TEXT NOT NULL, digest TEXT NOT NULL, terms TEXT NOT NULL, fields TEXT NOT NULL,
    vector BLOB NOT NULL, text TEXT NOT NULL, payload TEXT NOT NULL, PRIMARY KEY (collection, id)
);
CREATE TABLE nodes (
    collection TEXT NOT NULL, parent TEXT NOT NULL, ordinal INTEGER NOT NULL, id TEXT NOT NULL, terms TEXT NOT NULL,
    text TEXT NOT NULL, payload TEXT NOT NULL, PRIMARY KEY (collection, parent, ordinal)
);
"""
MIGRATIONS = [_DOCUMENTS + embedded_graph.SCHEMA]
OPEN_INDICES = 8


class EmbeddedStore:
    name = "embedded"
    embeds_children = False

    def __init__(self, home: Path) -> None:
        self._database = Database(home / "store.db", MIGRATIONS)
        self._indices: dict[str, EmbeddedIndex] = {}
        self._lock = Lock()

    def collections(self) -> list[Collection]:
        with self._database.read() as db:
            return [Collection(*row) for row in db.execute("SELECT * FROM collections ORDER BY name")]

    def open(self, name: str) -> EmbeddedIndex | None:
        versions = {collection.name: collection.version for collection in self.collections()}
        with self._lock:
            # An index holds a read transaction, which keeps the log from being reused: let outdated ones go.
            current = [(n, i) for n, i in self._indices.items() if versions.get(n) == i.collection.version]
            self._indices = dict(current[-OPEN_INDICES:])
            if name in versions and name not in self._indices:
                connection = self._database.connect()
                with self._database.errors():
                    connection.execute("BEGIN")
                    if collection := _collection(connection, name):
                        self._indices[name] = EmbeddedIndex(collection, connection, self._database.errors)
            return self._indices.get(name)

    def commit(self, name: str, change: Change) -> Collection:
        with self._database.write() as db:
            old = _collection(db, name)
            check_base(old, change)
            gone = [(name, id) for id in (*change.removed, *(document.id for document in change.documents))]
            db.executemany("DELETE FROM documents WHERE collection = ? AND id = ?", gone)
            db.executemany("DELETE FROM nodes WHERE collection = ? AND parent = ?", gone)
            db.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", _rows(name, change.documents))
            db.executemany("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?)", _node_rows(name, change.documents))
            if change.graph:
                embedded_graph.apply(db, name, change.graph)
            count = db.execute("SELECT count(*) FROM documents WHERE collection = ?", [name]).fetchone()[0]
            children = db.execute("SELECT count(*) FROM nodes WHERE collection = ?", [name]).fetchone()[0]
            new = revised(name, old, change, count, children)
            db.execute("INSERT OR REPLACE INTO collections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(new))
        return new

    def delete(self, name: str) -> None:
        with self._database.write() as db:
            db.execute("DELETE FROM collections WHERE name = ?", [name])
            db.execute("DELETE FROM documents WHERE collection = ?", [name])
            db.execute("DELETE FROM nodes WHERE collection = ?", [name])
            embedded_graph.delete(db, name)


def _collection(db: sqlite3.Connection, name: str) -> Collection | None:
    row = db.execute("SELECT * FROM collections WHERE name = ?", [name]).fetchone()
    return Collection(*row) if row else None


def _rows(name: str, documents: Sequence[Document]) -> Iterator[tuple[Any, ...]]:
    for d in documents:
        fields, vector = json.dumps([d.keywords, d.numbers]), np.asarray(d.vector, "<f4").tobytes()
        yield name, d.id, d.digest(), " ".join(d.terms), fields, vector, d.text, json.dumps(d.payload)


def _node_rows(name: str, documents: Sequence[Document]) -> Iterator[tuple[Any, ...]]:
    for parent in documents:
        for ordinal, node in enumerate(parent.children):
            yield name, parent.id, ordinal, node.id, " ".join(node.terms), node.text, json.dumps(node.payload)
