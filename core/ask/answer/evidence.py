"""What an answer rests on: its source rows, each with its file, and a plot where it comes from a series."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from core.ask.executor.execute import Outcome
from core.ask.executor.selection import Selector, period_range
from core.ask.query import Period, Query
from core.ask.schema import Schema
from core.ask.types import Cell, Line, Plot
from core.records.graph import Entity, moment_text
from core.store.graph import Range, Rows, Series

LINES = 7
POINTS = 600
MARKS = 30
SourceRow = dict[str, Cell]


class Evidence:
    def __init__(self, selector: Selector, query: Query, outcome: Outcome) -> None:
        self._schema, self._graph = selector.schema, selector.index.graph()
        self._query, self._outcome, self._measured = query, outcome, outcome.measured
        self._ids = set(self._measured.ids) if self._measured else outcome.subjects
        if self._measured and query.measure and query.group_by == "entity" and len(self._measured.members) > LINES:
            same = query.measure.entity_type == query.entity_type
            reached = self._schema.reach(outcome.subjects, query.entity_type, query.measure.entity_type)
            self._ids &= outcome.subjects if same else reached

    def rows(self) -> Iterator[SourceRow]:
        """All of them: for a highest or lowest value, the rows that reach it."""
        if not self._is_series():
            yield from (entity_row(self._schema.entities[id]) for id in self._deciding_entities())
            return
        for series in self._deciding_series():
            entity = self._schema.entities[series.id]
            for at, value in zip(series.at.tolist(), series.values.tolist(), strict=True):
                files = [o.file for o in entity.origins if o.first is None or o.first <= at <= (o.last or at)]
                yield {
                    "of": _owner(self._schema, entity),
                    "series": _series_name(entity),
                    str(entity.axis): moment_text(at) if entity.axis == "time" else at,
                    "value": None if math.isnan(value) else value,
                    "unit": next(iter(entity.texts("unit")), None),
                    "file": files[-1] if files else None,
                }

    def count(self) -> int:
        if not self._is_series():
            return len(self._deciding_entities())
        if self._query.measure and self._query.measure.gaps:
            return sum(len(series.at) for series in self._deciding_series())
        return sum(stats.n for rows in self._deciding_rows() for stats in self._graph.summarise_rows(rows).values())

    def plot(self, value_title: str) -> Plot | None:
        measure = self._query.measure
        if not (measure and self._measured and self._ids):
            return None
        if self._measured.unit:
            value_title += f" ({self._measured.unit})"
        return self._series_plot(value_title) if measure.series else self._attribute_plot(value_title)

    def _is_series(self) -> bool:
        return bool(self._query.measure and self._query.measure.series and self._measured)

    def _extreme(self) -> float | None:
        groups = self._outcome.kept if self._query.group_by else self._outcome.groups
        sought = self._query.aggregate in ("max", "min") and self._query.group_by in (None, "position")
        return groups[0].value if sought and len({group.value for group in groups}) == 1 else None

    def _kept_spans(self) -> list[Range]:
        kept = self._outcome.kept
        if self._query.group_by in (None, "entity") or not (self._query.order and 0 < len(kept) <= MARKS):
            return []
        return [
            Range(float(group.key), float(group.key))
            if "." in group.key
            else period_range(Period(first=group.key, last=group.key))
            for group in kept
        ]

    def _deciding_entities(self) -> list[str]:
        name = self._query.measure and self._query.measure.attribute
        ids, extreme = sorted(self._ids), self._extreme()
        if name and extreme is not None:
            ids = [id for id in ids if self._schema.entities[id].attributes.get(name) == extreme] or ids
        if self._kept_spans():
            keys = tuple(group.key for group in self._outcome.kept)
            dated = ((id, self._schema.entities[id]) for id in ids)
            ids = [
                id for id, e in dated if any(t.startswith(keys) for t in e.texts(self._schema.types[e.type].dates[0]))
            ]
        return ids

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

    def _deciding_series(self) -> Iterator[Series]:
        gaps = self._query.measure and self._query.measure.gaps
        for rows in self._deciding_rows():
            for series in self._graph.series(replace(rows, values=None) if gaps else rows):
                kept = np.isnan(series.values) if gaps else slice(None)
                yield Series(series.id, series.at[kept], series.values[kept])

    def _series_plot(self, value_title: str) -> Plot | None:
        assert self._measured
        deciding = self._deciding_rows()
        ids = sorted(self._ids)
        if len(ids) > LINES:
            ids = sorted({id for rows in deciding for id, _ in self._graph.summarise_rows(rows)})[:LINES]
        lines, marks = [], list[tuple[float | str, float]]()
        first = self._schema.entities[min(self._ids)]
        for whole in self._graph.series(Rows(tuple(ids))):
            entity = self._schema.entities[whole.id]
            asked = next(Rows((), rows.at).select(whole) for rows in self._measured.rows if whole.id in rows.ids)
            series = asked if asked and len(asked.at) > MARKS else whole
            if entity.units.get("axis") == first.units.get("axis") and not np.isnan(series.values).all():
                name = f"{_owner(self._schema, entity)} {_series_name(entity)}"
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
        schema, name = self._schema, self._query.measure.attribute or ""
        type = schema.types[self._query.measure.entity_type]
        if len(type.dates) != 1 or name not in type.attributes or type.attributes[name].kind != "number":
            return None
        owners = {other.id for id in self._ids for other in schema.neighbours(id)[:1]}
        members = {schema.entities[o].label: [n.id for n in schema.neighbours(o, type.name)] for o in sorted(owners)}

        def points(ids: Iterable[str]) -> list[tuple[str, float]]:
            pairs = ((when, schema.number(id, name)) for id in ids for when in schema.entities[id].texts(type.dates[0]))
            return sorted((when, value) for when, value in pairs if value is not None)

        lines = []
        for label, ids in list((members or {value_title: type.ids}).items())[:LINES]:
            if 2 < len(some := points(ids)) == len(dict(some)) <= POINTS:
                lines.append(Line(name=label, at=tuple(dict(some)), values=tuple(value for _, value in some)))
        marks = points(used) if len(used := self._deciding_entities()) <= MARKS else []
        if not lines:
            return None
        return Plot(axis="time", axis_title="Time", value_title=value_title, lines=tuple(lines), marked=tuple(marks))


def entity_row(entity: Entity) -> SourceRow:
    cells = {name: "; ".join(value) if isinstance(value, tuple) else value for name, value in entity.attributes.items()}
    files = "; ".join(dict.fromkeys(origin.file for origin in entity.origins))
    own: SourceRow = {
        entity.type: entity.label,
        "file": files,
        "line": entity.origins[0].line if entity.origins else None,
    }
    return (
        {entity.type: entity.label}
        | {f"{name} (column)" if name in own else name: v for name, v in cells.items()}
        | own
    )


def _owner(schema: Schema, entity: Entity) -> str:
    owners = schema.neighbours(entity.id, schema.owner(entity.type))
    return schema.entities[owners[0].id].label if owners else ""


def _series_name(entity: Entity) -> str:
    return " ".join([entity.label, *entity.texts("statistic")])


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
