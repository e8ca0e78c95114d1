"""Reading other programs' files, in which any value may be missing or of the wrong type."""

from typing import Any


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return str(value).strip() if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def is_true(value: Any) -> bool:
    """Some converters write every value as text."""
    return value is True or (isinstance(value, str) and value.lower() == "true")


def filled(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields that hold something. False and 0 do."""
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}
