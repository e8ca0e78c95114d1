"""`store` and `store_settings` run a test on each store. The Elasticsearch side needs `.ci/opensearch start`."""

import uuid

import pytest
from elasticsearch import Elasticsearch

from core.services.backends import make_store
from core.settings import load_settings
from tests.store.transport import ELASTICSEARCH, Relay

BOTH_STORES = ["embedded", pytest.param("elasticsearch", marks=pytest.mark.server)]


class Server:
    """A relay, a client that goes round the product, and a prefix whose indices are removed at the end."""

    def __enter__(self):
        self.relay = Relay()
        self.prefix = f"test_{uuid.uuid4().hex[:10]}"
        self.client = Elasticsearch(ELASTICSEARCH or self.relay.url, server_mode="serverless", request_timeout=60)
        # The test machine may be busy; the tests of slowness set their own timeout.
        self.relayed = {
            "elasticsearch_url": self.relay.url,
            "elasticsearch_prefix": self.prefix,
            "elasticsearch_timeout": 60,
        }
        self.settings = self.relayed | {"elasticsearch_url": ELASTICSEARCH or self.relay.url}
        return self

    def indices(self):
        return sorted(self.client.indices.get_alias(index=f"{self.prefix}*").body)

    def __exit__(self, *error):
        with self.relay:
            self.relay.answer = self.relay.forward
            for index in self.indices():
                self.client.indices.delete(index=index)


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture(params=BOTH_STORES)
def store_settings(request, home):
    """Keyword arguments for `make_engine`."""
    if request.param == "embedded":
        yield {"home": home}
    else:
        with Server() as server:
            yield {"home": home} | server.settings


@pytest.fixture
def store(store_settings):
    return make_store(load_settings(**store_settings))
