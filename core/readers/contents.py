"""What a reader makes of one file."""

from dataclasses import dataclass, field
from typing import Literal

from core.readers.workflows.patches import Patch
from core.records.example import Example
from core.records.tool import Tool
from core.records.workflow import Workflow


@dataclass
class Contents:
    """The workflows or tools in a file. Graph readers return a `GraphPart` instead."""

    records: list[tuple[str, Workflow | Tool]] = field(default_factory=list)
    """Each with its place in the file, such as "a.csv, line 7"."""
    notes: list[str] = field(default_factory=list)
    """What was assumed or left out, for the user to check."""
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """The place of each record that was left out, and why."""
    ids: Literal["given", "derived", "hashed"] = "given"
    """What it means when two records have one id.

    given: the user chose it for the collection, so that is a mistake.
    derived: it is a title or a name, which is unique only within its source, so both records are kept.
    hashed: it is made from the content, so one record is a copy.
    """
    source_name: str = ""
    """What the file calls the API, server or project that it describes, if it says."""
    examples: list[Example] = field(default_factory=list)
    """What the collection had learned, if the file is an export."""
    patches: list[Patch] = field(default_factory=list)
    """In place of records, if the file only has some fields of workflows that are stored already."""
    unreadable: bool = False
    """Whether any of `skipped` was left out for a fault, and so may stand for a stored record."""

    @property
    def workflows(self) -> list[Workflow]:
        return [record for _, record in self.records if isinstance(record, Workflow)]
