"""Examples from a label file."""

from core.evaluation.labels import AskLabel, Label, PlanLabel, named_ids
from core.records.example import Example, ExampleSource


def example_of(label: Label, source: ExampleSource) -> Example:
    """An expected value is kept only as a check on how a question is read: answers come from the store."""
    if isinstance(label, AskLabel):
        value = list(label.value) if isinstance(label.value, tuple) else label.value
        return Example(label.query, source=source, reading={"value": value})
    return Example(label.query, named_ids(label), label.edges if isinstance(label, PlanLabel) else None, source)
