"""The ids that a label means. People write an id in any case, or the title that they see on the page."""

from collections.abc import Callable
from functools import cached_property

from core.store.base import Index
from core.text import keyword


class Names:
    """It keeps no index, which would hold an old version of the collection open."""

    def __init__(self, open_index: Callable[[], Index]) -> None:
        index = open_index()
        self.collection = index.collection
        self.ids = frozenset(index.ids())
        self._open_index = open_index

    @cached_property
    def titles(self) -> dict[str, str]:
        """By id. Reading them takes a pass over the collection, which a file of exact ids never needs."""
        documents = self._open_index().scan()
        return {d.id: str(d.payload.get("title") or d.payload.get("name") or d.id) for d in documents}

    def knows(self, typed: str) -> bool:
        return typed in self.ids or keyword(typed) in self._spellings

    def resolve(self, typed: str) -> str:
        """The id, or a `ValueError` that says what is wrong with the name."""
        found = [typed] if typed in self.ids else self._spellings.get(keyword(typed), [])
        if len(found) == 1:
            return found[0]
        noun = self.collection.kind.removesuffix("s")
        if found:
            raise ValueError(f"{typed[:80]!r} names more than one {noun}; write one of {', '.join(found[:5])}")
        from rapidfuzz import fuzz, process

        near = process.extractOne(keyword(typed), list(self._spellings), scorer=fuzz.ratio, score_cutoff=75)
        hint = f" (did you mean {self._spellings[near[0]][0]!r}?)" if near else ""
        raise ValueError(f"the collection {self.collection.name!r} has no {noun} {typed[:80]!r}{hint}")

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        by_id: dict[str, list[str]] = {}
        by_title: dict[str, list[str]] = {}
        for id, title in self.titles.items():
            by_id.setdefault(keyword(id), []).append(id)
            by_title.setdefault(keyword(title), []).append(id)
        return by_title | by_id
