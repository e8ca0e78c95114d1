"""The nearest settings at which the kind of plan changes. Each is found by planning there, as the decision map does."""

from collections.abc import Iterator
from math import floor
from typing import Literal

from core.plan.choice import decide
from core.plan.evidence import Evidence, NotGathered
from core.plan.run import Run
from core.plan.scoring import HOPELESS, Bar
from core.plan.types import PlanOptions, PlanType

Threshold = Literal["tau", "epsilon", "min_match"]
POSITIONS = 100  # A slider moves in hundredths.
_NAMES = {"tau": "τ_good", "epsilon": "ε"}


def margin(run: Run, evidence: Evidence, options: PlanOptions) -> str:
    def kinds(name: Threshold, up: bool) -> list[tuple[float, PlanType | None]]:
        """The kind is None from where a model would have to be asked."""
        found: list[tuple[float, PlanType | None]] = []
        bar: Bar = getattr(run.gate, name)
        while (value := beyond(bar, up)) is not None and (name != "min_match" or value >= HOPELESS):
            try:
                other = decide(run.task, evidence, options.model_copy(update={name: value}))
            except NotGathered:
                return [*found, (value, None)]
            found.append((value, other.plan_type))
            if other.plan_type != "none" == run.plan_type:
                break
            bar = getattr(other.gate, name)
        return found

    if len(run.parts) == 1 and run.plan_type == "direct":
        return "The task has one part, so no τ_good or ε splits it."
    with evidence.without_calls():
        if run.plan_type == "none":
            appears = [value for value, kind in kinds("min_match", up=False) if kind not in (None, "none")]
            return f"A plan appears at a minimum match of {appears[0]:.2f}." if appears else ""
        direct = run.plan_type == "direct"
        moves: dict[Threshold, bool] = {"tau": direct, "epsilon": not direct}
        return " ".join(_sentences(run.plan_type, {(name, up): kinds(name, up) for name, up in moves.items()}))


def beyond(bar: Bar, up: bool) -> float | None:
    """The nearest slider position at which one of the bar's comparisons goes the other way."""
    position = floor(bar.high * POSITIONS) + 1 if up else floor(bar.low * POSITIONS)
    return position / POSITIONS if 0 <= position <= POSITIONS else None


def _sentences(
    now: PlanType, moves: dict[tuple[Threshold, bool], list[tuple[float, PlanType | None]]]
) -> Iterator[str]:
    other = "composite" if now == "direct" else "direct"
    changes, unknown = [], []
    for (name, up), kinds in moves.items():
        rest = kinds[next((at for at, (_, kind) in enumerate(kinds) if kind in (other, None)), len(kinds)) :]
        if not rest:
            continue
        value, kind = rest[0]
        where = f"above {_NAMES[name]} {value - 1 / POSITIONS:.2f}" if up else f"at {_NAMES[name]} {value:.2f} or below"
        if kind is None:
            unknown.append(where)
        else:
            changes.append(where if all(later == other for _, later in rest) else f"at {_NAMES[name]} {value:.2f}")
    if changes:
        yield f"Becomes {other} {', or '.join(changes)}."
    if unknown:
        yield f"The model is asked for more {', or '.join(unknown)}."
    if not (changes or unknown):
        yield f"Neither τ_good nor ε alone makes it {other}."
