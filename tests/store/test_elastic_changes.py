"""Small changes on a cluster, and a cluster that several people share."""

import json
from dataclasses import replace

import numpy as np
import pytest

from core.errors import StoreError
from core.records.example import Example
from core.settings import load_settings
from core.store.base import Stale
from core.store.elastic import patches
from core.store.elastic.store import ElasticStore
from core.store.embedded.store import EmbeddedStore
from core.store.filters import Filter
from core.store.graph import Edge, GraphChange, Series, StoredTable
from tests.fakes import WordEmbedder
from tests.loopback import Reply
from tests.store.helpers import change, doc, probe, put
from tests.store.test_elastic import refusing_last_item, stage
from tests.store.test_examples import example
from tests.store.transport import PRODUCT

pytestmark = pytest.mark.server
MANY = [doc(f"w{n:02}", f"tax form {n}", ["gather", "send"], numbers={"price": n}, tags=["old"]) for n in range(40)]


@pytest.fixture
def store(server):
    return ElasticStore(load_settings(**server.relayed))


def everything(index):
    [pool] = index.pools([probe("tax trip")], [Filter("price", at_most=30)], 50)
    held, scan = index.collection, [replace(document, keywords={}) for document in index.scan()]
    counts = held.count, held.children, index.facets("tags"), index.frequencies(["tax", "trip"]), index.digests()
    return scan, counts, pool.ids, pool.bm25.round(4).tolist()


