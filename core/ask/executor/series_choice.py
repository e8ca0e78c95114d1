"""Which series a question means, where a site or a well has several of the kind."""

from collections import defaultdict

from core.ask.executor.refusal import NoAnswer
from core.ask.query import Step
from core.ask.schema import Schema
from core.ask.units import convert
from core.records.graph import Entity
from core.records.traits import Traits


def choose_series(schema: Schema, step: Step, ids: set[str], held: set[str]) -> tuple[set[str], str | None, list[str]]:
    """The series to use, their unit, and what the user should know of the choice. `held` are those with values."""
    assert step.measure
    present = step.aggregate == "count" and not (step.measure.bounds or step.having or step.order)
    if present and step.output != "value" and step.group_by in (None, "entity") and step.output != "table":
        return ids, None, []  # Whether there are rows doesn't depend on which series holds them.
    type = schema.types[step.measure.entity_type]
    own = step.entity_type == type.name and step.group_by == "entity"
    by_owner: dict[str, list[Entity]] = defaultdict(list)
    for id in sorted(ids):
        owners = [] if own else schema.neighbours(id, schema.owner(type.name), limit=1)
        by_owner[owners[0].id if owners else id].append(schema.entities[id])
    chosen, faults = [], []
    for owner, series in by_owner.items():
        try:
            some = [entity for entity in series if entity.id in held] or series
            chosen += _of_one_owner(step, type.traits, some, schema.entities[owner].label)
        except _Unsuited as fault:
            faults.append(fault)
    if faults and not chosen:
        raise faults[0]
    units = sorted({str(entity.attributes["unit"]) for entity in chosen if "unit" in entity.attributes})
    if (step.aggregate != "count" or step.measure.bounds) and any(convert(1, unit, units[0]) != 1 for unit in units):
        raise NoAnswer(f"These series are in different units ({', '.join(units)}). Ask about one.", "ambiguous")
    return {entity.id for entity in chosen}, next(iter(units), None), [f"Left out: {fault}" for fault in faults[:3]]


class _Unsuited(NoAnswer):
    """One site's series can't answer this, though other sites' may."""


def _of_one_owner(step: Step, traits: Traits, series: list[Entity], owner: str) -> list[Entity]:
    assert step.measure
    if len(labels := sorted({entity.label for entity in series})) > 1:
        raise NoAnswer(f"{owner} has several: {', '.join(labels[:12])}. Say which.", "ambiguous")
    if step.aggregate in ("max", "min"):  # Whichever series has the highest value, the quantity did reach it.
        return series
    variants = {str(entity.attributes.get(traits.variant, "")) for entity in series}
    named = any(c.attribute == traits.variant and len(c.values) == 1 for c in step.measure.conditions)
    best = next((variant for variant in ("", *traits.typical) if variant in variants), None)
    if best is None and len(variants) == 1 and (named or step.aggregate in (None, "count")):
        best = min(variants)
    if best is None:
        raise _Unsuited(
            f"{owner} has this only as {' and '.join(sorted(variants))}; ask for that by name.", "ambiguous"
        )
    series = [entity for entity in series if entity.attributes.get(traits.variant, "") == best]
    methods = sorted({text for entity in series for text in entity.texts(traits.method)})
    if len(methods) > 1:
        raise NoAnswer(f"{owner} measures this by method {' and by method '.join(methods)}. Say which.", "ambiguous")
    if len({entity.id.rpartition(":")[0] for entity in series}) < len(series):
        raise NoAnswer(f"A file of {owner} has several curves named {labels[0]}.", "ambiguous")
    return series
