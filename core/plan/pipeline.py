"""A task goes in and a `Plan` comes out."""

from dataclasses import replace

from core.context import Context
from core.errors import InputError
from core.language.costs import read_price_words
from core.llm.base import Unavailable
from core.plan.alternatives import alternative
from core.plan.evidence import BROAD_HITS, JUDGED_HITS, Evidence, Guesses, search_filters
from core.plan.hybrid import sureness
from core.plan.local.reasoner import LocalReasoner
from core.plan.model_reasoner import ModelReasoner
from core.plan.reasoner import Reasoner
from core.plan.scoring import TOLERANCE, Gate, composite_score, reaches, score_of
from core.plan.search import HOPELESS, Planner, Run
from core.plan.types import Alternative, Plan, PlanOptions, PlanType, Suggestion
from core.plan.verdict import margin, verdict
from core.records.workflow import cost_unit_of
from core.store.filters import Filter

MAX_SUGGESTIONS = 3
UNSURE = 0.5  # A result that asks a question claims no more than even odds, and so waits in Review.


def gather(
    context: Context, options: PlanOptions, guesses: Guesses | None = None, *, judge_locally: bool = False
) -> Evidence:
    local = LocalReasoner(context, search_filters(options))
    chosen: Reasoner = local
    if context.model:
        adviser = LocalReasoner(replace(context, notices=[]), search_filters(options))  # Its caveats don't apply.
        chosen = ModelReasoner(context.model, context.searcher, adviser, options.implied_steps)
    judge = local if judge_locally else chosen
    return Evidence(context, options, judge=judge, decomposer=chosen, local=local, guesses=guesses)


def plan(request: str, context: Context, options: PlanOptions) -> Plan:
    check_edits(context, options)
    task = read_price_words(request, cost_unit_of(context.searcher.index)).task
    return _plan(task, context, options).model_copy(update={"query": request})


def _plan(task: str, context: Context, options: PlanOptions) -> Plan:
    context = local_if_sure(task, context)
    try:
        return plan_with(task, gather(context, options), options)
    except Unavailable as cause:
        context.fell_back("all the judging", cause)
        return plan_with(task, gather(context, options, judge_locally=True), options)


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
    gate, context = Gate(options.tau, options.epsilon), evidence.context
    run = Planner(evidence, options, gate).run(task)
    with context.tracer.span("build and price") as span:
        considered: dict[PlanType, bool] = {
            "direct": run.direct is not None and run.plan_type != "none",
            "composite": run.split and run.plan_type != "none",
            "none": run.plan_type == "none",
        }
        built = {kind: alternative(kind, run, evidence, options.min_match) for kind, yes in considered.items() if yes}
        chosen = built[run.plan_type]
        span.decision, span.reason = run.plan_type, run.decisions[-1].detail
        span.outputs = {"workflows": [node.workflow_id for node in chosen.nodes], **chosen.pricing.model_dump()}
    for part in run.parts if run.plan_type == "composite" else ():
        if part.subtask.joined and part.matched:
            context.notice(
                f"“{part.subtask.text}” holds several requests, and one workflow does only some of them. "
                "Raise the refinement depth or the number of subtasks, or lower ε."
            )
    if (chosen.undone or not chosen.nodes) and (filters := options.filters.model_dump(exclude_defaults=True)):
        fields = " and ".join(filters).replace("_", " ")
        context.notice(f"Only workflows that pass the filter on {fields} were searched.")
    lost_by_epsilon = run.plan_type == "direct" and composite_score(run.parts) > run.direct_score + TOLERANCE
    suggestions = () if chosen.nodes else _suggestions(run)
    return Plan(
        **dict(chosen),
        query=task,
        answer=verdict(run, chosen, options),
        margin=margin(run, options),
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
        region=gate.region,
        suggestions=suggestions,
        **context.outcome(),
    )


def check_edits(context: Context, options: PlanOptions) -> None:
    edits, index = options.edits, context.searcher.index
    if edits.pinned:
        passing = index.ids([Filter("id", frozenset(edits.pinned)), *search_filters(options)])
        if missing := [id for id in edits.pinned if id not in passing]:
            raise InputError(f"{missing[0]!r} can't be pinned: it is banned, filtered out or not in the collection.")
    ids = [subtask.id for subtask in edits.subtasks or ()]
    if len(set(ids)) < len(ids):
        raise InputError("Two of the subtasks have the same id.")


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
    doubt = 1 - score_of(next(iter(run.judged()), None))
    return min(max(1 - sum(own.score for own in suggestions), 0), UNSURE) if suggestions else doubt


def _ranking(run: Run, chosen: Alternative, evidence: Evidence) -> tuple[str, ...]:
    ids = [node.workflow_id for node in sorted(chosen.nodes, key=lambda node: -node.confidence)]
    ids += () if evidence.model_judges else evidence.judge.shortlist(run.task)  # A model has judged those itself.
    ids += [candidate.workflow_id for candidate in (*filter(score_of, run.judged()), *run.broad)]
    return tuple(dict.fromkeys(ids))[:BROAD_HITS]
