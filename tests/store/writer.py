"""Imports for other processes to run. Every record of an edition names it, so a mix of two is plain to see."""

import resource

import numpy as np

from core.errors import StoreError
from core.retrieval.indexing import Update, apply_update
from core.services.backends import make_store
from core.settings import load_settings
from core.store.graph import Edge, GraphChange, Series
from tests.fakes import WordEmbedder
from tests.store.helpers import doc

SIZE = 60


def import_next_edition(store, kind):
    def prepare(index):
        edition = index.collection.revision + 1 if index else 1
        payload = {"edition": edition, "filler": "x" * 2_000}
        documents = [doc(f"d{n}", f"record {n} e{edition}", [f"e{edition}"] * 2, payload) for n in range(SIZE)]
        series = Series("d0", np.arange(500.0), np.full(500, float(edition)))
        graph = GraphChange([Edge("d0", f"e{edition}", "d1")], [series]) if kind == "graph" else None
        return Update([*documents, doc(f"only-{edition}", payload=payload)], [f"only-{edition - 1}"], graph)

    apply_update(store, WordEmbedder(), "c", kind, prepare)


def whole_edition(store):
    """The edition that the store holds, having checked that it holds all of it and nothing else."""
    store.check()
    if (index := store.open("c")) is None:
        return 0
    edition, documents = index.collection.revision, list(index.scan())
    assert {d.id for d in documents} == {f"only-{edition}", *(f"d{n}" for n in range(SIZE))}
    assert {d.payload["edition"] for d in documents} == {edition}
    assert [child.text for d in documents for child in d.children] == [f"e{edition}"] * 2 * SIZE
    assert (index.collection.count, index.frequencies([f"e{edition}"])) == (SIZE + 1, [SIZE])
    if index.collection.kind == "graph":
        graph = index.graph().dump()
        assert (len(graph.edges), graph.series[0].values.tolist()) == (edition, [edition] * 500)
    return edition


def keep_importing(settings, kind, pipe, times=1_000_000):
    store = make_store(load_settings(**settings))
    pipe.send("starting")
    for _ in range(times):
        import_next_edition(store, kind)


def import_with_little_room(settings, kind, pipe, room):
    """No file may grow past `room` bytes: writes fail part of the way through, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    try:
        import_next_edition(make_store(load_settings(**settings)), kind)
        pipe.send("done")
    except StoreError as error:
        pipe.send(str(error))
