"""From an intent to candidates: plan the sources, filter, run them, and fuse their ranks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.find.inventory import MET, UNKNOWN, Inventory
from core.find.parser.intent import ruled_out
from core.find.state import Search
from core.find.types import Constraint, FilterCount, Intent, RetrievalPlan, Source
from core.retrieval.embedders import unit
from core.retrieval.fusion import RRF_K, Fusion, fuse
from core.store.base import Probe
from core.store.filters import Filter
from core.text import terms

DEPTH = 50
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Candidate:
    id: str
    fused_rank: int
    source_ranks: dict[str, int]


def plan_retrieval(intent: Intent, inventory: Inventory, top_k: int) -> RetrievalPlan:
    depth = max(DEPTH, 2 * top_k)
    if intent.about_named:
        named = Source(
            kind="named", query=", ".join(t.name for t in intent.tools), tool_ids=tuple(t.id for t in intent.tools)
        )
        return RetrievalPlan(strategy="metadata only", sources=(named,), depth=depth)
    sources = [Source(kind="reference", query=tool.name, tool_ids=(tool.id,)) for tool in intent.tools]
    if sources:
        ids = tuple(tool.id for tool in intent.tools)
        sources.append(Source(kind="neighbours", query=", ".join(tool.name for tool in intent.tools), tool_ids=ids))
    if intent.topic:
        # One rare word is most likely a name or a term of art, which an embedding blurs.
        rare = len(words := terms(intent.topic)) == 1 and 0 < inventory.frequency[words[0]] <= top_k
        sources += [Source(kind="lexical", query=intent.topic)] * rare + [Source(kind="hybrid", query=intent.topic)]
        sources += [Source(kind="paraphrase", query=paraphrase) for paraphrase in intent.paraphrases]
        strategy = "multi-vector" if intent.tools or intent.paraphrases else "lexical" if rare else "hybrid"
        return RetrievalPlan(strategy=strategy, sources=tuple(sources), depth=depth)
    if sources:
        return RetrievalPlan(strategy="neighbours", sources=tuple(sources), depth=depth)
    return RetrievalPlan(strategy="metadata only", sources=(Source(kind="metadata"),), depth=depth)


def filters_of(intent: Intent, loosened: Sequence[str] = ()) -> list[Constraint]:
    """A reference tool is never its own alternative. A question about one tool filters nothing."""
    if intent.goal == "analyze":
        return []
    wanted = [constraint for constraint in intent.constraints if constraint.label not in loosened]
    return wanted + [ruled_out(tool) for tool in intent.tools if not intent.about_named]


def apply_filters(
    constraints: Sequence[Constraint], inventory: Inventory, among: Mask
) -> tuple[Mask, list[FilterCount]]:
    counts = []
    for constraint in constraints:
        verdicts = inventory.verdicts(constraint)[among]
        among = among & (inventory.verdicts(constraint) == MET)
        left, unknown = int(among.sum()), int((verdicts == UNKNOWN).sum())
        counts.append(
            FilterCount(
                label=constraint.label, hard=constraint.hard, removed=len(verdicts) - left, unknown=unknown, left=left
            )
        )
    return among, counts


def retrieve(plan: RetrievalPlan, allowed: Mask, intent: Intent, search: Search) -> list[Candidate]:
    """Reciprocal rank fusion of every source. Ties break by id."""
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    store_filters = _store_filters(allowed, search.inventory)
    for source in plan.sources if allowed.any() else ():
        label = (
            f"{source.kind}: {source.query}" if [s.kind for s in plan.sources].count(source.kind) > 1 else source.kind
        )
        with search.context.tracer.span(f"source: {source.kind}", query=source.query) as span:
            ids = _run(source, plan.depth, allowed, store_filters, intent, search)
            span.outputs = {"found": len(ids), "best": ids[:5]}
        for rank, id in enumerate(ids, 1):
            ranks[id][label] = rank
    with search.context.tracer.span("fuse", sources=len(plan.sources)) as span:
        order = sorted(ranks, key=lambda id: (-sum(1 / (RRF_K + rank) for rank in ranks[id].values()), id))
        span.outputs = {"candidates": len(order), "best": order[:5]}
    return [Candidate(id, rank, ranks[id]) for rank, id in enumerate(order, 1)]


def best_rows(scores: NDArray[np.floating], allowed: Mask, limit: int) -> list[int]:
    rows = np.flatnonzero(allowed)
    best: list[int] = rows[np.argsort(-scores[rows], kind="stable")[:limit]].tolist()
    return best


def _run(
    source: Source, depth: int, allowed: Mask, filters: tuple[Filter, ...], intent: Intent, search: Search
) -> list[str]:
    inventory, searcher = search.inventory, search.context.searcher
    fusion = Fusion(search.options.dense_weight, search.options.fusion)
    rows = [inventory.rows[id] for id in source.tool_ids]
    match source.kind:
        case "named" | "examples":
            return [id for id in source.tool_ids if allowed[inventory.rows[id]]]
        case "hybrid" | "paraphrase":
            return [hit.id for hit in searcher.search([source.query], depth, fusion, filters)[0]]
        case "lexical":
            return [hit.id for hit in searcher.search([source.query], depth, Fusion(0), filters)[0] if hit.bm25]
        case "reference" | "feedback":
            words = sorted(frozenset().union(*(inventory.terms[row] for row in rows)))
            probe = Probe(tuple(words), unit(inventory.vectors[rows].mean(axis=0)))
            pool, _ = searcher.remember(
                "tool pool", (source.tool_ids, filters, depth), lambda: searcher.index.pools([probe], filters, depth)[0]
            )
            return [hit.id for hit in fuse(pool, fusion, depth)]
        case "neighbours":
            vendors = {inventory.tools[row].vendor for row in rows} - {None}
            scores = sum(search.space.features.cosine(row) for row in rows)
            scores = scores + 0.25 * np.array([tool.vendor in vendors for tool in inventory.tools])
            allowed = allowed & (scores > 0)
        case "metadata":
            costs = [np.inf if tool.cost is None else tool.cost for tool in inventory.tools]
            scores = -np.array(costs) if intent.cheapest_first else inventory.prominence
    return [inventory.tools[row].id for row in best_rows(scores, allowed, depth)]


def _store_filters(allowed: Mask, inventory: Inventory) -> tuple[Filter, ...]:
    """The rules are tested in one place and reach the store as ids, so both stores obey them alike."""
    exclude = bool(allowed.mean() > 0.5)
    ids = frozenset(inventory.tools[row].id for row in np.flatnonzero(allowed != exclude).tolist())
    return (Filter("id", ids, exclude=exclude),) if ids else ()
