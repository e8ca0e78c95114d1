"""The store and the embedder that the settings name. The clients of hosted ones are imported only when named."""

from typing import TYPE_CHECKING

from core.retrieval.embedders import CachedEmbedder, Embedder, OnnxEmbedder
from core.settings import DEFAULT_EMBEDDING_MODEL, Settings
from core.store.cache import DiskCache
from core.store.embedded.store import EmbeddedStore

if TYPE_CHECKING:
    from core.store.elastic.store import ElasticStore


def make_store(settings: Settings) -> "EmbeddedStore | ElasticStore":
    if settings.elasticsearch_url is None:
        return EmbeddedStore(settings.home)
    from core.store.elastic.store import ElasticStore

    return ElasticStore(settings)


def make_embedder(settings: Settings, cache: DiskCache) -> Embedder:
    embedder = make_uncached_embedder(settings)
    return embedder if settings.embedding_provider == "local" else CachedEmbedder(embedder, cache)


def make_uncached_embedder(settings: Settings) -> Embedder:
    if settings.embedding_provider == "local":
        return OnnxEmbedder(settings.embedding_model or DEFAULT_EMBEDDING_MODEL, settings.embedding_path)
    from core.retrieval.hosted import HostedEmbedder

    return HostedEmbedder(settings)
