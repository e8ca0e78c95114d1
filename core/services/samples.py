"""The sample data is given once: what was deleted or withdrawn doesn't come back."""

from contextlib import suppress
from pathlib import Path

from core.errors import InputError, StoreError
from core.paths import SAMPLE_DATA
from core.readers.draft import read_draft
from core.readers.files.source import Source
from core.retrieval.indexing import Progress, check_fit
from core.services.learning import Learning
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Index, Kind

_FILES: dict[Kind, str] = {"workflows": "workflows.json", "tools": "tools.jsonl", "graph": "graph*"}
_EXAMPLES = SAMPLE_DATA / "workflow_examples.jsonl"


def pending(workspace: Workspace) -> dict[Kind, list[Path]]:
    """The files of each default collection that the store has never held."""
    due = []
    for kind in _FILES:
        if workspace.store.has_held(name := DEFAULT_COLLECTIONS[kind]):
            with suppress(StoreError):  # A home that can't be written is still read.
                mark_done(workspace, name)
        elif not ((mark := _marker_file(workspace, name)) and mark.exists()):
            due.append(kind)
    return {kind: paths for kind in due if (paths := sorted(SAMPLE_DATA.glob(_FILES[kind])))}


def give_examples(workspace: Workspace, progress: Progress | None) -> None:
    """To the default collection, if it holds the unchanged samples and has never had an example."""
    index = workspace.store.open(DEFAULT_COLLECTIONS["workflows"])
    if not index or index.collection.examples_version or not (_holds_samples(index) and workspace.store.writable()):
        return
    try:
        check_fit(index.collection, "workflows", workspace.embedder)
    except InputError:  # It was embedded with another model, which the first request will say.
        return
    Learning(workspace).learn(Source.from_path(_EXAMPLES), index.collection.name, progress)


def mark_done(workspace: Workspace, collection: str) -> None:
    """Never offer samples for this collection again."""
    if collection in DEFAULT_COLLECTIONS.values() and (mark := _marker_file(workspace, collection)):
        try:
            if not mark.exists():
                mark.parent.mkdir(parents=True, exist_ok=True)
                mark.touch()
        except OSError as error:
            raise StoreError(f"Can't write {mark}: {error.strerror}. Check PLANSCOPE_HOME.") from None


def _holds_samples(index: Index) -> bool:
    """By the searched text, since an earlier release stored the same workflows with other fields."""
    samples = read_draft([SAMPLE_DATA / _FILES["workflows"]]).update(None).documents
    if (index.collection.kind, index.collection.count) != ("workflows", len(samples)):
        return False
    held = index.get([sample.id for sample in samples])
    return all(sample.id in held and held[sample.id].text == sample.text for sample in samples)


def _marker_file(workspace: Workspace, collection: str) -> Path | None:
    """A cluster itself remembers what was deleted, for everyone who uses it."""
    local = workspace.settings.home / "samples" / f"embedded-{collection}"
    return local if workspace.store.name == "embedded" else None
