"""A task goes in and a `Plan` comes out."""

from collections.abc import Iterator
from dataclasses import replace

from core.context import Context
from core.errors import InputError
from core.language.costs import read_price_words
from core.llm.base import Unavailable
from core.plan.alternatives import alternative
from core.plan.choice import decide
from core.plan.edits import edited_subtasks
from core.plan.evidence import BROAD_HITS, JUDGED_HITS, Evidence, Guesses, search_filters
from core.plan.hybrid import sureness
from core.plan.local.reasoner import LocalReasoner
from core.plan.margin import margin
from core.plan.model_reasoner import ModelReasoner
from core.plan.reasoner import Reasoner
from core.plan.run import Run
from core.plan.scoring import HOPELESS, TOLERANCE, composite_score, reaches, score_of
from core.plan.types import Alternative, Plan, PlanOptions, PlanType, Suggestion
from core.plan.verdict import NOT_ENGLISH, verdict
from core.records.workflow import cost_unit_of
from core.store.filters import Filter

MAX_SUGGESTIONS = 3
UNSURE = 0.5  # A result that asks a question claims no more than even odds, and so waits in Review.


def gather(
    context: Context, options: PlanOptions, guesses: Guesses | None = None, *, judge_locally: bool = False
) -> Evidence:
    local = LocalReasoner(context, (), options.implied_steps)
    chosen: Reasoner = local
    if context.model:
        adviser = LocalReasoner(replace(context, notices=[]))  # Its caveats don't apply.
        chosen = ModelReasoner(context.model, context.searcher, adviser, options.implied_steps)
    judge = local if judge_locally else chosen
    filters = search_filters(options)
    filtered = LocalReasoner(context, filters, options.implied_steps) if filters and judge is local else judge
    return Evidence(
        context, options, judge=judge, decomposer=chosen, local=local, filtered_judge=filtered, guesses=guesses
    )


def plan(request: str, context: Context, options: PlanOptions) -> Plan:
    task, context, options = prepare(request, context, options)
    try:
        made = plan_with(task, gather(context, options), options)
    except Unavailable as cause:
        context.fell_back("all the judging", cause)
        made = plan_with(task, gather(context, options, judge_locally=True), options)
    return made.model_copy(update={"query": request})


def prepare(request: str, context: Context, options: PlanOptions) -> tuple[str, Context, PlanOptions]:
    """The task without its words about price, who plans it, and the options with those words in them."""
    check_edits(context, options)
    words = read_price_words(request, cost_unit_of(context.searcher.index))
    if words.budget is not None and (options.budget is None or words.budget < options.budget):
        options = options.model_copy(update={"budget": words.budget})
    if words.cheapest:
        options = options.model_copy(update={"prefer": "cheapest"})
    return words.task, local_if_sure(words.task, context), options


def local_if_sure(task: str, context: Context) -> Context:
    """For the hybrid reasoner. It tries the default options, so that no slider or what-if changes who plans."""
    if context.model is None or context.local_from is None:
        return context
    with context.tracer.span("try locally", needed=context.local_from) as span:
        trial, options = replace(context, model=None, notices=[]), PlanOptions()
        confidence = sureness(plan_with(task, gather(trial, options), options))
        sure = confidence >= context.local_from
        span.decision, span.outputs = "plan locally" if sure else "ask the model", {"confidence": confidence}
    return replace(context, model=None) if sure else context


