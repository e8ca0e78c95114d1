"""What an answer rests on: its source rows, each with its file, and a plot where it comes from a series."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from core.ask.executor.outcome import Outcome
from core.ask.executor.selection import Selector
from core.ask.executor.series import period_range
from core.ask.query import Period, Query
from core.ask.schema import EntityType, RowSet, Schema
from core.ask.types import Cell, Line, Plot
from core.records.columns import Positions, as_numpy
from core.records.graph import Entity, Value, moment_text
from core.records.table import FILE, LINE
from core.store.graph import Range, Rows, Series

LINES = 7
POINTS = 600
MARKS = 30
BATCH = 5_000
MANY_ROWS = 100_000  # A table that long holds events, not a few things' readings.
SourceRow = dict[str, Cell]


class Evidence:
    def __init__(self, selector: Selector, query: Query, outcome: Outcome) -> None:
        self._schema, self._graph = selector.schema, selector.index.graph()
        self._query, self._outcome, self._measured = query, outcome, outcome.measured
        self._rows = outcome.subjects if outcome.deciding is None else outcome.deciding

    def rows(self, limit: int | None = None) -> Iterator[SourceRow]:
        """For a highest or lowest value, they are the rows that reach it."""
        if self._is_series():
            yield from islice(self._readings(), limit)
        elif self._deciding is not None:
            rows = self._deciding.rows(limit)
            for start in range(0, len(rows), BATCH):
                yield from source_rows(self._deciding.type, rows[start : start + BATCH])

    def count(self) -> int:
        if self._is_series():
            return sum(len(series.at) for series in self._deciding_series)
        return len(self._deciding or ())

    def plot(self, value_title: str) -> Plot | None:
        measure = self._query.measure
        if not (measure and self._measured and self._rows):
            return None
        if self._measured.unit:
            value_title += f" ({self._measured.unit})"
        return self._series_plot(value_title) if measure.series else self._attribute_plot(value_title)

    def _readings(self) -> Iterator[SourceRow]:
        for series in self._deciding_series:
            entity = self._schema.entities[series.id]
            owner, name = _owner(self._schema, entity), _series_name(self._schema, entity)
            for at, value in zip(map(float, series.at), map(float, series.values), strict=True):
                files = [o.file for o in entity.origins if o.first is None or o.first <= at <= (o.last or at)]
                yield {
                    "of": owner,
                    "series": name,
                    str(entity.axis): moment_text(at) if entity.axis == "time" else at,
                    "value": None if math.isnan(value) else value,
                    "unit": next(iter(entity.texts("unit")), None),
                    "file": files[-1] if files else None,
                }

    def _is_series(self) -> bool:
        return bool(self._query.measure and self._query.measure.series and self._measured)

    def _extreme(self) -> float | None:
        groups = self._outcome.kept if self._query.group_by else self._outcome.groups
        sought = self._query.aggregate in ("max", "min") and self._query.group_by in (None, "position")
        return groups[0].value if sought and len({group.value for group in groups}) == 1 else None

    def _kept_spans(self) -> list[Range]:
        kept = self._outcome.kept
        if (
            self._query.group_by in (None, "entity")
            or self._query.attribute != "label"
            or not (self._query.order and 0 < len(kept) <= MARKS)
        ):
            return []
        return [
            Range(float(group.key), float(group.key))
            if "." in group.key
            else period_range(Period(first=group.key, last=group.key))
            for group in kept
        ]

    @cached_property
    def _deciding(self) -> RowSet | None:
        measure, extreme = self._query.measure, self._extreme()
        if self._rows and measure and measure.attribute and extreme is not None and not self._query.versus:
            numbers = self._rows.type.attributes[measure.attribute].numbers
            return self._rows.within(as_numpy(numbers) == extreme) or self._rows
        return self._rows

    @cached_property
    def _ids(self) -> set[str]:
        return set(self._rows or ())

    def _deciding_rows(self) -> list[Rows]:
        assert self._measured
        extreme = self._extreme()
        return [
            Rows(
                tuple(id for id in rows.ids if id in self._ids),
                tuple(self._kept_spans()) or rows.at,
                Range(extreme, extreme) if extreme is not None else rows.values or Range(),
            )
            for rows in self._measured.rows
        ]

    @cached_property
    def _deciding_series(self) -> list[Series]:
        if not (self._query.measure and self._query.measure.gaps):
            return [series for rows in self._deciding_rows() for series in self._graph.series(rows)]
        whole = (series for rows in self._deciding_rows() for series in self._graph.series(replace(rows, values=None)))
        return [Series(one.id, one.at[gaps := np.isnan(one.values)], one.values[gaps]) for one in whole]

    def _series_plot(self, value_title: str) -> Plot | None:
        assert self._measured
        deciding = self._deciding_rows()
        ids = sorted(self._ids)
        if len(ids) > LINES:
            ids = sorted(series.id for series in self._deciding_series)[:LINES]
        lines, marks = [], list[tuple[float | str, float]]()
        first = self._schema.entities[min(self._ids)]
        for whole in self._graph.series(Rows(tuple(ids))):
            entity = self._schema.entities[whole.id]
            asked = next(Rows((), rows.at).select(whole) for rows in self._measured.rows if whole.id in rows.ids)
            series = asked if asked and len(asked.at) > MARKS else whole
            if entity.units.get("axis") == first.units.get("axis") and not np.isnan(series.values).all():
                name = f"{_owner(self._schema, entity)} {_series_name(self._schema, entity)}"
                lines.append(_thinned(name, series, timed=entity.axis == "time"))
                used = next(rows.select(whole) for rows in deciding if whole.id in rows.ids)
                if used and len(used.at) <= MARKS and len(used.at) < len(series.at):
                    marked = _thinned("", used, timed=entity.axis == "time")
                    marks += [(at, v) for at, v in zip(marked.at, marked.values, strict=True) if v is not None]
        title = str(first.axis).title() + (f" ({first.units['axis']})" if "axis" in first.units else "")
        if not (lines and first.axis):
            return None
        return Plot(axis=first.axis, axis_title=title, value_title=value_title, lines=tuple(lines), marked=tuple(marks))

    def _attribute_plot(self, value_title: str) -> Plot | None:
        """Dated rows that each belong to one thing, such as a region's months, are a series too."""
        assert self._query.measure
        type, name = self._schema.types[self._query.measure.entity_type], self._query.measure.attribute or ""
        if len(type.dates) != 1 or name not in type.attributes or type.attributes[name].kind != "number":
            return None
        if type.count > MANY_ROWS or self._query.measure.operands or self._rows is None or self._deciding is None:
            return None
        members: dict[str, Positions] = {value_title: np.arange(type.count)}
        if hop := next((hop for hop in self._schema.hops[type.name] if hop.to_one), None):
            owners = np.flatnonzero(hop.follow(self._rows.mask))[:LINES]
            members = dict(zip(hop.end.names(owners), map(hop.back.from_row, owners), strict=True))

        def points(rows: Positions) -> list[tuple[str, float]]:
            cells = type.attributes[type.dates[0]].cells, type.attributes[name].numbers
            pairs = zip(*(column.take(rows).to_pylist() for column in cells), strict=True)
            return sorted(pair for pair in pairs if None not in pair)

        lines = []
        for label, rows in members.items():
            if len(rows) <= POINTS and 2 < len(some := points(rows)) == len(dict(some)):
                lines.append(Line(name=label, at=tuple(dict(some)), values=tuple(value for _, value in some)))
        if not lines:
            return None
        marks = points(self._deciding.rows()) if len(self._deciding) <= MARKS else []
        return Plot(axis="time", axis_title="Time", value_title=value_title, lines=tuple(lines), marked=tuple(marks))


