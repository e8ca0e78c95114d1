"""A collection's examples: learn, list and withdraw them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core import limits
from core.errors import InputError
from core.evaluation.names import Names
from core.exports import to_json_lines
from core.readers import labels as label_files
from core.readers.examples import examples_in, label_line
from core.readers.files.source import Source
from core.readers.workflows.example_field import without_examples
from core.records.example import Example, example_id
from core.retrieval.examples import missing_records
from core.retrieval.indexing import Progress, Update, apply_update
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Collection, Index
from core.text import keyword

UNDO_STEPS = 5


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

    def learn(
        self,
        source: Source,
        collection: str | None = None,
        progress: Progress | None = None,
        columns: Mapping[str, str] = {},
    ) -> Learned:
        """Store a label file as examples, all at once or not at all. `columns` maps its headers to fields."""
        self._workspace.visitor.must_be_trusted("teach")
        name = collection or DEFAULT_COLLECTIONS[label_files.kind_of(source)]
        labels = label_files.read_labels(source, Names(partial(self._workspace.index, name)), columns)
        examples, notices = examples_in(labels, source), list(labels.notices)
        last = {example.id: example for example in examples}
        if clash := next((example for example in examples if not example.says_the_same(last[example.id])), None):
            notices.append(f"Some requests have two labels, such as {clash.query[:80]!r}. The later label stands.")
        return replace(self.teach(name, examples, progress), notices=tuple(notices))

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
            return Update(examples=[_over(held.get(id), example).document() for id, example in wanted.items()])

        now = self._write(collection, prepare, progress)
        same = sum(example == wanted[id] for id, example in held.items())
        return Learned(now.name, len(wanted) - len(held), len(held) - same, same, now.examples)

    def get(self, collection: str, query: str) -> Example | None:
        """The example for this very request, letter case and spacing aside."""
        return self.of(collection, [query]).get(example_id(query))

    def of(self, collection: str, queries: Sequence[str]) -> dict[str, Example]:
        """By id, the examples that there are for these requests."""
        found = self._workspace.index(collection).examples(list(map(example_id, queries)))
        return {document.id: Example.from_document(document) for document in found}

    def examples(self, collection: str, search: str = "") -> list[Example]:
        """The oldest first, with `search` in the request or an id. They quote people, so guests can't list them."""
        self._workspace.visitor.must_be_trusted("list examples")
        examples, wanted = map(Example.from_document, self._workspace.index(collection).examples()), keyword(search)
        return [one for one in examples if not wanted or wanted in keyword(" ".join([one.query, *one.records]))]

    def set_aside(self, collection: str, examples: Sequence[Example]) -> set[Example]:
        """Those that name a removed record. They teach nothing until an import brings it back."""
        missing = missing_records(self._workspace.index(collection), examples)
        return {example for example in examples if not missing.isdisjoint(example.records)}

    def export(self, collection: str) -> bytes:
        """A label file, which `learn` takes back, of all that are not set aside."""
        examples, kind = self.examples(collection), self._workspace.index(collection).collection.kind
        aside = self.set_aside(collection, examples)
        return to_json_lines(label_line(example, kind) for example in examples if example not in aside)

    def take_back(self, collection: str, example: Example) -> None:
        """Undo a verdict's or a pick's example. What it replaced stands again, and so does whatever replaced it."""
        self._workspace.visitor.must_be_trusted("withdraw examples")

        def prepare(index: Index) -> Update:
            found = list(map(Example.from_document, index.examples([example.id])))
            chain = [link for held in found for link in (replace(held, earlier=()), *held.earlier)]
            kept = [link for link in chain if not (link.source == example.source and example.says_the_same(link))]
            if kept:
                return Update(examples=[replace(kept[0], earlier=tuple(kept[1:])).document()])
            return Update(withdrawn=[held.id for held in found])

        self._write(collection, prepare)

    def withdraw(self, collection: str, queries: Sequence[str]) -> list[Example]:
        """Remove the examples for these requests, from workflows' fields too, and return those that there were."""
        self._workspace.visitor.must_be_trusted("withdraw examples")
        gone: list[Example] = []

        def prepare(index: Index) -> Update:
            gone[:] = map(Example.from_document, index.examples(list(map(example_id, queries))))
            ids = {example.id for example in gone}
            listing = index.get([id for example in gone if example.source == "field" for id in example.records])
            return Update([without_examples(workflow, ids) for workflow in listing.values()], withdrawn=sorted(ids))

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


def _over(held: Example | None, new: Example) -> Example:
    """The new example as it is stored: one that a click made remembers what it replaces."""
    if held == new and held:
        return held
    if held and new.source in ("feedback", "suggestion"):
        return replace(new, earlier=(replace(held, earlier=()), *held.earlier)[:UNDO_STEPS])
    return replace(new, earlier=())
