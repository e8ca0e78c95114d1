"""A workflow's `examples` field: requests that it serves. They are learned, and stay out of its searched text."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core import limits
from core.errors import InputError
from core.readers.tabular.cells import NO_VALUE, match_names, split_list
from core.readers.workflows.fields import WORKFLOW_COLUMNS
from core.records.edits import as_edit_of
from core.records.example import Example, example_id
from core.records.workflow import Workflow
from core.retrieval.indexing import Update
from core.store.base import Document, Index

_FIELD = {"examples": WORKFLOW_COLUMNS["examples"]}
_REQUEST = {"query": ("request", "text", "prompt", "task", "question")}


def with_field_examples(update: Update, index: Index | None) -> Update:
    """The update of workflows, with the examples that their fields gain and lose.

    An example from any other source outranks a field's, so that a new import never undoes a correction.
    """
    touched = [*update.removed, *(document.id for document in update.documents)]
    before = index.get(touched).values() if index and index.collection.examples else ()
    listed = {id: own[0] for id, own in _listings(update.documents).items() if len(own) == 1}
    asked = [*listed, *_listings(list(before))]
    held = {d.id: Example.from_document(d) for d in index.examples(asked)} if index and asked else {}
    taken = {id for id, example in held.items() if example.source != "field"} | {d.id for d in update.examples}
    dropped = held.keys() - listed.keys() - taken
    return replace(
        update,
        examples=[*update.examples, *(example.document() for id, example in listed.items() if id not in taken)],
        withdrawn=sorted(id for id in dropped if not set(held[id].records).isdisjoint(touched)),
    )


def field_notes(workflows: Sequence[Workflow]) -> list[str]:
    """What in the fields teaches nothing, and why."""
    records = {workflow.workflow_id: workflow.model_extra or {} for workflow in workflows}
    notes = [
        f"{own[0].query[:80]!r} is an example of both {own[0].records[0]} and {own[1].records[0]}, so it teaches "
        "neither. If it needs both, put it in a label file for `planscope learn`."
        for own in _listings([Document(id, "", (), record) for id, record in records.items()]).values()
        if len(own) > 1
    ]
    if unread := [id for id, record in records.items() if None in map(_request, _items(record))]:
        notes.append(
            f"Some examples of {unread[0]} are not requests of up to {limits.MAX_QUERY_CHARS:,} characters. "
            "They are kept, but teach nothing."
        )
    return notes[:5]


def without_examples(workflow: Document, ids: Container[str]) -> Document:
    """The workflow with these examples taken out of its field, so that an export doesn't bring them back."""
    record = dict(workflow.payload)
    if key := match_names(record, _FIELD).get("examples"):
        record[key] = [item for item in _items(record) if example_id(_request(item) or "") not in ids]
    return as_edit_of(workflow, Workflow.model_validate(record).document())


def _listings(workflows: Sequence[Document]) -> dict[str, list[Example]]:
    """By the example's id, one for each workflow that lists it."""
    listings = defaultdict(list)
    for workflow in workflows:
        requests = filter(None, map(_request, _items(workflow.payload)))
        for id, request in {example_id(request): request for request in requests}.items():
            listings[id].append(Example(request, (workflow.id,), source="field"))
    return listings


def _items(record: Mapping[str, Any]) -> list[Any]:
    value = record.get(match_names(record, _FIELD).get("examples", "examples"))
    if isinstance(value, str):
        return [] if value.strip().lower() in NO_VALUE else split_list(value, commas=False)
    return [item for item in (value if isinstance(value, list | tuple) else [value]) if item not in (None, "")]


def _request(item: object) -> str | None:
    if isinstance(item, dict):
        item = item.get(match_names(item, _REQUEST).get("query"))
    with suppress(InputError):
        return limits.checked_query(item) if isinstance(item, str) else None
    return None
