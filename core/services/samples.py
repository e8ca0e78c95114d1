"""Which sample collections this data folder has been given, so that none comes back after it is deleted."""

from pathlib import Path

from core.errors import StoreError
from core.paths import SAMPLE_DATA
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Kind

_FILES: dict[Kind, str] = {"workflows": "workflows.json", "tools": "tools.jsonl", "graph": "graph*"}


def pending(workspace: Workspace) -> dict[Kind, list[Path]]:
    """The files of each default collection that is still to be offered."""
    due = [kind for kind in _FILES if not _marker_file(workspace, DEFAULT_COLLECTIONS[kind]).exists()]
    return {kind: paths for kind in due if (paths := sorted(SAMPLE_DATA.glob(_FILES[kind])))}


def mark_done(workspace: Workspace, collection: str) -> None:
    """Never offer samples for this collection again."""
    if collection in DEFAULT_COLLECTIONS.values():
        mark = _marker_file(workspace, collection)
        try:
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
        except OSError as error:
            raise StoreError(f"Can't write {mark}: {error.strerror}. Check PLANSCOPE_HOME.") from None


def _marker_file(workspace: Workspace, collection: str) -> Path:
    return workspace.settings.home / "samples" / f"{workspace.store.name}-{collection}"
