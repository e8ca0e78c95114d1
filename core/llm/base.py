"""What Planscope needs from a language model. A provider implements `Model`, and is listed in `providers.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel

TextListener = Callable[[str], None]
Ending = Literal["finished", "refused", "cut off", "invalid"]


class Unavailable(Exception):
    """This call gave no usable reply, so its step falls back to the local reasoner. The message says why."""


class OverCap(Unavailable):
    """The call was not made, as the request has used all that it may."""


@dataclass(frozen=True)
class Completion:
    text: str
    ending: Ending
    input_tokens: int
    output_tokens: int


class Model(Protocol):
    """Both methods raise `ModelError` for what the user must mend, and `Unavailable` for what may pass."""

    provider: str  # The reasoner's name in the settings.
    name: str  # The model's name at its service.
    label: str  # What messages call it.

    def complete(
        self, system: str, user: str, schema: type[BaseModel] | None, on_text: TextListener | None
    ) -> Completion:
        """One reply: JSON that is meant to fit `schema`, or prose without one. `on_text` hears each piece."""

    def check(self) -> str:
        """Try the connection, and say what was found."""
