"""Any server that speaks OpenAI's chat API, through the openai SDK: Ollama, llama.cpp, vLLM, OpenAI, gateways."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from core.errors import InputError
from core.llm.base import Completion, Ending, Prompt, TextListener
from core.llm.schema import sketch
from core.llm.service import Service, checked_key
from core.settings import Settings

if TYPE_CHECKING:
    import openai

OPENAI_URL = "https://api.openai.com/v1"
CONNECT_SECONDS = 5
_ENDINGS: dict[str | None, Ending] = {
    "stop": "finished",
    "content_filter": "refused",
    "length": "cut off",
    None: "cut off",
}
# No one set of parameters suits every server: OpenAI's reasoning models refuse the first two, Ollama knows no
# `max_completion_tokens`, and some gateways refuse the third. One that a server refuses is not sent to it again.
_OPTIONAL = ("max_tokens", "temperature", "stream_options")
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)  # Some servers leave it in the reply's text.


class OpenAICompatible:
    provider = "openai"

    def __init__(self, settings: Settings) -> None:
        if not settings.openai_model:
            raise InputError("The openai reasoner needs a model. Set PLANSCOPE_OPENAI_MODEL and PLANSCOPE_OPENAI_URL.")
        if not (settings.openai_url or settings.openai_api_key):
            raise InputError("Set PLANSCOPE_OPENAI_URL to your server, or PLANSCOPE_OPENAI_API_KEY for OpenAI itself.")
        self.name = self.label = settings.openai_model
        self._url = _base_url(settings.openai_url or OPENAI_URL)
        self.identity: tuple[str, ...] = (self.provider, self._url, self.name)
        self._settings = settings
        self._refused: frozenset[str] = frozenset()
        server = f"The server at {urlsplit(self._url).netloc.rpartition('@')[2]}"
        self._service = Service(
            self.label,
            wrong_key=f"{server} refused the key. Check PLANSCOPE_OPENAI_API_KEY, or use the local reasoner.",
            not_found=f"{server} has no model {self.name!r}. Check PLANSCOPE_OPENAI_MODEL and PLANSCOPE_OPENAI_URL.",
            key=checked_key(settings.openai_api_key, "PLANSCOPE_OPENAI_API_KEY"),
        )

    def complete(self, prompt: Prompt, on_text: TextListener | None = None) -> Completion:
        import openai

        with self._service.errors(openai):
            while True:
                request = self._request(prompt)
                try:
                    return self._stream(request, on_text)
                except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                    if not (named := {name for name in _OPTIONAL if name in request and name in str(error.body)}):
                        raise
                    self._refused |= named

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        cap, system = prompt.max_tokens or self._settings.openai_max_tokens, prompt.system
        wanted = {"max_tokens": cap, "temperature": 0, "stream_options": {"include_usage": True}}
        request: dict[str, Any] = {name: value for name, value in wanted.items() if name not in self._refused}
        if "max_tokens" not in request:
            request["max_completion_tokens"] = cap
        if prompt.schema:
            shape = {"name": "reply", "strict": True, "schema": prompt.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": shape}
            # A local server holds the model to the schema, but doesn't show it to the model.
            system += f"\nReply with JSON of this shape: {sketch(prompt.schema)}"
        turns = [{"role": "system", "content": system}, {"role": "user", "content": prompt.user}]
        return request | {"model": self.name, "messages": turns}

    def _stream(self, request: dict[str, Any], on_text: TextListener | None) -> Completion:
        pieces: list[str] = []
        finish, refused, tokens = None, False, (0, 0)
        with self._sdk.chat.completions.create(stream=True, **request) as stream:
            for chunk in stream:
                if chunk.usage:
                    tokens = int(chunk.usage.prompt_tokens or 0), int(chunk.usage.completion_tokens or 0)
                for choice in chunk.choices or ():
                    finish = choice.finish_reason or finish
                    refused |= bool(choice.delta and choice.delta.refusal)
                    if piece := choice.delta and choice.delta.content:
                        pieces.append(piece)
                        if on_text:
                            on_text(piece)
        ending = "refused" if refused else _ENDINGS.get(finish, "invalid")
        return Completion(_THINKING.sub("", "".join(pieces)), ending, *tokens)

    @cached_property
    def _sdk(self) -> "openai.OpenAI":
        import openai

        # With no key of ours the SDK would read OPENAI_API_KEY, and send it to whatever server this is.
        timeout = self._settings.openai_timeout
        return openai.OpenAI(
            api_key=self._service.key or "none",
            base_url=self._url,
            timeout=openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            max_retries=0,
        )


def _base_url(typed: str) -> str:
    """People paste the server's bare address, its base or the whole endpoint."""
    try:
        url = urlsplit(typed.strip())
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0 and typed.strip().isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise InputError("PLANSCOPE_OPENAI_URL is not an address. It looks like http://localhost:11434/v1.")
    return url._replace(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1").geturl()
