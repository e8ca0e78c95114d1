"""The values of each slider at which one task's plan changes, with the other sliders where they are."""

from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise

from core.context import Context
from core.plan.choice import decide
from core.plan.evidence import Guesses
from core.plan.margin import POSITIONS, Threshold, beyond
from core.plan.pipeline import gather, prepare
from core.plan.run import Run
from core.plan.types import MAX_DEPTH, Breakpoints, PlanOptions

WEIGHT_STRIDE = 25  # The dense weight has no bar to record its edges, so it is tried at every 0.25, and then bisected.
Outcomes = list[tuple[float, Hashable | None]]  # From each value up to the next; None where a model must be asked.


def breakpoints(request: str, context: Context, options: PlanOptions) -> dict[str, Breakpoints]:
    task, context, options = prepare(request, context, options)
    guesses = Guesses()
    evidence = gather(context, options, guesses)

    def run_at(name: str, value: float) -> tuple[Run, Hashable | None]:
        moved, guesses.used = options.model_copy(update={name: value}), False
        run = decide(task, gather(context, moved, guesses) if name == "dense_weight" else evidence, moved)
        outcome = run.outcome()
        return run, None if guesses.used else outcome

    def along(name: Threshold) -> Iterator[tuple[float, Hashable | None]]:
        value: float | None = 0.0
        while value is not None:
            run, outcome = run_at(name, value)
            yield value, outcome
            value = beyond(getattr(run.gate, name), up=True)

    def depths() -> Iterator[tuple[float, Hashable | None]]:
        for depth in range(MAX_DEPTH + 1):
            run, outcome = run_at("max_depth", depth)
            yield depth, outcome
            if depth and not run.refinements:
                return

    return {
        "tau": _marks(list(along("tau"))),
        "epsilon": _marks(list(along("epsilon"))),
        "min_match": _marks(list(along("min_match"))),
        "max_depth": _marks(list(depths()), step=1, top=MAX_DEPTH),
        "dense_weight": _marks(_bisected(lambda at: run_at("dense_weight", at / POSITIONS)[1])),
    }


def _bisected(outcome_at: Callable[[int], Hashable | None]) -> Outcomes:
    found = {at: outcome_at(at) for at in range(0, POSITIONS + 1, WEIGHT_STRIDE)}
    gaps = list(pairwise(found))
    for low, high in gaps:
        if high - low > 1 and found[low] != found[high]:
            middle = (low + high) // 2
            found[middle] = outcome_at(middle)
            gaps += [(low, middle), (middle, high)]
    return [(at / POSITIONS, found[at]) for at in sorted(found)]


def _marks(outcomes: Outcomes, step: float = 1 / POSITIONS, top: float = 1) -> Breakpoints:
    runs = outcomes[:1] + [later for earlier, later in pairwise(outcomes) if later[1] != earlier[1]]
    ends = [round(value - step, 2) for value, _ in runs[1:]] + [top]
    return Breakpoints(
        values=tuple(value for (_, before), (value, after) in pairwise(runs) if None not in (before, after)),
        unexplored=tuple((value, end) for (value, outcome), end in zip(runs, ends, strict=True) if outcome is None),
    )
