"""The numbers of a measure, summarised by the store over all its rows and then put into the query's groups."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from core.ask.executor.selection import NoAnswer, Selector, bounds_range, period_range
from core.ask.executor.series_choice import choose_series
from core.ask.query import Measure, Step
from core.ask.units import convert
from core.records.graph import attribute_field, moment_text
from core.store.graph import Numbers, Range, Rows, Stats

INTERVALS = {"year": 1e10, "month": 1e8, "day": 1e6, "position": 1.0}
OF_ALL_VALUES = ("median", "stdev")  # These can't be merged from parts, so the store hands over every value.
DEPTH_TOLERANCE = 5e-4  # Depths are typed to the millimetre, and stored to more places.


@dataclass
class Measured:
    """`groups` has the key None if there is no grouping. For a series, `rows` are what the numbers came from.

    `members` are the subjects in each group, when they are grouped by entity.
    """

    ids: set[str]
    unit: str | None = None
    groups: dict[str | None, Stats] = field(default_factory=dict)
    spreads: dict[str | None, float] = field(default_factory=dict)
    members: dict[str | None, set[str]] = field(default_factory=dict)
    rows: list[Rows] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def measure_rows(selector: Selector, step: Step, measure: Measure, subjects: set[str]) -> Measured:
    schema = selector.schema
    same = measure.entity_type == step.entity_type
    ids = subjects if same else schema.reach(subjects, step.entity_type, measure.entity_type, measure.relation)
    measured = Measured(ids & selector.matching(measure.entity_type, measure.conditions))
    keys: dict[str, set[str | None]] = defaultdict(set)
    if step.group_by == "entity":
        measured.members = _members(selector, step, subjects)
        some = subjects or step.order == "lowest"  # With none anywhere, all have the fewest but none has the most.
        if some and same and step.aggregate == "count" and step.attribute != "label" and not measure.series:
            measured.members = {key: set() for key in _possible_groups(selector, step)} | measured.members
        for key, members in measured.members.items():
            for id in (
                members if same else schema.reach(members, step.entity_type, measure.entity_type, measure.relation)
            ):
                keys[id].add(key)
    (_of_series if measure.series else _of_entities)(selector, step, measure, measured, keys)
    return measured


def _members(selector: Selector, step: Step, subjects: set[str]) -> dict[str | None, set[str]]:
    """Two counties of one name stay apart, but every well's GR is the one curve."""
    members: dict[str | None, set[str]] = defaultdict(set)
    for entity in map(selector.schema.entities.__getitem__, sorted(subjects)):
        for key in selector.schema.keys(entity.id, step.attribute):
            apart = step.attribute == "label" and not (entity.axis or entity.aliases) and key in members
            members[f"{key} ({entity.id})" if apart else key].add(entity.id)
    return dict(members)


def _possible_groups(selector: Selector, step: Step) -> Iterable[str | None]:
    """A quadrant with no "wells with DTS" has 0 of them; but a block outside "quadrant 16" is not in the running."""
    schema = selector.schema
    groups = _members(selector, step, set(schema.types[step.entity_type].ids)).values()

    def picks_groups(name: str) -> bool:
        texts = ({tuple(schema.entities[id].texts(name)) for id in group} for group in groups)
        is_text = schema.types[step.entity_type].attributes[name].kind == "text"
        return name == step.attribute or (is_text and all(len(some) == 1 for some in texts))

    scope = {
        "conditions": tuple(c for c in step.conditions if picks_groups(c.attribute)),
        "links": tuple(k for k in step.links if not schema.has_many(step.entity_type, k.entity_type)),
    }
    return _members(selector, step, selector.subjects(step.model_copy(update=scope)))


def _spread(step: Step, numbers: Numbers) -> float:
    return float(np.median(numbers) if step.aggregate == "median" else np.std(numbers, ddof=len(numbers) > 1))


def _merge(parts: Iterable[tuple[str | None, Stats]]) -> dict[str | None, Stats]:
    groups: dict[str | None, Stats] = {}
    for key, new in parts:
        old = groups.get(key)
        groups[key] = (
            Stats(old.n + new.n, old.sum + new.sum, min(old.min, new.min), max(old.max, new.max)) if old else new
        )
    return groups


def _of_entities(
    selector: Selector, step: Step, measure: Measure, measured: Measured, keys: Mapping[str, set[str | None]]
) -> None:
    schema, graph = selector.schema, selector.index.graph()
    type, filters = schema.types[measure.entity_type], selector.filters(measure.entity_type, measured.ids)
    attribute = type.attributes.get(measure.attribute or "")
    if attribute and attribute.kind == "text":
        texts: dict[str | None, set[str]] = defaultdict(set)
        for id in measured.ids:
            for key in _keys_of(selector, step, id, keys):
                texts[key].update(schema.entities[id].texts(attribute.name))
        measured.groups = {key: Stats(len(some), len(some), 1, 1) for key, some in texts.items() if some}
        return
    number = attribute_field(attribute.name) if attribute else None
    measured.unit = attribute.unit if attribute else None
    if attribute:
        measured.ids = {id for id in measured.ids if attribute.name in schema.entities[id].attributes}
    if step.group_by != "entity" and step.aggregate not in OF_ALL_VALUES and not (attribute and attribute.mixed):
        by = attribute_field(type.dates[0]) if step.group_by else None
        found = graph.summarise(filters, number, by, INTERVALS.get(step.group_by or ""))
        measured.groups = {None if key is None else moment_text(float(key)): stats for key, stats in found.items()}
        return
    each = {str(id): stats for id, stats in graph.summarise(filters, number, "id").items()}
    if attribute and attribute.mixed:
        each = _in_one_unit(selector, measured, attribute.name, each)
    parts = [(key, stats) for id, stats in sorted(each.items()) for key in _keys_of(selector, step, id, keys)]
    measured.groups = _merge(parts)
    if step.aggregate in OF_ALL_VALUES:
        values = defaultdict(list)
        for key, stats in parts:
            values[key].append(stats.sum)
        measured.spreads = {key: _spread(step, np.array(some)) for key, some in values.items()}


