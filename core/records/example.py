"""An example: a request, and what the collection should make of it."""

import hashlib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from core.store.base import Document

ExampleSource = Literal["field", "file", "feedback", "suggestion", "model"]
SOURCES: dict[ExampleSource, str] = {
    "field": "a workflow's field",
    "file": "a file",
    "feedback": "feedback",
    "suggestion": "a picked suggestion",
    "model": "model-written",
}


def example_id(query: str) -> str:
    """The same for one request in any letter case and spacing. Stored collections hold it."""
    tidy = " ".join(unicodedata.normalize("NFKC", query).casefold().split())
    return hashlib.blake2b(tidy.encode(errors="replace"), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Example:
    """`records` are the ids of the workflows or tools that do what `query` asks for.

    `edges` are (earlier, later) pairs of those ids, or None where the order is not given. `reading` is any JSON
    object, in which a pipeline keeps how the words are to be read, such as a picked chip or column.
    """

    query: str
    records: tuple[str, ...] = ()
    edges: tuple[tuple[str, str], ...] | None = None
    source: ExampleSource = "file"
    reading: Mapping[str, Any] | None = field(default=None, hash=False)

    @property
    def id(self) -> str:
        return example_id(self.query)

    @property
    def refusal(self) -> bool:
        """Whether it says that nothing does this. One that holds a reading and no records says nothing about that."""
        return not self.records and self.reading is None

    def document(self) -> Document:
        edges = None if self.edges is None else [list(edge) for edge in self.edges]
        payload = {"records": list(self.records), "edges": edges, "source": self.source, "reading": self.reading}
        return Document(self.id, self.query, (), payload)

    @classmethod
    def from_document(cls, document: Document) -> "Example":
        held = document.payload
        edges = None if held["edges"] is None else tuple((earlier, later) for earlier, later in held["edges"])
        return cls(document.text, tuple(held["records"]), edges, held["source"], held["reading"])
