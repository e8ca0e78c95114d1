"""A table of rows of one type, kept as columns, and its rows seen as entities."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import StoreError
from core.records.columns import Array, Positions, as_text, codes, column_of, constant, stacked, taken
from core.records.graph import BY_LABEL, UNNAMED, Entity, Origin, Value
from core.store.graph import StoredTable

# No attribute's name has a "#".
FILE, LINE = "#file", "#line"
UNIT_OF = "#unit "
"""Before an attribute's name: each row's unit, where the rows differ in it."""
_BY_CONTENT = re.compile(r"\w+:#[0-9a-f]{16}:\d+\+*")  # The id that format 1 gave a row with none of its own.


@dataclass(frozen=True, eq=False)
class Table:
    """`key` is the column whose values identify rows, if there is one. `label` are the columns that name a row.

    `foreign_keys` are the user's own choices: for a column, "table.column" that it refers to, or "" for none.
    """

    name: str
    columns: Mapping[str, Array]
    key: str = ""
    label: tuple[str, ...] = ()
    units: Mapping[str, str] = field(default_factory=dict)
    foreign_keys: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.columns[LINE])

    @property
    def attributes(self) -> list[str]:
        return [name for name in self.columns if not name.startswith("#")]

    @cached_property
    def has_id(self) -> np.typing.NDArray[np.bool_]:
        """The rows that their key identifies. Where sheets repeat a key, it is the first row's."""
        if not self.key:
            return np.zeros(len(self), bool)
        at = codes(self.columns[self.key])
        if len(self.columns[self.key].dictionary) == len(self):
            return at >= 0
        first = np.zeros(len(self), bool)
        first[np.unique(at, return_index=True)[1]] = True
        return first & (at >= 0)

    def take(self, rows: Positions) -> "Table":
        """Those rows, without the columns that they leave empty."""
        columns = {name: taken(column, rows) for name, column in self.columns.items()}
        return replace(self, columns=columns).without_empty_columns()

    def without_empty_columns(self) -> "Table":
        kept = {name: one for name, one in self.columns.items() if name in (FILE, LINE) or one.null_count < len(one)}
        return replace(
            self,
            columns=kept,
            key=self.key if self.key in kept else "",
            label=tuple(name for name in self.label if name in kept),
            units={name: unit for name, unit in self.units.items() if name in kept},
        )

    def labels(self, rows: Positions) -> Array:
        """What answers call the rows: a name, or else the key, or else the type and the row's number."""
        options = []
        if self.label:
            parts = [as_text(self.columns[name].take(rows)) for name in self.label]
            options = [pc.binary_join_element_wise(*parts, " "), *parts] if len(parts) > 1 else parts
        if self.key:
            options.append(as_text(self.columns[self.key].take(rows)))
        if options and not options[0].null_count:
            return options[0]
        return pc.coalesce(*options, pc.binary_join_element_wise(self.name, pa.array(rows + 1).cast(pa.string()), " "))

    def ids(self, rows: Positions) -> list[str]:
        keys = as_text(self.columns[self.key].take(rows)).to_pylist() if self.key else [None] * len(rows)
        own = zip(rows.tolist(), keys, self.has_id[rows].tolist(), strict=True)
        return [f"{self.name}:{key}" if has_id else f"{self.name}{UNNAMED}{row + 1}" for row, key, has_id in own]

    def edge_ends(self) -> list[str]:
        """What a stored edge calls each row."""
        rows = np.arange(len(self))
        own = zip(self.ids(rows), self.labels(rows).to_pylist(), self.has_id.tolist(), strict=True)
        return [id if has_id else f"{self.name}{BY_LABEL}{label}" for id, label, has_id in own]

    def cells(self, rows: Positions) -> list[dict[str, Value]]:
        """Each row's filled cells, by column."""
        listed = [column.take(rows).to_pylist() for column in self.columns.values()]
        return [
            {name: _value(cell) for name, cell in zip(self.columns, row, strict=True) if cell is not None}
            for row in zip(*listed, strict=True)
        ]

    def entities(self, rows: Positions) -> list[Entity]:
        """The key becomes an alias, and a name the label. Neither is also an attribute."""
        shown = [name for name in self.attributes if name != self.key and (name,) != self.label]
        entities = []
        for id, label, cells in zip(self.ids(rows), self.labels(rows).to_pylist(), self.cells(rows), strict=True):
            attributes = {name: cells[name] for name in shown if name in cells}
            units = {name: unit for name in attributes if (unit := cells.get(UNIT_OF + name, self.units.get(name)))}
            key = cells.get(self.key, label)
            origin = Origin.model_validate({"file": cells.get(FILE, ""), "line": cells.get(LINE)})
            own = {"aliases": (key,) if key != label else (), "attributes": attributes, "units": units}
            entities.append(Entity(id=id, type=self.name, label=label, origins=(origin,), **own))
        return entities

    def stored(self) -> StoredTable:
        """An Arrow IPC file, followed by its CRC-32."""
        about = {"key": self.key, "label": self.label, "units": self.units, "foreign_keys": self.foreign_keys}
        table = pa.table(dict(self.columns), metadata={"planscope": json.dumps(about, sort_keys=True)})
        sink = pa.BufferOutputStream()
        with pa.ipc.new_file(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
            writer.write_table(table)
        data = sink.getvalue()
        return StoredTable(self.name, len(self), b"".join([data, zlib.crc32(data).to_bytes(4)]))

    @classmethod
    def from_stored(cls, stored: StoredTable) -> "Table":
        data = memoryview(stored.data)[:-4]
        if zlib.crc32(data).to_bytes(4) != stored.data[-4:]:
            raise StoreError(
                f"The stored table {stored.name!r} is damaged. Restore a backup, or delete its collection and import "
                "it again."
            )
        batch = pa.ipc.open_file(pa.py_buffer(data)).get_batch(0)
        about = json.loads(batch.schema.metadata[b"planscope"])
        columns = dict(zip(batch.schema.names, batch.columns, strict=True))
        return cls(stored.name, columns, about["key"], tuple(about["label"]), about["units"], about["foreign_keys"])


def stack(tables: Sequence[Table]) -> Table:
    """One table under another, with every column of each. The last one gives the key and the label."""
    if len(tables) == 1:
        return tables[0]
    columns, units = {}, {}
    for name in dict.fromkeys(name for table in tables for name in table.attributes):
        columns[name] = stacked([table.columns.get(name, pa.nulls(len(table))) for table in tables])
        holders = [table for table in tables if name in table.units]
        if holders:
            units[name] = max(holders, key=len).units[name]
        if any(table.units[name] != units[name] or UNIT_OF + name in table.columns for table in holders):
            each = [t.columns.get(UNIT_OF + name, constant(t.units.get(name), len(t))) for t in tables]
            columns[UNIT_OF + name] = stacked(each)
    columns[FILE] = stacked([table.columns[FILE] for table in tables])
    columns[LINE] = stacked([table.columns[LINE] for table in tables])
    chosen = {column: target for table in tables for column, target in table.foreign_keys.items()}
    return replace(tables[-1], columns=columns, units=units, foreign_keys=chosen)


def is_row(entity: Entity) -> bool:
    """Whether it was read from a table, as format 1 kept each row."""
    plain = not (entity.domain or entity.axis or entity.about) and entity.id.startswith(f"{entity.type}:")
    return plain and len(entity.origins) == 1 and entity.origins[0].line is not None and len(entity.aliases) < 2


def table_of(entities: Sequence[Entity]) -> Table:
    """Entities of one type as columns. Those that were rows get their key back."""
    type = entities[0].type
    values: dict[str, list[Value | None]] = {"label": [entity.label for entity in entities]}
    key, label = "", ("label",)
    names = list(dict.fromkeys(name for entity in entities for name in entity.attributes if name != "label"))
    if all(map(is_row, entities)):
        keys = [_key(entity) for entity in entities]
        if keys == values["label"]:
            key = "label"
        elif any(keys) and "id" not in names:
            key, values["id"] = "id", list(keys)
        elif all(entity.label.removeprefix(f"{type} ").isdigit() and _key(entity) is None for entity in entities):
            values, label = {}, ()  # type: ignore[assignment]
    units = {}
    for name in names:
        values[name] = [entity.attributes.get(name) for entity in entities]
        if held := Counter(entity.units[name] for entity in entities if name in entity.units):
            units[name] = held.most_common(1)[0][0]
        if len(held) > 1:
            values[UNIT_OF + name] = [entity.units.get(name) for entity in entities]
    values[FILE] = [_files(entity.origins) for entity in entities]
    values[LINE] = [entity.origins[0].line if entity.origins else None for entity in entities]
    return Table(type, {name: column_of(cells) for name, cells in values.items()}, key, label, units)


def in_file_order(entities: Iterable[Entity]) -> list[Entity]:
    return sorted(entities, key=lambda entity: (entity.origins[0].file, entity.origins[0].line or 0))


def _key(entity: Entity) -> str | None:
    return next(iter(entity.aliases), None) if _BY_CONTENT.fullmatch(entity.id) else entity.id.partition(":")[2]


def _files(origins: Sequence[Origin]) -> str:
    return "; ".join(dict.fromkeys(origin.file for origin in origins))


def _value(cell: int | float | str | list[str]) -> Value:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return tuple(cell) if isinstance(cell, list) else cell
