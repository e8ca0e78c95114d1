"""The tests' way to a search server: a relay on loopback that makes OpenSearch pass for Elasticsearch.

It adds the product header, and turns `dense_vector` and `knn`, which this OpenSearch lacks, into an exact script
score, after checking them against Elastic's documented rules. All else reaches the server unchanged. Being a relay,
it needs no hook in the product, and serves other processes too: `python -m tests.store.transport` runs one.
"""

import json
import os
from collections import deque
from dataclasses import replace

import urllib3

from tests.loopback import Loopback, Reply

ELASTICSEARCH = os.environ.get("PLANSCOPE_TEST_ELASTICSEARCH_URL")
OPENSEARCH = f"http://127.0.0.1:{os.environ.get('PLANSCOPE_TEST_OPENSEARCH_PORT', '9277')}"
PRODUCT = {"x-elastic-product": "Elasticsearch"}

_COSINE = """
def vector = params._source[params.field];
double dot = 0, own = 0, other = 0;
for (int i = 0; i < vector.size(); i++) {
    double a = vector[i], b = params.query[i];
    dot += a * b; own += a * a; other += b * b;
}
return Math.max(0, (1 + dot / Math.sqrt(own * other)) / 2);
"""


class Relay(Loopback):
    """Set `answer` to a function of a request to stage a fault; it may call `forward` for the server's own reply."""

    def __init__(self):
        super().__init__(self.forward)
        self._pool = urllib3.PoolManager(maxsize=16, retries=False, timeout=120)

    def forward(self, request):
        request = request if ELASTICSEARCH else adapt(request)
        headers = {name: request.headers[name] for name in ("content-type", "accept") if name in request.headers}
        url = (ELASTICSEARCH or OPENSEARCH).rstrip("/") + request.path
        reply = self._pool.request(request.method, url, body=request.body or None, headers=headers)
        return Reply(reply.data, reply.status, PRODUCT)


def adapt(request):
    if b'"dense_vector"' in request.body and request.method == "PUT" and "/_" not in request.path:
        body = request.json()
        fields = body["mappings"]["properties"]
        for name, field in fields.items():
            if field["type"] == "dense_vector":
                check_dense_vector(field)
                fields[name] = {"type": "object", "enabled": False}
        return replace(request, body=json.dumps(body).encode())
    if request.path.startswith("/_msearch"):
        lines = (_exact(line) if "knn" in line else line for line in request.lines())
        return replace(request, body="".join(json.dumps(line) + "\n" for line in lines).encode())
    return request


def check_dense_vector(field):
    """From Elastic's reference, "Dense vector field type"."""
    assert set(field) <= {"type", "element_type", "dims", "index", "similarity", "index_options"}
    assert 1 <= field["dims"] <= 4096
    assert field["index"] is True
    assert field["similarity"] == "cosine"
    assert set(field["index_options"]) <= {"type", "m", "ef_construction"}
    assert field["index_options"]["type"] == "hnsw"


def check_knn(knn):
    """From Elastic's reference, the `knn` option of the search API."""
    assert set(knn) == {"field", "query_vector", "k", "num_candidates", "filter"}
    assert 1 <= knn["k"] <= knn["num_candidates"] <= 10_000
    assert all(isinstance(number, float) for number in knn["query_vector"])
    assert any(knn["query_vector"])


def _exact(search):
    knn = search.pop("knn")
    check_knn(knn)
    assert "query" not in search, "Elasticsearch would add the two scores together"
    script = {"source": _COSINE, "params": {"field": knn["field"], "query": knn["query_vector"]}}
    return search | {
        "query": {"script_score": {"query": knn["filter"], "script": script}},
        "size": min(knn["k"], search.get("size", 10)),
        "sort": ["_score", "id"],
    }


if __name__ == "__main__":
    with Relay() as relay:
        relay.requests = deque(maxlen=0)
        print(f"ELASTICSEARCH_URL={relay.url}", flush=True)
        relay.closing.wait()
