"""Audit a collection of workflows, map it, and retire one of two twins."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.audit.flaws import missing_costs, stub_reason
from core.audit.gaps import Unmet, group_by_meaning, unmet_texts
from core.audit.layout import evenly_spaced, lay_out
from core.audit.twins import MAX_PAIRS, find_twins
from core.audit.types import Audit, Audited, CatalogueMap, Flaw, Gap, Place, Twins
from core.calibration import calibration_for
from core.errors import InputError, StoreError
from core.history.runs import Selection
from core.plan.types import Plan
from core.records.edits import as_edit_of, edited_fields, marked
from core.records.example import Example
from core.records.workflow import Workflow
from core.retrieval.fusion import Fusion
from core.retrieval.indexing import Update, apply_update
from core.retrieval.searcher import Searcher
from core.services.plans import PlanService
from core.services.workspace import Workspace
from core.store.base import Document, Index, Vectors

MAX_RUNS = 2_000
MAX_GAPS = 25
MAX_POINTS = 5_000


@dataclass(frozen=True)
class Retired:
    """`before` holds the workflows and examples as they were, for `restore`."""

    collection: str
    summary: str
    before: Update


class Auditing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def audit(self, collection: str | None = None) -> Audit:
        """No model is asked, and nothing is changed. The gaps quote everyone's requests, so guests are refused."""
        self._workspace.visitor.must_be_trusted("audit collections")
        searcher = self._searcher(collection)
        name, (workflows, vectors) = searcher.index.collection.name, _contents(searcher)
        cosines = calibration_for(searcher.embedder.name).cosines
        runs, uses, unmet = self._history(name)

        def audited(one: Workflow) -> Audited:
            fields = one.model_dump(include={"workflow_id", "title", "description"})
            return Audited(**fields, source_file=one.source_file and str(one.source_file), uses=uses[one.workflow_id])

        def worth(one: Workflow) -> tuple[int, int, int]:
            return uses[one.workflow_id], len(one.model_fields_set), len(one.description)

        pairs, _ = searcher.remember(
            "twins",
            None,
            lambda: find_twins(workflows, vectors, cosines, lambda titles: searcher.search(titles, 10, Fusion())),
            records_only=True,
        )
        twins = []
        for pair in pairs:
            keep, other = map(audited, sorted((pair.first, pair.second), key=worth, reverse=True))
            twins.append(Twins(kind=pair.kind, keep=keep, other=other, similarity=pair.cosine, reason=pair.reason))
        most_used = sorted(workflows, key=lambda one: -uses[one.workflow_id])
        gaps = group_by_meaning(unmet, lambda texts: np.array(searcher.embed(texts)), cosines.twin)
        notices = {
            f"Only the newest {MAX_RUNS:,} plans were looked through.": runs == MAX_RUNS,
            f"Only the {MAX_PAIRS} most alike pairs are listed.": len(pairs) == MAX_PAIRS,
            f"Only the {MAX_GAPS} commonest of {len(gaps):,} gaps were checked.": len(gaps) > MAX_GAPS,
        }
        return Audit(
            collection=name,
            workflows=len(workflows),
            runs=runs,
            twins=tuple(twins),
            stubs=tuple(Flaw(workflow=audited(one), reason=why) for one in most_used if (why := stub_reason(one))),
            unpriced=tuple(Flaw(workflow=audited(one), reason=why) for one in most_used if (why := missing_costs(one))),
            gaps=tuple(filter(None, (self._if_still_open(gap, searcher) for gap in gaps[:MAX_GAPS]))),
            notices=tuple(notice for notice, holds in notices.items() if holds),
        )

    def map(self, collection: str, plan: Plan | None = None, gaps: Sequence[Gap] = ()) -> CatalogueMap:
        searcher = self._searcher(collection)
        workflows, vectors = _contents(searcher)
        if not workflows:
            return CatalogueMap(workflows=(), total=0)
        (layout, points), _ = searcher.remember("map", None, lambda: lay_out(vectors), records_only=True)
        sampled = set(evenly_spaced(len(workflows), MAX_POINTS).tolist())
        planned = {node.workflow_id for node in plan.nodes} if plan else set()
        shown = [
            Place(id=one.workflow_id, label=one.title, group=_group(one), x=x, y=y)
            for at, (one, (x, y)) in enumerate(zip(workflows, points.tolist(), strict=True))
            if at in sampled or one.workflow_id in planned
        ]
        texts = [*(gap.text for gap in gaps), *([plan.query] if plan else [])]
        spots = layout.place(np.array(searcher.embed(texts))).tolist() if texts else []
        placed = [Place(label=text, x=x, y=y) for text, (x, y) in zip(texts, spots, strict=True)]
        request = placed.pop() if plan else None
        return CatalogueMap(workflows=tuple(shown), total=len(workflows), gaps=tuple(placed), request=request)

    def retire(self, collection: str, id: str, keep: str) -> Retired:
        """Remove a workflow, and pass its examples and its place in the family tree to the one that is kept."""
        self._workspace.visitor.must_be_trusted("delete records")
        if id == keep:
            raise InputError("A workflow can't take its own place. Name another one to keep.")
        name, outcome = self._searcher(collection).index.collection.name, list[Retired]()

        def prepare(index: Index | None) -> Update:
            index = index or self._workspace.index(name)
            held = index.get(index.ids())
            workflows = {one: Workflow.from_document(document) for one, document in held.items()}
            if missing := {id, keep} - workflows.keys():
                raise InputError(f"The collection {name!r} has no record {min(missing)[:80]!r}.")
            relatives = [one for one in workflows.values() if one.workflow_id != id and id in _links(one)]
            examples = [one for one in map(Example.from_document, index.examples()) if id in one.records]
            old = [marked(one.document(), edited_fields(held[one.workflow_id])) for one in (workflows[id], *relatives)]
            before = Update(old, examples=_documents(examples))
            outcome[:] = [Retired(name, f"Retired {id} in favour of {keep}.", before)]
            changed = [as_edit_of(held[one.workflow_id], _relinked(one, id, keep).document()) for one in relatives]
            return Update(changed, [id], examples=_documents([_repointed(one, id, keep) for one in examples]))

        apply_update(self._workspace.store, self._workspace.embedder, name, "workflows", prepare)
        return outcome[0]

    def restore(self, retired: Retired) -> None:
        workspace = self._workspace
        workspace.visitor.must_be_trusted("edit workflows")
        name = workspace.index(retired.collection).collection.name  # Deleted meanwhile, it is not made anew.
        apply_update(workspace.store, workspace.embedder, name, "workflows", lambda index: retired.before)

    def _searcher(self, collection: str | None) -> Searcher:
        if collection and (held := self._workspace.index(collection).collection).kind != "workflows":
            raise InputError(f"Only workflows can be audited, and the collection {held.name!r} holds {held.kind}.")
        return self._workspace.context("workflows", collection, reasoner="local").searcher

    def _history(self, collection: str) -> tuple[int, Counter[str], list[Unmet]]:
        """How many plans there are, how many of them use each workflow, and what they left undone."""
        runs = self._workspace.runs
        listed = runs.search(Selection(pipeline="plan", collection=collection), MAX_RUNS)
        uses, unmet = Counter[str](), list[Unmet]()
        for run in listed:
            with suppress(InputError, StoreError):  # One run that is damaged, or was just deleted, changes little.
                if isinstance(plan := runs.open(run.id), Plan):
                    uses.update({node.workflow_id for node in plan.nodes})
                    unmet += [Unmet(text, run.id, run.created) for text in unmet_texts(plan)]
        return len(listed), uses, unmet

    def _if_still_open(self, gap: Gap, searcher: Searcher) -> Gap | None:
        """Planned again, as a workflow or an example may have filled it since."""
        plans = PlanService(self._workspace.for_visitor(self._workspace.visitor, origin=None))
        plan = plans.plan(gap.text, searcher.index.collection.name, reasoner="local")
        if plan.nodes and not plan.undone:
            return None
        nearest = [{"nearest_id": one.workflow_id, "nearest_title": one.title} for one in plan.broad[:1]]
        return gap.model_copy(update=nearest[0]) if nearest else gap


