"""The whole τ_good × ε plane for one task, from one run for each region in which the outcome is constant."""

from collections.abc import Hashable, Iterator

from core.context import Context
from core.plan.alternatives import alternative
from core.plan.choice import decide
from core.plan.evidence import Guesses
from core.plan.pipeline import gather, prepare
from core.plan.scoring import OPEN_HIGH, OPEN_LOW
from core.plan.types import Alternative, Cell, DecisionMap, PlanOptions, Region


def decision_map(request: str, context: Context, options: PlanOptions) -> DecisionMap:
    """Regions that would need a model call past the context's cap are left out, and their calls are counted."""
    task, context, options = prepare(request, context, options)
    guesses = Guesses()
    evidence = gather(context, options, guesses)
    cells: list[Cell] = []
    built: dict[Hashable, Alternative] = {}
    unexplored = [Region(tau_low=OPEN_LOW, tau_high=OPEN_HIGH, epsilon_low=OPEN_LOW, epsilon_high=OPEN_HIGH)]
    while unexplored:
        area = unexplored.pop()
        corner, guesses.used = {"tau": min(area.tau_high, 1), "epsilon": min(area.epsilon_high, 1)}, False
        run = decide(task, evidence, options.model_copy(update=corner))
        region = _overlap(area, run.gate.region)
        unexplored += _rest(area, region)
        if not guesses.used:
            outcome = run.outcome(), min(run.score, run.ceiling), len(run.parts)
            if outcome not in built:
                built[outcome] = alternative(run.plan_type, run, evidence)
            cells.append(Cell(region=region, plan=built[outcome]))
    usage = context.outcome()["usage"]
    return DecisionMap(
        query=request,
        cells=tuple(cells),
        calls_needed=len(guesses.calls),
        calls_made=usage.calls,
        tokens=usage.tokens,
        notices=tuple(context.notices),
    )


def _overlap(area: Region, region: Region) -> Region:
    """Each run is made at its area's top corner, so only the low sides can cut into the area."""
    low = {"tau_low": max(area.tau_low, region.tau_low), "epsilon_low": max(area.epsilon_low, region.epsilon_low)}
    return area.model_copy(update=low)


def _rest(area: Region, corner: Region) -> Iterator[Region]:
    if corner.tau_low > area.tau_low:
        yield area.model_copy(update={"tau_high": corner.tau_low})
    if corner.epsilon_low > area.epsilon_low:
        yield area.model_copy(update={"tau_low": corner.tau_low, "epsilon_high": corner.epsilon_low})
