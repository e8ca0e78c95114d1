"""The format of history.db. Released migrations are never edited: a change is a new entry."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from core.store.database import Database

# Times are ISO 8601 in UTC, so they sort as text. AUTOINCREMENT keeps a deleted run's number from being used again.
# `result` is JSON, deflated. Feedback outlives its run.
MIGRATIONS = [
    """
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        created TEXT NOT NULL,
        owner TEXT NOT NULL,
        pipeline TEXT NOT NULL,
        collection TEXT NOT NULL,
        revision INTEGER NOT NULL,
        reasoner TEXT NOT NULL,
        query TEXT NOT NULL,
        answer TEXT NOT NULL,
        confidence REAL NOT NULL,
        elapsed_ms REAL NOT NULL,
        tokens INTEGER NOT NULL,
        dismissed INTEGER NOT NULL DEFAULT 0,
        searched TEXT NOT NULL,
        stages TEXT NOT NULL,
        result BLOB NOT NULL
    );
    CREATE INDEX runs_by_time ON runs (created);
    CREATE INDEX runs_by_owner ON runs (owner);
    CREATE TABLE feedback (
        run_id INTEGER PRIMARY KEY,
        created TEXT NOT NULL,
        author TEXT NOT NULL,
        pipeline TEXT NOT NULL,
        collection TEXT NOT NULL,
        verdict TEXT NOT NULL,
        note TEXT NOT NULL,
        label TEXT NOT NULL,
        given TEXT NOT NULL
    );
    CREATE TABLE presets (
        collection TEXT NOT NULL,
        name TEXT NOT NULL COLLATE NOCASE,
        created TEXT NOT NULL,
        active INTEGER NOT NULL,
        options TEXT NOT NULL,
        note TEXT NOT NULL,
        PRIMARY KEY (collection, name)
    );
    CREATE UNIQUE INDEX one_active_preset ON presets (collection) WHERE active
    """,
    """
    ALTER TABLE runs ADD COLUMN origin TEXT NOT NULL DEFAULT '';
    ALTER TABLE runs ADD COLUMN conditions TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE feedback ADD COLUMN conditions TEXT NOT NULL DEFAULT '{}';
    CREATE TABLE label_sheets (
        collection TEXT NOT NULL,
        name TEXT NOT NULL,
        columns TEXT NOT NULL,
        data BLOB NOT NULL,
        PRIMARY KEY (collection, name)
    )
    """,
    """
    CREATE TABLE overrides (
        id TEXT PRIMARY KEY,
        created TEXT NOT NULL,
        query TEXT NOT NULL,
        collection TEXT NOT NULL,
        shortfall REAL NOT NULL
    )
    """,
]


def history_database(home: Path) -> Database:
    return Database(home / "history.db", MIGRATIONS)


def timestamp(days_ago: int = 0) -> str:
    return (datetime.now(UTC) - timedelta(days=days_ago)).isoformat(timespec="seconds")