def plan_with(task: str, evidence: Evidence, options: PlanOptions) -> Plan:
    context, run = evidence.context, decide(task, evidence, options)
    with context.tracer.span("build and price") as span:
        considered: dict[PlanType, bool] = {
            "direct": run.direct is not None and run.plan_type != "none",
            "composite": run.split and run.plan_type != "none",
            "none": run.plan_type == "none",
        }
        built = {kind: alternative(kind, run, evidence) for kind, yes in considered.items() if yes}
        chosen = built[run.plan_type]
        span.decision, span.reason = run.plan_type, run.decisions[-1].detail
        span.outputs = {"workflows": [node.workflow_id for node in chosen.nodes], **chosen.pricing.model_dump()}
        full = alternative(whole.plan_type, whole, evidence) if (whole := run.cheapest_full) else None
        nearest_change = margin(run, evidence, options)
    for notice in (*run.notices, *_notices(run, chosen, options)):
        context.notice(notice)
    beaten = run.plan_type == "direct" and composite_score(run.parts) > run.direct_score + TOLERANCE
    lost_by_epsilon = beaten and not run.limit and not reaches(run.direct_score, options.tau)
    suggestions = () if chosen.nodes or run.dropped else _suggestions(run)
    unread = not (chosen.nodes or full) and NOT_ENGLISH in context.notices
    return Plan(
        **dict(chosen),
        query=task,
        answer=f"No plan. {NOT_ENGLISH}" if unread else verdict(run, chosen, full, options),
        margin=nearest_change,
        confidence=_confidence(run, chosen, suggestions),
        options=options,
        below_threshold=bool(chosen.nodes) and not reaches(chosen.overall_score, options.tau),
        direct=built.get("direct"),
        composite=built.get("composite"),
        runner_up="composite" if lost_by_epsilon else None,
        ranking=_ranking(run, chosen, evidence),
        broad=run.broad,
        nearest_misses=() if chosen.nodes else tuple(run.judged()[:JUDGED_HITS]),
        parts=run.parts,
        refinements=tuple(run.refinements),
        decisions=tuple(run.decisions),
        region=run.gate.region,
        suggestions=suggestions,
        asked=run.asked,
        cheapest_full=full,
        **context.outcome(),
    )


def check_edits(context: Context, options: PlanOptions) -> None:
    edits, index = options.edits, context.searcher.index
    if edits.pinned:
        passing = index.ids([Filter("id", frozenset(edits.pinned)), *search_filters(options)])
        if missing := [id for id in edits.pinned if id not in passing]:
            raise InputError(f"{missing[0]!r} can't be pinned: it is banned, filtered out or not in the collection.")
    edited_subtasks(edits)


def _notices(run: Run, chosen: Alternative, options: PlanOptions) -> Iterator[str]:
    for part in run.parts if run.plan_type == "composite" else ():
        if part.subtask.joined and part.matched:
            yield (
                f"“{part.subtask.text}” holds several requests, and one workflow does only some of them. "
                "Raise the refinement depth or the number of subtasks, or lower ε."
            )
    if (chosen.undone or not chosen.nodes) and (filters := options.filters.model_dump(exclude_defaults=True)):
        yield f"Only workflows that pass the filter on {' and '.join(filters).replace('_', ' ')} can be in the plan."
    if run.score > run.ceiling + 0.005:
        yield (
            f"On its own this plan would score {run.score:.2f}. It keeps the {run.ceiling:.2f} of the plan that it "
            "replaces, as a limit never raises a score."
        )


def _suggestions(run: Run) -> tuple[Suggestion, ...]:
    return tuple(
        Suggestion(workflow_id=own.workflow_id, title=own.title, score=score_of(own), reason=own.reason)
        for own in run.judged()[:MAX_SUGGESTIONS]
        if reaches(score_of(own), HOPELESS)
    )


def _confidence(run: Run, chosen: Alternative, suggestions: tuple[Suggestion, ...]) -> float:
    """The mean confidence of the nodes or, with no plan, the chance that none of the likely workflows is right."""
    if chosen.nodes:
        return sum(node.confidence for node in chosen.nodes) / len(chosen.nodes)
    if run.dropped:  # The workflows are known, and the budget or an edit leaves them out.
        return score_of(run.judged()[0]) if run.judged() else 1.0
    doubt = 1 - score_of(next(iter(run.judged()), None))
    return min(max(1 - sum(own.score for own in suggestions), 0), UNSURE) if suggestions else doubt


def _ranking(run: Run, chosen: Alternative, evidence: Evidence) -> tuple[str, ...]:
    ids = [node.workflow_id for node in sorted(chosen.nodes, key=lambda node: -node.confidence)]
    favourites = () if evidence.model_judges else evidence.judge.shortlist(run.task)  # A model has judged those.
    passing = evidence.passing(favourites) if evidence.filters else favourites
    ids += [id for id in favourites if id in passing]
    ids += [candidate.workflow_id for candidate in (*filter(score_of, run.judged()), *run.broad)]
    return tuple(dict.fromkeys(ids))[:BROAD_HITS]
