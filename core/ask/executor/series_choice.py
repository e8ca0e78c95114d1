"""Which series a question means, where a site or a well has several of the kind."""

from collections import defaultdict
from collections.abc import Mapping

from core.ask.executor.selection import NoAnswer
from core.ask.query import Step
from core.ask.schema import Schema
from core.ask.units import convert
from core.records.graph import Entity
from core.store.graph import Stats

# The statistics that can stand for a quantity, best first. The mean of daily maxima is not its mean.
_TYPICAL = ("", "daily mean", "daily sum", "instantaneous", "daily median")
_SUITED = {
    "max": ("daily maximum", "daily sum", "instantaneous", *_TYPICAL, "annual peak"),
    "min": ("daily minimum", "daily sum", "instantaneous", *_TYPICAL),
}


def choose_series(
    schema: Schema, step: Step, ids: set[str], held: Mapping[str, Stats]
) -> tuple[set[str], str | None, list[str]]:
    """The series to use, their unit, and what the user should know of the choice. `held` has those with values."""
    assert step.measure
    present = step.aggregate == "count" and not (step.measure.bounds or step.having or step.order)
    if present and step.output != "value" and step.group_by in (None, "entity") and step.output != "table":
        return ids, None, []  # Whether there are rows doesn't depend on which series holds them.
    by_owner: dict[str, list[Entity]] = defaultdict(list)
    for id in sorted(ids):
        owners = schema.neighbours(id, schema.owner(step.measure.entity_type))
        own = step.entity_type == step.measure.entity_type and step.group_by == "entity"
        by_owner[owners[0].id if owners and not own else id].append(schema.entities[id])
    chosen, notes, faults = [], [], []
    for owner, series in by_owner.items():
        try:
            chosen += _of_one_owner(step, [e for e in series if e.id in held] or series, schema.entities[owner].label)
        except _Unsuited as fault:
            faults.append(fault)
    if faults and not chosen:
        raise faults[0]
    notes += [f"Left out: {fault}" for fault in faults[:3]]
    notes += _outdone(schema, step, {entity.id for entity in chosen}, held)
    units = sorted({str(entity.attributes["unit"]) for entity in chosen if "unit" in entity.attributes})
    if (step.aggregate != "count" or step.measure.bounds) and any(convert(1, unit, units[0]) != 1 for unit in units):
        raise NoAnswer(f"These series are in different units ({', '.join(units)}). Ask about one.", "ambiguous")
    return {entity.id for entity in chosen}, next(iter(units), None), notes


class _Unsuited(NoAnswer):
    """One site's series can't answer this, though other sites' may."""


def _of_one_owner(step: Step, series: list[Entity], owner: str) -> list[Entity]:
    assert step.measure
    if len(labels := sorted({entity.label for entity in series})) > 1:
        raise NoAnswer(f"{owner} has several: {', '.join(labels[:12])}. Say which.", "ambiguous")
    kinds = {str(entity.attributes.get("statistic", "")) for entity in series}
    named = any(c.attribute == "statistic" and len(c.values) == 1 for c in step.measure.conditions)
    best = next((kind for kind in _SUITED.get(step.aggregate or "", _TYPICAL) if kind in kinds), None)
    if best is None and len(kinds) == 1 and (named or step.aggregate in (None, "count")):
        best = min(kinds)
    if best is None:
        raise _Unsuited(f"{owner} has this only as {' and '.join(sorted(kinds))}; ask for that by name.", "ambiguous")
    series = [entity for entity in series if entity.attributes.get("statistic", "") == best]
    methods = sorted({str(entity.attributes["method"]) for entity in series if "method" in entity.attributes})
    if step.aggregate not in ("max", "min"):
        if len(methods) > 1:
            raise NoAnswer(
                f"{owner} measures this by method {' and by method '.join(methods)}. Say which.", "ambiguous"
            )
        if len({entity.id.rpartition(":")[0] for entity in series}) < len(series):
            raise NoAnswer(f"A file of {owner} has several curves named {labels[0]}.", "ambiguous")
    return series


def _outdone(schema: Schema, step: Step, chosen: set[str], held: Mapping[str, Stats]) -> list[str]:
    """Daily maxima may cover fewer years than daily means, which can then hold a higher value."""
    if step.aggregate not in ("max", "min") or not chosen & held.keys():
        return []
    sign = 1 if step.aggregate == "max" else -1
    extremes = {id: sign * (stats.max if sign > 0 else stats.min) for id, stats in held.items()}
    top = max(extremes, key=lambda id: (extremes[id], id in chosen))
    if top in chosen:
        return []
    kind = schema.entities[top].attributes.get("statistic")
    return [f"The {kind} series, which was not used, reaches {sign * extremes[top]:,g}."]
