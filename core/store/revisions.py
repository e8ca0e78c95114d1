"""The description of a collection after a change, which both stores make alike."""

import uuid
from datetime import UTC, datetime

from core.store.base import Change, Collection, Stale


def check_base(old: Collection | None, change: Change) -> None:
    if (old and old.version) != change.base_version:
        raise Stale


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
