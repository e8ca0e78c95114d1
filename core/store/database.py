"""A versioned SQLite file: numbered migrations, transactions, and errors fit to show."""

import sqlite3
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock

from core.errors import ReadOnlyStore, StoreError
from core.files import replacing
from core.store import wal

BUSY_SECONDS = 120
SPARE_CONNECTIONS = 8
_CANT_WRITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


class Database:
    """`migrations[n]` is the SQL that turns format n into format n + 1. Released ones are never edited.

    A migration is split at every semicolon, so it can hold none in a comment, a string or a trigger.
    A file that can't be written, for want of room or of permission, can still be read.
    """

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path = path
        self._migrations = migrations
        self._shared: sqlite3.Connection | None = None
        self._address = wal.address(path)
        self._read_only = ""
        self._file: tuple[object, ...] | None = None
        self._spare: deque[sqlite3.Connection] = deque(maxlen=SPARE_CONNECTIONS)
        self._lock = RLock()
        self._checkpoint_due = False

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """The shared connection, for short reads."""
        with self._lock, self.errors():
            # While a program runs, its file may be removed, restored from a backup, or upgraded by a newer one.
            if self._shared is None or self._file != self._identity():
                self._shared, self._spare = None, deque(maxlen=SPARE_CONNECTIONS)
                self._shared, self._file = self._open(), self._identity()
            self._known(self._shared.execute("PRAGMA user_version").fetchone()[0])
            yield self._shared

    def read_only(self) -> str:
        """Why the file can only be read, or "" if it could be written when it was opened."""
        with self.read():
            return self._read_only

    def snapshot(self) -> "Snapshot":
        with self.read():
            connection = self._spare.pop() if self._spare else _connect(self._address)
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
        with self._lock:
            if self._read_only and not wal.unwritable(self.path):  # There may be room by now.
                self._shared = None
            with self.read():  # While one connection stays open, closing another doesn't force a checkpoint.
                if self._read_only:
                    raise ReadOnlyStore(self._read_only)
                connection = _connect(self._address)
        with closing(connection), self.errors():
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute(f"PRAGMA journal_size_limit = {wal.KEPT_BYTES}")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")
            self._checkpoint_due |= durable or wal.log_size(self.path) > wal.KEPT_BYTES
            self.checkpoint_if_due(connection)

    def checkpoint_if_due(self, idle: sqlite3.Connection) -> None:
        """Only a write makes one due, so a program that just reads never runs one."""
        if self._checkpoint_due:
            self._checkpoint_due = not wal.checkpoint(self.path, idle)

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Can't use {self.path}: {error.strerror}. Check PLANSCOPE_HOME.") from error
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.DatabaseError) -> StoreError:
        code = _code(error)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith("Could not decode"):
            return self.damaged()
        if code in _CANT_WRITE and (blocked := self._not_permitted()):
            return ReadOnlyStore(blocked)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return StoreError(f"Can't write {self.path} ({error}); is the disk full? Nothing was changed.")
        if code == sqlite3.SQLITE_BUSY:
            return StoreError(f"Another program has been writing {self.path} for {BUSY_SECONDS} s. Try again later.")
        return StoreError(f"Can't use {self.path}: {error}. Nothing was changed.")

    def _not_permitted(self) -> str:
        names = [str(one) for one in wal.unwritable(self.path)]
        are, them = ("is", "it") if len(names) == 1 else ("are", "them")
        return f"{', '.join(names)} {are} read-only. Make {them} writable, or set PLANSCOPE_HOME." if names else ""

    def _open(self) -> sqlite3.Connection:
        """A connection to the file at the current format. It settles the address that further ones use."""
        if not self.path.exists():
            self._create()
        if not self.path.stat().st_size:  # SQLite would take it for a new database, and delete its log.
            raise self.damaged()
        wal.mend_permissions(self.path)
        self._address, self._read_only = wal.address(self.path), self._not_permitted()
        if not self._read_only:
            try:
                return self._migrated(_connect(self._address))
            except sqlite3.OperationalError as error:
                if _code(error) not in _CANT_WRITE:
                    raise
                self._read_only = str(self._explained(error))
        self._address = wal.reading_address(self.path)
        if self._format(original := _connect(self._address)) == len(self._migrations):
            return original
        self._address = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared"  # An older format is upgraded in a copy.
        with closing(original):
            original.backup(copy := _connect(self._address))
        return self._migrated(copy)

    def _create(self) -> None:
        """The file appears with its tables, so an empty one can only be damage. Two first imports can meet here."""
        from filelock import FileLock

        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_name(".lock")):
            if self.path.exists():
                return
            with replacing(self.path) as draft, closing(self._migrated(_connect(wal.address(draft)))) as new:
                new.execute("PRAGMA journal_mode = WAL").fetchall()
                for stale in wal.log_files(self.path):  # Of a database that was moved aside without them.
                    stale.unlink(missing_ok=True)

    def _identity(self) -> tuple[object, ...] | None:
        """A connection that only reads may not notice another program's writes, so then they count as a new file."""
        with suppress(FileNotFoundError):
            status = self.path.stat()
            if self._read_only:
                return status.st_ino, status.st_mtime_ns, wal.log_size(self.path), wal.unwritable(self.path)
            return status.st_dev, status.st_ino, status.st_size > 0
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

    def _migrated(self, connection: sqlite3.Connection) -> sqlite3.Connection:
        try:
            if self._format(connection) < len(self._migrations):
                connection.execute("BEGIN IMMEDIATE")
                for script in self._migrations[self._format(connection) :]:
                    for statement in script.split(";"):
                        connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {len(self._migrations)}")
                connection.execute("COMMIT")
        except BaseException:
            connection.close()
            raise
        return connection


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
            self._database.checkpoint_if_due(self._connection)  # An import's own snapshot holds its commit in the log.
            self._spare.append(self._connection)

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """Decode rows inside the block: SQLite checks its pages' structure, but not the values in them."""
        with self._lock, self._database.errors():
            try:
                yield self._connection
            except (ValueError, TypeError) as error:
                raise self._database.damaged() from error


def _connect(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
    connection.execute("PRAGMA wal_autocheckpoint = 0")  # `wal.checkpoint` does it safely.
    return connection


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
