"""The embedder protocol, and the local model that is the default."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from core.errors import ModelError
from core.retrieval.model_files import ModelFiles, Recipe, recipe_by_name
from core.settings import DEFAULT_EMBEDDING_MODEL
from core.store.base import Vectors
from core.store.cache import DiskCache, cache_key

Mode = Literal["query", "document"]

MAX_TOKENS = 256  # all-MiniLM-L6-v2's own limit
BATCH_TOKENS = 1024  # Larger batches fall out of the processor's cache and run slower.
MAX_PADDING = 1.3


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with a collection: vectors made under one name are comparable."""

    def embed(self, texts: Sequence[str], mode: Mode) -> Vectors:
        """A unit-length row for each of one or more texts."""

    def load(self) -> None:
        """Do any slow start-up now, so that it is not counted in a request's time."""


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled.astype(np.float32, copy=False)


class OnnxEmbedder:
    """A sentence-embedding model from the Hugging Face hub or a folder, loaded on first use."""

    def __init__(
        self, repository: str = DEFAULT_EMBEDDING_MODEL, folder: Path | None = None, recipe: Recipe | None = None
    ) -> None:
        self.repository = repository
        self._folder = folder
        self._files = ModelFiles(repository, folder)
        self._given_recipe = recipe
        self._session: Any = None
        self._tokenizer: Any = None
        self._lock = Lock()

    @cached_property
    def name(self) -> str:
        """The repository's, with a mark where its files ask for other vectors than its name suggests."""
        own, usual = self._recipe, recipe_by_name(self.repository)
        if (own.pooling, own.document_prefix) == (usual.pooling, usual.document_prefix):
            return self.repository
        return f"{self.repository} ({own.pooling} pooling, prefix {own.document_prefix!r})"

    @cached_property
    def by_name(self) -> "OnnxEmbedder":
        """The same model without its configuration files, for a collection that was embedded so."""
        return OnnxEmbedder(self.repository, self._folder, recipe_by_name(self.repository))

    @cached_property
    def _recipe(self) -> Recipe:
        return self._given_recipe or self._files.recipe()

    def load(self) -> None:
        with self._lock:
            if self._session is not None:
                return
            import onnxruntime
            from tokenizers import Tokenizer

            model, tokenizer = self._files.model_and_tokenizer()
            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            # Spinning threads would starve the search and other visitors between model calls.
            options.add_session_config_entry("session.force_spinning_stop", "1")
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            try:
                self._tokenizer = Tokenizer.from_file(tokenizer)
                self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            except Exception as error:  # Neither library has an error class of its own to catch.
                raise ModelError(f"The embedding model at {model} can't be loaded: {error}") from error
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(MAX_TOKENS)

    def embed(self, texts: Sequence[str], mode: Mode) -> Vectors:
        self.load()
        prefix = self._recipe.query_prefix if mode == "query" else self._recipe.document_prefix
        tokens = [self._tokenizer.encode(prefix + text).ids for text in texts]
        batches: list[list[int]] = []
        for row in sorted(range(len(tokens)), key=lambda row: len(tokens[row])):
            width, batch = len(tokens[row]), batches[-1] if batches else []
            if batch and width * len(batch) < BATCH_TOKENS and width <= MAX_PADDING * len(tokens[batch[0]]) + 4:
                batch.append(row)
            else:
                batches.append([row])
        vectors = np.concatenate([self._run([tokens[row] for row in batch]) for batch in batches])
        return unit(vectors[np.argsort([row for batch in batches for row in batch])])

    def _run(self, tokens: list[list[int]]) -> Vectors:
        ids = np.zeros((len(tokens), len(tokens[-1])), np.int64)
        mask = np.zeros_like(ids)
        for row, own in enumerate(tokens):
            ids[row, : len(own)], mask[row, : len(own)] = own, 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {slot.name: feed[slot.name] for slot in self._session.get_inputs()})[0]
        return _pooled(np.asarray(states), mask, self._recipe.pooling)


def _pooled(states: Vectors, mask: NDArray[np.int64], pooling: str) -> Vectors:
    if pooling == "cls":
        return states[:, 0]
    if pooling == "lasttoken":
        return np.asarray(states[np.arange(len(states)), mask.sum(1) - 1])
    if pooling == "max":
        return np.asarray(np.where(mask[:, :, None], states, -np.inf).max(1))
    return np.asarray(mask[:, None, :].astype(np.float32) @ states)[:, 0]  # The sum, as the length is scaled away.


class CachedEmbedder:
    """Keeps another embedder's vectors on disk."""

    def __init__(self, inner: Embedder, cache: DiskCache) -> None:
        self.name = inner.name
        self._inner = inner
        self._cache = cache

    def load(self) -> None:
        self._inner.load()

    def embed(self, texts: Sequence[str], mode: Mode) -> Vectors:
        keys = {text: cache_key("vector", self.name, mode, text) for text in texts}
        stored = self._cache.get(list(keys.values()))
        if missing := [text for text, key in keys.items() if key not in stored]:
            vectors = self._inner.embed(missing, mode).astype("<f4")
            made = {keys[text]: vector.tobytes() for text, vector in zip(missing, vectors, strict=True)}
            self._cache.put(made)
            stored |= made
        return np.stack([np.frombuffer(stored[keys[text]], "<f4") for text in texts])
