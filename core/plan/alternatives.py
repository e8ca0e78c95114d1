"""A finished run as priced DAGs: the direct way, the composite way, or none."""

from core.plan.dag import Catalogue, build_dag
from core.plan.evidence import Evidence
from core.plan.scoring import composite_score, make_part, reaches, score_of
from core.plan.search import Run
from core.plan.types import Alternative, Part, PlanType, Subtask
from core.records.workflow import cost_unit_of


def alternative(plan_type: PlanType, run: Run, evidence: Evidence, min_match: float) -> Alternative:
    searcher = evidence.context.searcher
    producers, _ = searcher.remember("producers", None, lambda: searcher.index.facets("outputs"), records_only=True)
    catalogue = Catalogue(evidence.workflows, producers, cost_unit_of(searcher.index))
    if plan_type == "direct":
        return build_dag("direct", run.direct_score, _direct_parts(run, min_match), catalogue)
    return build_dag(plan_type, composite_score(run.parts), run.parts, catalogue)


def _direct_parts(run: Run, min_match: float) -> list[Part]:
    """The subtasks as one run of the direct workflow would do them, so that what it leaves undone is listed."""
    assert run.direct
    parts: list[Part] = []
    for part in run.parts if run.split else ():
        own = run.direct_on(part)
        once = part.subtask.model_copy(update={"depends_on": ()})
        repeat = once.again and any(earlier.matched for earlier in parts)
        parts.append(make_part(once, part.share, [own] if own and not repeat else [], min_match, part.level))
    if any(part.matched for part in parts):
        return parts
    if parts and not reaches(run.direct_score, min_match):  # Shown for comparison only: its best subtask stands in.
        best = max(parts, key=lambda part: score_of(run.direct_on(part)))
        if best.candidates:
            return [part.model_copy(update={"matched": part is best}) for part in parts]
    whole = run.parts[0].subtask if len(run.parts) == 1 else Subtask(id="s1", text=run.task)
    return [make_part(whole, 1.0, [run.direct], 0.0, 0)]