def source_rows(type: EntityType, rows: Positions) -> Iterator[SourceRow]:
    """Each with its label first, and its file and line last."""
    table = type.table
    shown = [name for name in table.attributes if (name,) != (table.label or (table.key,))]
    for label, cells in zip(table.labels(rows).to_pylist(), table.cells(rows), strict=True):
        own: SourceRow = {type.name: label, "file": _cell(cells.get(FILE)), "line": _cell(cells.get(LINE))}
        others = {f"{name} (column)" if name in own else name: _cell(cells[name]) for name in shown if name in cells}
        yield {type.name: label} | others | own


def source_row(schema: Schema, id: str) -> SourceRow:
    type, row = schema.entities.place(id)
    return next(source_rows(type, np.array([row])))


def _cell(value: Value | None) -> Cell:
    return "; ".join(value) if isinstance(value, tuple) else value


def _owner(schema: Schema, entity: Entity) -> str:
    owners = schema.neighbours(entity.id, schema.owner(entity.type), limit=1)
    return schema.entities[owners[0].id].label if owners else ""


def _series_name(schema: Schema, entity: Entity) -> str:
    return " ".join([entity.label, *entity.texts(schema.types[entity.type].traits.variant)])


def _thinned(name: str, series: Series, *, timed: bool) -> Line:
    """Each stretch gives its lowest and its highest row, so that no peak is lost."""
    rows = np.arange(len(series.at))
    if len(rows) > POINTS:
        size = math.ceil(2 * len(rows) / POINTS)
        stretches = np.pad(series.values, (0, -len(rows) % size), constant_values=np.nan).reshape(-1, size)
        lows, highs = np.nan_to_num(stretches, nan=np.inf).argmin(1), np.nan_to_num(stretches, nan=-np.inf).argmax(1)
        rows = np.union1d(rows[::size] + lows, rows[::size] + highs)
    at = series.at[rows].tolist()
    values = tuple(None if math.isnan(value) else value for value in series.values[rows].tolist())
    return Line(name=name, at=tuple(map(moment_text, at) if timed else at), values=values)
