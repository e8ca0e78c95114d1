"""One round of the quality loop: filter, retrieve, rerank, answer and check."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.find import ranking, relevance, retrieval
from core.find.checking import check
from core.find.offers import offers
from core.find.quality import Change, assess
from core.find.reasoner import Material
from core.find.relevance import Relevance
from core.find.signals import FEEDBACK_TOOLS
from core.find.state import Search
from core.find.types import Claim, FilterCount, Intent, Match, Offer, Quality, RetrievalPlan, Round, Source
from core.records.tool import Tool


@dataclass(frozen=True)
class Retrieved:
    """`sources` are what an answer may cite: the results, then the tools named, then those on offer."""

    plan: RetrievalPlan
    filters: list[FilterCount]
    results: list[Match]
    offers: list[Offer]
    sources: list[Tool]


@dataclass(frozen=True)
class Draft:
    retrieved: Retrieved
    answer: str
    claims: list[Claim]
    quality: Quality
    model: str | None  # The one that wrote the answer, if any did.

    @property
    def faults(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.supported]

    def summary(self, number: int, change: Change, decision: str) -> Round:
        return Round(
            number=number,
            change=change,
            plan=self.retrieved.plan,
            result_ids=tuple(match.id for match in self.retrieved.results),
            quality=self.quality,
            failed_claims=tuple(self.faults),
            decision=decision,
        )


def first_relevance(intent: Intent, search: Search) -> Relevance | None:
    """None where there is nothing to rank by: the tools are named, or only constraints are."""
    if intent.about_named or not (intent.topic or intent.tools):
        return None
    with search.context.tracer.span("measure signals"):
        signals = relevance.gather(intent, search.inventory, search.space, search.context.searcher)
        return relevance.with_examples(
            relevance.weigh(signals, search.weights), search.precedents(intent).support, search.weights
        )


def retrieve(plan: RetrievalPlan, first: Relevance | None, intent: Intent, search: Search) -> Retrieved:
    inventory, context = search.inventory, search.context
    with context.tracer.span("filter") as span:
        constraints = retrieval.filters_of(intent, plan.loosened)
        among = np.full(len(inventory.tools), not intent.about_named)
        among[[inventory.rows[tool.id] for tool in intent.tools]] = True
        allowed, counts = retrieval.apply_filters(constraints, inventory, among)
        span.outputs = {count.label: count.left for count in counts}
    candidates = retrieval.retrieve(plan, allowed, intent, search)
    with context.stage("rerank", reranker=search.options.reranker if first else "none") as span:
        scores = first and _rescored(first, plan, intent, search)
        scored = ranking.rerank(candidates, scores, intent, search) if scores else [(c, 1.0) for c in candidates]
        if intent.about_named:
            scored = ranking.by_cost(scored, search) if intent.cheapest_first else scored
        else:
            scored = scored[: min(search.options.top_k, intent.limit or search.options.top_k)]
        span.outputs = {"best": [candidate.id for candidate, _ in scored[:5]]}
    with context.tracer.span("add differences"):
        results = ranking.matches(scored, scores, intent, search)
    nearest = []
    if constraints and not intent.about_named and (first or not results):
        with context.tracer.span("find the nearest"):
            chances = relevance.chance(first.log_odds if first else inventory.prominence)
            nearest = offers(constraints, chances, inventory, chances[allowed].max() if results else 0)
    ids = [*(m.id for m in results), *(t.id for t in intent.tools), *(t.id for offer in nearest for t in offer.tools)]
    return Retrieved(plan, counts, results, nearest, [inventory[id] for id in dict.fromkeys(ids)])


def draft(
    retrieved: Retrieved, intent: Intent, search: Search, faults: Sequence[Claim] = (), *, local: bool = False
) -> Draft:
    context, results, sources = search.context, retrieved.results, retrieved.sources
    with context.stage("answer") as span:
        reasoner = search.local_reasoner if local else search.reasoner
        written = reasoner.write(search.request, intent, Material(results, retrieved.offers, sources), faults)
        span.decision = written.model or "local"
    with context.tracer.span("check claims") as span:
        claims = check(written.text, sources, search.request, search.inventory.knows)
        span.outputs = {"claims": len(claims), "failed": sum(not claim.supported for claim in claims)}
    return Draft(retrieved, written.text, claims, assess(results, claims, intent), written.model)


def open_changes(last: Draft, tried: Sequence[str], ranked: bool) -> list[Change]:
    """What another round could do, most pressing first. A hard constraint is never among what it may loosen."""
    retrieved = last.retrieved
    possible: dict[Change, bool] = {
        "rewrite the answer": bool(last.faults),
        "loosen preferences": any(count.removed and not count.hard for count in retrieved.filters)
        and (last.quality.coverage < 1 or last.quality.relevance < 0.5),
        "search from the best results": ranked and len(retrieved.results) > 2,
    }
    return [change for change, useful in possible.items() if useful and change not in tried]


def replan(last: Retrieved, change: Change) -> RetrievalPlan:
    if change == "loosen preferences":
        return last.plan.model_copy(update={"loosened": tuple(count.label for count in last.filters if not count.hard)})
    best = last.results[:FEEDBACK_TOOLS]
    source = Source(kind="feedback", query=", ".join(m.tool.name for m in best), tool_ids=tuple(m.id for m in best))
    return last.plan.model_copy(update={"strategy": "multi-vector", "sources": (*last.plan.sources, source)})


def _rescored(scores: Relevance, plan: RetrievalPlan, intent: Intent, search: Search) -> Relevance:
    inventory = search.inventory
    for source in plan.sources:
        if source.kind == "feedback":
            rows = [inventory.rows[id] for id in source.tool_ids]
            scores = relevance.with_feedback(scores, search.space, rows, search.weights)
    for preference in intent.constraints:
        if preference.label in plan.loosened:
            unmet = ~inventory.meeting([preference])
            scores = replace(scores, log_odds=scores.log_odds - relevance.PREFERENCE_BONUS * unmet)
    return scores
