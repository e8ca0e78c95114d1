"""Labelled queries for plan, find or ask: JSON Lines, JSON, YAML, CSV or Excel."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from core import limits
from core.errors import InputError
from core.evaluation.labels import AskLabel, FindLabel, Label, LabelSet, PlanLabel, Value
from core.evaluation.names import Names
from core.language.dates import date_readings
from core.language.lists import listed
from core.readers.files.source import Source
from core.readers.label_columns import FIELDS, choose_columns, expectation, known_names, suggested_kind
from core.readers.structured.documents import Record, is_structured, read_records
from core.readers.tabular.cells import NO_VALUE, embedded_value, number_readings, plain_name, split_list
from core.readers.tabular.tables import Row, Table, read_tables
from core.store.base import Kind

MAX_LABELS = 20_000
_NOTHING = NO_VALUE - {"?", "tbd", "unknown"} | {"nothing", "no plan", "no answer", "(none)"}
_ARROW = re.compile(r"[-=]+>|[→>]")
_WHOLE_DATE = re.compile(r"\d+/\d+/\d+|(?=.*(?:\d{4}|[A-Za-z]))\w+[-., ]+\w+[-., ]+\d+")
"""A day, a month and a year, with no time. "1.2.10" is more likely a version."""


class CircularOrder(ValueError):
    """A label's edges make a workflow wait for itself."""


class _Cells(list[Any]):
    """One list that is spread over several columns, such as "Expected workflow" and "Expected workflow 2"."""


def kind_of(source: Source) -> Kind:
    """The kind of collection that the file's fields suggest."""
    if is_structured(source):
        return suggested_kind([key for record in _records(source)[:1] for key in record.fields])
    known = [name for kind in FIELDS for name in known_names(kind)]
    return suggested_kind([name for table in read_tables(source, known) for name in table.header])


def columns_of(source: Source, kind: Kind, mapping: Mapping[str, str]) -> dict[str, str]:
    """Every column or key of the file, with the field that it is read as, or "" if it is not read."""
    if is_structured(source):
        groups = [list(dict.fromkeys(key for record in _records(source) for key in record.fields))]
    else:
        groups = [list(table.header) for table in _tables(source, kind, mapping)]
    chosen = {name: field for headers in groups for name, field in choose_columns(headers, kind, mapping).items()}
    return {name: chosen.get(name, "") for headers in groups for name in headers}


def read_labels(source: Source, names: Names, mapping: Mapping[str, str] = {}) -> LabelSet:
    """The labels for the collection that `names` covers. Any fault stops the reading, and names its row.

    `mapping` holds the field that the user chose for a column; "" leaves the column out.
    """
    kind, notices = names.collection.kind, list[str]()
    columns = columns_of(source, kind, mapping)
    if unknown := [name for name in mapping if plain_name(name) not in map(plain_name, columns)]:
        raise InputError(f"{source.name} has no column {unknown[0]!r}. Its columns are: {', '.join(columns)}.")
    read = _structured_records if is_structured(source) else _sheet_records
    records = list(read(source, kind, mapping, notices))
    if not records:
        raise InputError(f"{source.name}: no labelled queries. Each needs a query and {expectation(kind)!r}.")
    if len(records) > MAX_LABELS:
        raise InputError(f"{source.name}: {len(records):,} labelled queries; the limit is {MAX_LABELS:,}.")
    labels, circular = [], []
    for position, record in enumerate(records, 1):
        fields = {"id": position, **record.fields}
        try:
            try:
                labels.append(make_label(fields, names))
            except CircularOrder:
                # In a sheet that is a slip. A program writes it for a plan that runs a workflow twice.
                if not is_structured(source):
                    raise
                circular.append(record.where)
                labels.append(make_label(fields | {"edges": None}, names))
        except (ValueError, InputError) as error:
            raise InputError(f"{record.where}: {str(error).removesuffix('.')}.") from None
    if circular:
        notices.append(f"The order goes round in a circle, and so is not used, at {listed(circular, limit=3)}.")
    used = tuple((name, field) for name, field in columns.items() if field)
    return LabelSet(source.name, tuple(labels), tuple(notices), used)


def make_label(fields: Mapping[str, Any], names: Names) -> Label:
    """A label from fields as people write them, or a `ValueError` that says what is wrong."""
    kind = names.collection.kind
    if not isinstance(fields.get("query"), str) or not fields["query"].strip():
        raise ValueError('there is no "query" with the request as text')
    if expectation(kind) not in fields:
        raise ValueError(f'there is no "{expectation(kind)}", which a label for a collection of {kind} needs')
    id, query = str(fields["id"]), limits.checked_query(fields["query"])
    if kind == "graph":
        return AskLabel(id=id, query=query, value=_value(fields["value"]))
    if kind == "tools":
        allowed = _ids(fields.get("allowed"), names) or None
        return FindLabel(id=id, query=query, relevant=_ids(fields["relevant"], names), allowed=allowed)
    workflows = _ids(fields["workflows"], names)
    also = tuple(own for own in _ids(fields.get("also"), names) if own not in workflows)
    return PlanLabel(id=id, query=query, workflows=workflows, edges=_edges(fields.get("edges"), names), also=also)


