"""What each collection's last import replaced, kept on the local disk so that it can be undone."""

import json
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.language.lists import listed
from core.records.edits import edited_fields, marked
from core.records.example import Example
from core.records.tool import Tool
from core.records.workflow import Workflow
from core.results import Frozen
from core.retrieval.indexing import Update
from core.services.workspace import Workspace
from core.store.base import Collection, Document, Index, Kind
from core.store.database import Database

MIGRATIONS = [
    """CREATE TABLE imports (
        store TEXT NOT NULL, collection TEXT NOT NULL, summary TEXT NOT NULL, version TEXT NOT NULL,
        entry TEXT NOT NULL, UNIQUE (store, collection)
    )"""
]


class LastImport(Frozen):
    """`version` is the collection's just after it."""

    collection: str
    summary: str
    version: str


class Entry(Frozen):
    """By id: the `records` and `examples` as they were, with None for those that the import added."""

    created: bool
    records: dict[str, tuple[dict[str, Any], list[str]] | None]
    examples: dict[str, dict[str, Any] | None]
    digests_after: dict[str, str]

    @classmethod
    def before(cls, update: Update, index: Index | None) -> "Entry":
        ids = [*update.removed, *(one.id for one in update.documents)]
        digests = index.digests(ids) if index else {}
        after = {one.id: one.digest() for one in update.documents}
        same = {id for id in after if after[id] == digests.get(id)}
        held = index.get([id for id in digests if id not in same]) if index else {}
        records = {id: (dict(one.payload), edited_fields(one)) for id, one in held.items()}
        taught = [*update.withdrawn, *(one.id for one in update.examples)]
        known = index.examples(taught) if index and taught else []
        return cls(
            created=index is None,
            records={id: records.get(id) for id in ids if id not in same},
            examples=dict.fromkeys(taught) | {one.id: Example.from_document(one).fields() for one in known},
            digests_after={id: digest for id, digest in after.items() if id not in same},
        )

    def reversal(self, index: Index) -> Update:
        """Refused if it would lose a later change to one of the records."""
        now = index.digests(list(self.records))
        if changed := [id for id in self.records if now.get(id) != self.digests_after.get(id)]:
            raise InputError(f"The last import can't be undone, as {listed(changed, limit=3)} changed after it.")
        return Update(
            [_document(index.collection.kind, *record) for record in self.records.values() if record],
            [id for id, record in self.records.items() if record is None],
            examples=[Example.from_fields(fields).document() for fields in self.examples.values() if fields],
            withdrawn=[id for id, fields in self.examples.items() if fields is None],
        )


def imports_database(home: Path) -> Database:
    return Database(home / "imports.db", MIGRATIONS)


class ImportLog:
    def __init__(self, workspace: Workspace) -> None:
        self._store = workspace.store
        self._database = workspace.shared("imports", lambda: imports_database(workspace.settings.home))

    def keep(self, after: Collection, summary: str, entry: Entry) -> None:
        text = json.dumps(dict(entry))
        with self._database.write() as db:
            row = [self._store.name, after.name, summary, after.version, text]
            db.execute("INSERT OR REPLACE INTO imports VALUES (?, ?, ?, ?, ?)", row)

    def last(self, collection: str | None) -> LastImport | None:
        """Into this collection, or into any."""
        row = self._select("collection, summary, version", collection)
        return LastImport(collection=row[0], summary=row[1], version=row[2]) if row else None

    def entry(self, collection: str) -> Entry | None:
        row = self._select("entry", collection)
        return Entry.model_validate(json.loads(row[0])) if row else None

    def forget(self, collection: str) -> None:
        if self.last(collection):
            with self._database.write() as db:
                db.execute("DELETE FROM imports WHERE store = ? AND collection = ?", [self._store.name, collection])

    def _select(self, columns: str, collection: str | None) -> Any:
        if not self._database.path.exists():  # Looking shouldn't make the file.
            return None
        query = f"SELECT {columns} FROM imports WHERE store = ? AND collection = coalesce(?, collection)"
        with self._database.read() as db:
            return db.execute(f"{query} ORDER BY rowid DESC", [self._store.name, collection]).fetchone()


def _document(kind: Kind, record: dict[str, Any], edited: list[str]) -> Document:
    return marked((Workflow if kind == "workflows" else Tool).model_validate(record).document(), edited)
