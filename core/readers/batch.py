"""A batch of requests: one `{"id", "query"}` a line, or the same as JSON, YAML or a sheet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core import limits
from core.errors import InputError
from core.readers.files.source import Source
from core.readers.structured.documents import Record, is_structured, read_records
from core.readers.tabular.cells import match_names
from core.readers.tabular.tables import all_names, read_tables

FIELDS = {"id": ("query id", "question id", "qid"), "query": ("question", "task", "request", "text", "prompt")}


def read_batch(path: Path) -> list[tuple[Any, str]]:
    """Every (id, query), checked before any is answered. An id stays as given; a missing one is the position."""
    requests = []
    for position, record in enumerate(_records(Source.from_path(path)), 1):
        fields = {"query": record.value} if isinstance(record.value, str) else record.fields
        found = {field: fields[key] for field, key in match_names(fields, FIELDS).items()}
        if not isinstance(found.get("query"), str):
            raise InputError(f'{record.where}: there is no "query" with the request as text.')
        try:
            requests.append((found.get("id", position), limits.checked_query(found["query"])))
        except InputError as error:
            raise InputError(f"{record.where}: {error}") from None
    if not requests:
        raise InputError(f'{path}: no requests. A batch has one {{"id", "query"}} a line, or those two columns.')
    return requests


def _records(source: Source) -> Iterator[Record]:
    if is_structured(source):
        yield from read_records(source, "queries", "questions", "requests")
        return
    for table in read_tables(source, all_names(FIELDS)):
        if column := table.match(FIELDS).get("query"):
            yield from (Record(row.where, {**row.cells, column: row.text(column)}) for row in table.rows)
