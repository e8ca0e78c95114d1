"""A collection's examples: learn, list and withdraw them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core import limits
from core.errors import InputError
from core.evaluation.names import Names
from core.readers import labels as label_files
from core.readers.examples import example_of
from core.readers.files.source import Source
from core.records.example import Example, example_id
from core.retrieval.examples import missing_records
from core.retrieval.indexing import Progress, Update, apply_update
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Collection, Index


@dataclass(frozen=True)
class Learned:
    """`total` is how many examples the collection has now."""

    collection: str
    added: int
    replaced: int
    unchanged: int
    total: int
    notices: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        counts = f"{self.added:,} new, {self.replaced:,} replaced, {self.unchanged:,} unchanged"
        return f"Examples in “{self.collection}”: {counts}; {self.total:,} in all."


class Learning:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def learn(self, source: Source, collection: str | None = None, progress: Progress | None = None) -> Learned:
        """Store a label file as examples, all at once or not at all."""
        self._workspace.visitor.must_be_trusted("teach")
        name = collection or DEFAULT_COLLECTIONS[label_files.kind_of(source)]
        labels = label_files.read_labels(source, Names(partial(self._workspace.index, name)))
        examples = [example_of(label, "file") for label in labels.labels]
        return replace(self.teach(name, examples, progress), notices=labels.notices)

    def teach(self, collection: str, examples: Sequence[Example], progress: Progress | None = None) -> Learned:
        """Store the examples, each in place of an earlier one for the same request."""
        self._workspace.visitor.must_be_trusted("teach")
        tidy = (replace(example, query=limits.checked_query(example.query)) for example in examples)
        wanted = {example.id: example for example in tidy}
        held: dict[str, Example] = {}

        def prepare(index: Index) -> Update:
            if missing := missing_records(index, list(wanted.values())):
                raise InputError(f"The collection {index.collection.name!r} has no record {min(missing)[:80]!r}.")
            held.clear()
            held.update((document.id, Example.from_document(document)) for document in index.examples(list(wanted)))
            return Update(examples=[example.document() for example in wanted.values()])

        now = self._write(collection, prepare, progress)
        same = sum(example == wanted[id] for id, example in held.items())
        return Learned(now.name, len(wanted) - len(held), len(held) - same, same, now.examples)

    def get(self, collection: str, query: str) -> Example | None:
        """The example for this very request, letter case and spacing aside."""
        found = self._workspace.index(collection).examples([example_id(query)])
        return Example.from_document(found[0]) if found else None

    def examples(self, collection: str) -> list[Example]:
        """All of them, the oldest first. They quote what people typed, so a guest can't list them."""
        self._workspace.visitor.must_be_trusted("list examples")
        return list(map(Example.from_document, self._workspace.index(collection).examples()))

    def withdraw(self, collection: str, queries: Sequence[str]) -> list[Example]:
        """Remove the examples for these requests, and return those that there were."""
        self._workspace.visitor.must_be_trusted("withdraw examples")
        gone: list[Example] = []

        def prepare(index: Index) -> Update:
            gone[:] = map(Example.from_document, index.examples(list(map(example_id, queries))))
            return Update(withdrawn=[example.id for example in gone])

        self._write(collection, prepare)
        return gone

    def _write(self, name: str, prepare: Callable[[Index], Update], progress: Progress | None = None) -> Collection:
        workspace = self._workspace
        held = workspace.index(name).collection
        return apply_update(
            workspace.store,
            workspace.embedder,
            held.name,
            held.kind,
            lambda index: prepare(index or workspace.index(name)),  # If it was deleted meanwhile, this says so.
            progress,
        ).collection
