"""The store and the embedder that the settings name. The clients of hosted ones are imported only when named."""

from core.retrieval.embedders import CachedEmbedder, Embedder, OnnxEmbedder
from core.settings import DEFAULT_EMBEDDING_MODEL, Settings
from core.store.base import Store
from core.store.cache import DiskCache
from core.store.embedded import EmbeddedStore


def make_store(settings: Settings) -> Store:
    if settings.elasticsearch_url is None:
        return EmbeddedStore(settings.home)
    from core.store.elastic import ElasticStore

    return ElasticStore(settings)


def make_embedder(settings: Settings, cache: DiskCache) -> Embedder:
    if settings.embedding_provider == "local":
        return OnnxEmbedder(settings.embedding_model or DEFAULT_EMBEDDING_MODEL, settings.embedding_path)
    from core.retrieval.hosted import HostedEmbedder

    return CachedEmbedder(HostedEmbedder(settings), cache)
