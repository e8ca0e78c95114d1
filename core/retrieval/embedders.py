"""The embedder protocol, and the local model that is the default."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Literal, Protocol

import numpy as np

from core.errors import ModelError
from core.settings import DEFAULT_EMBEDDING_MODEL
from core.store.base import Vectors
from core.store.cache import DiskCache, cache_key

Mode = Literal["query", "document"]

MAX_TOKENS = 256  # all-MiniLM-L6-v2's own limit
BATCH_TOKENS = 1024  # Larger batches fall out of the processor's cache and run slower.
MAX_PADDING = 1.3
_FILES = ("onnx/model.onnx", "tokenizer.json")
# Model families whose cards ask for a prefix: (query, document).
_PREFIXES = {
    "e5-": ("query: ", "passage: "),
    "nomic-embed": ("search_query: ", "search_document: "),
    "bge-": ("Represent this sentence for searching relevant passages: ", ""),
}


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with a collection: vectors made under one name are comparable."""

    def embed(self, texts: Sequence[str], mode: Mode) -> Vectors:
        """A unit-length row for each of one or more texts."""

    def load(self) -> None:
        """Do any slow start-up now, so that it is not counted in a request's time."""


def prefixes(model: str) -> tuple[str, str]:
    """What the model expects before a query and before a document."""
    return next((pair for family, pair in _PREFIXES.items() if family in model.lower()), ("", ""))


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled.astype(np.float32, copy=False)


class OnnxEmbedder:
    """A sentence-embedding model from the Hugging Face hub or a folder, loaded on first use."""

    def __init__(self, name: str = DEFAULT_EMBEDDING_MODEL, folder: Path | None = None) -> None:
        self.name = name
        self._folder = folder
        self._prefixes = prefixes(name)
        self._session: Any = None
        self._tokenizer: Any = None
        self._lock = Lock()

    def load(self) -> None:
        with self._lock:
            if self._session is not None:
                return
            import onnxruntime
            from tokenizers import Tokenizer

            model, tokenizer = map(self._file, _FILES)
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
        prefix = self._prefixes[mode == "document"]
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
        if "bge-" in self.name.lower():  # This family is trained on the first token, the others on the mean.
            return np.asarray(states[:, 0])
        return np.asarray(mask[:, None, :].astype(np.float32) @ states)[:, 0]

    def _file(self, name: str) -> str:
        advice = (
            f"Copy {' and '.join(_FILES)} from huggingface.co/{self.name} into a folder, "
            "and set PLANSCOPE_EMBEDDING_PATH to that folder."
        )
        if self._folder:
            for path in (self._folder / name, self._folder / Path(name).name):
                if path.is_file():
                    return str(path)
            raise ModelError(f"{self._folder} has no {name}. {advice}")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(self.name, name)
            return cached if isinstance(cached, str) else str(hf_hub_download(self.name, name))
        except Exception as error:  # The hub client raises its own errors, its HTTP library's and OSError.
            cause = type(error).__name__
            raise ModelError(f"The embedding model {self.name} can't be downloaded ({cause}). {advice}") from error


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
