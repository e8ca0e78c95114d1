"""The checks that parsed values must pass, whichever syntax they came in."""

import math
import re
from typing import Any

from core import limits

TOO_DEEP = f"nested deeper than the limit of {limits.MAX_NESTING} levels"
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def checked_value(value: Any, depth: int = 0) -> Any:
    """A copy that any store can hold as JSON. NaN, which pandas writes for a blank, becomes null."""
    if isinstance(value, str):
        return value if value.isascii() else _HALF_CHARACTER.sub("\ufffd", value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if depth >= limits.MAX_NESTING:
        raise ValueError(TOO_DEEP)
    if isinstance(value, dict):
        return {checked_value(str(key)): checked_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [checked_value(item, depth + 1) for item in value]
    raise ValueError(f"a value of type {type(value).__name__} can't be stored")


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers keep the last of two equal keys, which would hide a record that lost its separator."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for key, value in pairs:
            if fields[key] is not value and fields[key] != value:
                raise ValueError(f"the key {key[:40]!r} appears twice in one object")
    return fields
