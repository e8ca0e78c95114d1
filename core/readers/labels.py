"""Labelled queries for plan, find or ask: JSON Lines, JSON, YAML, CSV or Excel."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from core import limits
from core.errors import InputError
from core.evaluation.labels import AskLabel, FindLabel, Label, LabelSet, PlanLabel, Value
from core.evaluation.names import Names
from core.readers import batch
from core.readers.files.source import Source
from core.readers.structured.documents import Record, is_structured, read_records
from core.readers.tabular.cells import NO_VALUE, embedded_value, match_names, number_readings, split_list
from core.readers.tabular.tables import Row, Table, all_names, read_tables
from core.store.base import Kind

MAX_LABELS = 20_000
_ANY_KIND = ("expected", "expected ids", "label", "labels", "gold", "ground truth", "correct")
_WORKFLOWS = (
    "expected workflows",
    "expected workflow",
    "expected workflow ids",
    "workflow ids",
    "workflow id",
    "workflow",
)
_TOOLS = ("relevant tools", "expected tools", "tools", "tool ids")
_VALUES = ("expected value", "expected answer", "answer")
# The first field after the query is the one that a label must have.
FIELDS: dict[Kind, dict[str, tuple[str, ...]]] = {
    "workflows": {
        "workflows": (*_WORKFLOWS, "expected plan", *_ANY_KIND),
        "edges": ("expected edges", "dependencies", "order"),
    },
    "tools": {"relevant": (*_TOOLS, *_ANY_KIND), "allowed": ("allowed tools",)},
    "graph": {"value": (*_VALUES, *_ANY_KIND)},
}
_NOTHING = NO_VALUE - {"?", "tbd", "unknown"} | {"nothing", "no plan", "no answer", "(none)"}
_ARROW = re.compile(r"[-=]+>|[→>]")


def kind_of(source: Source) -> Kind:
    """The kind of collection that the file's fields suggest."""
    first = next(iter(_records(source)), None) if is_structured(source) else None
    keys = list(first.fields) if first else [] if is_structured(source) else _headers(source)
    found = (kind for kind, fields in FIELDS.items() if _expectation(kind) in match_names(keys, _own(fields)))
    return next(found, "workflows")


def read_labels(source: Source, names: Names) -> LabelSet:
    """The labels for the collection that `names` covers. Any fault stops the reading, and names its row."""
    kind, notices = names.collection.kind, list[str]()
    records = _records(source) if is_structured(source) else list(_sheet_records(source, kind, notices))
    if not records:
        raise InputError(f"{source.name}: no labelled queries. Each needs a query and {_expectation(kind)!r}.")
    if len(records) > MAX_LABELS:
        raise InputError(f"{source.name}: {len(records):,} labelled queries; the limit is {MAX_LABELS:,}.")
    labels = []
    for position, record in enumerate(records, 1):
        fields = {field: record.fields[key] for field, key in match_names(record.fields, _fields(kind)).items()}
        try:
            labels.append(make_label({"id": position} | fields, names))
        except (ValueError, InputError) as error:
            raise InputError(f"{record.where}: {str(error).removesuffix('.')}.") from None
    return LabelSet(source.name, tuple(labels), tuple(notices))


def make_label(fields: Mapping[str, Any], names: Names) -> Label:
    """A label from fields as people write them, or a `ValueError` that says what is wrong."""
    kind = names.collection.kind
    if not isinstance(fields.get("query"), str) or not fields["query"].strip():
        raise ValueError('there is no "query" with the request as text')
    if _expectation(kind) not in fields:
        raise ValueError(f'there is no "{_expectation(kind)}", which a label for a collection of {kind} needs')
    id, query = str(fields["id"]), limits.checked_query(fields["query"])
    if kind == "graph":
        return AskLabel(id=id, query=query, value=_value(fields["value"]))
    if kind == "tools":
        allowed = _ids(fields.get("allowed"), names) or None
        return FindLabel(id=id, query=query, relevant=_ids(fields["relevant"], names), allowed=allowed)
    workflows = _ids(fields["workflows"], names)
    return PlanLabel(id=id, query=query, workflows=workflows, edges=_edges(fields.get("edges"), names))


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


def _fields(kind: Kind) -> dict[str, tuple[str, ...]]:
    return {**batch.FIELDS, **FIELDS[kind]}


def _own(fields: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
    return {field: [alias for alias in aliases if alias not in _ANY_KIND] for field, aliases in fields.items()}


def _expectation(kind: Kind) -> str:
    return next(iter(FIELDS[kind]))


def _records(source: Source) -> list[Record]:
    return read_records(source, "labels", "queries", "questions")


def _headers(source: Source) -> list[str]:
    known = [name for kind in FIELDS for name in all_names(_fields(kind))]
    return [name for table in read_tables(source, known) for name in table.header]


def _sheet_records(source: Source, kind: Kind, notices: list[str]) -> Iterator[Record]:
    tables, needed = read_tables(source, all_names(_fields(kind))), {"query", _expectation(kind)}
    usable = [table for table in tables if needed <= table.match(_fields(kind)).keys()]
    if tables and not usable:
        raise InputError(
            f"{tables[0].name}, header row: labels for a collection of {kind} need the columns 'query' and "
            f"{_expectation(kind)!r}, and this has {', '.join(map(repr, tables[0].header[:12]))}."
        )
    notices += [
        f"{table.name} was left out: it lacks the columns of a label." for table in tables if table not in usable
    ]
    for table in usable:
        columns = table.match(_fields(kind))
        for row in table.rows:
            fields: dict[str, Any] = {field: row.text(column) for field, column in columns.items()}
            if kind == "graph":
                fields["value"] = _cell_value(table, row, columns["value"])
            yield Record(row.where, {field: cell for field, cell in fields.items() if cell != "" or field in needed})
        advice = f"If it is a query, write 'none' under {columns[_expectation(kind)]!r}."
        notices += [f"{note} {advice}" for note in table.notes]


def _cell_value(table: Table, row: Row, column: str) -> Value:
    value = typed_value(row.text(column))
    return table.number(row, column) if isinstance(value, int | float) else value


def _value(value: Any) -> Value:
    if isinstance(value, list | tuple) and not any(isinstance(item, list | dict) for item in value):
        return tuple(map(str, value))
    if value is None or isinstance(value, str) or (type(value) in (int, float) and abs(value) < 1e300):
        return value  # type: ignore[no-any-return]
    raise ValueError("the value must be a number, a text, a list of texts or null")


def _ids(value: Any, names: Names) -> tuple[str, ...]:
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
    if isinstance(value, str):
        value = [] if value.strip().lower() in _NOTHING else embedded_value(value.strip()) or split_list(value)
    edges: list[tuple[str, str]] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        chain = _ARROW.split(item) if isinstance(item, str) else item
        if not isinstance(chain, list | tuple) or len(chain) < 2:
            raise ValueError(f'an edge is a pair of workflows, such as "a -> b", not {str(item)[:60]!r}')
        edges += pairwise(names.resolve(str(name).strip()) for name in chain)
    return tuple(dict.fromkeys(edges))
