"""A collection's records as lines of a list, and a workflow among its relatives."""

from dataclasses import dataclass

from core.plan.listing import Match
from core.records.graph import Entity
from core.records.tool import Tool
from core.records.workflow import Workflow
from core.results import Frozen
from core.store.base import Document, Index, Kind
from core.store.filters import Filter
from core.text import keyword

TREE_SIZE = 200
GROUPS: dict[Kind, str] = {"workflows": "task_type", "tools": "category", "graph": "entity_type"}


class RecordSummary(Frozen):
    """`facts` are the few other values that a list of this kind shows; None is unknown."""

    id: str
    title: str
    description: str
    facts: dict[str, str | int | float | None]


@dataclass(frozen=True)
class Listing:
    """In a search of workflows, `matches` has the score and the reason of each hit, by id."""

    records: list[RecordSummary]
    total: int
    matches: dict[str, Match]


@dataclass(frozen=True)
class Branch:
    """`workflow` is None where a relative is named but not in the collection."""

    id: str
    workflow: Workflow | None
    children: tuple["Branch", ...] = ()


def summarise(kind: Kind, document: Document) -> RecordSummary:
    facts: dict[str, str | int | float | None]
    if kind == "workflows":
        workflow = Workflow.from_document(document)
        facts = {
            "Type": workflow.task_type,
            "Steps": len(workflow.nodes()),
            "Download": workflow.download_cost,
            "Execution": workflow.execution_cost,
        }
        return RecordSummary(id=document.id, title=workflow.title, description=workflow.description, facts=facts)
    if kind == "tools":
        tool = Tool.from_document(document)
        facts = {"Category": tool.category, "Price": tool.price_label, "Licence": tool.license_label}
        return RecordSummary(id=document.id, title=tool.name, description=tool.description, facts=facts)
    entity = Entity.from_document(document)
    facts = {"Type": entity.type, "Domain": entity.domain or None}
    files = dict.fromkeys(origin.file for origin in entity.origins)
    return RecordSummary(id=document.id, title=entity.label, description=" · ".join([entity.type, *files]), facts=facts)


def family(index: Index, workflow: Workflow) -> Branch:
    """The tree from the workflow's topmost ancestor down. A link counts whichever end names it."""
    top, ancestors = workflow, {workflow.workflow_id}
    while (parent := _parent(index, top)) and parent.workflow_id not in ancestors and len(ancestors) < TREE_SIZE:
        top = parent
        ancestors.add(parent.workflow_id)
    seen = {top.workflow_id}

    def subtree(one: Workflow) -> Branch:
        ids = [*one.child_ids, *_referring_to(index, "parent_id", one.workflow_id)]
        ids = [id for id in dict.fromkeys(ids) if id not in seen]
        ids = [id for at, id in enumerate(ids) if id in ancestors or len(seen) + at < TREE_SIZE]
        seen.update(ids)
        found = {id: Workflow.from_document(document) for id, document in index.get(ids).items()}
        children = tuple(subtree(found[id]) if id in found else Branch(id, None) for id in ids)
        return Branch(one.workflow_id, one, children)

    tree = subtree(top)
    return Branch(top.parent_id, None, (tree,)) if top.parent_id and top.parent_id not in seen else tree


def _parent(index: Index, workflow: Workflow) -> Workflow | None:
    ids = [workflow.parent_id] if workflow.parent_id else _referring_to(index, "child_ids", workflow.workflow_id)
    return next(map(Workflow.from_document, index.get(ids[:1]).values()), None)


def _referring_to(index: Index, field: str, id: str) -> list[str]:
    return index.ids([Filter(field, frozenset({keyword(id)}))])
