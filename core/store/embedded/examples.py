"""Examples in the embedded store, with a short log of which ones each write changed."""

import json
import sqlite3
from collections.abc import Sequence

import numpy as np

from core.store.base import Change, Collection, Document

SCHEMA = """
ALTER TABLE collections ADD COLUMN examples INTEGER NOT NULL DEFAULT 0;
ALTER TABLE collections ADD COLUMN records_version TEXT NOT NULL DEFAULT '';
ALTER TABLE collections ADD COLUMN examples_version TEXT NOT NULL DEFAULT '';
UPDATE collections SET records_version = version;
CREATE TABLE examples (
    position INTEGER PRIMARY KEY, collection TEXT NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL,
    payload TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (collection, id)
);
CREATE TABLE example_writes (
    collection TEXT NOT NULL, revision INTEGER NOT NULL, version TEXT NOT NULL, ids TEXT NOT NULL,
    PRIMARY KEY (collection, revision)
);
"""
LOGGED_WRITES = 100  # A reader that is further behind reads all the examples again.


def apply(db: sqlite3.Connection, name: str, change: Change) -> int:
    """Write the change's examples, and return by how many their number grew."""
    gone = db.executemany(
        "DELETE FROM examples WHERE collection = ? AND id = ?", [(name, id) for id in change.example_ids]
    ).rowcount
    db.executemany(
        "INSERT INTO examples VALUES (NULL, ?, ?, ?, ?, ?)",
        ((name, d.id, d.text, json.dumps(d.payload), np.asarray(d.vector, "<f4").tobytes()) for d in change.examples),
    )
    return len(change.examples) - gone


def log(db: sqlite3.Connection, new: Collection, change: Change) -> None:
    row = new.name, new.revision, new.version, json.dumps(change.example_ids)
    db.execute("INSERT INTO example_writes VALUES (?, ?, ?, ?)", row)
    db.execute(
        "DELETE FROM example_writes WHERE collection = ?1 AND revision <= "
        "(SELECT revision FROM example_writes WHERE collection = ?1 ORDER BY revision DESC LIMIT 1 OFFSET ?2)",
        [new.name, LOGGED_WRITES],
    )


def read(db: sqlite3.Connection, name: str, ids: Sequence[str] | None) -> list[Document]:
    query, values = "SELECT position, id, text, payload, vector FROM examples WHERE collection = ?", [name]
    if ids is not None:
        query, values = f"{query} AND id IN (SELECT value FROM json_each(?))", [name, json.dumps(list(ids))]
    return [
        Document(id, text, (), json.loads(payload), vector=np.frombuffer(vector, "<f4"))
        for _, id, text, payload, vector in sorted(db.execute(query, values))  # SQLite would sort them on disk.
    ]


def changed(db: sqlite3.Connection, name: str, since: str) -> set[str] | None:
    start = db.execute("SELECT revision FROM example_writes WHERE collection = ? AND version = ?", [name, since])
    if (row := start.fetchone()) is None:
        return None
    later = db.execute("SELECT ids FROM example_writes WHERE collection = ? AND revision > ?", [name, row[0]])
    return {id for (ids,) in later for id in json.loads(ids)}


def delete(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM examples WHERE collection = ?", [name])
    db.execute("DELETE FROM example_writes WHERE collection = ?", [name])
