"""Examples from a label file, and back into one."""

from dataclasses import replace
from typing import Any

from core.evaluation.labels import AskLabel, FindLabel, Label, LabelSet, PlanLabel, named_ids
from core.readers.files.source import Source
from core.readers.label_columns import expectation
from core.readers.structured.documents import is_structured, read_records
from core.records.example import SOURCES, Example, ExampleSource, example_id
from core.store.base import Kind


def example_of(label: Label, source: ExampleSource) -> Example:
    """An expected value is kept only as a check on how a question is read: answers come from the store."""
    if isinstance(label, AskLabel):
        value = list(label.value) if isinstance(label.value, tuple) else label.value
        return Example(label.query, source=source, reading={"value": value})
    records, edges = named_ids(label), label.edges if isinstance(label, PlanLabel) else None
    if edges is not None:
        edges = tuple(edge for edge in edges if set(edge) <= set(records))
    return Example(label.query, records, edges, source)


def label_of(example: Example, kind: Kind) -> Label | None:
    """None if the example holds only a reading, which no result can be scored against."""
    if kind == "graph":
        known = example.reading is not None and "value" in example.reading
        return AskLabel(id=example.id, query=example.query, value=(example.reading or {})["value"]) if known else None
    if not (example.records or example.refusal):
        return None
    if kind == "tools":
        return FindLabel(id=example.id, query=example.query, relevant=example.records)
    return PlanLabel(id=example.id, query=example.query, workflows=example.records, edges=example.edges)


def examples_in(labels: LabelSet, source: Source | None = None) -> list[Example]:
    """The labels as examples. A file that `label_line` wrote also says where each came from, and its reading."""
    records = read_records(source, "labels", "queries", "questions") if source and is_structured(source) else []
    lines = {example_id(str(record.fields.get("query"))): record.fields for record in records}
    examples = []
    for label in labels.labels:
        example, line = example_of(label, "file"), lines.get(example_id(label.query), {})
        # Only a workflow's own field makes an example of that source, as it goes when the field changes.
        origin = next((name for name in SOURCES if name == line.get("source") != "field"), example.source)
        reading = line["reading"] if isinstance(line.get("reading"), dict) else example.reading
        examples.append(replace(example, source=origin, reading=reading))
    return examples


def label_line(example: Example, kind: Kind) -> dict[str, Any]:
    """A line of a label file, from which `examples_in` makes the same example."""
    expected = (example.reading or {}).get("value") if kind == "graph" else example.records
    optional = {"edges": example.edges, "source": example.source, "reading": example.reading}
    line = {"query": example.query, expectation(kind): expected}
    return line | {name: value for name, value in optional.items() if value is not None}
