"""Candidates become ranked matches: by the features, a cross-encoder or a model, with differences and snippets."""

import re
from collections.abc import Sequence

import numpy as np

from core.find.ontology import stems
from core.find.relevance import Relevance, chance
from core.find.retrieval import Candidate
from core.find.signals import standard
from core.find.state import Search
from core.find.types import Difference, Intent, Match
from core.records.tool import Tool

SHORTLIST = 20
CROSS_ENCODER_WEIGHT = 0.5  # Log-odds for one standard deviation of its scores. It knows no tags or categories.
# A tool is left out when its chance is this far below the best result's, or when all results are so far below
# the best tool that the constraints ruled out.
FAR_BELOW = 0.04
# A tool that shares no word with the topic must be this likely, or have this share of the nearest tool's cosine.
LIKELY = 0.1
NEAR_THE_BEST = 0.5
RIVAL_FOR_CHEAPEST = 0.4
Scored = list[tuple[Candidate, float]]


def rerank(candidates: Sequence[Candidate], relevance: Relevance, intent: Intent, search: Search) -> Scored:
    """Best first, without those that are hardly relevant. Ties go to the better fused rank."""
    candidates = _related(candidates, relevance, intent, search)
    rows = [search.inventory.rows[candidate.id] for candidate in candidates]
    order = np.argsort(-relevance.log_odds[rows], kind="stable")[: max(SHORTLIST, search.options.top_k)].tolist()
    log_odds = relevance.log_odds[rows][order]
    shortlist = [candidates[at] for at in order]
    scores = chance(log_odds).tolist()
    tools = [search.inventory[candidate.id] for candidate in shortlist]
    kin = _kin(relevance, intent, search)
    if not scores or (scores[0] < FAR_BELOW * chance(relevance.log_odds).max() and tools[0].id not in kin):
        return []
    if search.options.reranker == "cross-encoder":
        scores = chance(log_odds + CROSS_ENCODER_WEIGHT * standard(np.array(_cross(tools, intent, search)))).tolist()
    elif search.options.reranker == "claude":
        scores = search.reasoner.judge(search.request, intent, tools) or scores
    scored = sorted(zip(shortlist, scores, strict=True), key=lambda pair: -pair[1])
    scored = [
        (candidate, score) for candidate, score in scored if score > FAR_BELOW * scored[0][1] or candidate.id in kin
    ]
    if intent.cheapest_first and scored:
        rivals = [pair for pair in scored if pair[1] >= RIVAL_FOR_CHEAPEST * scored[0][1]]
        return by_cost(rivals, search)
    return scored


def _kin(relevance: Relevance, intent: Intent, search: Search) -> set[str]:
    """The tools of the best matches' category that are on the topic's subject, though they may say it in other words.

    In a small catalogue their scores are far below those of the few that share the request's words.
    """
    inventory = search.inventory
    best = {inventory.tools[row].category for row in np.argsort(-relevance.log_odds)[:2]}
    if intent.tools or intent.features or len(best) > 1 or not all(best):
        return set()
    cosines = inventory.vectors @ search.context.searcher.embed([intent.topic])[0]
    near = cosines >= NEAR_THE_BEST * cosines.max()
    return {tool.id for tool, is_near in zip(inventory.tools, near, strict=True) if is_near and tool.category in best}


def _related(
    candidates: Sequence[Candidate], relevance: Relevance, intent: Intent, search: Search
) -> Sequence[Candidate]:
    """Without the tools that have nothing to do with the topic. The scores can't tell: in a small catalogue they are
    all close, as they measure a tool against the others.
    """
    if intent.tools:
        return candidates
    inventory, wanted, terms = search.inventory, set(intent.features), set(stems(intent.topic))
    cosines = inventory.vectors @ search.context.searcher.embed([intent.topic])[0]
    near = (cosines >= min(search.cosines.related, NEAR_THE_BEST * cosines.max())) | (
        chance(relevance.log_odds) >= LIKELY
    )

    def is_related(row: int) -> bool:
        shares = terms & inventory.terms[row] or wanted & inventory.features[row]
        return bool(near[row] or shares or inventory.tools[row].category in intent.categories)

    return [candidate for candidate in candidates if is_related(inventory.rows[candidate.id])]


def by_cost(scored: Scored, search: Search) -> Scored:
    costs = {candidate.id: search.inventory[candidate.id].cost for candidate, _ in scored}
    return sorted(scored, key=lambda pair: (costs[pair[0].id] is None, costs[pair[0].id] or 0))


def matches(scored: Scored, relevance: Relevance | None, intent: Intent, search: Search) -> list[Match]:
    inventory = search.inventory
    reference = inventory[intent.tools[0].id] if intent.tools else None
    found = []
    for rank, (candidate, score) in enumerate(scored, 1):
        tool, row = inventory[candidate.id], inventory.rows[candidate.id]
        found.append(
            Match(
                id=tool.id,
                rank=rank,
                score=round(score, 4),
                tool=tool,
                source_ranks=candidate.source_ranks,
                fused_rank=candidate.fused_rank,
                signals=relevance.explain(row) if relevance else {},
                features=tuple(sorted(inventory.features_to_show(row), key=lambda name: name not in intent.features)),
                snippet=_snippet(tool, intent),
                difference=_difference(tool, reference, search) if reference and reference is not tool else None,
            )
        )
    return found


def _cross(tools: Sequence[Tool], intent: Intent, search: Search) -> list[float]:
    query = " ".join([intent.topic, *(search.inventory[tool.id].description for tool in intent.tools)]).strip()
    encoder = search.cross_encoder
    texts = [tool.full_text for tool in tools]
    return search.context.searcher.remember_many((encoder.name, query), texts, lambda new: encoder.scores(query, new))[
        0
    ]


def _difference(tool: Tool, reference: Tool, search: Search) -> Difference:
    own, other = (search.inventory.features_to_show(search.inventory.rows[t.id]) for t in (tool, reference))
    return Difference(
        reference=reference.name,
        price=None if tool.cost is None or reference.cost is None else round(tool.cost - reference.cost, 2),
        shared=tuple(feature for feature in own if feature in other),
        extra=tuple(feature for feature in own if feature not in other),
        unlisted=tuple(feature for feature in other if feature not in own),
    )


def _snippet(tool: Tool, intent: Intent) -> str:
    """The description's first sentence, and the later one that has most of the topic's words, if any has more."""
    sentences = re.split(r"(?<=[.!?]) +(?=[A-Z])", tool.description)
    wanted = set(stems(intent.topic))
    best = max(sentences, key=lambda sentence: len(wanted.intersection(stems(sentence)))) if wanted else sentences[0]
    return " ".join(dict.fromkeys([sentences[0], best]))[:400]
