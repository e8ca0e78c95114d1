"""Small changes to a collection's records, written into its live indices without copying what stays.

No row is ever changed or deleted. A new row carries a patch's key, and counts only once the collection's entry lists
that key; the same write of the entry hides the rows that it replaces. So a patch is all or nothing, like an import.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.store.elastic.cluster import Json, any_of

MAX_PATCHES = 1_000  # Every search names them all.
MAX_SHARE = 0.25  # When hidden rows could be this share of a collection, it is rebuilt without them.
_KEYWORD = {"type": "keyword"}
FIELDS: Json = {"write": _KEYWORD, "patch": _KEYWORD}
"""What every index needs in its mapping."""


class Patch(NamedTuple):
    """The rows of `id` in the index `part` are those that carry `key`. For a removed record there are none."""

    part: str
    id: str
    key: str


@dataclass(frozen=True)
class Patches:
    """`weight` counts the records that patches have written or hidden since the indices were built."""

    listed: tuple[Patch, ...] = ()
    weight: int = 0

    def live(self, query: Json, part: str, owner: str = "id") -> Json:
        """The query, on the rows that count. `owner` is the field that holds the id of a row's record."""
        own = [patch for patch in self.listed if patch.part == part]
        built = [{"exists": {"field": "patch"}}, *([any_of(owner, (p.id for p in own))] if own else [])]
        either = [{"bool": {"must_not": built}}, *([any_of("patch", (p.key for p in own))] if own else [])]
        return {"bool": {"filter": [query, {"bool": {"should": either}}]}}

    def plus(self, new: Iterable[Patch], weight: int) -> "Patches":
        newest = {(patch.part, patch.id): patch for patch in (*self.listed, *new)}
        return Patches(tuple(newest.values()), self.weight + weight)

    def suit(self, records: int) -> bool:
        """Whether a collection of so many records is better off with these patches than rebuilt."""
        return len(self.listed) <= MAX_PATCHES and self.weight <= MAX_SHARE * records
