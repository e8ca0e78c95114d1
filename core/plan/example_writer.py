"""A model writes examples for a few workflows at a time: requests, near misses, and goals that need several."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from core.llm.conversation import Conversation, prompt
from core.plan import briefing
from core.plan.precedence import Precedence
from core.records.example import Example
from core.records.workflow import Workflow
from core.retrieval.fusion import best_ids
from core.retrieval.searcher import Searcher

BATCH = 6
REQUESTS_EACH, NEAR_MISSES, GOALS = 5, 3, 3
MAX_REQUEST_CHARS = 400
RIVALS = 3
CHARS_PER_TOKEN = 3.5
TOKENS_PER_EXAMPLE = 30


class _Requests(BaseModel):
    workflow_id: str
    texts: list[str]


class _Edge(BaseModel):
    earlier: str
    later: str


class _Goal(BaseModel):
    text: str
    workflow_ids: list[str]
    order: list[_Edge]


class Written(BaseModel):
    requests: list[_Requests]
    near_misses: list[str]
    goals: list[_Goal]


def batches(workflows: Sequence[Workflow]) -> list[Sequence[Workflow]]:
    """A family stays together, so that the model can tell its members apart and chain them."""
    ordered = sorted(workflows, key=lambda workflow: (workflow.task_type or "", workflow.workflow_id))
    return [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]


def estimated_tokens(searcher: Searcher, batch: Sequence[Workflow]) -> int:
    sent = len(prompt("core.plan", "examples")) + len(str(_briefing(searcher, batch)))
    return round(sent / CHARS_PER_TOKEN) + TOKENS_PER_EXAMPLE * (len(batch) * REQUESTS_EACH + NEAR_MISSES + 2 * GOALS)


def write_examples(model: Conversation, searcher: Searcher, batch: Sequence[Workflow]) -> list[Example]:
    """One call. What names a workflow that was not shown, or is given two meanings, is left out."""
    own, data = {workflow.workflow_id for workflow in batch}, _briefing(searcher, batch)
    shown = own.union(*data["catalogue"]["families"].values())

    def requests(reply: Written) -> list[Example]:
        made = [
            Example(text, (entry.workflow_id,), source="model")
            for entry in reply.requests
            if entry.workflow_id in own
            for text in _usable(entry.texts)[:REQUESTS_EACH]
        ]
        if not made:
            raise ValueError("no request for any of the workflows")
        return made

    reply = model.ask(prompt("core.plan", "examples"), data, Written, requests)
    misses = _usable(reply.near_misses)[:NEAR_MISSES]
    # The model can't know that a workflow which it was not shown doesn't do the job.
    pools = zip(misses, searcher.pools(misses), strict=True) if misses else ()
    examples = [
        *requests(reply),
        *(Example(text, source="model") for text, pool in pools if shown.issuperset(best_ids(pool, RIVALS))),
        *filter(None, (_goal(goal, shown) for goal in reply.goals[:GOALS])),
    ]
    meanings = Counter(id for id, _ in {(example.id, example.records) for example in examples})
    return list({example.id: example for example in examples if meanings[example.id] == 1}.values())


def _briefing(searcher: Searcher, batch: Sequence[Workflow]) -> dict[str, Any]:
    return {
        "catalogue": briefing.outline(searcher, "; ".join(workflow.title for workflow in batch)),
        "workflows": list(map(briefing.card, batch)),
        "requests_each": REQUESTS_EACH,
        "near_misses": NEAR_MISSES,
        "goals": GOALS,
    }


def _usable(texts: Sequence[str]) -> list[str]:
    tidy = (" ".join(text.split()) for text in texts)
    return [
        text for text in tidy if len(text) <= MAX_REQUEST_CHARS and text.isprintable() and any(map(str.isalpha, text))
    ]


def _goal(goal: _Goal, shown: set[str]) -> Example | None:
    ids = list(dict.fromkeys(goal.workflow_ids))
    if len(ids) < 2 or not shown.issuperset(ids) or not (texts := _usable([goal.text])):
        return None
    order = Precedence(len(ids))
    inside = [(edge.earlier, edge.later) for edge in goal.order if edge.earlier in ids and edge.later in ids]
    edges = tuple((earlier, later) for earlier, later in inside if order.add(ids.index(earlier), ids.index(later)))
    return Example(texts[0], tuple(ids), edges, source="model")
