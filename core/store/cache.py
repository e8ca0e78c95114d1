"""A bounded cache on the local disk for what is slow or costly to make again: model replies and vectors."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from core.errors import StoreError
from core.store.database import Database

MIGRATIONS = ["CREATE TABLE entries (key TEXT NOT NULL UNIQUE, value BLOB NOT NULL)"]


def cache_key(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).hexdigest()


class DiskCache:
    """The oldest entries go first. A cache that can't be read or written costs time, never a request."""

    def __init__(self, home: Path, capacity: int = 200_000) -> None:
        self._database = Database(home / "cache.db", MIGRATIONS)
        self._capacity = capacity

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        with suppress(StoreError), self._database.read() as db:
            query = "SELECT key, value FROM entries WHERE key IN (SELECT value FROM json_each(?))"
            return dict(db.execute(query, [json.dumps(list(keys))]))
        return {}

    def put(self, entries: Mapping[str, bytes]) -> None:
        with suppress(StoreError), self._database.write(durable=False) as db:
            db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", entries.items())
            db.execute("DELETE FROM entries WHERE rowid <= (SELECT max(rowid) FROM entries) - ?", [self._capacity])