def _contents(searcher: Searcher) -> tuple[list[Workflow], Vectors]:
    def read() -> tuple[list[Workflow], Vectors]:
        ids = searcher.index.ids()
        found = searcher.index.get(ids)
        return [Workflow.from_document(found[id]) for id in ids], np.array([found[id].vector for id in ids])

    return searcher.remember("all workflows", None, read, records_only=True)[0]


def _group(workflow: Workflow) -> str | None:
    return next((str(one) for one in (workflow.task_type, workflow.source_name, *workflow.tags) if one), None)


def _links(workflow: Workflow) -> tuple[str | None, ...]:
    return workflow.parent_id, *workflow.child_ids


def _relinked(workflow: Workflow, old: str, new: str) -> Workflow:
    """No workflow becomes its own parent or child."""
    heir = None if workflow.workflow_id == new else new
    children = dict.fromkeys(heir if child == old else child for child in workflow.child_ids)
    parent = heir if workflow.parent_id == old else workflow.parent_id
    return workflow.model_copy(update={"parent_id": parent, "child_ids": tuple(filter(None, children))})


def _repointed(example: Example, old: str, new: str) -> Example:
    def renamed(id: str) -> str:
        return new if id == old else id

    edges = dict.fromkeys((renamed(earlier), renamed(later)) for earlier, later in example.edges or ())
    kept = example.edges and tuple((earlier, later) for earlier, later in edges if earlier != later)
    return replace(example, records=tuple(dict.fromkeys(map(renamed, example.records))), edges=kept)


def _documents(examples: Sequence[Example]) -> list[Document]:
    return [example.document() for example in examples]
