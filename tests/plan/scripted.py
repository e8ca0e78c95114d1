"""A reasoner that answers from tables, so that the algorithm can be tested on exact scores."""

from core.plan.evidence import Evidence
from core.plan.pipeline import plan_with
from core.plan.reasoner import Judgement
from core.plan.types import PlanOptions, Subtask
from core.records.workflow import Workflow
from core.retrieval.indexing import Update, apply_update


def workflow(id, description=None, **fields):
    defaults = {"download_cost": 200, "execution_cost": 800}
    return Workflow(workflow_id=id, title=id, description=description or id, **defaults | fields)


def stock(engine, *workflows):
    space = engine.workspace
    apply_update(
        space.store, space.embedder, "workflows", "workflows", lambda _: Update([w.document() for w in workflows])
    )
    return engine


def parts(*texts, **by_text):
    """Subtasks whose id is their text. `by_text` gives the other fields of some."""
    return [Subtask(id=text, text=text, **by_text.get(text, {})) for text in texts]


class Table:
    """`scores` maps (text, workflow id) to a score, and `splits` a text to its subtasks."""

    def __init__(self, scores, splits=None):
        self.identity = object()
        self.scores, self.splits = scores, splits or {}
        self.calls = []

    def shortlist(self, task):
        return ()

    def may_split(self, task, subtask):
        return True

    def judge(self, task, questions):
        self.calls += [(task, question) for question in questions]
        return [Judgement(self.scores.get((q.text, q.workflow_id), 0.0), "From the table.") for q in questions]

    def decompose(self, task, hits, limit):
        self.calls.append(task)
        return self.splits.get(task) or parts(task)

    def plan(self, engine, task, **options):
        chosen = PlanOptions(**options)
        evidence = Evidence(engine.workspace.context("workflows"), chosen, judge=self, decomposer=self, local=self)
        return plan_with(task, evidence, chosen)


def chosen(plan):
    return [node.workflow_id for node in plan.nodes]


def edges(plan):
    names = {node.id: node.workflow_id for node in plan.nodes}
    return {(names[parent], node.workflow_id) for node in plan.nodes for parent in node.depends_on}


def outcome(plan):
    return plan.model_dump(exclude={"trace", "elapsed_ms", "usage"})
