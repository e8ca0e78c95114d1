"""A model as judge and decomposer. A batch of judgements is one call, and so is a decomposition."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from core.llm.conversation import Conversation, prompt
from core.plan.precedence import Precedence
from core.plan.reasoner import Judgement, Question
from core.plan.types import Subtask
from core.records.workflow import Workflow
from core.retrieval.searcher import Searcher

MAX_FIELD_CHARS = 1_000
MAX_STEPS = 15


class _Judgement(BaseModel):
    pair: int
    reason: str
    score: float = Field(ge=0, le=1)


class _Judgements(BaseModel):
    judgements: list[_Judgement]


class _Subtask(BaseModel):
    text: str = Field(min_length=1, max_length=MAX_FIELD_CHARS)
    task_type: str | None
    weight: float = Field(gt=0, le=1000)
    rationale: str
    depends_on: list[int]
    again: bool
    suggestion: str | None


class _Decomposition(BaseModel):
    subtasks: list[_Subtask] = Field(min_length=1)


class ModelReasoner:
    def __init__(self, model: Conversation, searcher: Searcher) -> None:
        self.identity = model.identity
        self._model = model
        self._searcher = searcher

    def shortlist(self, task: str) -> Sequence[str]:
        return ()

    def may_split(self, task: str, subtask: Subtask) -> bool:
        return True

    def judge(self, task: str, questions: Sequence[Question]) -> Sequence[Judgement]:
        def check(reply: _Judgements) -> None:
            if sorted(said.pair for said in reply.judgements) != list(range(len(questions))):
                raise ValueError("not one judgement for each pair")

        workflows = self._searcher.records(sorted({q.workflow_id for q in questions}), Workflow.from_document)
        pairs = [{"pair": n, "text": q.text, "workflow_id": q.workflow_id} for n, q in enumerate(questions)]
        data = {"task": task, "workflows": list(map(_card, workflows)), "pairs": pairs}
        reply = self._model.ask(prompt("core.plan", "judge"), data, _Judgements, check)
        in_order = sorted(reply.judgements, key=lambda said: said.pair)
        return [Judgement(said.score, " ".join(said.reason.split())) for said in in_order]

    def decompose(self, task: str, hits: Sequence[Workflow], limit: int) -> Sequence[Subtask]:
        def check(reply: _Decomposition) -> None:
            numbers = range(1, len(reply.subtasks) + 1)
            if len(numbers) > limit or any(n not in numbers for s in reply.subtasks for n in s.depends_on):
                raise ValueError("too many subtasks, or an edge to one that is not there")

        data = {"task": task, "max_subtasks": limit, "workflows": list(map(_card, hits))}
        parts = self._model.ask(prompt("core.plan", "decompose"), data, _Decomposition, check).subtasks
        order, shown = Precedence(len(parts)), {workflow.workflow_id for workflow in hits}
        for index, part in enumerate(parts):
            for number in part.depends_on:
                order.add(number - 1, index)
        return [
            Subtask(
                **part.model_dump(exclude={"depends_on", "suggestion"}),
                id=f"s{index + 1}",
                depends_on=tuple(f"s{parent + 1}" for parent in order.parents[index]),
                suggestion=part.suggestion if part.suggestion in shown else None,
            )
            for index, part in enumerate(parts)
        ]


def _card(workflow: Workflow) -> dict[str, Any]:
    fields = {"workflow_id", "task_type", "state", "year", "tags", "inputs", "outputs"}
    card = workflow.model_dump(mode="json", include=fields, exclude_defaults=True)
    steps = [node.title[:200] for node in workflow.nodes()[:MAX_STEPS]]
    return card | {"title": workflow.title[:200], "description": workflow.description[:MAX_FIELD_CHARS], "steps": steps}
