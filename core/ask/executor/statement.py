"""SQL for DuckDB over a collection's columns. Names are quoted and values are bound, so neither can become code."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from core.ask.schema import EntityType, RowSet
from core.ask.schema.joins import Hop, Join
from core.records.columns import Array

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SHOWN_CHARS = 200
_BOUND = re.compile(r"\$(v\d+)")


@cache
def _database() -> "DuckDBPyConnection":
    """It holds no data and touches no file. Each query gets a connection of its own, with the columns that it names."""
    import duckdb

    sealed = {"enable_external_access": False, "python_enable_replacements": False, "temp_directory": ""}
    return duckdb.connect(config=sealed)  # type: ignore[arg-type]


class _Names:
    """DuckDB ignores letter case in names, so each thing gets one that differs by more."""

    def __init__(self) -> None:
        self._given: dict[object, str] = {}

    def of(self, thing: object, wanted: str) -> str:
        if thing not in self._given:
            taken = {name.lower() for name in self._given.values()}
            options = (f"{wanted} {n}" if n > 1 else wanted for n in range(1, len(taken) + 2))
            self._given[thing] = next(name for name in options if name.lower() not in taken)
        return self._given[thing]


class Relation:
    """One use of a table in a query. `source` goes after FROM or JOIN."""

    def __init__(self, table: str, alias: str, columns: dict[str, Array], names: _Names) -> None:
        self.source = _quoted(table) if alias == table else f"{_quoted(table)} AS {_quoted(alias)}"
        self._alias, self._columns, self._names = alias, columns, names

    def column(self, name: str, values: Array) -> str:
        self._columns[given := self._names.of(name, name)] = values
        return f"{_quoted(self._alias)}.{_quoted(given)}"


class Alias:
    """The rows of a type. A name that has "#" is a column of whole numbers, which join and group faster than texts."""

    def __init__(self, type: EntityType, relation: Relation) -> None:
        self.type, self.source, self._column = type, relation.source, relation.column
        self.row = relation.column("#row", type.row_numbers)

    def value(self, name: str) -> str:
        attribute = self.type.attributes[name]
        return self._column(name, attribute.numbers if attribute.kind == "number" else attribute.cells)

    def as_stored(self, name: str) -> str:
        """A number in its own row's unit."""
        return self._column(f"{name} as stored", self.type.attributes[name].column)

    def number(self, name: str) -> str:
        attribute = self.type.attributes[name]
        return self.value(name) if attribute.kind == "number" else self._column(f"{name} as number", attribute.numbers)

    def code(self, name: str) -> str:
        """Equal where the values are."""
        attribute = self.type.attributes[name]
        return self.value(name) if attribute.kind == "number" else self._column(f"{name}#", attribute.codes)

    def pointer(self, join: Join) -> str:
        """The row that a foreign key refers to."""
        return self._column(f"{join.relation}#row", join.pairs[1])


class Statement:
    """Gathers the tables, columns and values that some SQL names while it is written, and then runs it."""

    def __init__(self) -> None:
        self._tables: dict[str, tuple[dict[str, Array], _Names]] = {}
        self._names = _Names()
        self._values: dict[str, object] = {}

    def bind(self, value: object) -> str:
        self._values[name := f"v{len(self._values) + 1}"] = value
        return f"${name}"

    def one_of(self, expression: str, values: list[Any]) -> str:
        if len(values) > 8:
            return f"{expression} IN (SELECT unnest({self.bind(values)}))"
        if len(values) == 1:
            return f"{expression} = {self.bind(values[0])}"
        return f"{expression} IN ({', '.join(map(self.bind, values))})" if values else "false"

    def relation(self, thing: object, name: str) -> Relation:
        """Each call gives another alias of the table that stands for `thing`."""
        table = self._names.of(thing, name)
        alias = self._names.of(object(), name) if table in self._tables else table
        return Relation(table, alias, *self._tables.setdefault(table, ({}, _Names())))

    def alias(self, type: EntityType) -> Alias:
        return Alias(type, self.relation(type, type.name))

    def edges(self, hop: Hop) -> tuple[str, str, str]:
        """The table of a join's edges, with its columns for the hop's start and end."""
        table = self.relation(hop.join, re.sub(r"\W", "_", hop.join.relation) + " edges")
        source, target = (table.column(*end) for end in zip(("source#row", "target#row"), hop.join.pairs, strict=True))
        return (table.source, source, target) if hop.forward else (table.source, target, source)

    def among(self, alias: Alias, rows: RowSet, name: str) -> str:
        table = self.relation(id(rows), name)
        return f"{alias.row} IN (SELECT {table.column('#row', rows.rows())} FROM {table.source})"

    def run(self, sql: str) -> list[Array]:
        """The result's columns."""
        with _database().cursor() as db:
            for name, (columns, _) in self._tables.items():
                if _quoted(name) in sql:
                    db.register(name, pa.table(columns))
            result = db.sql(sql, params=self._bound(sql)).to_arrow_table()
        return [column.combine_chunks() for column in result.columns]

    def shown(self, sql: str) -> str:
        return "\n".join([f"{sql};", *(f"-- ${k} = {repr(v)[:SHOWN_CHARS]}" for k, v in self._bound(sql).items())])

    def _bound(self, sql: str) -> dict[str, object]:
        used = set(_BOUND.findall(sql))
        return {name: value for name, value in self._values.items() if name in used}


def where(tests: list[str], before: str = "\n") -> str:
    return f"{before}WHERE {' AND '.join(tests)}" if tests else ""


def all_of(tests: list[str]) -> str:
    return f"({' AND '.join(tests)})" if len(tests) > 1 else tests[0] if tests else "true"


def any_of(tests: list[str]) -> str:
    return f"({' OR '.join(tests)})" if len(tests) > 1 else tests[0] if tests else "false"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
