"""Collections move between the embedded store and Elasticsearch with their vectors: no model is needed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from core.errors import InputError
from core.retrieval.indexing import Progress
from core.settings import Settings
from core.store.base import Change, Collection, Index, Stale, collection_name
from core.store.elastic.store import ElasticStore
from core.store.embedded.store import EmbeddedStore


def copy_collections(
    settings: Settings, names: Sequence[str], *, to: str, replace: bool = False, progress: Progress | None = None
) -> Iterator[Collection]:
    """Copy the named collections, or all, into the store named `to`. Each arrives whole or not at all."""
    if settings.elasticsearch_url is None:
        raise InputError("Copying needs both stores. Set ELASTICSEARCH_URL.")
    embedded, elastic = EmbeddedStore(settings.home), ElasticStore(settings)
    source, target = (embedded, elastic) if to == elastic.name else (elastic, embedded)
    known = [collection.name for collection in source.collections()]
    if not known:
        raise InputError(f"The {source.name} store has no collections to copy.")
    wanted = list(dict.fromkeys(map(collection_name, names))) or known
    if missing := [name for name in wanted if name not in known]:
        raise InputError(f"The {source.name} store has no collection {missing[0]!r}. It has: {', '.join(known)}.")
    if not replace and (taken := [c.name for c in target.collections() if c.name in wanted]):
        raise InputError(f"The {target.name} store already has {', '.join(taken)}. Add --replace to write over that.")
    for done, name in enumerate(wanted):
        if progress:
            progress("Copying", done, len(wanted))
        if (index := source.open(name)) is None:
            raise InputError(f"The collection {name!r} was deleted before it could be copied.")
        yield _copy(index, target, replace)
    if progress:
        progress("Copying", len(wanted), len(wanted))


def _copy(index: Index, target: EmbeddedStore | ElasticStore, replace: bool) -> Collection:
    held = index.collection
    documents, graph = list(index.scan()), index.graph().dump() if held.kind == "graph" else None
    old = target.open(held.name) if replace else None
    version = old.collection.version if old else None
    change = Change(
        held.kind, held.embedding_model, held.dimensions, version, documents, graph=graph, examples=index.examples()
    )
    with suppress(Stale):
        return target.commit(held.name, change, anew=True)
    raise InputError(f"Another program changed {held.name!r} in the {target.name} store meanwhile. It was left so.")
