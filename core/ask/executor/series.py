"""The readings of the series that a measure means, as a table for SQL to aggregate."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from core.ask.executor.refusal import NoAnswer
from core.ask.executor.selection import Selector
from core.ask.executor.series_choice import choose_series
from core.ask.query import Bound, Measure, Period, Step
from core.ask.schema import RowSet
from core.ask.units import convert
from core.store.graph import Range, Rows, Series

DEPTH_TOLERANCE = 5e-4  # Depths are typed to the millimetre, and stored to more places.


@dataclass(frozen=True)
class Readings:
    """`rows` say which readings of the `chosen` series are measured, and `found` are those."""

    chosen: RowSet
    unit: str | None
    notes: list[str]
    rows: list[Rows]
    found: list[Series]


def read_series(selector: Selector, step: Step, measure: Measure, candidates: RowSet) -> Readings:
    type, graph = candidates.type, selector.index.graph()
    if (measure.periods or measure.depths) and len(type.axes) > 1:  # Some logs run against time, and others don't.
        candidates = candidates.within(np.array([(e.axis == "time") == bool(measure.periods) for e in type.members]))
    spans = _rows_by_depth_unit(measure, candidates)
    loaded = {series.id: series for rows in spans for series in graph.series(rows)}
    held = {id for id, series in loaded.items() if not np.isnan(series.values).all()}
    ids, unit, notes = choose_series(selector.schema, step, set(candidates), held)
    values = bounds_range(measure.bounds) if measure.bounds else None
    found = [_measured(series, values, measure.gaps) for id, series in loaded.items() if id in ids]
    return Readings(
        RowSet.of(type, [selector.schema.entities.place(id)[1] for id in ids]),
        unit,
        notes,
        [replace(rows, ids=tuple(sorted(ids.intersection(rows.ids))), values=values) for rows in spans],
        [series for series in found if len(series.at)],
    )


def bounds_range(bounds: Iterable[Bound]) -> Range:
    lows, highs = [], []
    for bound in bounds:
        if bound.op in (">", ">=", "="):
            lows.append(math.nextafter(bound.number, math.inf) if bound.op == ">" else bound.number)
        if bound.op in ("<", "<=", "="):
            highs.append(math.nextafter(bound.number, -math.inf) if bound.op == "<" else bound.number)
    return Range(max(lows, default=None), min(highs, default=None))


def period_range(period: Period) -> Range:
    low, high = ("".join(filter(str.isdigit, end or "")) for end in (period.first, period.last))
    return Range(float(low.ljust(14, "0")) if low else None, float(high.ljust(14, "9")) if high else None)


def _measured(series: Series, values: Range | None, gaps: bool) -> Series:
    kept = np.isnan(series.values) if gaps else (values or Range()).holds(series.values)
    return series if kept.all() else Series(series.id, series.at[kept], series.values[kept])


def _rows_by_depth_unit(measure: Measure, candidates: RowSet) -> list[Rows]:
    if not measure.depths:
        return [Rows(tuple(sorted(candidates)), tuple(map(period_range, measure.periods)))]
    by_unit = defaultdict(list)
    for entity in candidates.type.entities(candidates.rows()):
        by_unit[entity.units.get("axis", "")].append(entity.id)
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
