"""Label files that were uploaded for a collection, each with the user's choice of columns."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from core.errors import InputError
from core.history.visitor import Visitor
from core.store.database import Database


class LabelSheet(NamedTuple):
    """`columns` maps a header to the field that the user chose for it; "" leaves the column out."""

    name: str
    data: bytes
    columns: dict[str, str]


class LabelSheets:
    def __init__(self, database: Database, visitor: Visitor) -> None:
        self._database = database
        self._visitor = visitor

    def names(self, collection: str) -> list[str]:
        """Newest first."""
        self._visitor.must_be_trusted("read label files")
        query = "SELECT name FROM label_sheets WHERE collection = ? ORDER BY rowid DESC"
        with self._database.read() as db:
            return [name for (name,) in db.execute(query, [collection])]

    def open(self, collection: str, name: str) -> LabelSheet:
        self._visitor.must_be_trusted("read label files")
        query = "SELECT data, columns FROM label_sheets WHERE collection = ? AND name = ?"
        with self._database.read() as db:
            rows = db.execute(query, [collection, name]).fetchall()
        if not rows:
            raise InputError(f"The collection {collection!r} has no label file {name!r}. It may have been removed.")
        return LabelSheet(name, rows[0][0], json.loads(rows[0][1]))

    def add(self, collection: str, name: str, data: bytes) -> str:
        """Keep the file, and return the name that it is kept under. No other file is ever written over."""
        taken, (stem, dot, suffix) = self.names(collection), name.rpartition(".")
        number = 1
        while name in taken and self.open(collection, name).data != data:
            number += 1
            name = f"{stem} ({number}).{suffix}" if dot else f"{suffix} ({number})"
        with self._database.write() as db:
            db.execute("INSERT OR IGNORE INTO label_sheets VALUES (?, ?, '{}', ?)", [collection, name, data])
        return name

    def set_columns(self, collection: str, name: str, columns: Mapping[str, str]) -> None:
        self._visitor.must_be_trusted("change label files")
        with self._database.write() as db:
            row = [json.dumps(dict(columns)), collection, name]
            db.execute("UPDATE label_sheets SET columns = ? WHERE collection = ? AND name = ?", row)

    def delete(self, collection: str, name: str) -> None:
        self._visitor.must_be_trusted("change label files")
        with self._database.write() as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("DELETE FROM label_sheets WHERE collection = ? AND name = ?", [collection, name])
