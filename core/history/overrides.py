"""The requests that someone sent elsewhere than the router would have. The router is refitted on them."""

from typing import NamedTuple

from core.history.database import timestamp
from core.history.visitor import Visitor
from core.records.example import example_id
from core.store.database import Database

KEPT = 500  # The newest. The refit solves a system of this size.


class Override(NamedTuple):
    """`shortfall` is how far the chosen collection's bid was below the best."""

    query: str
    collection: str
    shortfall: float


class Overrides:
    def __init__(self, database: Database, visitor: Visitor) -> None:
        self._database = database
        self._visitor = visitor

    def all(self) -> tuple[Override, ...]:
        if not self._database.path.exists():  # A request that only reads shouldn't make the file.
            return ()
        with self._database.read() as db:
            return tuple(map(Override._make, db.execute("SELECT query, collection, shortfall FROM overrides")))

    def add(self, override: Override) -> None:
        """In place of an earlier one for the same request."""
        self._visitor.must_be_trusted("teach the router")
        row = [example_id(override.query), timestamp(), *override]
        with self._database.write() as db:
            db.execute("INSERT OR REPLACE INTO overrides VALUES (?, ?, ?, ?, ?)", row)
            db.execute("DELETE FROM overrides WHERE rowid <= (SELECT max(rowid) FROM overrides) - ?", [KEPT])

    def forget(self, query: str) -> None:
        self._visitor.must_be_trusted("teach the router")
        with self._database.write() as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("DELETE FROM overrides WHERE id = ?", [example_id(query)])
