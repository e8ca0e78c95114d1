"""What is particular to Elasticsearch, on a real server, with faults staged in the relay."""

import json
from dataclasses import replace
from inspect import signature

import pytest
from elasticsearch.dsl import DenseVector, Search, types

from core.errors import InputError, StoreError
from core.retrieval.indexing import Update, apply_update
from core.settings import load_settings
from core.store.base import Stale
from core.store.elastic import cluster
from core.store.elastic.store import ElasticStore
from core.store.filters import Filter
from tests.fakes import WordEmbedder
from tests.loopback import Reply
from tests.store import test_contract
from tests.store.helpers import change, doc, probe, put
from tests.store.transport import PRODUCT, check_dense_vector, check_knn

pytestmark = pytest.mark.server
BUSY = {"type": "es_rejected_execution_exception", "reason": "the queue is full"}


@pytest.fixture
def store(server, monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_BACKOFF_SECONDS", 0.001)
    return ElasticStore(load_settings(**server.relayed))


def stage(server, marker, answer):
    """Requests whose method and path hold `marker` get `answer`; the others reach the server."""
    relay = server.relay
    relay.answer = lambda request: (answer if marker in f"{request.method} {request.path}" else relay.forward)(request)


def refusing_last_item(server, status, error):
    """Answers a bulk request as a server does that stores all but its last item."""

    def answer(request):
        rest = b"".join(request.body.splitlines(keepends=True)[:-2])
        items = json.loads(server.relay.forward(replace(request, body=rest)).body)["items"] if rest else []
        return Reply({"errors": True, "items": [*items, {"index": {"status": status, "error": error}}]}, 200, PRODUCT)

    return answer


def test_the_indices_of_a_workflow_collection(store, server):
    apply_update(store, WordEmbedder(), "c", "workflows", lambda _: Update([doc("a", steps=["gather forms"])]))
    creating = (request for request in server.relay.requests if b"dense_vector" in request.body)
    made = {request.path.partition("?")[0].split(".")[-1]: request.json() for request in creating}
    assert list(made) == ["workflows", "workflows_nodes"]
    for body in made.values():
        fields = body["mappings"]["properties"]
        assert list(body) == ["mappings"], "serverless takes no shard or replica settings"
        assert (fields["embedding"]["dims"], fields["full_text"]["type"]) == (64, "text")
        assert fields["stored"] == {"type": "object", "enabled": False}
        check_dense_vector(fields["embedding"])
        # The official client's classes are generated from Elastic's specification of the API.
        assert set(fields["embedding"]) - {"type"} <= set(signature(DenseVector).parameters)
        assert set(fields["embedding"]["index_options"]) <= set(signature(types.DenseVectorIndexOptions).parameters)
    [step] = store.open("c").children("a")
    assert step.vector.tolist() == WordEmbedder().embed(["gather forms"], "document")[0].tolist()


def test_both_legs_of_all_queries_go_in_one_request(store, server):
    index = put(store, doc("a", "ohio tax", state=["ohio"]), doc("b", "tokyo trip"))
    server.relay.requests.clear()
    index.pools([probe("tax"), probe("trip"), probe("visa")], [Filter("state", frozenset({"ohio"}))], 50)
    assert index.frequencies(["tax", "visa"]) == [1, 0]
    [request] = server.relay.requests
    dense = [line["knn"] for line in request.lines() if "knn" in line]
    assert request.path == "/_msearch"
    assert [(knn["k"], knn["num_candidates"], "ohio" in str(knn["filter"])) for knn in dense] == [(50, 500, True)] * 3
    check_knn(dense[0])
    assert set(dense[0]) <= set(signature(Search.knn).parameters)
    assert index.pools([probe("tax")], [], 5_000)[0].ids == ("a", "b")


def test_opening_costs_one_request_and_counts_are_asked_for_once(store, server):
    put(store, doc("a", tags=["x"])).facets("tags")
    server.relay.requests.clear()
    assert store.open("c").facets("tags") == {"x": 1}
    assert [request.method for request in server.relay.requests] == ["GET"]


def test_a_429_is_sent_again(store, server):
    last_item, whole = refusing_last_item(server, 429, BUSY), lambda _: Reply({"error": BUSY}, 429, PRODUCT)
    answers = iter([whole] * 4 + [last_item, last_item, server.relay.forward])
    stage(server, "/_bulk", lambda request: next(answers)(request))
    assert put(store, doc("a"), doc("b"), doc("c")).ids() == ["a", "b", "c"]
    assert [len(r.lines()) // 2 for r in server.relay.requests if "_bulk" in r.path] == [3, 3, 3, 3, 3, 1, 1]


def test_a_failed_import_leaves_the_collection_and_the_cluster_as_they_were(store, server):
    before, indices = put(store, doc("a", "old", ["step"])).collection, server.indices()
    malformed = {"type": "document_parsing_exception", "reason": "failed to parse"}
    for marker, answer, message in [
        ("/_bulk", refusing_last_item(server, 400, malformed), "failed to parse"),
        ("/_bulk", refusing_last_item(server, 429, BUSY), "overloaded"),
        ("/_bulk", refusing_last_item(server, 201, None), "does not hold all the rows"),
        ("/_bulk", lambda _: None, "can't be reached"),
        ("_nodes", lambda r: Reply({}, 403) if r.method == "PUT" else server.relay.forward(r), "privileges"),
    ]:
        stage(server, marker, answer)
        with pytest.raises(StoreError, match=message):
            put(store, doc("a", "new"), doc("b"))
        assert (store.open("c").collection, server.indices()) == (before, indices)
        assert [d.text for d in store.open("c").scan()] == ["old"]


def test_a_row_that_the_server_itself_refuses_fails_the_import(store):
    with pytest.raises(StoreError, match=r"refused the request \(400\)"):
        put(store, doc("a"), doc("b", tags=["x" * 40_000]))
    assert store.open("c") is None


def test_too_many_dimensions_are_refused_before_any_write(store, server):
    with pytest.raises(InputError, match="indexes up to 4,096"):
        store.commit("c", replace(change(None, doc("a")), dimensions=8_192))
    assert server.indices() == []


def test_a_commit_whose_reply_is_lost_keeps_its_indices(store, server):
    put(store, doc("a"))
    lost = iter([True])

    def losing_the_first_reply(request):
        reply = server.relay.forward(request)
        return None if request.method == "PUT" and next(lost, False) else reply

    stage(server, "/_doc/", losing_the_first_reply)
    assert put(store, doc("b")).ids() == ["a", "b"]


@pytest.mark.parametrize("moment", ["/_bulk", "/_refresh", "PUT /{prefix}-_catalogue/_doc"])
def test_a_writer_that_is_overtaken_starts_again(store, server, moment):
    base, other = put(store, doc("a")).collection, ElasticStore(load_settings(**server.relayed))

    def overtake(request):
        server.relay.answer = server.relay.forward
        put(other, doc("first"))
        return server.relay.forward(request)

    stage(server, moment.format(prefix=server.prefix), overtake)
    with pytest.raises(Stale):
        store.commit("c", change(base, doc("second")))
    assert store.open("c").ids() == ["a", "first"]
    assert len(server.indices()) == 3


@pytest.mark.parametrize(
    ("spoilt", "message"),
    [
        ({"timed_out": True}, "only part of the answer"),
        ({"_shards": {"total": 2, "successful": 1, "failed": 1}}, "only part of the answer"),
        ({"_shards": {"total": 2, "successful": 1, "failed": 0}}, "only part of the answer"),
        ({"error": BUSY, "status": 429}, "overloaded"),
    ],
)
def test_part_of_an_answer_is_never_taken_for_the_whole(store, server, spoilt, message):
    index = put(store, doc("a", steps=["x"], tags=["t"]))

    def spoil(request):
        body = json.loads(server.relay.forward(request).body)
        body.get("responses", [body])[-1].update(spoilt)
        return Reply(body, 200, PRODUCT)

    stage(server, "search", spoil)
    reads = [store.collections, index.ids, index.digests, lambda: index.pools([probe("text")], [], 5)]
    reads += [lambda: index.get(["a"]), lambda: index.children("a"), lambda: index.facets("tags")]
    for read in [*reads, lambda: index.frequencies(["text"])]:
        with pytest.raises(StoreError, match=message):
            read()
    server.relay.answer = server.relay.forward
    assert (index.facets("tags"), index.frequencies(["text"])) == ({"t": 1}, [1])


def test_only_our_own_indices_are_touched_and_old_ones_go(store, server):
    others = [f"{server.prefix}{rest}" for rest in ("-c", "-c.backup", "_2-c.1-00000000.workflows")]
    for index in [*others, f"{server.prefix}-c.1-00000000.workflows"]:  # The last is what a killed import leaves.
        server.client.indices.create(index=index)
    server.relay.requests.clear()
    oldest, *_ = [put(store, doc(id)) for id in "abc"]
    with pytest.raises(StoreError, match="If the collection was just changed, try again"):
        oldest.ids()
    for request in server.relay.requests:
        if request.path in ("/_bulk", "/_msearch"):
            named = [line.get("index") for line in request.lines()[::2]]
            assert all(f"'{server.prefix}-" in repr(name) for name in named)
        else:
            assert request.path.startswith(f"/{server.prefix}-")
    assert [name.split(".")[1][0] for name in server.indices() if name not in others and "." in name] == ["2", "3"]
    store.delete("c")
    assert server.indices() == sorted([*others, f"{server.prefix}-_catalogue"])


@pytest.mark.parametrize(
    ("entry", "message"), [({"format": 99}, "has format 99.*Upgrade"), ({"stems": None}, "damaged")]
)
def test_a_newer_or_damaged_entry_is_reported_and_left_alone(store, server, entry, message):
    put(store, doc("a"))
    server.client.update(index=f"{server.prefix}-_catalogue", id="c", doc=entry, refresh=True)
    indices = server.indices()
    for use in (store.collections, lambda: store.commit("c", change(None, doc("b"))), lambda: store.delete("c")):
        with pytest.raises(StoreError, match=message):
            use()
    assert server.indices() == indices


def test_a_missing_index_is_found_by_the_check(store, server):
    put(store, doc("a", steps=["x"]))
    store.check()
    server.client.indices.delete(index=server.indices()[-1])
    with pytest.raises(StoreError, match=r"no longer has .*workflows_nodes.*import it anew"):
        store.check()


def test_ranking_does_not_depend_on_the_number_of_shards(store, server):
    def sharded(request):
        if b'"mappings"' in request.body:
            request = replace(request, body=json.dumps(request.json() | {"settings": {"number_of_shards": 3}}).encode())
        return server.relay.forward(request)

    stage(server, "PUT", sharded)
    test_contract.test_pools_are_the_union_of_both_legs_with_both_scores(store)
    assert server.client.count(index=server.indices()[-1])["_shards"]["total"] == 3
