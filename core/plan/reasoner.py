"""What planning needs from a reasoner."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol

from core.plan.types import Subtask
from core.records.workflow import Workflow


@dataclass(frozen=True, slots=True)
class Question:
    """How much of `text` does this workflow do? `text` is the whole task, or a subtask with its `suggestion`."""

    text: str
    suggestion: str | None
    workflow_id: str


@dataclass(frozen=True, slots=True)
class Judgement:
    """`lacks` names an input that another workflow must supply first.

    `in_scope` is False if the judge sees that nothing in the catalogue does any part of the task.
    """

    score: float
    reason: str
    lacks: str = ""
    in_scope: bool = True


class Reasoner(Protocol):
    @property
    def identity(self) -> Hashable:
        """All that its answers depend on, besides their input and the collection's version."""

    def shortlist(self, task: str) -> Sequence[str]:
        """The workflows that it already believes belong in the plan, likeliest first. It may know of none."""

    def judge(self, task: str, questions: Sequence[Question]) -> Sequence[Judgement]:
        """The expected share of each text that gets done, in one batch."""

    def may_split(self, task: str, subtask: Subtask) -> bool:
        """False if it already knows that this subtask of the task has one part."""

    def decompose(self, task: str, hits: Sequence[Workflow], limit: int) -> Sequence[Subtask]:
        """From 1 to `limit` subtasks, with ids that are unique among them."""
