"""One request's options: its arguments override any preset, and the preset overrides the settings."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from core.errors import InputError, explain
from core.settings import Settings

Options = TypeVar("Options", bound=BaseModel)


def resolve(
    kind: type[Options], settings: Settings, overrides: Mapping[str, Any], saved: Mapping[str, Any] | None = None
) -> Options:
    """An override that is None is ignored."""
    if unknown := sorted(set(overrides) - set(kind.model_fields)):
        raise InputError(f"Unknown option {unknown[0]!r}. The options are: {', '.join(kind.model_fields)}.")
    defaults = settings.model_dump(include=set(kind.model_fields))
    try:
        return kind(**{**defaults, **(saved or {})} | {name: v for name, v in overrides.items() if v is not None})
    except ValidationError as error:
        raise InputError(f"An option is wrong: {explain(error)}.") from None
