"""A cross-encoder, which reads a query and a text together. It needs the `rerank` extra."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

from core.errors import InputError, ModelError

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"


class CrossEncoder:
    """Loaded on first use."""

    def __init__(self, name: str = CROSS_ENCODER) -> None:
        self.name = name
        self._model: Any = None
        self._lock = Lock()  # Its tokenizer can't be used by two threads at once.

    def load(self) -> None:
        with self._lock:
            if self._model is not None:
                return
            try:
                import sentence_transformers
            except ImportError:
                raise InputError("The cross-encoder needs an extra: pip install 'planscope[rerank]'.") from None
            try:
                self._model = sentence_transformers.CrossEncoder(self.name, device="cpu")
            except OSError as error:
                raise ModelError(f"The reranker {self.name} can't be loaded ({type(error).__name__}).") from error

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """Higher is more relevant."""
        self.load()
        with self._lock:
            return list(map(float, self._model.predict([(query, text) for text in texts], show_progress_bar=False)))
