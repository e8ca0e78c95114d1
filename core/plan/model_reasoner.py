"""A model as judge and decomposer. A batch of judgements is one call, and so is a decomposition."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from core.llm.conversation import Conversation, prompt
from core.plan import briefing
from core.plan.edits import drop_subtask
from core.plan.precedence import Precedence
from core.plan.reasoner import Judgement, Question, Reasoner
from core.plan.types import Subtask
from core.records.workflow import Workflow
from core.retrieval.searcher import Searcher

SHORTLISTED = 5


class _Judgement(BaseModel):
    pair: int
    reason: str
    lacks: str = ""
    score: float = Field(ge=0, le=1)


class Judgements(BaseModel):
    judgements: list[_Judgement]
    in_scope: bool = True


class _Subtask(BaseModel):
    text: str = Field(min_length=1, max_length=1000, pattern=r"\S")
    task_type: str | None
    weight: float = Field(gt=0, le=1000)
    rationale: str
    depends_on: list[int]
    again: bool
    implied: bool = False
    suggestion: str | None


class Decomposition(BaseModel):
    subtasks: list[_Subtask] = Field(min_length=1)


class ModelReasoner:
    """`implied_steps` changes no prompt, so turning it off or on costs no new decomposition."""

    def __init__(self, model: Conversation, searcher: Searcher, local: Reasoner, implied_steps: bool) -> None:
        self.identity = (model.identity, implied_steps)
        self._model = model
        self._searcher = searcher
        self._local = local
        self._implied_steps = implied_steps

    def shortlist(self, task: str) -> Sequence[str]:
        """The local reasoner's favourites and the nearest examples' workflows, which search may rank far down."""
        taught = dict.fromkeys(id for example in briefing.examples(self._searcher, task) for id in example.records)
        return tuple(dict.fromkeys([*self._local.shortlist(task)[:SHORTLISTED], *list(taught)[:SHORTLISTED]]))

    def may_split(self, task: str, subtask: Subtask) -> bool:
        """A subtask that was written with a workflow in mind is already the size of one."""
        return not (subtask.suggestion or subtask.implied)

    def judge(self, task: str, questions: Sequence[Question]) -> Sequence[Judgement]:
        def check(reply: Judgements) -> None:
            if sorted(said.pair for said in reply.judgements) != list(range(len(questions))):
                raise ValueError("not one judgement for each pair")

        workflows = self._searcher.records(sorted({q.workflow_id for q in questions}), Workflow.from_document)
        pairs = [{"pair": n, "text": q.text, "workflow_id": q.workflow_id} for n, q in enumerate(questions)]
        data: dict[str, Any] = {"workflows": list(map(briefing.card, workflows)), "task": task, "pairs": pairs}
        if whole := any(question.text == task for question in questions):
            data = self._background(task) | data
        reply = self._model.ask(prompt("core.plan", "judge"), data, Judgements, check)
        return [
            Judgement(
                said.score,
                " ".join(said.reason.split()) or "It does another job.",
                lacks=" ".join(said.lacks.split()) if self._implied_steps else "",
                in_scope=reply.in_scope or not whole,
            )
            for said in sorted(reply.judgements, key=lambda said: said.pair)
        ]

    def decompose(self, task: str, hits: Sequence[Workflow], limit: int) -> Sequence[Subtask]:
        def check(reply: Decomposition) -> None:
            numbers = range(1, len(reply.subtasks) + 1)
            if len(numbers) > limit or any(n not in numbers for s in reply.subtasks for n in s.depends_on):
                raise ValueError("too many subtasks, or an edge to one that is not there")

        data = self._background(task) | {
            "workflows": [briefing.card(own) for own in (*hits, *briefing.suppliers(self._searcher, hits))],
            "max_subtasks": limit,
            "task": task,
        }
        parts = self._model.ask(prompt("core.plan", "decompose"), data, Decomposition, check).subtasks
        order, real = Precedence(len(parts)), self._searcher.index.get([p.suggestion for p in parts if p.suggestion])
        for index, part in enumerate(parts):
            for number in part.depends_on:
                order.add(number - 1, index)
        subtasks = tuple(
            Subtask(
                **part.model_dump(exclude={"depends_on", "suggestion"}),
                id=f"s{index + 1}",
                depends_on=tuple(f"s{parent + 1}" for parent in order.parents[index]),
                suggestion=part.suggestion if part.suggestion in real else None,
            )
            for index, part in enumerate(parts)
        )
        return subtasks if self._implied_steps else _only_asked(task, subtasks)

    def _background(self, task: str) -> dict[str, Any]:
        examples = briefing.examples(self._searcher, task)
        shown = [{"request": own.query, "workflow_ids": own.records} for own in examples]
        return {"catalogue": briefing.outline(self._searcher, task)} | ({"examples": shown} if shown else {})


def _only_asked(task: str, subtasks: tuple[Subtask, ...]) -> tuple[Subtask, ...]:
    if all(subtask.implied for subtask in subtasks):
        return (Subtask(id="s1", text=task, rationale="A goal, with its implied steps turned off."),)
    for id in [subtask.id for subtask in subtasks if subtask.implied]:
        subtasks = drop_subtask(subtasks, id)
    return subtasks
