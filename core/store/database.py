"""A versioned SQLite file: numbered migrations, transactions, and errors fit to show."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from core.errors import StoreError

BUSY_SECONDS = 120


class Database:
    """`migrations[n]` is the SQL that turns format n into format n + 1. Released ones are never edited."""

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path = path
        self._migrations = migrations
        self._shared: sqlite3.Connection | None = None
        self._lock = RLock()

    def connect(self) -> sqlite3.Connection:
        """A new connection, to a file that is at the current format."""
        with self.errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            try:
                if self._format(connection) < len(self._migrations):
                    self._migrate(connection)
            except BaseException:
                connection.close()
                raise
            return connection

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """The shared connection, for short reads."""
        with self._lock, self.errors():
            self._shared = self._shared or self.connect()
            yield self._shared

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """A transaction on a connection of its own, so that readers never wait for it.

        Without `durable`, a power cut may lose the last commits, but can't damage the file.
        """
        with self.read():  # While one connection stays open, closing another doesn't force a checkpoint.
            connection = self.connect()
        try:
            with self.errors():
                connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                connection.execute("PRAGMA journal_size_limit = 16777216")
                connection.execute("BEGIN IMMEDIATE")
                yield connection
                connection.execute("COMMIT")
        finally:
            connection.close()

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Can't use {self.path}: {error.strerror}. Check PLANSCOPE_HOME.") from error
        except sqlite3.DatabaseError as error:
            raise StoreError(self._describe(error)) from error

    def _describe(self, error: sqlite3.DatabaseError) -> str:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                return f"{self.path} is damaged and was left as it is. Restore a backup, or move it aside."
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return f"Can't write {self.path} ({error}); is the disk full? Nothing was changed."
            case sqlite3.SQLITE_BUSY:
                return f"Another program has been writing {self.path} for {BUSY_SECONDS} s. Try again when it ends."
        return f"Can't use {self.path}: {error}. Nothing was changed."

    def _format(self, connection: sqlite3.Connection) -> int:
        found: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if found > len(self._migrations):
            raise StoreError(
                f"{self.path} has format {found}, and this Planscope reads up to {len(self._migrations)}. "
                "It was left as it is. Upgrade Planscope to open it."
            )
        return found

    def _migrate(self, connection: sqlite3.Connection) -> None:
        _use_write_ahead_log(connection)
        connection.execute("BEGIN IMMEDIATE")
        for script in self._migrations[self._format(connection) :]:
            for statement in script.split(";"):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(self._migrations)}")
        connection.execute("COMMIT")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """SQLite's busy timeout doesn't cover this switch, and two first imports can meet at it."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
