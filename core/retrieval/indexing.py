"""Documents go into a collection: only what changed is written, and only new text is embedded."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from core.errors import InputError
from core.retrieval.embedders import Embedder, Mode, OnnxEmbedder
from core.store.base import Change, Collection, Document, Index, Kind, Stale, Store, Vectors

if TYPE_CHECKING:
    from core.store.graph import GraphChange

Progress = Callable[[str, int, int], None]
"""Hears what is being done, how much is done, and how much there is."""

CHUNK = 256


@dataclass(frozen=True)
class Update:
    documents: Sequence[Document] = ()
    removed: Sequence[str] = ()
    graph: "GraphChange | None" = None
    examples: Sequence[Document] = ()
    withdrawn: Sequence[str] = ()
    rows: Mapping[str, int] = field(default_factory=dict)
    """How many rows of the graph's tables are "added", "replaced" and "unchanged"."""


@dataclass(frozen=True)
class Indexed:
    collection: Collection
    added: int
    replaced: int
    unchanged: int
    embedded: int


def check_fit(collection: Collection, kind: Kind, embedder: Embedder) -> Embedder:
    """The embedder whose vectors can be compared with the collection's."""
    if collection.kind != kind:
        raise InputError(f"The collection {collection.name!r} holds {collection.kind}, not {kind}. Name another one.")
    if isinstance(embedder, OnnxEmbedder) and collection.embedding_model == embedder.repository != embedder.name:
        return embedder.by_name
    if collection.embedding_model != embedder.name:
        raise InputError(
            f"The collection {collection.name!r} was embedded with {collection.embedding_model}, but the settings "
            f"name {embedder.name}. Set PLANSCOPE_EMBEDDING_PROVIDER and PLANSCOPE_EMBEDDING_MODEL back, or import "
            "into a new collection."
        )
    return embedder


def apply_update(
    store: Store,
    embedder: Embedder,
    name: str,
    kind: Kind,
    prepare: Callable[[Index | None], Update],
    progress: Progress | None = None,
) -> Indexed:
    """Commit what `prepare` makes of the current version, starting again if another writer commits first."""
    vectors: dict[str, Vectors] = {}
    queries: dict[str, Vectors] = {}
    embedded = 0
    report = progress or (lambda work, done, total: None)
    while True:
        index = store.open(name)
        old = index.collection if index else None
        if old:
            embedder = check_fit(old, kind, embedder)
        update = prepare(index)
        digests = index.digests([d.id for d in update.documents]) if index and update.documents else {}
        changed = [d for d in update.documents if d.id not in digests or digests[d.id] != d.digest()]
        replaced = [d.id for d in changed if d.id in digests]
        known = list(index.get(replaced).values()) if index and replaced else []
        wanted = list(changed)
        if store.embeds_children:
            known += [child for id in replaced if index for child in index.children(id)]
            wanted += [child for d in changed for child in d.children]
        vectors |= {d.text: d.vector for d in (*known, *wanted) if d.vector is not None}
        embedded += _embed_missing(embedder, wanted, vectors, "document", report)
        examples = _new_examples(index, update.examples, queries)
        _embed_missing(embedder, examples, queries, "query", report)
        own = {"added": len(changed) - len(replaced), "replaced": len(replaced)}
        own["unchanged"] = len(update.documents) - len(changed)
        counts = *(number + update.rows.get(change, 0) for change, number in own.items()), embedded
        if old and not (changed or update.removed or update.graph or examples or update.withdrawn):
            return Indexed(old, *counts)
        if not (old or changed or update.rows):
            raise InputError("There is nothing to import.")
        # Tables have no vectors, but what is added later will, so the model's size is recorded all the same.
        dimensions = (
            old.dimensions
            if old
            else len(vectors[changed[0].text] if changed else embedder.embed([name], "document")[0])
        )
        if any(len(vector) != dimensions for vector in (*vectors.values(), *queries.values())):
            raise InputError(f"{embedder.name} no longer gives the {dimensions} dimensions that {name!r} holds.")
        documents = [_with_vectors(d, vectors, store.embeds_children) for d in changed]
        version = old.version if old else None
        examples = [replace(example, vector=queries[example.text]) for example in examples]
        change = Change(
            kind,
            embedder.name,
            dimensions,
            version,
            documents,
            update.removed,
            update.graph,
            examples,
            update.withdrawn,
        )
        with suppress(Stale):
            report("Storing", 0, 1)
            committed = store.commit(name, change)
            report("Storing", 1, 1)
            return Indexed(committed, *counts)


def _new_examples(index: Index | None, examples: Sequence[Document], vectors: dict[str, Vectors]) -> list[Document]:
    """Those that differ from the stored ones, whose vectors go into `vectors`. Of two with one id, the later stands."""
    wanted = {example.id: example for example in examples}
    held = {example.id: example for example in index.examples(list(wanted))} if index and wanted else {}
    vectors |= {example.text: example.vector for example in held.values() if example.vector is not None}
    return [example for id, example in wanted.items() if example != held.get(id)]


def _with_vectors(document: Document, vectors: dict[str, Vectors], children_too: bool) -> Document:
    children = document.children
    if children_too:
        children = tuple(replace(child, vector=vectors[child.text]) for child in children)
    return replace(document, vector=vectors[document.text], children=children)


def _embed_missing(
    embedder: Embedder, documents: Sequence[Document], vectors: dict[str, Vectors], mode: Mode, progress: Progress
) -> int:
    # Texts of like length go together, so that batches need little padding.
    texts = sorted(dict.fromkeys(d.text for d in documents if d.text not in vectors), key=len)
    work = "Embedding" if mode == "document" else "Embedding examples"
    for start in range(0, len(texts), CHUNK):
        progress(work, start, len(texts))
        chunk = texts[start : start + CHUNK]
        vectors.update(zip(chunk, embedder.embed(chunk, mode), strict=True))
    if texts:
        progress(work, len(texts), len(texts))
    return len(texts)
