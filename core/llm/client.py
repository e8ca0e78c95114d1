"""Claude through the anthropic SDK: structured replies, a disk cache, a cap on calls and a count of tokens.

Instructions go in the system prompt, which comes from a data file. Users' and catalogues' text goes in the user turn
as JSON values, so it can't close a tag or pose as an instruction.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from core.errors import InputError, ModelError
from core.results import Usage
from core.settings import Settings
from core.store.cache import DiskCache, cache_key

if TYPE_CHECKING:
    import anthropic
    from anthropic.types import Message

MAX_REPLY_TOKENS = 4096  # A thinking block counts toward it.
Reply = TypeVar("Reply", bound=BaseModel)


class Unavailable(Exception):
    """This call gave no usable reply, so its step falls back to the local reasoner. The message says why."""


class OverCap(Unavailable):
    """The call was not made, as the request has used all that it may."""


@cache
def prompt(package: str, name: str) -> str:
    """The text of `prompts/<name>.md` in a pipeline's package."""
    return files(package).joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")


@cache
def _schema(reply: type[BaseModel]) -> dict[str, Any]:
    return reply.model_json_schema()


class Claude:
    """The connection and the reply cache that all requests share."""

    def __init__(self, settings: Settings, replies: DiskCache) -> None:
        if not settings.anthropic_api_key:
            raise InputError("The Claude reasoner needs a key. Set ANTHROPIC_API_KEY, or use the local reasoner.")
        self._key = settings.anthropic_api_key.get_secret_value().strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("ANTHROPIC_API_KEY holds characters that no key has. Copy it again.")
        self._settings = settings
        self.model = settings.claude_model
        self.replies = replies

    @cached_property
    def sdk(self) -> "anthropic.Anthropic":
        import anthropic

        # No retries: the SDK obeys Retry-After without a cap, and the local reasoner answers at once.
        return anthropic.Anthropic(
            api_key=self._key, base_url=self._settings.claude_url, timeout=self._settings.claude_timeout, max_retries=0
        )

    def check(self) -> None:
        """Try the key and the model's name, at no cost in tokens."""
        with self.errors():
            self.sdk.models.retrieve(self.model)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """What the user must mend is a `ModelError`; what may pass is `Unavailable`."""
        import anthropic
        import httpx2

        try:
            yield
        except (anthropic.AuthenticationError, anthropic.PermissionDeniedError):
            raise ModelError("Claude refused the key. Check ANTHROPIC_API_KEY, or use the local reasoner.") from None
        except anthropic.NotFoundError:
            raise ModelError(f"Claude has no model {self.model!r}. Check PLANSCOPE_CLAUDE_MODEL.") from None
        except anthropic.APIStatusError as error:
            state = {429: "is rate-limited", 529: "is overloaded"}.get(error.status_code, "gave an error")
            raise Unavailable(f"Claude {state} ({error.status_code})") from None
        except (anthropic.APITimeoutError, httpx2.TimeoutException):
            raise Unavailable("Claude timed out") from None
        except (anthropic.APIConnectionError, httpx2.TransportError):
            raise Unavailable("Claude could not be reached") from None
        # The SDK takes a body of any shape on trust, and then trips over it in many ways.
        except (anthropic.APIError, ValueError, AttributeError, TypeError, AssertionError, RuntimeError):
            raise Unavailable("Claude's reply was not valid") from None


@dataclass
class _Counts:
    calls: int = 0
    cached_calls: int = 0
    denied_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Conversation:
    """One request's calls to Claude, from any thread. With `max_calls` 0 it answers from the cache alone."""

    def __init__(self, claude: Claude, max_calls: int) -> None:
        self.model = claude.model
        self._claude = claude
        self._max_calls = max_calls
        self._counts = _Counts()
        self._lock = Lock()

    @property
    def usage(self) -> Usage:
        return Usage(**vars(self._counts))

    def ask(
        self, system: str, data: Mapping[str, Any], schema: type[Reply], check: Callable[[Reply], object] | None = None
    ) -> Reply:
        """A reply that fits `schema` and that `check` doesn't reject with a ValueError. Only such ones are cached."""

        def read(text: str) -> Reply:
            try:
                reply = schema.model_validate_json(text)
                if check:
                    check(reply)
            except ValueError:
                raise Unavailable("Claude's reply was not valid") from None
            return reply

        key = cache_key("claude", self.model, system, data, _schema(schema))
        if (known := self._recall(key)) is not None:
            return read(known)
        with self._call():
            import anthropic

            message = self._claude.sdk.messages.create(
                **self._request(system, data),
                output_config={"format": {"type": "json_schema", "schema": anthropic.transform_schema(schema)}},
            )
            text = self._text(message)
        reply = read(text)
        self._claude.replies.put({key: text.encode()})
        return reply

    def write(self, system: str, data: Mapping[str, Any], on_text: Callable[[str], None] | None = None) -> str:
        """A reply in prose, streamed: `on_text` hears each piece."""
        key = cache_key("claude", self.model, system, data)
        if (known := self._recall(key)) is not None:
            if on_text:
                on_text(known)
            return known
        with self._call(), self._claude.sdk.messages.stream(**self._request(system, data)) as stream:
            for piece in stream.text_stream:
                if on_text:
                    on_text(piece)
            text = self._text(stream.get_final_message())
        self._claude.replies.put({key: text.encode()})
        return text

    def _request(self, system: str, data: Mapping[str, Any]) -> dict[str, Any]:
        turn = {"role": "user", "content": json.dumps(data, ensure_ascii=False)}
        return {"model": self.model, "max_tokens": MAX_REPLY_TOKENS, "system": system, "messages": [turn]}

    def _recall(self, key: str) -> str | None:
        if (stored := self._claude.replies.get([key]).get(key)) is None:
            return None
        with self._lock:
            self._counts.cached_calls += 1
        return stored.decode()

    def _text(self, message: "Message") -> str:
        with self._lock:
            self._counts.input_tokens += message.usage.input_tokens
            self._counts.output_tokens += message.usage.output_tokens
        if message.stop_reason == "refusal":
            raise Unavailable("Claude declined to answer")
        if message.stop_reason in ("max_tokens", "model_context_window_exceeded", None):
            raise Unavailable("Claude's reply was cut off")
        text = "".join(block.text for block in message.content if block.type == "text")
        if message.stop_reason != "end_turn" or not text.strip():
            raise Unavailable("Claude's reply was not valid")
        return text

    @contextmanager
    def _call(self) -> Iterator[None]:
        with self._lock:
            if self._counts.calls >= self._max_calls:
                self._counts.denied_calls += 1
                raise OverCap(f"the cap of {self._max_calls} Claude calls was reached")
            self._counts.calls += 1
        with self._claude.errors():
            yield
