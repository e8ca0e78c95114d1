"""The connection to Elasticsearch: whole answers or an error fit to show, and nothing in between."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from elastic_transport import BaseNode, ConnectionTimeout, TlsError, TransportError
from elastic_transport import ConnectionError as Unreachable
from elasticsearch import ApiError, Elasticsearch, UnsupportedProductError
from elasticsearch.helpers import streaming_bulk

from core.errors import ReadOnlyStore, StoreError
from core.settings import Settings
from core.store.elastic.connection import connect, proxy_for

Json = dict[str, Any]

EVERYTHING: Json = {"match_all": {}}
WINDOW = 10_000  # The most hits that one search may return, and the most kNN candidates.
MAX_TERMS = 65_536  # The most values in one `terms` query.
PAGE = 2_000
WRITE_PATIENCE = 12  # A write may take this many times the timeout of a read.
BULK_RETRIES = 6
FIRST_BACKOFF_SECONDS = 0.5
BULK_BYTES = 5 * 1024 * 1024
SHARD_WAIT_SECONDS = 30  # The cluster's own default.
# OpenSSL's words for what only VERIFY_X509_STRICT refuses.
_STRICT_CHECKS = re.compile(
    "CA cert does not include key usage extension|Missing (?:Authority|Subject) Key Identifier"
    "|Basic Constraints of CA cert not marked critical"
)
_NO_SHARDS = (
    "has shards that it can't allocate. The usual cause is a disk above its watermark, by default 90% full: free some "
    "space. GET _cluster/allocation/explain gives the cluster's own reason."
)


class _Exists(StoreError):
    """There is already an index of that name."""


class Cluster:
    """Connects on first use, so that wrong settings are reported by the request that meets them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def client(self) -> Elasticsearch:
        return connect(self._settings)

    @cached_property
    def writer(self) -> Elasticsearch:
        return self.client.options(request_timeout=self._settings.elasticsearch_timeout * WRITE_PATIENCE)

    @property
    def address(self) -> str:
        """The URL without any user or password."""
        return self._node.base_url

    def search(self, index: str, body: Json) -> Json:
        with self.errors():
            return self._whole(self.client.search(index=index, body=body).body)

    def search_all(self, searches: Sequence[tuple[Json, Json]]) -> list[Json]:
        """The answers to (header, body) pairs, in one round trip."""
        if not searches:
            return []
        with self.errors():
            replies = self.client.msearch(searches=[line for search in searches for line in search])["responses"]
            return [self._whole(reply) for reply in replies]

    def rows(
        self, index: str, query: Json, order: Sequence[str], fields: Sequence[str], page: int = PAGE
    ) -> Iterator[Json]:
        """Every match, however many. `order` must be unique. A version's rows never change, so pages agree."""
        body = {"query": query, "sort": list(order), "_source": list(fields), "size": page, "track_total_hits": False}
        while True:
            hits = self.search(index, body)["hits"]["hits"]
            yield from (hit["_source"] for hit in hits)
            if len(hits) < page:
                return
            body["search_after"] = hits[-1]["sort"]

    def buckets(self, index: str, query: Json, keys: Sequence[Json], metrics: Json | None = None) -> Iterator[Json]:
        """Every group of the matches, however many, in order of key. A bucket's `key` is a list like `keys`."""
        sources = [{str(n): key} for n, key in enumerate(keys)]
        composite: Json = {"size": PAGE, "sources": sources}
        while True:
            groups = {"composite": composite, "aggs": metrics or {}}
            page = self.search(index, {"size": 0, "query": query, "aggs": {"groups": groups}})["aggregations"]["groups"]
            for bucket in page["buckets"]:
                yield bucket | {"key": [bucket["key"][str(n)] for n in range(len(keys))]}
            if len(page["buckets"]) < PAGE:
                return
            composite["after"] = page["after_key"]

    def create(self, index: str, mapping: Json) -> None:
        """An index whose shards don't start is still reported as made, and every write to it would hang."""
        wait_ms = 1000 * min(SHARD_WAIT_SECONDS, self._settings.elasticsearch_timeout * WRITE_PATIENCE / 2)
        with self.errors():
            reply = self.writer.indices.create(index=index, mappings=mapping, timeout=f"{wait_ms:.0f}ms")
        if not reply.get("shards_acknowledged", True):
            raise self._error(f"{_NO_SHARDS} Nothing was changed.")

    def ensure(self, index: str, mapping: Json) -> None:
        with suppress(_Exists):
            self.create(index, mapping)

    def append(self, write: str, rows: Iterable[tuple[str, Json]]) -> None:
        """Add each row to its index, marked with `write`. On return, all of them can be searched."""
        sent: Counter[str] = Counter()

        def actions() -> Iterator[Json]:
            for index, row in rows:
                sent[index] += 1  # With an id of its own, a row that is sent twice is stored once.
                yield {"_index": index, "_id": f"{write}-{sent[index]}", "_source": row | {"write": write}}

        self.write(actions())
        self.confirm(sent, {"term": {"write": write}})

    def confirm(self, sent: Mapping[str, int], query: Json) -> None:
        """Make the indices' new rows searchable, and raise unless each has as many matches as it was sent rows."""
        if not sent:
            return
        with self.errors():
            self.writer.indices.refresh(index=list(sent))
        replies = self.search_all([({"index": i}, {"query": query, "size": 0, "track_total_hits": True}) for i in sent])
        if [reply["hits"]["total"]["value"] for reply in replies] != list(sent.values()):
            raise StoreError(
                "Elasticsearch does not hold all the rows that it accepted. Nothing was changed; try again."
            )

    def write(self, actions: Iterable[Json]) -> None:
        """Bulk indexing. Items that get a 429 are sent again after a wait that doubles; any other refusal raises."""
        with self.errors():
            for _, item in streaming_bulk(
                self.writer,
                actions,
                chunk_size=PAGE,
                max_chunk_bytes=BULK_BYTES,
                max_retries=BULK_RETRIES,
                initial_backoff=FIRST_BACKOFF_SECONDS,
                raise_on_error=False,
                yield_ok=False,
            ):
                raise self._refusal(item["index"]["status"], item["index"].get("error"))

    @contextmanager
    def errors(self) -> Iterator[None]:
        """The client's errors as ours. They aren't chained: a traceback would show the request's headers."""
        try:
            yield
        except UnsupportedProductError:
            raise self.not_elasticsearch() from None
        except ApiError as error:
            cause = error.body.get("error") if isinstance(error.body, dict) else None
            raise self._refusal(error.status_code, cause) from None
        except ConnectionTimeout:
            raise self._error("did not answer in time. Try again, or raise PLANSCOPE_ELASTICSEARCH_TIMEOUT.") from None
        except TlsError as error:
            raise self._untrusted(error) from None
        except Unreachable:
            raise self._unreachable() from None
        except TransportError:
            raise self._error("gave a reply that can't be read. Check ELASTICSEARCH_URL.") from None

    def not_elasticsearch(self) -> StoreError:
        return StoreError(f"The server at {self.address} is not Elasticsearch. Check ELASTICSEARCH_URL.")

    @property
    def _node(self) -> BaseNode:
        return next(iter(self.client.transport.node_pool.all()))

    def _untrusted(self, error: TlsError) -> StoreError:
        if strict := _STRICT_CHECKS.search(str(error)):
            return self._error(
                f"has a certificate that fails the strict checks of Python 3.13 and later ({strict[0]}), as those "
                "that older clusters made for themselves do. Make a new CA, or run Planscope on Python 3.12."
            )
        return self._error(
            "could not be reached over TLS. If its certificate is self-signed, set "
            "PLANSCOPE_ELASTICSEARCH_CA_FILE; if it has none, use http://."
        )

    def _unreachable(self) -> StoreError:
        if proxy := proxy_for(self._node.config):
            return self._error(
                f"can't be reached through the proxy at {proxy.netloc}. Check HTTPS_PROXY and ELASTICSEARCH_URL, "
                "or name the cluster in NO_PROXY."
            )
        return self._error(
            "can't be reached. Start it, check ELASTICSEARCH_URL, or unset that to use the embedded store."
        )

    def _whole(self, reply: Json) -> Json:
        if "error" in reply:
            raise self._refusal(reply.get("status", 500), reply["error"])
        shards = reply["_shards"]
        if reply["timed_out"] or shards["failed"] or shards["successful"] < shards["total"]:
            cause = "the search timed out" if reply["timed_out"] else "a shard failed"
            raise self._error(f"gave only part of the answer ({cause}), so none is shown. Try again.")
        return reply

    def _refusal(self, status: int, error: object) -> StoreError:
        cause = (error.get("root_cause") or [error])[0] if isinstance(error, dict) else {}
        if status == 401:
            return self._error(
                "refused the credentials. Check ELASTICSEARCH_API_KEY, "
                "or PLANSCOPE_ELASTICSEARCH_USER and PLANSCOPE_ELASTICSEARCH_PASSWORD."
            )
        if cause.get("type") == "cluster_block_exception":
            return self._error("has blocked the index, as it does when its disk is full. Free some space.")
        if status == 403:
            return self._error(
                "refused the request. To change anything, the key or user needs the read, write and manage privileges "
                f"on {self._settings.elasticsearch_prefix}-*; to query, read.",
                ReadOnlyStore,
            )
        if cause.get("type") == "resource_already_exists_exception":
            return self._error(f"already has the index {cause.get('index')}. Try again.", _Exists)
        if cause.get("type") in ("unavailable_shards_exception", "no_shard_available_action_exception"):
            return self._error(f"is starting, or {_NO_SHARDS}")
        if cause.get("type") == "index_not_found_exception":
            return self._error(
                f"no longer has {cause.get('index')}. If the collection was just changed, try again; "
                "otherwise delete the collection and import it anew."
            )
        if status == 404 and not cause:
            return self.not_elasticsearch()
        if status in (429, 502, 503, 504):
            return self._error(f"is overloaded or not ready ({status}). Try again later.")
        return self._error(
            f"refused the request ({status}): {json.dumps(cause.get('reason', 'no reason given'))[:300]}"
        )

    def _error(self, what: str, kind: type[StoreError] = StoreError) -> StoreError:
        return kind(f"Elasticsearch at {self.address} {what}")


def within(field: str, at_least: float | None, at_most: float | None) -> Json:
    """Matches documents whose number is within the bounds, ends included."""
    largest = sys.float_info.max  # JSON has no infinity.
    low, high = -largest if at_least is None else at_least, largest if at_most is None else at_most
    low, high = (min(max(bound + 0.0, -largest), largest) for bound in (low, high))
    return {"range": {field: {"gte": low, "lte": high}}}


def any_of(field: str, values: Iterable[object]) -> Json:
    """Matches documents that have one of the values, however many there are; with none, it matches nothing."""
    listed = list(values)
    chunks = [{"terms": {field: listed[start : start + MAX_TERMS]}} for start in range(0, len(listed) or 1, MAX_TERMS)]
    return chunks[0] if len(chunks) == 1 else {"bool": {"should": chunks}}
