"""An example: a request, and what the collection should make of it."""

import hashlib
import json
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
    `earlier` holds the examples that a verdict or a pick replaced, the newest first, so that it can be undone.
    """

    query: str
    records: tuple[str, ...] = ()
    edges: tuple[tuple[str, str], ...] | None = None
    source: ExampleSource = "file"
    reading: Mapping[str, Any] | None = field(default=None, hash=False)
    earlier: tuple["Example", ...] = field(default=(), compare=False, repr=False)

    @property
    def id(self) -> str:
        return example_id(self.query)

    @property
    def refusal(self) -> bool:
        """Whether it says that nothing does this. One that holds a reading and no records says nothing about that."""
        return not self.records and self.reading is None

    @property
    def in_words(self) -> str:
        """What it teaches."""
        order = "; ".join(f"{earlier} → {later}" for earlier, later in self.edges or ())
        reading = json.dumps(self.reading, ensure_ascii=False) if self.reading else ""
        return " · ".join(filter(None, [", ".join(self.records), order, reading])) or "Nothing does this"

    def says_the_same(self, other: "Example") -> bool:
        """Whether the other example holds all that this one says, wherever each came from."""
        order = self.edges is None or set(self.edges) == set(other.edges or ())
        reading = all((other.reading or {}).get(name, ...) == value for name, value in (self.reading or {}).items())
        return set(self.records) == set(other.records) and self.refusal == other.refusal and order and reading

    def fields(self) -> dict[str, Any]:
        """As JSON holds it."""
        edges = None if self.edges is None else [list(edge) for edge in self.edges]
        own = {"records": list(self.records), "edges": edges, "source": self.source, "reading": self.reading}
        earlier = {"earlier": [example.fields() for example in self.earlier]} if self.earlier else {}
        return {"query": self.query} | own | earlier

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Example":
        edges = None if fields["edges"] is None else tuple((before, after) for before, after in fields["edges"])
        earlier = tuple(map(cls.from_fields, fields.get("earlier", ())))
        return cls(fields["query"], tuple(fields["records"]), edges, fields["source"], fields["reading"], earlier)

    def document(self) -> Document:
        return Document(self.id, self.query, (), {name: v for name, v in self.fields().items() if name != "query"})

    @classmethod
    def from_document(cls, document: Document) -> "Example":
        return cls.from_fields({"query": document.text, **document.payload})
