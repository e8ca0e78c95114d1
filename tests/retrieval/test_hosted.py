"""The hosted embedders against a server on loopback."""

import json

import numpy as np
import pytest

from core.errors import InputError, ModelError
from core.retrieval import hosted
from core.retrieval.embedders import unit
from core.services.backends import make_embedder
from core.settings import load_settings
from core.store.cache import DiskCache
from tests.fakes import WordEmbedder
from tests.loopback import Loopback, Reply, closed_port

KEY = "key-0123456789"


def embeddings(request):
    """Not of unit length, and last first: a provider promises neither."""
    body = request.json()
    vectors = 3 * WordEmbedder(body.get("dimensions", 32)).embed(body["input"], "document")
    return Reply({"data": [{"index": n, "embedding": vector} for n, vector in enumerate(vectors.tolist())][::-1]})


@pytest.fixture
def service():
    with Loopback(embeddings) as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(hosted, "time", type("Clock", (), {"sleep": waits.append}))
    return waits


def connect(url, provider="jina", **settings):
    settings = load_settings(embedding_provider=provider, embedding_url=url, **{"jina_api_key": KEY} | settings)
    return make_embedder(settings, DiskCache(settings.home))


def test_jina_is_told_the_task_and_the_dimensions(service):
    embedder = connect(f"{service.url}/v1")
    shapes = [embedder.embed(["ohio tax"], mode).shape for mode in ("query", "document")]
    assert (embedder.name, shapes) == ("jina:jina-embeddings-v3", [(1, 1024)] * 2)
    assert {(r.path, r.headers["authorization"]) for r in service.requests} == {("/v1/embeddings", f"Bearer {KEY}")}
    assert [request.json() for request in service.requests] == [
        {"model": "jina-embeddings-v3", "input": ["ohio tax"], "task": task, "dimensions": 1024}
        for task in ("retrieval.query", "retrieval.passage")
    ]


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        ("jina-embeddings-v2-base-en", {}),
        ("jina-clip-v2", {"dimensions": 1024}),
        ("jina-embeddings-v5-text-nano", {"task": "retrieval.passage"}),
        ("jina-code-embeddings-0.5b", {"task": "nl2code.passage"}),
    ],
)
def test_another_jina_model_is_sent_only_the_fields_that_it_takes(service, model, fields):
    connect(service.url, embedding_model=model).embed(["tax"], "document")
    assert service.requests[0].json() == {"model": model, "input": ["tax"]} | fields


def test_an_empty_quota_is_not_tried_again(service, waits):
    service.answer = lambda _: Reply({"error": {"type": "insufficient_quota", "code": "insufficient_quota"}}, 429)
    with pytest.raises(ModelError, match="out of credit"):
        connect(service.url, "openai").embed(["tax"], "document")
    assert (len(service.requests), waits) == (1, [])


@pytest.mark.parametrize(("path", "asked"), [("/v1/", "/v1/embeddings"), ("/x/embeddings?v=1", "/x/embeddings?v=1")])
def test_an_openai_compatible_server_gets_only_the_common_fields_and_never_jinas_key(service, path, asked):
    connect(service.url + path, "openai", embedding_model="nomic-embed-text").embed(["tax"], "query")
    [request] = service.requests
    assert (request.path, request.headers["authorization"]) == (asked, None)
    assert request.json() == {"model": "nomic-embed-text", "input": ["search_query: tax"]}


def test_batches_come_back_in_order_and_are_cached_across_engines(service):
    texts = [f"word{n}" for n in range(70)]
    vectors = connect(service.url, "openai").embed(texts + texts[:5], "document")
    assert vectors == pytest.approx(unit(WordEmbedder(32).embed(texts + texts[:5], "document")), abs=1e-6)
    assert np.array_equal(connect(service.url, "openai").embed(["new", *texts], "document")[1:], vectors[:70])
    assert [len(request.json()["input"]) for request in service.requests] == [32, 32, 6, 1]


def test_texts_that_a_provider_would_refuse_are_made_to_fit(service):
    connect(service.url).embed(["", "東" * 9_000], "document")
    assert service.requests[0].json()["input"] == [" ", "東" * 2_666]


