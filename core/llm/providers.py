"""The providers of language models, and which of them a request uses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

from core.errors import InputError
from core.llm.base import Model
from core.llm.claude import Claude
from core.llm.openai_compatible import OpenAICompatible
from core.settings import ReasonerName, Settings


@dataclass(frozen=True)
class Provider:
    title: str
    connect: Callable[[Settings], Model]
    label: Callable[[Settings], str | None]  # None if it is not set up.


# `auto` and `hybrid` take the first that is set up.
PROVIDERS = {
    "claude": Provider("Claude", Claude, lambda settings: Claude.label if settings.anthropic_api_key else None),
    "openai": Provider("Model server", OpenAICompatible, lambda settings: settings.openai_model),
}
SETUP_ADVICE = "Set ANTHROPIC_API_KEY for Claude, or PLANSCOPE_OPENAI_URL and PLANSCOPE_OPENAI_MODEL for another model."


def set_up(settings: Settings) -> dict[str, str]:
    """Labels by provider."""
    return {name: label for name, provider in PROVIDERS.items() if (label := provider.label(settings))}


def chosen(settings: Settings, reasoner: str | None = None) -> str | None:
    """The provider for a request that asks for `reasoner`, or None for the local reasoner."""
    choice = (reasoner or settings.reasoner).lower()
    if choice not in get_args(ReasonerName):
        raise InputError(f"There is no reasoner {reasoner!r}. The reasoners are: {', '.join(get_args(ReasonerName))}.")
    if choice in PROVIDERS or choice == "local":
        return choice if choice in PROVIDERS else None
    ready = set_up(settings)
    if choice == "hybrid" and not ready:
        raise InputError(f"The hybrid reasoner needs a model. {SETUP_ADVICE}")
    return settings.reasoner if choice == "hybrid" and settings.reasoner in ready else next(iter(ready), None)
