"""What a model is shown of the catalogue: a card for each workflow at hand, and an outline of the rest."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from core.records.example import Example
from core.records.workflow import Workflow
from core.retrieval.searcher import Searcher
from core.store.filters import Filter
from core.text import keyword

MAX_DESCRIPTION_CHARS = 600
MAX_TITLE_CHARS = 120
MAX_ITEMS = 12  # Of a card's steps, tags, inputs and outputs.
MAX_FAMILIES = 60
OUTLINED = 120
NEIGHBOURS = 60
SUPPLIERS = 8
EXAMPLES = 5


def card(workflow: Workflow) -> dict[str, Any]:
    lists = {name: getattr(workflow, name) for name in ("tags", "inputs", "outputs")}
    lists["steps"] = [node.title for node in workflow.nodes()]
    return {
        **workflow.model_dump(include={"workflow_id", "task_type", "state", "year"}, exclude_defaults=True),
        "title": workflow.title[:MAX_TITLE_CHARS],
        "description": workflow.description[:MAX_DESCRIPTION_CHARS],
        **{name: [item[:MAX_TITLE_CHARS] for item in items[:MAX_ITEMS]] for name, items in lists.items() if items},
    }


def outline(searcher: Searcher, task: str) -> dict[str, Any]:
    """Titles by family: all of a small catalogue; of a large one, those near the task and some of every family.

    No filter applies, so that a ban changes what can do a task and never what the task is.
    """
    index = searcher.index
    sizes, _ = searcher.remember("family sizes", None, lambda: index.facets("task_type"), records_only=True)
    largest = sorted(sizes, key=lambda name: (-sizes[name], name))[:MAX_FAMILIES]
    if index.collection.count <= OUTLINED:
        ids = index.ids()
    else:
        pool = searcher.pools([task])[0]
        near = [pool.ids[row] for row in (-pool.cosine).argsort(kind="stable")[:NEIGHBOURS]]
        spread, _ = searcher.remember(
            "family members", None, lambda: _some_of_each(searcher, largest), records_only=True
        )
        ids = list(dict.fromkeys([*near, *spread]))[:OUTLINED]
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for workflow in searcher.records(sorted(ids), Workflow.from_document):
        families[workflow.task_type or "other"][workflow.workflow_id] = workflow.title[:MAX_TITLE_CHARS]
    return {"workflows_in_all": index.collection.count, "families": dict(families)}


def examples(searcher: Searcher, task: str) -> list[Example]:
    """The learned examples nearest to the task, nearest first."""
    if not (known := searcher.examples):
        return []
    rows = (-(known.vectors @ searcher.embed([task])[0])).argsort(kind="stable")[:EXAMPLES]
    return [example for row in rows if (example := known.items[row]).records or example.refusal]


def suppliers(searcher: Searcher, workflows: Sequence[Workflow]) -> list[Workflow]:
    """Other workflows whose outputs are these ones' inputs, first those for the first workflow."""
    known = {workflow.workflow_id for workflow in workflows}
    inputs = dict.fromkeys(keyword(name) for workflow in workflows for name in workflow.inputs)
    makers = (searcher.index.ids([Filter("outputs", frozenset([name]))])[:3] for name in islice(inputs, 2 * SUPPLIERS))
    ids = [id for id in dict.fromkeys(chain.from_iterable(makers)) if id not in known]
    return searcher.records(ids[:SUPPLIERS], Workflow.from_document)


def _some_of_each(searcher: Searcher, families: Sequence[str]) -> list[str]:
    members = [searcher.index.ids([Filter("task_type", frozenset([name]))]) for name in families]
    members.append(searcher.index.ids()[:: max(searcher.index.collection.count // OUTLINED, 1)])
    return list(islice(filter(None, chain.from_iterable(zip_longest(*members))), OUTLINED))
