"""Skips an import of the same files that made a collection's current version: it would change nothing."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from core.errors import InputError
from core.readers.draft import Input
from core.readers.files.walk import entries
from core.services.import_report import ImportReport
from core.services.reimport import Differences
from core.services.workspace import Workspace
from core.store.cache import cache_key


def import_key(inputs: Sequence[Input], *options: object) -> str | None:
    """Changes with any file's name or content, the options, or the code. None for a pipe, which can be read once."""
    if not all(isinstance(one, tuple) or os.path.isfile(one) or os.path.isdir(one) for one in inputs):  # noqa: PTH112, PTH113
        return None
    files = []
    for entry in entries(inputs):
        try:
            content = hashlib.blake2b(entry.load().data).hexdigest()
        except InputError as error:
            content = str(error)
        files.append((entry.name, entry.named, content))
    return cache_key("import", _code_stamp(), files, options)


def cached_report(workspace: Workspace, key: str) -> ImportReport | None:
    """What this import would report now, if it was the last to change its collection."""
    if kept := workspace.cache.get([key]).get(key):
        last = ImportReport.model_validate_json(kept)
        if any((one.name, one.version) == (last.collection, last.version) for one in workspace.store.collections()):
            records = last.added + last.replaced + last.unchanged
            counts = {"added": 0, "replaced": 0, "removed": 0, "embedded": 0, "unchanged": records}
            return last.model_copy(update=counts | {"undoable": False})
    return None


def keep_report(workspace: Workspace, key: str, report: ImportReport) -> None:
    """One that compares records is not kept, as the next import would have other differences to report."""
    if report.differences == Differences():
        workspace.cache.put({key: report.model_dump_json().encode()})


@cache
def _code_stamp() -> int:
    """After an upgrade the same file may be read differently."""
    return max(path.stat().st_mtime_ns for path in Path(__file__).parents[1].glob("[a-z]*/**/*.py"))
