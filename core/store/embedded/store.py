"""The embedded store: every collection in one SQLite file."""

import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from core.store.base import Change, Collection, Document
from core.store.database import Database
from core.store.embedded import examples, graph
from core.store.embedded.index import EmbeddedIndex, Loaded
from core.store.revisions import check_change, new_version, revised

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
MIGRATIONS = [_DOCUMENTS + graph.SCHEMA, examples.SCHEMA + graph.TABLES]
OPEN_INDICES = 8


class EmbeddedStore:
    name = "embedded"
    embeds_children = False

    def __init__(self, home: Path) -> None:
        self._database = Database(home / "store.db", MIGRATIONS)
        self._loaded: dict[str, Loaded] = {}
        self._lock = Lock()
        self._warned = ""

    def collections(self) -> list[Collection]:
        self._warn_if_read_only()
        with self._database.read() as db:
            return [Collection(*row) for row in db.execute("SELECT * FROM collections ORDER BY name")]

    def open(self, name: str) -> EmbeddedIndex | None:
        self._warn_if_read_only()
        snapshot = self._database.snapshot()
        with snapshot.read() as db:
            if (collection := _collection(db, name)) is None:
                return None
        with self._lock:  # One version of each of the last few collections stays in memory.
            loaded = self._loaded.pop(name, None)
            if loaded is None or loaded.version != collection.records_version:
                loaded = Loaded(collection.records_version)
            self._loaded = dict([*self._loaded.items(), (name, loaded)][-OPEN_INDICES:])
        return EmbeddedIndex(collection, snapshot, loaded)

    def commit(self, name: str, change: Change, *, anew: bool = False) -> Collection:
        """With `anew`, nothing of the old version is kept."""
        if change.alters_records:  # The check reads the whole file, which is too slow for every click that teaches.
            self.check()
        with self._database.write() as db:
            old = _collection(db, name)
            check_change(old, change)
            if anew:
                _delete(db, name)
            gone = [(name, id) for id in (*change.removed, *(document.id for document in change.documents))]
            db.executemany("DELETE FROM documents WHERE collection = ? AND id = ?", gone)
            db.executemany("DELETE FROM nodes WHERE collection = ? AND parent = ?", gone)
            db.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", _rows(name, change.documents))
            db.executemany("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?)", _node_rows(name, change.documents))
            if change.graph:
                graph.apply(db, name, change.graph)
            count = db.execute("SELECT count(*) FROM documents WHERE collection = ?", [name]).fetchone()[0]
            children = db.execute("SELECT count(*) FROM nodes WHERE collection = ?", [name]).fetchone()[0]
            learned = (old.examples if old and not anew else 0) + examples.apply(db, name, change)
            new = revised(name, old, change, new_version(), count, children, learned, graph.table_rows(db, name))
            if new.examples_version == new.version:
                examples.log(db, new, change)
            row = astuple(new)
            db.execute(f"INSERT OR REPLACE INTO collections VALUES ({', '.join('?' * len(row))})", row)
        return new

    def delete(self, name: str) -> None:
        self.check()
        with self._database.write() as db:
            _delete(db, name)
        with self._lock:
            self._loaded.pop(name, None)

    def has_held(self, name: str) -> bool:
        return self.open(name) is not None

    def writable(self) -> bool:
        return not self._database.read_only()

    def check(self) -> None:
        """Raises if the store is damaged. It runs before each write of records, which would make a rescue harder."""
        self._database.check()

    def describe(self) -> str:
        return str(self._database.path)

    def _warn_if_read_only(self) -> None:
        if (reason := self._database.read_only()) and reason != self._warned:
            logging.getLogger(__name__).warning("Warning: collections can be read, but not changed. %s", reason)
        self._warned = reason


def _delete(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM collections WHERE name = ?", [name])
    db.execute("DELETE FROM documents WHERE collection = ?", [name])
    db.execute("DELETE FROM nodes WHERE collection = ?", [name])
    graph.delete(db, name)
    examples.delete(db, name)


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
