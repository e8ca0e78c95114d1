"""What both stores do alike in a commit: check the change, and describe the collection after it."""

import uuid
from collections import Counter
from datetime import UTC, datetime

from core.errors import InputError
from core.store.base import Change, Collection, Stale


def check_change(old: Collection | None, change: Change) -> None:
    if (old and old.version) != change.base_version:
        raise Stale
    for id, count in Counter(document.id for document in change.documents).most_common(1):
        if count > 1:
            raise InputError(f"{count} records have the id {id!r}. Nothing was changed.")


def new_version() -> str:
    return uuid.uuid4().hex


def revised(
    name: str,
    old: Collection | None,
    change: Change,
    version: str,
    count: int,
    children: int,
    examples: int,
    table_rows: int,
) -> Collection:
    """`count` is that of the documents."""
    same_records = old is not None and old.documents == count and not change.alters_records
    return Collection(
        name=name,
        kind=change.kind,
        count=count + table_rows,
        children=children,
        embedding_model=change.embedding_model,
        dimensions=change.dimensions,
        version=version,
        revision=old.revision + 1 if old else 1,
        updated=datetime.now(UTC).isoformat(timespec="seconds"),
        examples=examples,
        records_version=old.records_version if old and same_records else version,
        examples_version=version if change.example_ids else old.examples_version if old else "",
        table_rows=table_rows,
    )
