"""Small documents, and short ways to write and read them."""

from dataclasses import replace

from core.store.base import Change, Document, Probe
from core.text import terms
from tests.fakes import WordEmbedder

DIMENSIONS = 16


def vector(text):
    return WordEmbedder(DIMENSIONS).embed([text], "document")[0]


def doc(id, text="some text", steps=(), payload=None, numbers=None, **keywords):
    children = tuple(Document(f"{id}_step_{n}", s, tuple(terms(s)), {"ordinal": n}) for n, s in enumerate(steps, 1))
    return Document(id, text, tuple(terms(text)), payload or {"id": id}, keywords, numbers or {}, children)


def probe(text):
    return Probe(tuple(terms(text)), vector(text))


def change(base, *documents, kind="workflows", **rest):
    embedded = [d if d.vector is not None else replace(d, vector=vector(d.text)) for d in documents]
    return Change(kind, WordEmbedder.name, DIMENSIONS, base and base.version, embedded, **rest)


def put(store, *documents, name="c", **rest):
    """Commit on top of the newest version, and open the result."""
    old = store.open(name)
    store.commit(name, change(old and old.collection, *documents, **rest))
    return store.open(name)
