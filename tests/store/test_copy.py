import numpy as np
import pytest

from core.settings import load_settings
from core.store.elastic.store import ElasticStore
from core.store.embedded.store import EmbeddedStore
from core.store.graph import Edge, GraphChange, Series
from tests.store.helpers import doc, put

GRAPH = GraphChange([Edge("w", "has", "c")], [Series("c", np.arange(5_000.0), np.r_[np.nan, np.arange(4_999) / 7])])


@pytest.fixture
def elastic(server, monkeypatch):
    monkeypatch.setenv("ELASTICSEARCH_URL", server.settings["elasticsearch_url"])
    monkeypatch.setenv("PLANSCOPE_ELASTICSEARCH_PREFIX", server.prefix)
    monkeypatch.setenv("PLANSCOPE_ELASTICSEARCH_TIMEOUT", "60")
    return ElasticStore(load_settings())


def contents(store):
    held = {}
    for collection in store.collections():
        index = store.open(collection.name)
        documents = [(document, document.vector.tobytes()) for document in index.scan()]
        graph = index.graph().dump() if collection.kind == "graph" else None
        held[collection.name] = collection.kind, collection.embedding_model, documents, graph
    return held


@pytest.mark.server
def test_there_and_back_with_no_model(planscope, elastic, home, tmp_path, monkeypatch):
    monkeypatch.setenv("PLANSCOPE_EMBEDDING_PATH", str(tmp_path / "no model here"))
    embedded = EmbeddedStore(home)
    put(embedded, doc("a", "ohio tax", ["one", "two"], numbers={"rating": 4.5}, tags=["x"]), name="flows")
    put(embedded, doc("w", "well"), doc("c", "curve"), name="wells", kind="graph", graph=GRAPH)
    ran = planscope("copy", "--to", "elasticsearch")
    assert (ran.code, ran.out.count("Copied")) == (0, 2)
    assert contents(elastic) == contents(embedded)
    monkeypatch.setenv("PLANSCOPE_HOME", str(tmp_path / "other"))
    assert planscope("copy", "Wells", "flows", "--to", "Embedded").code == 0
    assert contents(EmbeddedStore(tmp_path / "other")) == contents(embedded)


@pytest.mark.server
@pytest.mark.parametrize("to", ["elasticsearch", "embedded"])
def test_a_collection_is_written_over_only_when_asked_and_then_wholly(planscope, elastic, home, to):
    source, target = (EmbeddedStore(home), elastic)[:: 1 if to == "elasticsearch" else -1]
    assert "has no collections to copy" in planscope("copy", "--to", to).err
    put(source, doc("new"), kind="graph")
    put(target, doc("w"), doc("c"), kind="graph", graph=GRAPH)
    assert "has no collection 'other'. It has: c." in planscope("copy", "other", "--to", to).err
    assert "already has c. Add --replace" in planscope("copy", "c", "--to", to).err
    assert target.open("c").ids() == ["c", "w"]
    assert planscope("copy", "c", "--to", to, "--replace").code == 0
    assert contents(target) == contents(source)


def test_copying_needs_a_cluster(planscope):
    ran = planscope("copy", "--to", "elasticsearch")
    assert (ran.code, ran.err) == (1, "Error: Copying needs both stores. Set ELASTICSEARCH_URL.\n")