def rows_written(server):
    return sum(len(request.lines()) // 2 for request in server.relay.requests if "_bulk" in request.path)


def test_patches_give_what_the_embedded_store_gives_and_end_in_a_rebuild(store, server, home):
    embedded, trip = EmbeddedStore(home), doc("w01", "trip", ["pack"], numbers={"price": 3}, tags=["new"])
    first, _ = put(store, *MANY), put(embedded, *MANY)
    before, indices = everything(first), server.indices()
    changes = [([trip], []), ([doc("new", "tax trip", numbers={"price": 1})], ["w02", "none"]), ([MANY[2]], ["w01"])]
    for documents, removed in changes:
        assert everything(put(store, *documents, removed=removed)) == everything(
            put(embedded, *documents, removed=removed)
        )
    assert (everything(first), server.indices()) == (before, indices)
    assert everything(put(store, *MANY[:5])) == everything(put(embedded, *MANY[:5]))
    assert server.indices() != indices


def test_one_price_or_one_example_moves_only_itself(make_engine, server, home):
    engine = make_engine(WordEmbedder(), home=home, **server.relayed)
    tools = [{"name": f"Tool {n}", "description": "Edits text.", "price": 5} for n in range(200)]
    engine.catalogue.import_paths([("tools.json", json.dumps(tools).encode())])
    engine.learning.teach("tools", [Example(f"editor {n}", (f"tool-{n}",)) for n in range(200)])
    engine.workspace.examples("tools")
    received = []

    def measuring(request):
        received.append(len((reply := server.relay.forward(request)).body))
        return reply

    server.relay.answer = measuring
    for small_change in (
        lambda: (
            engine.learning.teach("tools", [Example("one more", ("tool-1",))]) and engine.workspace.examples("tools")
        ),
        lambda: engine.catalogue.import_paths([("one.json", json.dumps([tools[7] | {"price": 9}]).encode())]),
    ):
        server.relay.requests.clear()
        received.clear()
        small_change()
        assert rows_written(server) == 1
        assert sum(received) < 30_000, "the 200 records alone are several times that"
    assert engine.catalogue.record("tools", "tool-7").payload["plans"][0]["usd_per_month"] == 9


def test_a_graph_takes_a_small_table_series_or_edge_without_rewriting_the_rest(store, server):
    def series(id, value):
        return Series(id, np.array([1.0]), np.array([value]))

    large, edge = StoredTable("large", 1_000, bytes(600_000)), Edge("a", "to", "b")
    start = GraphChange([edge], [series("a", 1.0), series("b", 2.0)], [large, StoredTable("small", 2, b"ab")])
    old = put(store, doc("a"), kind="graph", graph=start)
    server.relay.requests.clear()
    step = GraphChange([edge, Edge("b", "to", "c")], [series("a", 5.0)], [StoredTable("small", 3, b"c")])
    new = put(store, kind="graph", graph=step)
    dump = new.graph().dump()
    assert (rows_written(server), new.collection.count) == (4, 1_004)
    assert (dump.edges, dump.tables) == ([edge, Edge("b", "to", "c")], [large, StoredTable("small", 3, b"c")])
    assert [one.values.tolist() for one in dump.series] == [[5.0], [2.0]]
    assert (old.graph().edges(), old.graph().tables()[1].data) == ([edge], b"ab")
    assert put(store, kind="graph", graph=GraphChange(tables=[StoredTable("small", 0, b"")])).graph().tables() == [
        large
    ]


def test_a_small_change_that_fails_or_is_overtaken_is_never_seen(store, server):
    first = put(store, *MANY, examples=[example("first")])
    before, small = (
        everything(first),
        change(first.collection, doc("w01", "trip", ["pack"]), examples=[example("lost")]),
    )
    for marker, answer in [
        ("/_bulk", refusing_last_item(server, 400, {"reason": "failed to parse"})),
        ("/_bulk", refusing_last_item(server, 201, None)),
        (f"PUT /{server.prefix}-_catalogue/_doc", lambda _: Reply({}, 403, PRODUCT)),
    ]:
        stage(server, marker, answer)
        with pytest.raises(StoreError):
            store.commit("c", small)

    def overtake(request):
        server.relay.answer = server.relay.forward
        put(ElasticStore(load_settings(**server.relayed)), examples=[example("second")])
        return server.relay.forward(request)

    stage(server, f"PUT /{server.prefix}-_catalogue/_doc", overtake)
    with pytest.raises(Stale):
        store.commit("c", small)
    now = ElasticStore(load_settings(**server.relayed)).open("c")
    assert (everything(now), [one.text for one in now.examples()]) == (before, ["first", "second"])


def test_a_collection_of_format_1_is_read_taught_and_rebuilt_by_its_first_change(store, server, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(patches, "FIELDS", {})
        before = everything(put(store, *MANY))
    catalogue = f"{server.prefix}-_catalogue"
    row = server.client.get(index=catalogue, id="c")["_source"]
    held = dict(list(row["collection"].items())[:9])
    old = {key: row[key] for key in ("name", "generation", "stems", "total_terms")} | {"format": 1, "collection": held}
    server.client.index(index=catalogue, id="c", document=old, refresh=True)
    assert everything(store.open("c")) == everything(put(store, examples=[example("first")])) == before
    for id, rows in (("one", 121), ("two", 1)):
        server.relay.requests.clear()
        assert (len(put(store, doc(id)).examples()), rows_written(server)) == (1, rows)


def test_shards_that_cannot_be_allocated_are_named_and_nothing_is_left(server):
    def nowhere(request):
        if b'"mappings"' in request.body:
            settings = {"settings": {"index.routing.allocation.require._name": "no such node"}}
            path = request.path.partition("?")[0] + "?timeout=200ms"
            request = replace(request, path=path, body=json.dumps(request.json() | settings).encode())
        return server.relay.forward(request)

    stage(server, "PUT", nowhere)
    with pytest.raises(StoreError, match=r"can't allocate.*watermark.*Nothing was changed"):
        put(ElasticStore(load_settings(**server.relayed)), doc("a"))
    assert server.indices() == []


def test_a_teammate_does_not_bring_back_deleted_samples(make_engine, server, tmp_path):
    first, second = (make_engine(WordEmbedder(), home=tmp_path / name, **server.relayed) for name in "ab")
    first.catalogue.ensure_samples(only="tools")
    first.catalogue.delete("tools")
    second.catalogue.ensure_samples(only="tools")
    assert second.collections() == []


def test_a_key_that_can_only_read_starts_without_samples_and_can_query(make_engine, server, home):
    engine = make_engine(WordEmbedder(), home=home, **server.relayed)
    engine.catalogue.import_paths([("a.json", b'[{"workflow_id": "a", "title": "Bake", "description": "Bake cake"}]')])
    engine.workspace.embedder.texts.clear()

    def only_reading(request):
        reads = "search" in request.path or (request.method == "GET" and "/_doc/" in request.path)
        return server.relay.forward(request) if reads else Reply({"error": {"type": "security"}}, 403, PRODUCT)

    server.relay.answer = only_reading
    engine.catalogue.ensure_samples()
    assert (engine.workspace.embedder.texts, [one.name for one in engine.collections()]) == ([], ["workflows"])
    assert engine.plan("Bake cake").ranking == ("a",)
    with pytest.raises(StoreError, match="To change anything"):
        engine.learning.teach("workflows", [Example("cake", ("a",))])
