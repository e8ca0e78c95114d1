"""Matched subtasks become an execution DAG."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from core.language.cost_units import TOKENS
from core.plan.precedence import Precedence
from core.plan.pricing import price
from core.plan.types import Alternative, Part, PlanNode, PlanType
from core.records.workflow import Workflow
from core.text import keyword

# An output that more workflows than this produce is a type, such as "text". Only the request can say where it goes.
MAX_PRODUCERS = 3


@dataclass(frozen=True)
class Catalogue:
    """What the DAG needs to know of the collection. `producers` counts the workflows that have each output."""

    workflows: Callable[[Sequence[str]], list[Workflow]]
    producers: Mapping[str, int]
    cost_unit: str = TOKENS


def build_dag(plan_type: PlanType, score: float, parts: Sequence[Part], catalogue: Catalogue) -> Alternative:
    runs = _runs(parts)
    workflows = catalogue.workflows([str(run[0].workflow_id) for run in runs])
    order = Precedence(len(runs))
    _add_stated_edges(order, runs, parts)
    _add_data_edges(order, workflows, catalogue.producers)
    stages = order.stages()
    ids = {index: f"n{number}" for number, index in enumerate((i for stage in stages for i in stage), 1)}
    nodes = []
    for index, id in ids.items():
        run, workflow = runs[index], workflows[index]
        strongest = max(run, key=lambda part: part.score)
        nodes.append(
            PlanNode(
                id=id,
                workflow_id=workflow.workflow_id,
                title=workflow.title,
                subtask="; ".join(dict.fromkeys(part.subtask.text for part in run)),
                subtask_ids=tuple(part.subtask.id for part in run),
                weight=sum(part.share for part in run),
                confidence=strongest.score,
                reason=strongest.candidates[0].reason,
                depends_on=tuple(ids[parent] for parent in ids if parent in order.parents[index]),
                children=tuple(ids[child] for child in ids if index in order.parents[child]),
                download_cost=workflow.download_cost,
                execution_cost=workflow.execution_cost,
                implied=all(part.subtask.implied for part in run),
            )
        )
    return Alternative(
        plan_type=plan_type,
        overall_score=score,
        coverage=f"{sum(part.matched for part in parts)}/{len(parts)}",
        nodes=tuple(nodes),
        roots=tuple(node.id for node in nodes if not node.depends_on),
        execution_order=tuple(ids.values()),
        stages=tuple(tuple(ids[index] for index in stage) for stage in stages),
        pricing=price(nodes, catalogue.cost_unit),
        undone=tuple(part.subtask for part in parts if not part.matched),
    )


def _runs(parts: Sequence[Part]) -> list[list[Part]]:
    """Subtasks on one workflow are steps of one run of it, unless one asks for a run on other inputs."""
    runs: list[list[Part]] = []
    latest: dict[str | None, list[Part]] = {}
    for part in parts:
        if part.matched:
            if part.subtask.again or part.workflow_id not in latest:
                runs.append([])
                latest[part.workflow_id] = runs[-1]
            latest[part.workflow_id].append(part)
    return runs


def _add_stated_edges(order: Precedence, runs: Sequence[Sequence[Part]], parts: Sequence[Part]) -> None:
    """An edge through an unmatched subtask goes on to what that one waited for."""
    node = {part.subtask.id: index for index, run in enumerate(runs) for part in run}
    waits = {part.subtask.id: part.subtask.depends_on for part in parts}
    for id in (part.subtask.id for part in parts if part.matched):
        queue = list(waits[id])
        for earlier in queue:
            if earlier in node:
                order.add(node[earlier], node[id])
            else:
                queue += [further for further in waits.get(earlier, ()) if further not in queue]


def _add_data_edges(order: Precedence, workflows: Sequence[Workflow], producers: Mapping[str, int]) -> None:
    outputs = [set(map(keyword, workflow.outputs)) for workflow in workflows]
    for index, workflow in enumerate(workflows):
        for name in map(keyword, workflow.inputs):
            sources = [i for i, made in enumerate(outputs) if name in made and workflows[i] != workflow]
            if producers.get(name, 0) <= MAX_PRODUCERS and not any(order.waits(index, source) for source in sources):
                for source in sources:
                    order.add(source, index)