def _keys_of(selector: Selector, step: Step, id: str, keys: Mapping[str, set[str | None]]) -> Iterable[str | None]:
    if step.group_by in (None, "entity"):
        return keys.get(id, ()) if step.group_by else [None]
    entity = selector.schema.entities[id]
    length = {"year": 4, "month": 7, "day": 10}.get(step.group_by or "")
    return [text[:length] for text in entity.texts(selector.schema.types[entity.type].dates[0])]


def _in_one_unit(selector: Selector, measured: Measured, name: str, each: dict[str, Stats]) -> dict[str, Stats]:
    units = {selector.schema.entities[id].units.get(name) for id in each}
    if len(units) == 1:
        measured.unit = units.pop()
        return each
    numbers = {id: selector.schema.number(id, name) for id in each}
    if None in numbers.values():
        raise NoAnswer(f"The values are in units that can't be compared: {', '.join(map(str, units))}.", "ambiguous")
    measured.notes.append(f"Values in other units were converted to {measured.unit}.")
    return {id: Stats(1, number, number, number) for id, number in numbers.items() if number is not None}


def _of_series(
    selector: Selector, step: Step, measure: Measure, measured: Measured, keys: Mapping[str, set[str | None]]
) -> None:
    graph = selector.index.graph()
    spans = _rows_by_depth_unit(selector, measure, measured.ids)
    held = {id: stats for rows in spans for (id, _), stats in graph.summarise_rows(rows).items()}
    measured.ids, measured.unit, measured.notes = choose_series(selector.schema, step, measured.ids, held)
    values = bounds_range(measure.bounds) if measure.bounds else None
    measured.rows = [replace(r, ids=tuple(sorted(measured.ids.intersection(r.ids))), values=values) for r in spans]
    interval = INTERVALS.get(step.group_by or "")

    def keys_of(id: str, start: float | None) -> Iterable[str | None]:
        return keys[id] if step.group_by == "entity" else [None if start is None else moment_text(start)]

    if step.group_by == "position":
        measured.groups = _positions(selector, step, measured)
    elif measure.gaps or step.aggregate in OF_ALL_VALUES:
        found = defaultdict(list)
        for series in (series for rows in measured.rows for series in graph.series(rows)):
            kept = np.isnan(series.values) == measure.gaps
            starts = np.floor(series.at[kept] / (interval or np.inf)) * (interval or 0)
            for start in np.unique(starts):
                for key in keys_of(series.id, start if interval else None):
                    found[key].append(np.nan_to_num(series.values[kept][starts == start]))
        for key, numbers in ((key, np.concatenate(some)) for key, some in found.items()):
            measured.groups[key] = Stats(len(numbers), float(numbers.sum()), float(numbers.min()), float(numbers.max()))
            measured.spreads[key] = _spread(step, numbers)
    else:
        parts: dict[tuple[str, float | None], Stats] = {(id, None): held[id] for id in measured.ids if id in held}
        if values or interval:
            parts = {key: s for rows in measured.rows for key, s in graph.summarise_rows(rows, interval).items()}
        measured.groups = _merge((key, stats) for part, stats in sorted(parts.items()) for key in keys_of(*part))


def _rows_by_depth_unit(selector: Selector, measure: Measure, ids: set[str]) -> list[Rows]:
    if not measure.depths:
        return [Rows(tuple(sorted(ids)), tuple(map(period_range, measure.periods)))]
    by_unit = defaultdict(list)
    for id in sorted(ids):
        by_unit[selector.schema.entities[id].units.get("axis", "")].append(id)
    if not measure.depth_unit and any(convert(1, unit, min(by_unit)) != 1 for unit in by_unit):
        raise NoAnswer(f"These logs run in {' and '.join(by_unit)}. Give the depth's unit.", "ambiguous")
    spans = []
    for unit, some in by_unit.items():
        numbers = [convert(bound.number, measure.depth_unit or unit, unit) for bound in measure.depths]
        if None in numbers:
            raise NoAnswer(f"The log runs in {unit or 'no known unit'}, not in {measure.depth_unit}.", "not_understood")
        span = bounds_range(b.model_copy(update={"number": n}) for b, n in zip(measure.depths, numbers, strict=True))
        if span.at_least is not None and span.at_least == span.at_most:
            span = Range(span.at_least - DEPTH_TOLERANCE, span.at_least + DEPTH_TOLERANCE)
        spans.append(Rows(tuple(some), (span,)))
    return spans


def _positions(selector: Selector, step: Step, measured: Measured) -> dict[str | None, Stats]:
    """A group for each row, leaving out those that can't be among the best."""
    parts = []
    for rows in measured.rows:
        for series in selector.index.graph().series(replace(rows, values=rows.values or Range())):
            at, values = series.at, series.values
            if step.order and step.limit and (last := step.skip + step.limit - 1) < len(at):
                merit = {"highest": -values, "lowest": values, "earliest": at, "latest": -at}[step.order]
                best = merit <= np.partition(merit, last)[last]
                at, values = at[best], values[best]
            timed = selector.schema.entities[series.id].axis == "time"
            for where, value in zip(at.tolist(), values.tolist(), strict=True):
                parts.append((moment_text(where) if timed else repr(where), Stats(1, value, value, value)))
    return _merge(parts)