def typed_value(text: str) -> Value:
    """An expected value as typed: nothing, a number, a list or a name. Quotes keep a number or a comma as text."""
    text = text.strip()
    if text.lower() in _NOTHING:
        return None
    if len(text) > 1 and text[0] == text[-1] == '"' and text.count('"') == 2:
        return text[1:-1]
    # A site number keeps its leading zero.
    if (numbers := set(number_readings(text).values())) and not re.match(r"0\d", text):
        if len(numbers) > 1:
            return number_readings(text)["."]
        return numbers.pop()
    items = split_list(text)
    return tuple(items) if len(items) > 1 or isinstance(embedded_value(text), list) else text


def _records(source: Source) -> list[Record]:
    return read_records(source, "labels", "queries", "questions")


def _tables(source: Source, kind: Kind, mapping: Mapping[str, str]) -> list[Table]:
    return read_tables(source, [*known_names(kind), *mapping])


def _fields(cells: Mapping[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    """A record's values by field. A field that is spread over several columns gets them as `_Cells`."""
    values: dict[str, list[Any]] = {}
    for column, field in columns.items():
        values.setdefault(field, []).append(cells[column])
    return {field: found[0] if len(found) == 1 else _Cells(found) for field, found in values.items()}


def _structured_records(source: Source, kind: Kind, mapping: Mapping[str, str], notices: list[str]) -> Iterator[Record]:
    records = _records(source)
    columns = cache(lambda keys: choose_columns(keys, kind, mapping))
    # Exported feedback marks a verdict that was given under a filter or an edit.
    if conditional := sum(bool(record.fields.get("conditions")) for record in records):
        notices.append(f"{conditional:,} of the labels hold only under a filter or an edit, and were left out.")
    for record in records:
        if not record.fields.get("conditions"):
            yield Record(record.where, _fields(record.fields, columns(tuple(record.fields))))


def _sheet_records(source: Source, kind: Kind, mapping: Mapping[str, str], notices: list[str]) -> Iterator[Record]:
    needed = {"query", expectation(kind)}
    tables = {table: choose_columns(table.header, kind, mapping) for table in _tables(source, kind, mapping)}
    usable = {table: columns for table, columns in tables.items() if needed <= set(columns.values())}
    if tables and not usable:
        first = next(iter(tables))
        raise InputError(
            f"{first.name}, header row: labels for a collection of {kind} need the columns 'query' and "
            f"{expectation(kind)!r}, and this has {', '.join(map(repr, first.header[:12]))}. Rename or map them."
        )
    notices += [
        f"{table.name} was left out: it lacks the columns of a label." for table in tables if table not in usable
    ]
    for table, columns in usable.items():
        expected = next(column for column, field in columns.items() if field == expectation(kind))
        for row in table.rows:
            filled = {column: field for column, field in columns.items() if row.text(column) or field in needed}
            fields = _fields({column: row.text(column) for column in filled}, filled)
            if kind == "graph":
                fields["value"] = _cell_value(table, row, expected)
            yield Record(row.where, fields)
        notices += [f"{note} If it is a query, write 'none' under {expected!r}." for note in table.notes]


def _cell_value(table: Table, row: Row, column: str) -> Value:
    """A spreadsheet respells dates in its own way, and answers give them in ISO."""
    value = typed_value(text := row.text(column))
    if _WHOLE_DATE.fullmatch(text) and date_readings(text):
        return str(table.date(row, column))
    return table.number(row, column) if isinstance(value, int | float) else value


def _value(value: Any) -> Value:
    if isinstance(value, list | tuple) and not any(isinstance(item, list | dict) for item in value):
        return tuple(map(str, value))
    if value is None or isinstance(value, str) or (type(value) in (int, float) and abs(value) < 1e300):
        return value  # type: ignore[no-any-return]
    raise ValueError("the value must be a number, a text, a list of texts or null")


def _ids(value: Any, names: Names) -> tuple[str, ...]:
    if isinstance(value, _Cells):
        return tuple(dict.fromkeys(id for cell in value for id in _ids(cell, names)))
    if isinstance(value, str):
        # A title may hold a comma, or an id be called "none".
        whole = value.strip()
        value = [whole] if whole and names.knows(whole) else [] if whole.lower() in _NOTHING else split_list(whole)
    items = [] if value is None else value if isinstance(value, list | tuple) else [value]
    if any(type(item) not in (str, int) for item in items):
        raise ValueError(f"expected a list of ids, not {str(value)[:60]}")
    return tuple(dict.fromkeys(names.resolve(str(item).strip()) for item in items))


def _edges(value: Any, names: Names) -> tuple[tuple[str, str], ...] | None:
    """Pairs, or chains such as "a -> b -> c; a -> d". Left blank, the order is not scored; "none" says no edges."""
    if value is None:
        return None
    if isinstance(value, _Cells):
        value = [edge for cell in value for edge in _edges(cell, names) or ()]
    if isinstance(value, str):
        value = [] if value.strip().lower() in _NOTHING else embedded_value(value.strip()) or split_list(value)
    edges: list[tuple[str, str]] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        chain = _ARROW.split(item) if isinstance(item, str) else item
        if not isinstance(chain, list | tuple) or len(chain) < 2:
            raise ValueError(f'an edge is a pair of workflows, such as "a -> b", not {str(item)[:60]!r}')
        edges += pairwise(names.resolve(str(name).strip()) for name in chain)
    order = TopologicalSorter[str]()
    for earlier, later in edges:
        order.add(later, earlier)
    try:
        order.prepare()
    except CycleError as error:
        raise CircularOrder(f"the order goes round in a circle: {' -> '.join(error.args[1])}") from None
    return tuple(dict.fromkeys(edges))
