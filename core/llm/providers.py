"""The providers of language models, and which of them a request uses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

from core.errors import InputError
from core.llm.base import Model
from core.llm.claude import Claude
from core.settings import ReasonerName, Settings


@dataclass(frozen=True)
class Provider:
    connect: Callable[[Settings], Model]
    label: Callable[[Settings], str | None]  # None if it is not set up.


# `auto` takes the first that is set up.
PROVIDERS = {"claude": Provider(Claude, lambda settings: Claude.label if settings.anthropic_api_key else None)}


def set_up(settings: Settings) -> dict[str, str]:
    """Labels by provider."""
    return {name: label for name, provider in PROVIDERS.items() if (label := provider.label(settings))}


def chosen(settings: Settings, reasoner: str | None = None) -> str | None:
    """The provider for a request that asks for `reasoner`, or None for the local reasoner."""
    choice = (reasoner or settings.reasoner).lower()
    if choice not in get_args(ReasonerName):
        raise InputError(f"There is no reasoner {reasoner!r}. The reasoners are: {', '.join(get_args(ReasonerName))}.")
    if choice == "auto":
        return next(iter(set_up(settings)), None)
    return None if choice == "local" else choice
