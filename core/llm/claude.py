"""Claude, through the anthropic SDK."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from core.errors import InputError, ModelError
from core.llm.base import Completion, Ending, TextListener, Unavailable
from core.settings import Settings

if TYPE_CHECKING:
    import anthropic

MAX_REPLY_TOKENS = 4096  # A thinking block counts toward it.
_ENDINGS: dict[str | None, Ending] = {
    "end_turn": "finished",
    "refusal": "refused",
    "max_tokens": "cut off",
    "model_context_window_exceeded": "cut off",
    None: "cut off",
}


class Claude:
    provider = "claude"
    label = "Claude"

    def __init__(self, settings: Settings) -> None:
        if not settings.anthropic_api_key:
            raise InputError("The Claude reasoner needs a key. Set ANTHROPIC_API_KEY, or use the local reasoner.")
        self._key = settings.anthropic_api_key.get_secret_value().strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("ANTHROPIC_API_KEY holds characters that no key has. Copy it again.")
        self._settings = settings
        self.name = settings.claude_model

    def complete(
        self, system: str, user: str, schema: type[BaseModel] | None, on_text: TextListener | None
    ) -> Completion:
        import anthropic

        turns = [{"role": "user", "content": user}]
        request: dict[str, Any] = {
            "model": self.name,
            "max_tokens": MAX_REPLY_TOKENS,
            "system": system,
            "messages": turns,
        }
        with self._errors():
            if schema:
                shape: Any = {"type": "json_schema", "schema": anthropic.transform_schema(schema)}
                message = self._sdk.messages.create(**request, output_config={"format": shape})
            else:
                with self._sdk.messages.stream(**request) as stream:
                    for piece in stream.text_stream:
                        if on_text:
                            on_text(piece)
                    message = stream.get_final_message()
            text = "".join(block.text for block in message.content if block.type == "text")
            ending, usage = _ENDINGS.get(message.stop_reason, "invalid"), message.usage
            return Completion(text, ending, int(usage.input_tokens), int(usage.output_tokens))

    def check(self) -> str:
        with self._errors():
            self._sdk.models.retrieve(self.name)
        return f"the key is accepted for {self.name}"

    @cached_property
    def _sdk(self) -> "anthropic.Anthropic":
        import anthropic

        # No retries: the SDK obeys Retry-After without a cap, and the local reasoner answers at once.
        return anthropic.Anthropic(
            api_key=self._key, base_url=self._settings.claude_url, timeout=self._settings.claude_timeout, max_retries=0
        )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        import anthropic
        import httpx2

        try:
            yield
        except (anthropic.AuthenticationError, anthropic.PermissionDeniedError):
            raise ModelError("Claude refused the key. Check ANTHROPIC_API_KEY, or use the local reasoner.") from None
        except anthropic.NotFoundError:
            raise ModelError(f"Claude has no model {self.name!r}. Check PLANSCOPE_CLAUDE_MODEL.") from None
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
