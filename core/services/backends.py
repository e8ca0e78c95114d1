"""The store and the embedder that the settings name."""

from core.retrieval.embedders import Embedder, OnnxEmbedder
from core.settings import DEFAULT_EMBEDDING_MODEL, Settings
from core.store.base import Store
from core.store.cache import DiskCache
from core.store.embedded import EmbeddedStore


def make_store(settings: Settings) -> Store:
    return EmbeddedStore(settings.home)


def make_embedder(settings: Settings, cache: DiskCache) -> Embedder:
    return OnnxEmbedder(settings.embedding_model or DEFAULT_EMBEDDING_MODEL, settings.embedding_path)
