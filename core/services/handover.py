"""A plan as a file for someone else."""

from core.errors import InputError
from core.plan.handover import bundle as bundles
from core.plan.handover.mermaid import mermaid
from core.plan.handover.runbook import runbook
from core.plan.types import Plan
from core.records.workflow import Workflow
from core.services.workspace import Workspace

FORMATS = ("bundle", "markdown", "mermaid", "report")


def bundle(workspace: Workspace, plan: Plan) -> bundles.Bundle:
    """A plan names its workflows, and their records come from the collection as it is now."""
    workflows, name = _workflows(workspace, plan), plan.provenance.collection
    for node in plan.nodes:
        now = workflows.get(node.workflow_id)
        if now is None or (now.download_cost, now.execution_cost) != (node.download_cost, node.execution_cost):
            change = "has a new price in" if now else "is no longer in"
            raise InputError(f"{node.title} {change} the collection {name!r}. Plan the task again.")
    return bundles.bundle(plan, workflows)


def export(workspace: Workspace, plan: Plan, format: str) -> str:
    if format not in FORMATS:
        raise InputError(f"A plan can't be written as {format!r}. The formats are: {', '.join(FORMATS)}.")
    if format == "report":
        from core.report import plan_answer, plan_sections  # They load plotly.
        from core.report.document import document

        return document(
            plan, plan_sections.everything(plan, _workflows(workspace, plan).get), plan_answer.settings(plan)
        )
    made = bundle(workspace, plan)
    if format == "bundle":
        return made.model_dump_json(indent=2) + "\n"
    return runbook(made) if format == "markdown" else mermaid(made)


def _workflows(workspace: Workspace, plan: Plan) -> dict[str, Workflow]:
    index = workspace.store.open(plan.provenance.collection)
    found = (
        index.get([node.workflow_id for node in plan.nodes]) if index and index.collection.kind == "workflows" else {}
    )
    return {id: Workflow.from_document(document) for id, document in found.items()}
