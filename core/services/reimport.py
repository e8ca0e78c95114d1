"""An import over records that are stored already: what changes, what the files no longer have, and which edits stay."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from core.errors import InputError
from core.language.costs import cost
from core.readers.draft import Draft, Skipped
from core.readers.workflows.fields import COSTS
from core.readers.workflows.units import in_unit
from core.records.edits import differing, edited_fields, marked
from core.records.example import Example
from core.records.workflow import Workflow
from core.results import Frozen
from core.retrieval.indexing import Update
from core.store.base import Document, Index

LISTED = 1_000
MAX_CHARS = 300
SMALL_SHARE = 0.1


@dataclass(frozen=True)
class Policy:
    """What an import may take away. By default, nothing that the files don't replace."""

    sync: bool = False
    """Remove the records that the files don't have."""
    overwrite_edits: bool = False
    forget_examples: bool = False
    """Withdraw the examples of the records that change or go."""


KEEP_ALL = Policy()


class Named(Frozen):
    id: str
    title: str


class FieldChange(Named):
    """The values are in words, and cut short."""

    field: str
    stored: str
    in_file: str


class Differences(Frozen):
    """Each list is cut at `LISTED`. `edits` are the fields that were edited in the app and differ in the files.

    `missing` are the stored records that the files don't have; none are listed if the files only add to the collection.
    `examples` counts those of the records that change or go.
    """

    new: tuple[Named, ...] = ()
    fields: tuple[FieldChange, ...] = ()
    edits: tuple[FieldChange, ...] = ()
    missing: tuple[Named, ...] = ()
    missing_count: int = 0
    examples: int = 0


@dataclass(frozen=True)
class Revision:
    update: Update
    differences: Differences
    cost_unit: str | None
    notes: list[str]
    skipped: list[Skipped]


def revision(draft: Draft, index: Index | None, policy: Policy, *, preview: bool = False) -> Revision:
    """For workflows or tools. A small change reads the rest of the collection only to preview or remove."""
    if policy.sync:
        _check_whole(draft)
    documents, unit, notes, skipped = draft.tools(), None, [], []
    if draft.kind == "workflows":
        merged = draft.workflows(index, sync=policy.sync)
        documents, notes = [one.document() for one in merged.workflows], merged.notes
        unit = merged.unit if any(one.priced for one in merged.workflows) else None
        skipped = [Skipped(file=one.where, reason=f"no one workflow is {one.name[:60]!r}.") for one in merged.unmatched]
    if index is None:
        return Revision(draft.with_examples(Update(documents), None), Differences(), unit, notes, skipped)

    stored = index.get([one.id for one in documents])
    fields, edits = list[FieldChange](), list[FieldChange]()
    for at, new in enumerate(documents):
        if old := stored.get(new.id):
            changed = _changed_fields(old, new)
            edited = [name for name in changed if name in edited_fields(old)]
            fields += [_change(old, new, name) for name in changed if name not in edited]
            edits += [_change(old, new, name) for name in edited]
            kept = [] if policy.overwrite_edits else edited
            # A file of a few fields leaves the other edits as they are, which is not the same as agreeing with them.
            kept += [name for name in edited_fields(old) if draft.partial and name not in changed]
            documents[at] = _keeping(old, new, kept, unit) if kept else new
    thorough = preview or len(documents) >= SMALL_SHARE * index.collection.count
    missing = _missing(draft, index, documents) if policy.sync or (thorough and stored and not draft.partial) else []
    removed = [one.id for one in missing] if policy.sync else []
    touched = {*removed, *(one.id for one in [*fields, *(edits if policy.overwrite_edits else ())])}
    held = index.examples() if touched and (thorough or policy.sync or policy.forget_examples) else ()
    taught = [one for one in map(Example.from_document, held) if one.source != "field"]
    examples = [one.id for one in taught if touched.intersection(one.records)]
    update = draft.with_examples(Update(documents, removed), index)
    differences = Differences(
        new=tuple(_named(one) for one in documents if one.id not in stored)[:LISTED],
        fields=tuple(fields[:LISTED]),
        edits=tuple(edits[:LISTED]),
        missing=tuple(map(_named, missing[:LISTED])),
        missing_count=len(missing),
        examples=len(examples),
    )
    withdrawn = [*update.withdrawn, *(examples if policy.forget_examples else ())]
    return Revision(replace(update, withdrawn=withdrawn), differences, unit, notes, skipped)


def _changed_fields(old: Document, new: Document) -> list[str]:
    """A record with no price has no unit, so gaining or losing its prices is no change of unit."""
    both_priced = all(any(one.payload.get(name) is not None for name in COSTS) for one in (old, new))
    unsaid = {"source_file"} if both_priced else {"source_file", "cost_unit"}
    return [name for name in differing(old.payload, new.payload) if name not in unsaid]


def _check_whole(draft: Draft) -> None:
    if draft.partial:
        raise InputError("A file of only a few fields can't say which workflows to remove. Import it without syncing.")
    if any(file.contents.unreadable for file in draft.files):
        raise InputError("Syncing would remove the records of the rows that were skipped. Mend those rows first.")


def _missing(draft: Draft, index: Index, documents: Sequence[Document]) -> list[Document]:
    """A file that was skipped may still have its records, so they are not missing."""
    ids = sorted({*index.ids()} - {one.id for one in documents})
    unread, found = set(map(_within_folder, draft.unread)), index.get(ids)
    return [found[id] for id in ids if _within_folder(str(found[id].payload.get("source_file"))) not in unread]


def _within_folder(path: str) -> tuple[str, ...]:
    """The folder or zip itself may have had another name last time."""
    return PurePosixPath(path).parts[1:] or (path,)


def _keeping(old: Document, new: Document, names: Sequence[str], unit: str | None) -> Document:
    """The new workflow with these fields as they were. If that undoes all that is new, the old one."""
    record = {**new.payload} | {name: old.payload.get(name) for name in names}
    workflow = Workflow.model_validate({key: value for key, value in record.items() if value is not None})
    kept = in_unit(workflow, unit or Workflow.from_document(old).priced_in).document()
    same = differing(old.payload, kept.payload) in ([], ["source_file"])
    return marked(Workflow.from_document(old).document() if same else kept, names)


def _named(document: Document) -> Named:
    return Named(id=document.id, title=str(document.payload.get("title") or document.payload.get("name")))


def _change(old: Document, new: Document, field: str) -> FieldChange:
    before, after = (_in_words(field, one.payload.get(field)) for one in (old, new))
    # Of two long values, show the part where they differ.
    same = next((at for at, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]), None)
    start = max((min(len(before), len(after)) if same is None else same) - 40, 0)
    start *= max(len(before), len(after)) > MAX_CHARS
    before, after = (_excerpt(text, start) for text in (before, after))
    return FieldChange(**dict(_named(old)), field=field, stored=before, in_file=after)


def _excerpt(text: str, start: int) -> str:
    return "…" * bool(start) + text[start : start + MAX_CHARS] + "…" * (len(text) > start + MAX_CHARS)


def _in_words(field: str, value: Any) -> str:
    if value is None:
        return "tokens" if field == "cost_unit" else ""
    if field in COSTS and isinstance(value, int):
        return cost(value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
