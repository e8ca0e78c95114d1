"""The condition that narrows a search or a graph query."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Filter:
    """Keeps documents whose keyword `field` has one of `any_of` or, without that, whose number is within the bounds.

    The field "id" is the document's id. A missing value never passes. `exclude` keeps all the others instead.
    """

    field: str
    any_of: frozenset[str] | None = None
    at_least: float | None = None
    at_most: float | None = None
    exclude: bool = False
