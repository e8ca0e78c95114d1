"""A plan with all that it takes to run it, and none of the diagnostics. The docstrings go into the JSON Schema."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import ConfigDict

from core.plan.handover.hazards import hazards
from core.plan.types import Plan, PlanNode, PlanType, Pricing
from core.records.workflow import Workflow
from core.results import Frozen
from core.text import keyword


class Documented(Frozen):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Input(Documented):
    """One input of a node's workflow."""

    name: str
    from_node: str | None
    """The earlier node whose output it is, or null if the user must supply it."""


class BundleNode(Documented):
    """One run of a workflow."""

    id: str
    subtask: str
    """The part of the request that this run is for."""
    implied: bool
    """True if the request doesn't name this step, but needs it."""
    confidence: float
    """The probability that the workflow belongs in the plan."""
    depends_on: tuple[str, ...]
    """The nodes that must finish first."""
    inputs: tuple[Input, ...]
    destructive: bool
    """True if the run may delete or overwrite something. `warnings` says why."""
    warnings: tuple[str, ...]
    workflow: Workflow
    """The whole record, as the collection holds it."""


class Undone(Documented):
    """A part of the request that the plan doesn't do."""

    subtask: str
    reason: str
    needed_by: tuple[str, ...]
    """The nodes that were meant to run after it."""


class Bundle(Documented):
    """A Planscope plan, ready to be carried out."""

    format: Literal["planscope-bundle"] = "planscope-bundle"
    version: Literal[1] = 1
    query: str
    collection: str
    summary: str
    plan_type: PlanType
    overall_score: float
    """The expected share of the request that gets done."""
    coverage: str
    """The parts done, of all parts, such as "3/4"; or "unknown"."""
    nodes: tuple[BundleNode, ...]
    """In an order in which they can run."""
    stages: tuple[tuple[str, ...], ...]
    """Node ids. The nodes of one stage can run side by side."""
    user_inputs: tuple[str, ...]
    """The inputs that no node supplies."""
    undone: tuple[Undone, ...]
    pricing: Pricing
    unit: str
    """The unit of every cost."""
    notices: tuple[str, ...]
    """What the planner left out or is unsure of."""


def bundle(plan: Plan, workflows: Mapping[str, Workflow]) -> Bundle:
    nodes = tuple(_node(node, plan, workflows) for node in plan.nodes)
    reasons = {gap.subtask_id: gap.reason for gap in plan.gaps}
    waits = {part.subtask.id: part.subtask.depends_on for part in plan.parts}
    undone = (
        Undone(
            subtask=subtask.text,
            reason=reasons.get(subtask.id, "No workflow in the plan does it."),
            needed_by=tuple(n.id for n in plan.nodes if any(subtask.id in waits.get(id, ()) for id in n.subtask_ids)),
        )
        for subtask in plan.undone
    )
    return Bundle(
        **{name: getattr(plan, name) for name in ("query", "plan_type", "overall_score", "coverage", "stages")},
        collection=plan.provenance.collection,
        summary=plan.answer,
        nodes=nodes,
        user_inputs=tuple(dict.fromkeys(own.name for node in nodes for own in node.inputs if own.from_node is None)),
        undone=tuple(undone),
        pricing=plan.pricing,
        unit=plan.pricing.unit,
        notices=plan.notices,
    )


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Bundle.model_json_schema(mode="serialization")


def _node(node: PlanNode, plan: Plan, workflows: Mapping[str, Workflow]) -> BundleNode:
    workflow = workflows[node.workflow_id]
    # An output feeds one input of a node, so that "join two videos" takes one from each of two earlier nodes.
    offered = [
        (keyword(name), own.id) for own in _earlier(node, plan.nodes) for name in workflows[own.workflow_id].outputs
    ]
    inputs = []
    for name in workflow.inputs:
        if source := next((offer for offer in offered if offer[0] == keyword(name)), None):
            offered.remove(source)
        inputs.append(Input(name=name, from_node=source[1] if source else None))
    warnings = hazards(workflow)
    return BundleNode(
        **node.model_dump(include={"id", "subtask", "implied", "confidence", "depends_on"}),
        inputs=tuple(inputs),
        destructive=bool(warnings),
        warnings=warnings,
        workflow=workflow,
    )


def _earlier(node: PlanNode, nodes: Sequence[PlanNode]) -> list[PlanNode]:
    """All that it waits for, the nearest first."""
    by_id, queue = {own.id: own for own in nodes}, list(node.depends_on)
    for id in queue:
        queue += [parent for parent in by_id[id].depends_on if parent not in queue]
    return [by_id[id] for id in queue]
