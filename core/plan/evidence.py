"""Searches, judgements and decompositions, each gathered once. Nothing here knows τ_good or ε."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np

from core.context import Context
from core.llm.base import OverCap, Unavailable
from core.plan.reasoner import Judgement, Question, Reasoner
from core.plan.types import Candidate, PlanOptions, StepHit, Subtask
from core.records.workflow import Workflow, cost_unit_of
from core.retrieval.fusion import Fusion, Hit, best_ids, fuse
from core.store.base import Pool
from core.store.filters import Filter
from core.text import keyword
from core.trace import Span

BROAD_HITS = 10
JUDGED_HITS = 3
STEP_HITS = 3
# A model judges all the broad hits, and shares this many among the subtasks: the right one often stands 6th or 10th.
MODEL_PAIRS = 40
LACKING_INPUT = 0.5  # A workflow that needs another to run first does one step of two.
P = ParamSpec("P")
T = TypeVar("T")


def search_filters(options: PlanOptions) -> tuple[Filter, ...]:
    chosen = options.filters
    exact = [("task_type", chosen.task_type), ("state", chosen.state), ("year", chosen.year)]
    exact += [("tags", tag) for tag in chosen.tags]
    filters = [Filter(name, frozenset([keyword(value)])) for name, value in exact if value]
    if chosen.min_rating:
        filters.append(Filter("rating", at_least=chosen.min_rating))
    if options.edits.banned:
        filters.append(Filter("id", frozenset(options.edits.banned), exclude=True))
    return tuple(filters)


@dataclass
class Guesses:
    """While calls are only being counted: the ones that the model was spared, with the local reasoner standing in."""

    calls: set[Hashable] = field(default_factory=set)
    used: bool = False


class NotGathered(Exception):
    """Evidence was needed while no model may be asked."""


def _once(method: Callable[Concatenate["Evidence", P], T]) -> Callable[Concatenate["Evidence", P], T]:
    """A request that tries other settings finds the answer ready, with no span in its trace. A guess is not kept."""

    @wraps(method)
    def remembered(self: "Evidence", /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (key := (method, args, *kwargs.items())) in self._known:
            return cast(T, self._known[key])
        if self._no_calls:
            raise NotGathered
        value = method(self, *args, **kwargs)
        if not (self._guesses and self._guesses.used):
            self._known[key] = value
        return value

    return remembered


class Evidence:
    """A failed decomposition falls back to `local`. A failed judgement raises, as compared scores need one judge.

    The task is searched and read in the whole collection. Only `stand_ins` and `passing` know of bans and filters, and
    `filtered_judge` scores the stand-ins.
    """

    def __init__(
        self,
        context: Context,
        options: PlanOptions,
        *,
        judge: Reasoner,
        decomposer: Reasoner,
        local: Reasoner,
        filtered_judge: Reasoner | None = None,
        guesses: Guesses | None = None,
    ) -> None:
        self.context = context
        self.judge = judge
        self.filters = search_filters(options)
        self.model_judges = judge is not local
        self.model_decomposes = decomposer is not local
        self._decomposer = decomposer
        self._local = local
        self._filtered_judge = filtered_judge or judge
        self._guesses = guesses
        self._searcher = context.searcher
        self._fusion = Fusion(options.dense_weight, options.fusion)
        self._limit = options.max_subtasks
        self._out_of_scope: set[str] = set()
        self._known: dict[Hashable, Any] = {}
        self._no_calls = False

    @contextmanager
    def without_calls(self) -> Iterator[None]:
        """With a model, what this request has not yet gathered raises `NotGathered`."""
        self._no_calls = self.model_judges or self.model_decomposes
        try:
            yield
        finally:
            self._no_calls = False

    @cached_property
    def cost_unit(self) -> str:
        return cost_unit_of(self._searcher.index)

    def workflows(self, ids: Sequence[str]) -> list[Workflow]:
        return self._searcher.records(ids, Workflow.from_document)

    @_once
    def broad(self, task: str, also: tuple[str, ...]) -> tuple[Candidate, ...]:
        """The top hits for the whole task. The first few are judged, with the judge's own favourites and `also`."""
        with self.context.tracer.span("broad search", task=task) as span:
            hits, span.cached = self._hits([task], [()], BROAD_HITS)
            span.outputs = {"hits": [hit.id for hit in hits[0]]}
        with self.context.stage("judge", task=task) as span:
            extra = (*self.judge.shortlist(task)[: None if self.model_judges else JUDGED_HITS], *also)
            found = self._hits([task], [extra], BROAD_HITS)[0][0]
            asked = [hit for hit in found if hit.rank <= self._judged_hits(1) or hit.id in extra]
            judged = {c.workflow_id: c for c in self._judged(task, [(task, None, asked)], span, whole=True)[0]}
        workflows = self.workflows([hit.id for hit in found])
        return tuple(judged.get(hit.id) or _candidate(hit, own) for hit, own in zip(found, workflows, strict=True))

    def passing(self, ids: Iterable[str]) -> frozenset[str]:
        """Those that are in the collection, and that no ban or filter rules out."""
        among = Filter("id", frozenset(ids))
        return self._searcher.remember(
            "passing",
            (among, self.filters),
            lambda: frozenset(self._searcher.index.ids([among, *self.filters])),
            records_only=True,
        )[0]

    def passing_hits(self, task: str) -> list[Candidate]:
        """The top hits among those that pass, not judged."""
        (hits,), _ = self._hits([task], [()], BROAD_HITS, self.filters)
        return list(map(_candidate, hits, self.workflows([hit.id for hit in hits])))

    @_once
    def stand_ins(self, task: str, subtasks: tuple[Subtask, ...]) -> list[tuple[Candidate, ...]]:
        """Each subtask's top hits among those that pass, judged in one batch; best first."""
        texts = [subtask.text for subtask in subtasks]
        with self.context.stage("judge stand-ins", subtasks=texts) as span:
            passing = self.passing(id for subtask in subtasks for id in subtask.alternatives)
            extras = [tuple(id for id in subtask.alternatives if id in passing) for subtask in subtasks]
            hits, _ = self._hits(texts, extras, self._judged_hits(len(texts)), self.filters)
            groups = [(s.text, s.suggestion, own) for s, own in zip(subtasks, hits, strict=True)]
            return self._judged(task, groups, span, judge=self._filtered_judge)

    def out_of_scope(self, task: str) -> bool:
        """Whether the judge of the broad hits saw that nothing in the catalogue does any part of the task."""
        return task in self._out_of_scope

    @_once
    def decompose(self, task: str) -> tuple[Subtask, ...]:
        def ask(reasoner: Reasoner) -> tuple[tuple[Subtask, ...], bool]:
            def make() -> tuple[Subtask, ...]:
                # The default fusion picks the hits that are shown, so that a new weight asks for no new split.
                hits = best_ids(self._searcher.pools([task])[0], BROAD_HITS)
                return tuple(reasoner.decompose(task, self.workflows(hits), self._limit))

            return self._searcher.remember(("split", reasoner.identity), (task, self._limit), make)

        with self.context.stage("decompose", task=task) as span:
            try:
                subtasks, span.cached = self._or_guess(("split", task), ask, self._decomposer)
            except Unavailable as cause:
                self.context.fell_back("the decomposition", cause)
                subtasks, span.cached = ask(self._local)
            span.outputs = {"subtasks": [subtask.text for subtask in subtasks]}
        return subtasks

    def may_split(self, task: str, subtask: Subtask) -> bool:
        return self._decomposer.may_split(task, subtask)

    @_once
    def candidates(
        self, task: str, subtasks: tuple[Subtask, ...], also: tuple[str, ...]
    ) -> list[tuple[Candidate, ...]]:
        """Each subtask's top hits, its suggestion, its alternatives and `also`, judged in one batch; best first."""
        texts = [subtask.text for subtask in subtasks]
        with self.context.tracer.span("search subtasks", subtasks=texts) as span:
            extras = [(*filter(None, [s.suggestion]), *s.alternatives, *also) for s in subtasks]
            hits, span.cached = self._hits(texts, extras, self._judged_hits(len(texts)))
            span.outputs = {"hits": [[hit.id for hit in own] for own in hits]}
        with self.context.stage("judge subtasks", subtasks=texts) as span:
            return self._judged(
                task, [(s.text, s.suggestion, own) for s, own in zip(subtasks, hits, strict=True)], span
            )

    @_once
    def steps(self, workflow_id: str, text: str) -> tuple[StepHit, ...]:
        found = self._searcher.search_children(workflow_id, text, STEP_HITS, self._fusion)
        return tuple(StepHit(node_id=hit.id, text=node.payload["title"], score=hit.score) for hit, node in found)

    @_once
    def others(self, task: str, subtask: Subtask, query: str, but: str) -> tuple[Candidate, ...]:
        """The top hits for `query` other than `but`, judged against the subtask's own text; best first."""
        hits = [hit for hit in self._hits([query], [()], JUDGED_HITS + 1)[0][0] if hit.id != but][:JUDGED_HITS]
        with self.context.stage("judge refined hits", subtask=subtask.text, query=query) as span:
            return self._judged(task, [(subtask.text, subtask.suggestion, hits)], span)[0]

    def standing(self, text: str, workflow_id: str) -> Hit | None:
        """The workflow's place in the pool for `text`, if either leg fetched it."""
        pool = self._searcher.pools([text], self.filters)[0]
        return next((hit for hit in fuse(pool, self._fusion, len(pool.ids)) if hit.id == workflow_id), None)

    def _judged_hits(self, texts: int) -> int:
        return max(JUDGED_HITS, min(BROAD_HITS, MODEL_PAIRS // texts)) if self.model_judges else JUDGED_HITS

    def _hits(
        self, texts: Sequence[str], extras: Sequence[tuple[str, ...]], k: int, filters: tuple[Filter, ...] = ()
    ) -> tuple[list[list[Hit]], bool]:
        def make(missing: list[tuple[str, tuple[str, ...]]]) -> list[list[Hit]]:
            pools = self._searcher.pools([text for text, _ in missing], filters)
            return [self._rank(pool, text, extra, k) for pool, (text, extra) in zip(pools, missing, strict=True)]

        keys = list(zip(texts, extras, strict=True))
        return self._searcher.remember_many(("hits", filters, self._fusion, k), keys, make)

    def _rank(self, pool: Pool, text: str, extra: tuple[str, ...], k: int) -> list[Hit]:
        if outside := frozenset(extra).difference(pool.ids):
            pool = _union(pool, self._searcher.pools([text], (Filter("id", outside),))[0])
        return fuse(pool, self._fusion, k, also=extra)

    def _judged(
        self,
        task: str,
        groups: Sequence[tuple[str, str | None, Sequence[Hit]]],
        span: Span,
        whole: bool = False,
        judge: Reasoner | None = None,
    ) -> list[tuple[Candidate, ...]]:
        questions = [
            Question(text, None if self.model_judges else suggestion, hit.id)  # A model is not told the suggestion.
            for text, suggestion, hits in groups
            for hit in hits
        ]
        judgements, span.cached = self._or_guess(
            ("judge", task, *questions),
            lambda reasoner: self._searcher.remember_many(
                ("judgement", reasoner.identity, task), questions, lambda missing: reasoner.judge(task, missing)
            ),
            judge or self.judge,
        )
        if whole:
            judgements = list(map(_run_alone, judgements))
            if judgements and not any(said.in_scope for said in judgements):
                self._out_of_scope.add(task)
        answers = zip(self.workflows([question.workflow_id for question in questions]), judgements, strict=True)
        results = []
        for _, _, hits in groups:
            own = [_candidate(hit, *answer) for hit, answer in zip(hits, answers, strict=False)]
            results.append(tuple(sorted(own, key=lambda candidate: -(candidate.score or 0))))
        span.outputs = {"scores": [{c.workflow_id: c.score for c in own} for own in results]}
        return results

    def _or_guess(self, call: Hashable, ask: Callable[[Reasoner], T], reasoner: Reasoner) -> T:
        try:
            return ask(reasoner)
        except Unavailable as cause:
            if self._guesses is None:
                raise
            if not isinstance(cause, OverCap):
                self.context.notice(f"Some settings were not explored, because {cause}.")
            self._guesses.calls.add(call)
            self._guesses.used = True
            return ask(self._local)


def _candidate(hit: Hit, workflow: Workflow, said: Judgement | None = None) -> Candidate:
    return Candidate(
        workflow_id=hit.id,
        title=workflow.title,
        hit=hit,
        score=said.score if said else None,
        reason=said.reason if said else "",
        download_cost=workflow.download_cost,
        execution_cost=workflow.execution_cost,
    )


def _run_alone(said: Judgement) -> Judgement:
    if not said.lacks:
        return said
    return replace(said, score=said.score * LACKING_INPUT, reason=f"{said.reason} It first needs: {said.lacks}")


def _union(first: Pool, second: Pool) -> Pool:
    ids = first.ids + second.ids
    order = sorted(range(len(ids)), key=ids.__getitem__)
    cosine, bm25 = np.concatenate([first.cosine, second.cosine]), np.concatenate([first.bm25, second.bm25])
    return Pool(tuple(ids[row] for row in order), cosine[order], bm25[order])
