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


def revised(name: str, old: Collection | None, change: Change, count: int, children: int) -> Collection:
    return Collection(
        name=name,
        kind=change.kind,
        count=count,
        children=children,
        embedding_model=change.embedding_model,
        dimensions=change.dimensions,
        version=uuid.uuid4().hex,
        revision=old.revision + 1 if old else 1,
        updated=datetime.now(UTC).isoformat(timespec="seconds"),
    )
