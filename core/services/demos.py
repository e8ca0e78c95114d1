"""Requests to offer for a collection: the shipped ones on the sample data, and otherwise some made from its own."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

from core.demos import Demo, demos
from core.records.example import Example
from core.records.tool import Tool
from core.results import Pipeline
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Index, Kind

T = TypeVar("T")
OFFERED = 6
MAX_CHARS = 140  # A longer request doesn't fit on a button.
# A default collection may hold the user's own records instead. One of the sample's records tells the two apart.
_SAMPLES: dict[Kind, tuple[Pipeline, str]] = {
    "workflows": ("plan", "clean_csv"),
    "tools": ("find", "cursor"),
    "graph": ("ask", "well:15/9-13"),
}


def demos_for(workspace: Workspace, collection: str) -> list[Demo]:
    index = workspace.index(collection)
    held = index.collection

    def make() -> list[Demo]:
        pipeline, sample_id = _SAMPLES[held.kind]
        if held.name == DEFAULT_COLLECTIONS[held.kind] and index.get([sample_id]):
            return demos(pipeline)
        if held.kind == "graph":
            return list(islice(_questions(workspace, held.name), OFFERED))
        made = [*_from_examples(index, workspace.visitor.trusted), *_from_records(index)]
        return list({demo.query.casefold(): demo for demo in made if len(demo.query) <= MAX_CHARS}.values())[:OFFERED]

    return workspace.memo.one("demos", (held.name, held.version, workspace.visitor.trusted), make)[0]


def _from_examples(index: Index, trusted: bool) -> Iterator[Demo]:
    """A learned example may quote a person, so a guest gets only those that came with the catalogue."""
    examples = map(Example.from_document, index.examples())
    usable = [one for one in examples if one.records and (trusted or one.source in ("field", "model"))]
    for example in _spread(list({one.records: one for one in usable}.values())):
        yield Demo(example.query, "An example of this collection")


def _from_records(index: Index) -> Iterator[Demo]:
    documents = index.get(_spread(index.ids())).values()
    if index.collection.kind == "workflows":
        yield from (Demo(str(document.payload["title"]), "One of its workflows") for document in documents)
        return
    tools = list(map(Tool.from_document, documents))
    if len(tools) > 1:
        yield Demo(f"{tools[0].name} vs {tools[1].name}", "Two of its tools, side by side")
    for tool in tools:
        yield Demo(f"alternatives to {tool.name}", "Tools like one of its own")
        if tool.category:
            yield Demo(tool.category, "One of its categories")


def _questions(workspace: Workspace, collection: str) -> Iterator[Demo]:
    """Each is tried first, so that only those that get an answer are offered."""
    from core.services.graph import GraphService
    from core.services.schemas import load_schema

    graph = GraphService(workspace.for_visitor(workspace.visitor, origin=None))
    types = load_schema(workspace.index(collection)).types

    def answered(question: str) -> bool:
        return graph.ask(question, collection, reasoner="local").status == "answered"

    for entry in sorted(graph.contents(collection), key=lambda entry: -entry["count"])[:OFFERED]:
        things, attributes = entry["called"], types[entry["type"]].attributes.values()
        plain = [one for one in attributes if not (one.is_key or one.is_code or one.refers_to or one.name == "label")]
        numbers, texts = (
            [one.name.replace("_", " ") for one in plain if one.kind == kind][:OFFERED] for kind in ("number", "text")
        )
        choices = {
            "A count": [f"How many {things} are there?"],
            "A mean": [f"What is the average {name} of the {things}?" for name in numbers],
            "A count by group": [f"How many {things} are there by {name}?" for name in texts],
        }
        for shows, questions in choices.items():
            yield from (Demo(text, shows) for text in islice(filter(answered, questions), 1))


def _spread(items: Sequence[T]) -> Sequence[T]:
    """A few from all over, since neighbours are often alike."""
    return items[:: max(1, len(items) // OFFERED)][:OFFERED]
