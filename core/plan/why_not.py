"""At which step a workflow lost its place in a plan."""

from collections.abc import Sequence
from typing import Literal

from core.context import Context
from core.errors import InputError
from core.language.costs import price, read_price_words
from core.plan.evidence import JUDGED_HITS, Evidence, search_filters
from core.plan.pipeline import gather
from core.plan.pricing import total
from core.plan.scoring import best_of, reaches, setting, shown
from core.plan.types import Candidate, Plan, Standing, WhyNot
from core.retrieval.searcher import POOL_SIZE
from core.store.filters import Filter

Loss = Literal["chosen", "filter", "search", "rank", "judge", "threshold"]


def why_not(plan: Plan, workflow_id: str, context: Context) -> WhyNot:
    index, only = context.searcher.index, Filter("id", frozenset([workflow_id]))
    if not index.ids([only]):
        raise InputError(f"The collection {index.collection.name!r} has no workflow {workflow_id!r}.")
    evidence = gather(context, plan.options)
    title = evidence.workflows([workflow_id])[0].title
    if failed := [condition for condition in search_filters(plan.options) if not index.ids([only, condition])]:
        names = " and ".join(dict.fromkeys(condition.field.replace("_", " ") for condition in failed))
        said = "You banned it." if workflow_id in plan.options.edits.banned else f"The {names} filter removed it."
        return WhyNot(workflow_id=workflow_id, title=title, lost_at="filter", explanation=said, standings=())
    contests = [
        (read_price_words(plan.query, plan.pricing.unit).task, plan.broad),
        *((part.subtask.text, part.candidates) for part in plan.parts),
    ]
    if len(plan.parts) == 1:
        contests = contests[1:]
    standings = tuple(_standing(evidence, text, candidates, workflow_id) for text, candidates in contests)
    lost_at, said = _loss(plan, workflow_id, standings)
    return WhyNot(workflow_id=workflow_id, title=title, lost_at=lost_at, explanation=said, standings=standings)


def _standing(evidence: Evidence, text: str, candidates: Sequence[Candidate], workflow_id: str) -> Standing:
    hit, winner = evidence.standing(text, workflow_id), best_of(candidates)
    return Standing(
        text=text,
        rank=hit.rank if hit else None,
        dense_rank=hit.dense_rank if hit else None,
        lexical_rank=hit.lexical_rank if hit else None,
        score=next((c.score for c in candidates if c.workflow_id == workflow_id), None),
        winner=winner.title if winner else None,
        winner_score=winner.score if winner else None,
    )


def _loss(plan: Plan, workflow_id: str, standings: Sequence[Standing]) -> tuple[Loss, str]:
    options = plan.options
    if any(node.workflow_id == workflow_id for node in plan.nodes):
        return "chosen", "It is in the plan."
    able = (c for part in plan.parts for c in part.candidates if c.workflow_id == workflow_id)
    if (own := best_of(list(able))) and reaches(own.score or 0, options.min_match):
        costs = price(total([own.download_cost, own.execution_cost]), plan.pricing.unit)
        said = f"It scores {own.score:.2f} ({costs})"
        if options.edits.swaps:
            return "threshold", f"{said}, but the plan follows your swaps."
        if options.budget is not None or options.prefer == "cheapest":
            aim = "the cheapest that is good enough" if options.prefer == "cheapest" else "the best within the budget"
            return "threshold", f"{said}. The plan is {aim}."
    if plan.composite and any(node.workflow_id == workflow_id for node in plan.composite.nodes):
        gain = plan.composite.overall_score - plan.overall_score
        against = f"was not needed, as that reaches τ_good {setting(options.tau)}" if gain > 0 else "scores no higher"
        if plan.runner_up:
            against = f"gains {shown(gain, options.epsilon)}, less than ε {setting(options.epsilon)}"
        return "threshold", f"It is in the composite plan, which lost to the direct one: it {against}."
    if judged := [(standing.score, standing) for standing in standings if standing.score is not None]:
        score, best = max(judged, key=lambda pair: pair[0])
        said = f"The judge gave it {shown(score, options.min_match)} for “{best.text}”"
        if best.winner_score is not None and best.winner_score > score:
            return "judge", f"{said}; {best.winner} got {best.winner_score:.2f}."
        if not reaches(score, options.min_match):
            return "threshold", f"{said}, below the minimum match of {options.min_match:.2f}."
        return "threshold", f"{said}, but the chosen plan scores {plan.overall_score:.2f}."
    if ranked := [(standing.rank, standing) for standing in standings if standing.rank]:
        rank, best = min(ranked, key=lambda pair: pair[0])
        lexical = f"lexical {best.lexical_rank}" if best.lexical_rank else "no word in common"
        return "rank", (
            f"Its best rank was {rank} (dense {best.dense_rank}, {lexical}), for “{best.text}”. "
            f"Only the top {JUDGED_HITS} go to the judge."
        )
    return "search", f"Neither the dense nor the lexical leg had it among its best {POOL_SIZE}, for any search."
