"""Every error that Planscope raises on purpose. Each message is fit to show a user."""

from collections.abc import Mapping

from pydantic import ValidationError


class PlanscopeError(Exception):
    """The base of all Planscope errors."""


class InputError(PlanscopeError):
    """A file, request or setting is wrong. The message says where, and nothing was changed."""


class StoreError(PlanscopeError):
    """The store is damaged, full, unreachable or of a newer format."""


class ReadOnlyStore(StoreError):
    """The store refuses this user's writes."""


class ModelError(PlanscopeError):
    """An embedding or language model can't be loaded, or refuses the key."""


def explain(error: ValidationError, names: Mapping[str, str] = {}) -> str:
    """A validation error in one line, with fields under their `names`. Values are left out, as they may be keys."""
    faults = ((".".join(map(str, own["loc"])), own["msg"].removeprefix("Value error, ")) for own in error.errors())
    return "; ".join(": ".join(filter(None, [names.get(field, field), said])) for field, said in faults)
