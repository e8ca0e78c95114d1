"""Learned examples travel in a collection's export, under one more key of its records, which suits every format."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from core import limits
from core.errors import InputError, explain
from core.readers.contents import Contents
from core.records.example import Example
from core.retrieval.indexing import Update
from core.store.base import Index

KEY = "learned_examples"
_EXAMPLES = TypeAdapter(list[Example])


def to_export(index: Index) -> list[dict[str, Any]]:
    """Those from a workflow's field are left out, as the field is exported."""
    examples = (replace(Example.from_document(document), earlier=()) for document in index.examples())
    fields = (example.fields() for example in examples if example.source != "field")
    return [{name: value for name, value in own.items() if value is not None} for own in fields]


def attached(records: dict[str, dict[str, Any]], index: Index) -> list[dict[str, Any]]:
    """The records, given by id, each with the examples that name it first. The first also carries any others."""
    for example in to_export(index) if records else ():
        owner = next((id for id in example["records"] if id in records), next(iter(records)))
        records[owner].setdefault(KEY, []).append(example)
    return list(records.values())


def detached(contents: Contents) -> Contents:
    """The contents, with the examples taken off their records."""
    records, examples = [], list(contents.examples)
    for where, record in contents.records:
        if KEY in (record.model_extra or {}):
            fields = record.model_dump(exclude_unset=True)
            examples += parsed(fields.pop(KEY) or [], where)
            record = type(record).model_validate(fields)
        records.append((where, record))
    return replace(contents, records=records, examples=examples)


def parsed(value: object, where: str) -> list[Example]:
    try:
        return [replace(one, query=limits.checked_query(one.query)) for one in _EXAMPLES.validate_python(value)]
    except ValidationError as error:
        raise InputError(f"{where}: {KEY}: {explain(error)}.") from None
    except InputError as error:
        raise InputError(f"{where}: {KEY}: {error}") from None


def with_exported(update: Update, examples: Sequence[Example], index: Index | None) -> Update:
    """What the collection has learned by itself stays, as it may be newer than the export."""
    held = index.examples([example.id for example in examples]) if index and examples else []
    kept = {document.id for document in held if Example.from_document(document).source != "field"}
    return replace(update, examples=[example.document() for example in examples if example.id not in kept])
