"""Claude, through the anthropic SDK."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from core.errors import InputError
from core.llm.base import Completion, Ending, Prompt, TextListener
from core.llm.service import Service, checked_key
from core.settings import Settings

if TYPE_CHECKING:
    import anthropic

MAX_REPLY_TOKENS = 16_000  # Thinking counts toward it, and only what is used is billed.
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
        self.name = settings.claude_model
        self.identity: tuple[str, ...] = (self.provider, self.name)
        self._settings = settings
        self._takes_effort = True
        self._service = Service(
            self.label,
            wrong_key="Claude refused the key. Check ANTHROPIC_API_KEY, or use the local reasoner.",
            not_found=f"Claude has no model {self.name!r}. Check PLANSCOPE_CLAUDE_MODEL.",
            key=checked_key(settings.anthropic_api_key, "ANTHROPIC_API_KEY"),
        )

    def complete(self, prompt: Prompt, on_text: TextListener | None = None) -> Completion:
        import anthropic

        with self._service.errors(anthropic):
            with_effort = self._takes_effort
            try:
                return self._stream(prompt, on_text, with_effort)
            except anthropic.BadRequestError as error:
                if not (with_effort and "effort" in str(error.body)):
                    raise
            self._takes_effort = False  # Older models, such as Haiku 4.5, refuse the parameter.
            return self._stream(prompt, on_text, with_effort=False)

    def _stream(self, prompt: Prompt, on_text: TextListener | None, with_effort: bool) -> Completion:
        import anthropic

        config: Any = {"effort": "low"} if with_effort else {}
        if prompt.schema:
            config["format"] = {"type": "json_schema", "schema": anthropic.transform_schema(prompt.schema)}
        with self._sdk.messages.stream(
            model=self.name,
            max_tokens=prompt.max_tokens or MAX_REPLY_TOKENS,
            system=prompt.system,
            messages=[{"role": "user", "content": prompt.user}],
            output_config=config or anthropic.omit,
        ) as stream:
            for piece in stream.text_stream:
                if on_text:
                    on_text(piece)
            message = stream.get_final_message()
        text = "".join(block.text for block in message.content if block.type == "text")
        ending, usage = _ENDINGS.get(message.stop_reason, "invalid"), message.usage
        return Completion(text, ending, int(usage.input_tokens), int(usage.output_tokens))

    @cached_property
    def _sdk(self) -> "anthropic.Anthropic":
        import anthropic

        # No retries: the SDK obeys Retry-After without a cap, and the local reasoner answers at once.
        settings = self._settings
        return anthropic.Anthropic(
            api_key=self._service.key, base_url=settings.claude_url, timeout=settings.claude_timeout, max_retries=0
        )
