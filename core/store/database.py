"""A versioned SQLite file: numbered migrations, transactions, and errors fit to show."""

import sqlite3
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock

from core.errors import StoreError

BUSY_SECONDS = 120
SPARE_CONNECTIONS = 8


class Database:
    """`migrations[n]` is the SQL that turns format n into format n + 1. Released ones are never edited.

    A migration is split at every semicolon, so it can hold none in a comment, a string or a trigger.
    """

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path = path
        self._migrations = migrations
        self._shared: sqlite3.Connection | None = None
        self._file: tuple[int, int] | None = None
        self._spare: deque[sqlite3.Connection] = deque(maxlen=SPARE_CONNECTIONS)
        self._lock = RLock()

    def _connect(self) -> sqlite3.Connection:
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
            # While a program runs, its file may be removed, restored from a backup, or upgraded by a newer one.
            if self._shared is None or self._file != self._identity():
                self._shared, self._spare = None, deque(maxlen=SPARE_CONNECTIONS)
                self._shared, self._file = self._connect(), self._identity()
            self._known(self._shared.execute("PRAGMA user_version").fetchone()[0])
            yield self._shared

    def snapshot(self) -> "Snapshot":
        with self.read():
            connection = self._spare.pop() if self._spare else self._connect()
            connection.execute("BEGIN")
            return Snapshot(self, connection, self._spare)

    def check(self) -> None:
        """Raises if any page of the file is damaged. It reads them all."""
        with self.snapshot().read() as db:
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise self.damaged()

    def damaged(self) -> StoreError:
        return StoreError(
            f"{self.path} is damaged and was left as it is. Stop Planscope, then restore a backup or move it aside."
        )

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """A transaction on a connection of its own, so that readers never wait for it.

        Without `durable`, a power cut may lose the last commits, but can't damage the file.
        """
        with self.read():  # While one connection stays open, closing another doesn't force a checkpoint.
            connection = self._connect()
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
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.DatabaseError) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith("Could not decode"):
            return self.damaged()
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return StoreError(f"Can't write {self.path} ({error}); is the disk full? Nothing was changed.")
        if code == sqlite3.SQLITE_BUSY:
            return StoreError(f"Another program has been writing {self.path} for {BUSY_SECONDS} s. Try again later.")
        return StoreError(f"Can't use {self.path}: {error}. Nothing was changed.")

    def _identity(self) -> tuple[int, int] | None:
        with suppress(FileNotFoundError):
            status = self.path.stat()
            return status.st_dev, status.st_ino
        return None

    def _format(self, connection: sqlite3.Connection) -> int:
        query = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        found, tables = connection.execute(query).fetchone()
        if found < 0 or (tables and not found):
            raise StoreError(
                f"{self.path} is not Planscope's and was left as it is. Set PLANSCOPE_HOME to another folder."
            )
        return self._known(found)

    def _known(self, found: int) -> int:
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


class Snapshot:
    """The file as it was at this snapshot's first read.

    It ends when nothing refers to it. Until then the write-ahead log can only grow, so keep none between requests.
    """

    def __init__(self, database: Database, connection: sqlite3.Connection, spare: deque[sqlite3.Connection]) -> None:
        self._database = database
        self._connection = connection
        self._spare = spare
        self._lock = RLock()

    def __del__(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()
            # What was written meanwhile could not leave the log. With nothing to move, this takes microseconds.
            self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            self._spare.append(self._connection)

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """Decode rows inside the block: SQLite checks its pages' structure, but not the values in them."""
        with self._lock, self._database.errors():
            try:
                yield self._connection
            except (ValueError, TypeError) as error:
                raise self._database.damaged() from error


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
