"""What the tools return: what an agent needs to act, and no diagnostics. A field at its default is left out."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from core.ask.types import Answer
from core.find.types import Found
from core.plan.handover.bundle import Bundle
from core.plan.listing import Matches
from core.plan.types import Plan
from core.records.tool import Tool
from core.results import Result

MAX_DESCRIPTION_CHARS = 240
MAX_SOURCES = 5
MAX_LISTED = 100
Cost = int | float | None


class _Run(BaseModel):
    answer: str
    confidence: float
    run_id: int | None = Field(None, description="For the feedback tool.")
    notices: list[str] = []


class Step(BaseModel):
    id: str
    workflow_id: str
    title: str
    subtask: str
    confidence: float
    depends_on: list[str] = []
    implied: bool = Field(False, description="The task doesn't name this step, but needs it.")
    inputs: dict[str, str] = Field({}, description='Where each input comes from: an earlier step\'s id, or "user".')
    warnings: list[str] = Field([], description="Why the step may destroy something. Ask the user before it runs.")
    workflow: dict[str, Any] | None = None


class Undone(BaseModel):
    subtask: str
    reason: str


class Candidate(BaseModel):
    workflow_id: str
    title: str
    score: float
    reason: str
    description: str = ""
    cost: Cost = Field(None, description="Download and one run, in `cost_unit`. Absent if unknown.")


class Planned(_Run):
    plan_type: Literal["direct", "composite", "none"]
    score: float = Field(description="The expected share of the task that gets done.")
    coverage: str
    steps: list[Step] = Field(description="In an order in which they can run.")
    total_cost: Cost = Field(description="Null if a price is unknown.")
    cost_unit: str
    undone: list[Undone] = []
    suggestions: list[Candidate] = Field([], description="Likely workflows, where there is no plan.")


class Searched(BaseModel):
    answer: str
    results: list[Candidate]
    cost_unit: str
    notices: list[str] = []


class WholeWorkflow(BaseModel):
    workflow: dict[str, Any]


class RankedTool(BaseModel):
    id: str
    name: str
    description: str
    price: str
    score: float
    license: str | None = None
    platforms: list[str] = []
    url: str | None = None


class FoundTools(_Run):
    outcome: str
    constraints: list[str] = Field([], description="Those that were read from the request and applied.")
    results: list[RankedTool]


class Answered(_Run):
    status: str = Field(description='Only "answered" has a value.')
    value: int | float | str | list[str] | None
    unit: str | None = None
    understood: str = Field("", description="The query that was run, in words.")
    guesses: list[str] = Field([], description="Words whose meaning was guessed. With none, the value is exact.")
    choices: list[str] = Field([], description="Ways to read the question. Ask again with `choice` to take one.")
    groups: dict[str, float] = {}
    suggestions: list[str] = []
    sources: list[dict[str, Any]] = Field([], description="The first of `source_count` rows.")
    source_count: int = 0


class Held(BaseModel):
    name: str
    kind: str
    count: int
    tools: list[str] = Field(description="The tools that work on it.")


class Collections(BaseModel):
    collections: list[Held]


class Saved(BaseModel):
    message: str


def planned(plan: Plan, bundle: Bundle, with_workflows: bool) -> Planned:
    steps = [
        Step(
            **node.model_dump(include={"id", "subtask", "depends_on", "implied", "warnings"}),
            workflow_id=node.workflow.workflow_id,
            title=node.workflow.title,
            confidence=round(node.confidence, 2),
            inputs={own.name: own.from_node or "user" for own in node.inputs},
            workflow=node.workflow.model_dump(mode="json", exclude_defaults=True) if with_workflows else None,
        )
        for node in bundle.nodes
    ]
    return Planned(
        **_run(plan),
        plan_type=plan.plan_type,
        score=round(plan.overall_score, 2),
        coverage=plan.coverage,
        steps=steps,
        total_cost=plan.pricing.total_cost_tokens,
        cost_unit=plan.pricing.unit,
        undone=[Undone(subtask=own.subtask, reason=own.reason) for own in bundle.undone],
        suggestions=[Candidate(**dict(own) | {"score": round(own.score, 2)}) for own in plan.suggestions],
    )


def searched(matches: Matches) -> Searched:
    results = [
        Candidate(
            **own.model_dump(include={"workflow_id", "title", "reason"}),
            score=round(own.score, 2),
            description=_cut(own.description),
            cost=None
            if own.download_cost is None or own.execution_cost is None
            else own.download_cost + own.execution_cost,
        )
        for own in matches.results
    ]
    return Searched(answer=matches.answer, results=results, cost_unit=matches.cost_unit, notices=list(matches.notices))


def found_tools(found: Found) -> FoundTools:
    return FoundTools(
        **_run(found),
        outcome=found.outcome,
        constraints=[wanted.label for wanted in found.intent.constraints],
        results=[_tool(match.tool, match.score) for match in found.results],
    )


def answered(answer: Answer) -> Answered:
    run, value = _run(answer), answer.value
    if isinstance(value, list) and len(value) > MAX_LISTED:
        run["notices"].append(f"`value` holds the first {MAX_LISTED} of {len(value):,}. Ask a narrower question.")
        value = value[:MAX_LISTED]
    return Answered(
        **run,
        **answer.model_dump(include={"status", "unit", "understood", "guesses", "suggestions", "source_count"}),
        value=value,
        choices=[choice.understood for choice in answer.choices],
        groups={group.key: group.value for group in answer.groups},
        sources=list(answer.sources[:MAX_SOURCES]),
    )


def _run(result: Result) -> dict[str, Any]:
    confidence, notices = round(result.confidence, 2), list(result.notices)
    return {"answer": result.answer, "confidence": confidence, "run_id": result.run_id, "notices": notices}


def _tool(tool: Tool, score: float) -> RankedTool:
    shown = tool.model_dump(include={"id", "name", "license", "platforms", "url"})
    return RankedTool(**shown, description=_cut(tool.description), price=tool.price_label, score=round(score, 2))


def _cut(text: str) -> str:
    return text if len(text) <= MAX_DESCRIPTION_CHARS else text[: MAX_DESCRIPTION_CHARS - 1].rstrip() + "…"
