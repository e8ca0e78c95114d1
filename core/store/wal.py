"""SQLite's write-ahead log: the `-wal` and `-shm` files beside a database, and what they need."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

KEPT_BYTES = 4 * 1024 * 1024


def log_files(path: Path) -> tuple[Path, Path]:
    return path.with_name(f"{path.name}-wal"), path.with_name(f"{path.name}-shm")


def log_size(path: Path) -> int:
    try:
        return log_files(path)[0].stat().st_size
    except FileNotFoundError:
        return 0


def unwritable(path: Path) -> list[Path]:
    """Which of the database, its log files and their folder are in the way of a write."""
    return [one for one in (path, *log_files(path), path.parent) if not os.access(one, os.W_OK) and one.exists()]


def mend_permissions(path: Path) -> None:
    """Log files get the database's permissions when they are made, and keep them after it is writable again."""
    if path not in (blocked := unwritable(path)):
        for file in set(blocked).intersection(log_files(path)):
            with suppress(OSError):
                shutil.copymode(path, file)


def address(path: Path) -> str:
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}"


def reading_address(path: Path) -> str:
    """Opens the database with no write to any file. With no log, there is no writer to take turns with."""
    shared = log_size(path) or all(file.exists() for file in log_files(path))
    return f"{address(path)}?{'mode=ro&readonly_shm=1' if shared else 'immutable=1'}"


def checkpoint(path: Path, idle: sqlite3.Connection) -> bool:
    """Move the log into the database, and say whether all of it went: a reader holds back what is newer than its view.

    In SQLite up to 3.51.2, a checkpoint that races a commit can damage the file. So this one holds the write lock.
    """
    existing = f"{address(path)}?mode=rw"
    with suppress(sqlite3.Error), closing(sqlite3.connect(existing, 0, isolation_level=None, uri=True)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        busy, written, moved = idle.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()[0]
        return bool(not busy and written == moved)
    return False
