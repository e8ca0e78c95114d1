"""Embeddings from Jina or from any OpenAI-compatible endpoint."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx2
import numpy as np

from core.errors import InputError, ModelError
from core.retrieval.embedders import Mode, unit
from core.retrieval.model_files import recipe_by_name
from core.settings import Settings
from core.store.base import Vectors

JINA_DIMENSIONS = 1024
# Jina refuses a field that the model doesn't take. By the start of the model's name: its tasks for a query and for a
# document, and whether it is asked for JINA_DIMENSIONS. Any other model, such as v2, is sent neither field.
_JINA_MODELS = {
    "jina-embeddings-v3": ("retrieval.query", "retrieval.passage", True),
    "jina-embeddings-v4": ("retrieval.query", "retrieval.passage", True),
    "jina-embeddings-v5": ("retrieval.query", "retrieval.passage", False),
    "jina-clip-v2": ("retrieval.query", None, True),
    "jina-code-embeddings": ("nl2code.query", "nl2code.passage", False),
}
MAX_TEXT_BYTES = 8_000  # A token is at least a byte, and both providers take 8,192 of them.
FIRST_BACKOFF_SECONDS = 0.5


@dataclass(frozen=True)
class _Provider:
    url: str
    model: str
    key_name: str
    batch: int


@dataclass(frozen=True)
class Retries:
    attempts: int
    timeout: float
    longest_wait: float


_PROVIDERS = {
    "jina": _Provider("https://api.jina.ai/v1", "jina-embeddings-v3", "JINA_API_KEY", 128),
    # Self-hosted servers often take no more than 32 texts at once.
    "openai": _Provider("https://api.openai.com/v1", "text-embedding-3-small", "PLANSCOPE_EMBEDDING_API_KEY", 32),
}
# Somebody is waiting for a query, while an import can sit out a limit that is counted by the minute.
RETRIES = {"query": Retries(3, 5, 1), "document": Retries(8, 60, 60)}


def _jina_fields(model: str, mode: Mode) -> dict[str, Any]:
    taken = (own for family, own in _JINA_MODELS.items() if model.startswith(family))
    query, document, sized = next(taken, (None, None, False))
    fields = {"task": query if mode == "query" else document, "dimensions": sized and JINA_DIMENSIONS}
    return {name: value for name, value in fields.items() if value}


class HostedEmbedder:
    """Wrong settings are reported on first use, so that commands that embed nothing still work."""

    def __init__(self, settings: Settings) -> None:
        self._jina = settings.embedding_provider == "jina"
        self._provider = _PROVIDERS[settings.embedding_provider]
        self._model = settings.embedding_model or self._provider.model
        self._own_url = settings.embedding_url
        key = settings.jina_api_key if self._jina else settings.embedding_api_key
        self._key = key.get_secret_value().strip() if key else ""
        self.name = f"{settings.embedding_provider}:{self._model}"

    def load(self) -> None:
        _ = self._client, self._url

    def embed(self, texts: Sequence[str], mode: Mode) -> Vectors:
        recipe = recipe_by_name(self._model)
        prefix = recipe.query_prefix if mode == "query" else recipe.document_prefix
        cut = [
            (prefix + text).encode(errors="replace")[:MAX_TEXT_BYTES].decode(errors="ignore") or " " for text in texts
        ]
        size = self._provider.batch
        return np.concatenate([self._batch(cut[start : start + size], mode) for start in range(0, len(cut), size)])

    @cached_property
    def _url(self) -> httpx2.URL:
        try:
            url = httpx2.URL((self._own_url or self._provider.url).strip())
        except httpx2.InvalidURL:
            url = httpx2.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise InputError(f"PLANSCOPE_EMBEDDING_URL is not an address. It looks like {self._provider.url}.")
        return url.copy_with(path=url.path.rstrip("/").removesuffix("/embeddings") + "/embeddings")

    @cached_property
    def _client(self) -> httpx2.Client:
        if not (self._key or self._own_url):
            raise ModelError(f"{self.name} needs a key. Set {self._provider.key_name}.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError(f"{self._provider.key_name} holds characters that no key has. Copy it again.")
        return httpx2.Client(headers={"Authorization": f"Bearer {self._key}"} if self._key else {})

    def _batch(self, texts: list[str], mode: Mode) -> Vectors:
        body: dict[str, Any] = {"model": self._model, "input": texts}
        if self._jina:
            body |= _jina_fields(self._model, mode)
        response = self._post(body, RETRIES[mode])
        try:
            items = sorted(response.json()["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], np.float32)
        except (ValueError, LookupError, TypeError, AttributeError):
            vectors = np.empty(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not (np.isfinite(vectors).all() and vectors.any(1).all()):
            raise self._error("did not give one vector for each text. Check PLANSCOPE_EMBEDDING_URL.")
        return unit(vectors)

    def _post(self, body: dict[str, Any], retries: Retries) -> httpx2.Response:
        for attempt in range(retries.attempts):
            wait = FIRST_BACKOFF_SECONDS * 2**attempt
            try:
                response = self._client.post(self._url, json=body, timeout=httpx2.Timeout(retries.timeout, connect=5))
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                fault = "can't be reached. Check the network and PLANSCOPE_EMBEDDING_URL."
                if attempt:  # A wrong address would otherwise hold an import up for a minute.
                    break
            except httpx2.TimeoutException:
                fault = "did not answer in time. Try again later."
            except httpx2.RequestError:
                fault = "broke off its reply. Try again later."
            else:
                if response.is_success:
                    return response
                if "insufficient_quota" in response.text:  # OpenAI sends it as a 429, but no wait will mend it.
                    raise self._error("is out of credit. Check the account's plan and billing.")
                if response.status_code not in (408, 429) and not response.is_server_error:
                    raise self._error(self._refusal(response))
                state = "is rate-limited or out of credit" if response.status_code == 429 else "has a fault"
                fault = f"{state} ({response.status_code}). Try again later."
                if (asked := response.headers.get("retry-after", "")).isdecimal():
                    wait = int(asked)
            if attempt + 1 < retries.attempts:
                time.sleep(min(wait, retries.longest_wait))
        raise self._error(fault)

    def _refusal(self, response: httpx2.Response) -> str:
        if response.status_code == 401:
            return f"refused the key. Check {self._provider.key_name}."
        if response.status_code in (402, 403):
            return f"refused the key, or its balance is empty. Check the account and {self._provider.key_name}."
        said = response.text.replace(self._key, "…") if self._key else response.text
        return (
            f"refused the request ({response.status_code}): {' '.join(said.split())[:200]} "
            "Check PLANSCOPE_EMBEDDING_MODEL and PLANSCOPE_EMBEDDING_URL."
        )

    def _error(self, what: str) -> ModelError:
        return ModelError(f"The embedding service at {self._url.netloc.decode()} {what}")
