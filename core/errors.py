"""Every error that Planscope raises on purpose. Each message is fit to show a user."""

from pydantic import ValidationError


class PlanscopeError(Exception):
    """The base of all Planscope errors."""


class InputError(PlanscopeError):
    """A file, request or setting is wrong. The message says where, and nothing was changed."""


class StoreError(PlanscopeError):
    """The store is damaged, full, unreachable or of a newer format."""


class ModelError(PlanscopeError):
    """An embedding or language model can't be loaded, or refuses the key."""


def explain(error: ValidationError) -> str:
    """A validation error in one line. Values are left out, as they may be keys."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")]))
        for fault in error.errors()
    )
