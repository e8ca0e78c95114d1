"""What Planscope needs from a language model. A provider implements `Model`, and is listed in `providers.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

TextListener = Callable[[str], None]
Ending = Literal["finished", "refused", "cut off", "invalid"]


class Unavailable(Exception):
    """This call gave no usable reply, so its step falls back to the local reasoner. The message says why."""


class OverCap(Unavailable):
    """The call was not made, as the request has used all that it may."""


class LastingFailure(Unavailable):
    """Another call would fail in the same way, or cost as long a wait, so the request makes no more."""


@dataclass(frozen=True)
class Prompt:
    """With a JSON `schema` the reply should fit it; without one it is prose. `max_tokens` lowers the usual cap."""

    system: str
    user: str
    schema: dict[str, Any] | None = None
    max_tokens: int | None = None


@dataclass(frozen=True)
class Completion:
    text: str
    ending: Ending
    input_tokens: int
    output_tokens: int


class Model(Protocol):
    provider: str  # The reasoner's name in the settings.
    name: str  # The model's name at its service.
    label: str  # What messages call it.
    identity: tuple[str, ...]  # All that its replies depend on, besides the prompt.

    def complete(self, prompt: Prompt, on_text: TextListener | None = None) -> Completion:
        """One reply, streamed. It raises `ModelError` for a wrong key or model, and `Unavailable` for all else."""
