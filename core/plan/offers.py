"""Other ways to do a plan's task, from the evidence that the plan holds: no search, and no model."""

from collections.abc import Sequence

from core.plan.frontier import frontier
from core.plan.scoring import HOPELESS, TOLERANCE, Gate, score_of
from core.plan.types import Candidate, Offer, Plan, PlanNode, Swap
from core.plan.ways import Way, by_parts, in_one_run, picks_of, pinned_parts, rivals, single_runs, slots, wholes

MAX_OFFERS = 40
MAX_RUNNERS_UP = 3


def offers(plan: Plan) -> list[Offer]:
    """The plan itself, the best way at each price, and the ways that differ from it in one workflow; cheapest first."""
    gate, parts, pinned = Gate(plan.options), plan.parts, plan.options.edits.pinned
    fixed, now = pinned_parts(parts, pinned), _current(plan, gate)
    singles = single_runs(_wholes(plan), parts, pinned, gate)
    selections = map(Way.of, frontier(slots(parts, fixed, gate)).selections)
    picks = picks_of(parts)
    near = [
        by_parts(parts, (*picks[:at], own.workflow_id, *picks[at + 1 :]))
        for at, part in enumerate(parts)
        for own in rivals(part, gate)
        if part.subtask.id not in fixed
    ]
    best = _best_at_each_price([way for way in (*singles, *selections) if way.done and not way.unpriced])
    distinct: dict[object, Way] = {}
    for way in (*filter(None, [now]), *best[:: len(best) // MAX_OFFERS + 1], *singles, *near):
        distinct.setdefault((frozenset(way.picks) - {None}, way.done, way.cost), way)
    ways = sorted(list(distinct.values())[:MAX_OFFERS], key=lambda way: (way.unpriced, way.cost, -way.score))
    return [_offer(plan, way, chosen=way is now) for way in ways]


def runners_up(plan: Plan, node: PlanNode) -> list[Offer]:
    """The plan with another workflow in this node's place, best first. An offer's one title is that workflow's."""
    gate, parts = Gate(plan.options), plan.parts
    if node.workflow_id in plan.options.edits.pinned:
        return []
    own = [part for part in parts if part.subtask.id in node.subtask_ids]
    whole = plan.plan_type == "direct" and len(parts) != 1
    judged = [_wholes(plan)] if whole else [part.candidates for part in own]
    able = [{c.workflow_id for c in candidates if score_of(c) >= HOPELESS} for candidates in judged]
    found = []
    for other in sorted(judged[0], key=score_of, reverse=True):
        id = other.workflow_id
        if id != node.workflow_id and all(id in ids for ids in able):
            picks = [id if part in own else pick for part, pick in zip(parts, picks_of(parts), strict=True)]
            offer = _offer(plan, in_one_run(other, parts, gate) if whole else by_parts(parts, picks))
            kept = [swap for swap in plan.options.edits.swaps if swap.subtask_id not in (None, *node.subtask_ids)]
            swaps = (*kept, *(Swap(subtask_id=part.subtask.id, workflow_id=id) for part in own))
            edits = offer.edits if whole else offer.edits.model_copy(update={"swaps": swaps})
            found.append(offer.model_copy(update={"titles": (other.title,), "edits": edits}))
    return found[:MAX_RUNNERS_UP]


def _wholes(plan: Plan) -> list[Candidate]:
    return wholes(plan.broad, plan.parts, edited=bool(plan.options.edits.subtasks))


def _current(plan: Plan, gate: Gate) -> Way | None:
    if plan.plan_type == "direct" and len(plan.parts) != 1:
        own = (own for own in _wholes(plan) if own.workflow_id == plan.nodes[0].workflow_id)
        return next((in_one_run(whole, plan.parts, gate) for whole in own), None)
    return by_parts(plan.parts, picks_of(plan.parts)) if plan.nodes else None


def _best_at_each_price(ways: Sequence[Way]) -> list[Way]:
    kept: list[Way] = []
    for way in sorted(ways, key=lambda way: (way.cost, -way.score)):
        if not kept or way.score > kept[-1].score + TOLERANCE:
            kept.append(way)
    return kept


def _offer(plan: Plan, way: Way, chosen: bool = False) -> Offer:
    titles = {own.workflow_id: own.title for own in (*plan.broad, *(c for p in plan.parts for c in p.candidates))}
    if way.whole:
        swaps = [Swap(workflow_id=way.whole.workflow_id)]
    else:
        pairs = zip(plan.parts, way.picks, strict=True)
        doable = (pair for pair in pairs if pair[1] or rivals(pair[0], Gate(plan.options)))
        swaps = [Swap(subtask_id=part.subtask.id, workflow_id=pick) for part, pick in doable]
    return Offer(
        titles=tuple(titles[id] for id in dict.fromkeys(way.picks) if id),
        score=plan.overall_score if chosen else way.score,
        price=way.price,
        undone=len(way.picks) - way.done,
        edits=plan.options.edits.model_copy(update={"swaps": tuple(swaps)}),
        chosen=chosen,
        over_budget=not way.fits(plan.options.budget),
    )
