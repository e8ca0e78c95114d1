"""Named option values for a collection. The one in use overrides the settings; a request's options override it."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from core.errors import InputError
from core.history.database import timestamp
from core.history.visitor import Visitor
from core.results import Frozen
from core.store.base import collection_name
from core.store.database import Database

NO_PRESET = "none"
MAX_NAME_CHARS = 60


class Preset(Frozen):
    """`note` says what the values were tuned on."""

    name: str
    created: datetime
    active: bool
    options: dict[str, Any]
    note: str


class Presets:
    """Every read goes to the file, so that the command line and a running dashboard agree at once."""

    def __init__(self, database: Database, visitor: Visitor) -> None:
        self._database = database
        self._visitor = visitor

    def values(self, collection: str, name: str | None = None) -> dict[str, Any]:
        """The options of the named preset or, without a name, of the one in use. The name "none" gives none."""
        preset = self.active(collection) if name is None else self._named(collection, name)
        return preset.options if preset else {}

    def active(self, collection: str) -> Preset | None:
        return next(iter(self._select(collection, "active")), None)

    def find(self, collection: str, name: str) -> Preset | None:
        """The preset that saving under this name would replace."""
        return next(iter(self._select(collection, "name = ?", " ".join(name.split()))), None)

    def all(self, collection: str) -> list[Preset]:
        return self._select(collection, "true")

    def save(self, collection: str, name: str, options: Mapping[str, Any], note: str = "") -> None:
        """Store a preset, in place of any of that name, and put it to use."""
        self._visitor.must_be_trusted("change presets")
        collection, name = collection_name(collection), preset_name(name)
        with self._database.write() as db:
            db.execute("UPDATE presets SET active = 0 WHERE collection = ?", [collection])
            row = [collection, name, timestamp(), json.dumps(dict(options)), note]
            db.execute("INSERT OR REPLACE INTO presets VALUES (?, ?, ?, 1, ?, ?)", row)

    def use(self, collection: str, name: str) -> None:
        self._visitor.must_be_trusted("change presets")
        preset, collection = self._named(collection, name), collection_name(collection)
        with self._database.write() as db:
            db.execute("UPDATE presets SET active = 0 WHERE collection = ?", [collection])
            if preset:
                db.execute("UPDATE presets SET active = 1 WHERE collection = ? AND name = ?", [collection, preset.name])

    def delete(self, collection: str, name: str | None = None) -> None:
        """Remove one preset or, without a name, all of a collection's."""
        self._visitor.must_be_trusted("change presets")
        presets = self.all(collection) if name is None else [self._named(collection, preset_name(name))]
        if rows := [(collection_name(collection), preset.name) for preset in presets if preset]:
            with self._database.write() as db:
                db.executemany("DELETE FROM presets WHERE collection = ? AND name = ?", rows)

    def _named(self, collection: str, name: str) -> Preset | None:
        if name.strip().lower() == NO_PRESET:
            return None
        if found := self.find(collection, preset_name(name)):
            return found
        names = ", ".join(preset.name for preset in self.all(collection))
        choices = f"Its presets are: {names}." if names else "It has none; tuning makes them."
        raise InputError(f"The collection {collection!r} has no preset {name!r}. {choices}")

    def _select(self, collection: str, condition: str, *values: str) -> list[Preset]:
        if not self._database.path.exists():  # A request that only reads shouldn't make the file.
            return []
        query = f"SELECT name, created, active, options, note FROM presets WHERE collection = ? AND {condition}"
        with self._database.read() as db:
            rows = db.execute(f"{query} ORDER BY name", [collection_name(collection), *values]).fetchall()
        return [
            Preset(name=name, created=created, active=active, options=json.loads(options), note=note)
            for name, created, active, options, note in rows
        ]


def preset_name(name: str) -> str:
    """The name as it is stored."""
    tidy = " ".join(name.split())
    if not 0 < len(tidy) <= MAX_NAME_CHARS or not tidy.isprintable() or tidy.lower() == NO_PRESET:
        raise InputError(f"Give the preset a name of 1 to {MAX_NAME_CHARS} characters, other than {NO_PRESET!r}.")
    return tidy