def test_passing_faults_are_retried_with_waits_that_have_a_cap(service, waits):
    faults = iter([Reply(status=503), None, *(Reply(status=429, headers={"retry-after": s}) for s in (7, 9_999))])
    service.answer = lambda request: next(faults, embeddings(request))
    assert connect(service.url).embed(["tax"], "document").shape == (1, 1024)
    assert waits == [0.5, 1, 7, 60]


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (Reply({"detail": f"bad key {KEY}"}, 401), "refused the key. Check JINA_API_KEY", 1),
        (Reply({}, 403), "balance is empty", 1),
        (Reply({"detail": f"no such model for {KEY}"}, 404), "no such model.*PLANSCOPE_EMBEDDING_MODEL", 1),
        (Reply(status=307, headers={"location": "/elsewhere"}), r"refused the request \(307\)", 1),
        (Reply({}, 429, {"retry-after": 600}), r"rate-limited.*\(429\)", 3),
        (Reply({}, 500), r"has a fault \(500\)", 3),
        (None, "broke off its reply", 3),
        *(
            (Reply(body), "did not give one vector for each text", 1)
            for body in [
                b"<html>",
                [],
                {"data": []},
                {"data": ["x"]},
                {"data": [{"embedding": "AAAA"}]},
                {"data": [{"embedding": [0, 0]}]},
                {"data": [{"embedding": [1, None]}]},
                {"data": [{"embedding": [1, 2]}] * 2},
            ]
        ),
    ],
)
def test_a_failure_is_named_without_the_key_and_is_not_cached(service, waits, reply, message, requests):
    service.answer, embedder = lambda _: reply, connect(service.url)
    with pytest.raises(ModelError, match=message) as error:
        embedder.embed(["tax"], "query")
    assert KEY not in str(error.value)
    assert (len(service.requests), sum(waits) <= 2) == (requests, True)
    service.answer = embeddings
    assert embedder.embed(["tax"], "query").shape == (1, 1024)


def test_a_service_that_is_slow_or_down(service, waits, monkeypatch):
    monkeypatch.setitem(hosted.RETRIES, "query", hosted.Retries(attempts=2, timeout=0.05, longest_wait=0))
    service.answer = lambda _: Reply(delay=60)
    with pytest.raises(ModelError, match="did not answer in time"):
        connect(service.url).embed(["tax"], "query")
    with closed_port() as url, pytest.raises(ModelError, match="can't be reached"):
        connect(url).embed(["tax"], "document")
    assert waits == [0, 0.5]


def test_wrong_settings_are_named_before_any_request():
    for provider, name in [("jina", "JINA_API_KEY"), ("openai", "PLANSCOPE_EMBEDDING_API_KEY")]:
        with pytest.raises(ModelError, match=f"needs a key. Set {name}"):
            connect(None, provider, jina_api_key=None).load()
    with pytest.raises(ModelError, match="Copy it again"):
        connect(None, jina_api_key="kéy").load()
    with pytest.raises(InputError, match="PLANSCOPE_EMBEDDING_URL is not an address"):
        connect("no address").load()


def test_import_and_plan_with_a_hosted_model(service, planscope, monkeypatch, tmp_path):
    for name, value in {"PROVIDER": "Jina", "URL": service.url}.items():
        monkeypatch.setenv(f"PLANSCOPE_EMBEDDING_{name}", value)
    monkeypatch.setenv("JINA_API_KEY", KEY)
    titles = ["Renew a passport", "Bake sourdough bread"]
    workflows = [{"workflow_id": f"w{n}", "title": title, "description": title} for n, title in enumerate(titles)]
    (path := tmp_path / "workflows.json").write_text(json.dumps(workflows))
    assert planscope("import", path).code == 0
    ran = planscope("plan", "Renew a passport", "--json")
    plan = json.loads(ran.out)
    assert [node["workflow_id"] for node in plan["nodes"]] == ["w0"]
    assert plan["provenance"]["embedding_model"] == "jina:jina-embeddings-v3"
    assert any("not calibrated" in notice for notice in plan["notices"])
    assert KEY not in ran.out + ran.err
