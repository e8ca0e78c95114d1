"""A finished run as priced DAGs: the direct way, the composite way, or none."""

from core.plan.dag import Catalogue, build_dag
from core.plan.evidence import Evidence
from core.plan.run import Run
from core.plan.scoring import composite_score, setting
from core.plan.types import Alternative, Gap, GapCause, PlanType, Subtask

UNKNOWN_COVERAGE = "unknown"


def alternative(plan_type: PlanType, run: Run, evidence: Evidence) -> Alternative:
    searcher = evidence.context.searcher
    producers, _ = searcher.remember("producers", None, lambda: searcher.index.facets("outputs"), records_only=True)
    direct = plan_type == "direct"
    score, parts = (run.direct_score, run.direct_parts()) if direct else (composite_score(run.parts), run.parts)
    if plan_type == run.plan_type:
        score = min(score, run.ceiling)
    built = build_dag(plan_type, score, parts, Catalogue(evidence.workflows, producers, evidence.cost_unit))
    if not run.parts:
        return built.model_copy(update={"coverage": UNKNOWN_COVERAGE})
    return built.model_copy(update={"gaps": tuple(_gap(own, run) for own in built.undone)}) if built.undone else built


def _gap(subtask: Subtask, run: Run) -> Gap:
    heirs = [part for part in run.parts if f"{part.subtask.id}.".startswith(f"{subtask.id}.")]
    ids, titles = [part.subtask.id for part in heirs], [part.candidates[0].title for part in heirs if part.candidates]
    cause: GapCause = "no_match"
    if any(part.matched for part in heirs):
        cause = run.limit if run.limit in ("budget", "edit") else "simpler"
        titles = [part.candidates[0].title for part in heirs if part.matched]
    elif dropped := [run.dropped[id] for id in ids if id in run.dropped]:
        cause = dropped[0]
    elif lost := [run.lost[id].title for id in ids if id in run.lost]:
        cause, titles = "ruled_out", lost
    able = " and ".join(dict.fromkeys(titles))
    reasons = {
        "no_match": f"No workflow reaches the minimum match of {setting(run.gate.min_match.value)}.",
        "simpler": f"{able} would do it, but the plan with one workflow was preferred.",
        "ruled_out": f"{able} would do it, but is banned or filtered out.",
        "budget": f"{able} would do it, but not within the budget.",
        "edit": "Your what-if leaves it out.",
    }
    return Gap(subtask_id=subtask.id, cause=cause, reason=reasons[cause])
