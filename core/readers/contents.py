"""What a reader makes of one file."""

from dataclasses import dataclass, field

from core.records.tool import Tool
from core.records.workflow import Workflow


@dataclass
class Contents:
    """The workflows or tools in a file. Graph readers return a `GraphPart` instead."""

    records: list[tuple[str, Workflow | Tool]] = field(default_factory=list)
    """Each with its place in the file, such as "a.csv, line 7"."""
    notes: list[str] = field(default_factory=list)
    """What was assumed or left out, for the user to check."""
    hashed_ids: bool = False
    """Whether ids are made from the content, so that two records with one id are copies and not a mistake."""
