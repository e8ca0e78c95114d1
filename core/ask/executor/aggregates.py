"""The one statement that gives a step's number for each group: filter, join, group, aggregate and order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from core.ask.executor.conditions import bounds_sql, tidy
from core.ask.executor.keys import Key, group_key
from core.ask.executor.measures import Measured, counts_distinct, measure_routes, select_measured, value_sql
from core.ask.executor.refusal import NoAnswer
from core.ask.executor.selection import Filters, Joined, Scope, Selector, picking, tested
from core.ask.executor.statement import Alias, all_of, where
from core.ask.query import Condition, Measure
from core.ask.types import Group
from core.records import columns
from core.records.graph import moment_text

SHOWN_GROUPS = 40
"""How many groups are fetched beyond those that a limit keeps, for the chart and to find ties."""
_INTERVALS = {"year": "1e10", "month": "1e8", "day": "1e6"}
# fsum and favg add with Kahan's method, so the order in which threads meet the rows makes no difference.
_FUNCTIONS = {"sum": "fsum", "mean": "favg", "median": "median", "stdev": "stddev_samp", "min": "min", "max": "max"}


@dataclass(frozen=True)
class Aggregated:
    """`keys` has each group's key as SQL knows it, by its text."""

    groups: list[Group]
    keys: dict[str, Any]
    sql: str


class Aggregation:
    def __init__(self, selector: Selector, scope: Scope, measure: Measure, measured: Measured) -> None:
        self._selector, self._scope, self._step = selector, scope, scope.step
        self._measure, self._measured = measure, measured
        self._sql, self._type = Filters(selector.schema), measured.ids.type
        self._attribute = self._type.attributes.get(measure.attribute or "")
        self._routes = measure_routes(selector.schema, scope.step, measure)
        self.key = group_key(selector.schema, scope.step)

    def run(self) -> Aggregated:
        step, statement = self._step, self._sql.statement
        sql = self._with_empty_groups(self._totals())
        if step.group_by and step.having:
            value = tidy("value") if step.aggregate in ("sum", "mean", "share") else "value"
            sql = f"SELECT * FROM (\n{sql}\n){where(bounds_sql(statement, value, step.having))}"
        order = {"highest": "value DESC, key", "lowest": "value, key", "latest": "key DESC"}.get(
            step.order or "", "key"
        )
        sql += f"\nORDER BY {order}" * bool(step.group_by)
        by_name = step.order in ("earliest", "latest") and self.key and self.key.is_row
        single = step.aggregate or self._is_one_row_each()
        if step.order and step.limit and single and not (step.beyond or by_name):
            last = step.skip + step.limit
            found = self._groups(f"{sql}\nLIMIT {last + SHOWN_GROUPS}")
            groups = found.groups
            if len(groups) < last + SHOWN_GROUPS or groups[-1].value != groups[last - 1].value or "value" not in order:
                return found
        return self._groups(sql)

    def _groups(self, sql: str) -> Aggregated:
        keys, values, counts, *lows = self._sql.statement.run(sql)
        numbers, rows = values.to_pylist(), counts.to_pylist()
        if lows and lows[0].to_pylist() != numbers:
            unit = f" {self._measured.unit}" if self._measured.unit else ""
            ends = [min(lows[0].to_pylist()), max(numbers)]
            low, high = (moment_text(end) if self._is_date else f"{end:,.10g}" for end in ends)
            raise NoAnswer(
                f"That matches {sum(rows):,} values, from {low} to {high}{unit}. "
                "Ask for their average, highest, lowest or sum, or narrow it to one.",
                "ambiguous",
            )
        if self._step.aggregate == "count":
            numbers = list(map(int, numbers))
        elif self._step.aggregate in ("sum", "mean", "share") or self._measure.operands:
            numbers = [n if n is None or n % 1 == 0 else float(f"{n:.14g}") for n in numbers]
        texts = self._key_texts(keys)
        groups = [Group(*own) for own in zip(texts, numbers, rows, strict=True) if own[1] is not None]
        return Aggregated(groups, dict(zip(texts, keys.to_pylist(), strict=True)), self._sql.statement.shown(sql))

    @property
    def _is_date(self) -> bool:
        return bool(self._attribute and self._attribute.kind == "date" and not self._measure.operands)

    def _key_texts(self, keys: columns.Array) -> list[str]:
        if self.key:
            return self.key.texts(keys)
        if self._step.group_by is None:
            return [""] * len(keys)
        timed = self._step.group_by != "position" or any(e.axis == "time" for e in self._chosen_series())
        return list(map(moment_text if timed else repr, keys.to_pylist()))

    def _chosen_series(self) -> list[Any]:
        return self._type.entities(self._measured.ids.rows())

    def _is_one_row_each(self) -> bool:
        own = self.key and self.key.is_row and self._routes == [()] and not self._measure.series
        return bool(own) and self._step.aggregate not in ("count", "share", "stdev")

    def _totals(self) -> str:
        """Its columns are key, value and n, the number of values; and the lowest, where there should be just one."""
        step, rows = self._step, self._readings() if self._measure.series else self._rows()
        source = f"FROM (\n  {rows}\n) WHERE value IS NOT NULL{' AND key IS NOT NULL' * bool(step.group_by)}"
        if self._is_one_row_each():
            return f"SELECT key, CAST(value AS DOUBLE) AS value, 1 AS n\n{source}"
        listed = [
            "key" if step.group_by else "NULL AS key",
            f"CAST({self._aggregate()} AS DOUBLE) AS value",
            "count(*) AS n",
        ]
        listed += [] if step.aggregate else ["CAST(min(value) AS DOUBLE) AS lowest"]
        return f"SELECT {', '.join(listed)}\n{source}" + "\nGROUP BY key" * bool(step.group_by)

    def _aggregate(self) -> str:
        step, distinct = self._step, counts_distinct(self._step, self._attribute)

        def amount(only: str = "") -> str:
            if distinct and self._attribute and self._attribute.many:
                return f"coalesce(len(list_distinct(flatten(list(value){only}))), 0)"
            if distinct:
                return f"count(DISTINCT value){only}"
            summed = step.aggregate == "share" and self._attribute and not self._is_date
            return f"coalesce(fsum(value){only}, 0)" if summed else f"count(*){only}"

        if step.aggregate == "share":
            return f"100 * {amount(' FILTER (WHERE passes)')} / nullif({amount()}, 0)"
        if step.aggregate == "count":
            return amount()
        function = f"{_FUNCTIONS[step.aggregate or 'max']}(value)"
        return f"if(count(*) = 1, 0, {function})" if step.aggregate == "stdev" else function

    def _rows(self) -> str:
        """A row for each group and measured row. Where joins could repeat a pair, the repeats are merged."""
        step, measure, key = self._step, self._measure, self.key
        repeats = len(self._routes) > 1 or not all(hop.to_one for hop in self._routes[0])

        def selected(own: Alias, subject: Alias, joined: Joined) -> tuple[list[str], str]:
            value, joins = ("1", "") if measure.series else value_sql(self._sql, own, step, measure, self._measured)
            listed = [f"{key.sql(own if key.of_measure else subject)} AS key"] if key else []
            listed += [f"{value} AS value", *[f"{own.row} AS row"] * (repeats or measure.series)]
            if step.aggregate == "share":
                tests = self._sql.tested(subject, step) + self._sql.conditions(own, tested(measure.conditions), joined)
                listed.append(f"{all_of(tests)} AS passes")
            return listed, joins

        rows = select_measured(self._sql, self._scope, measure, selected)
        if not repeats:
            return rows
        merged = "key, " * bool(key) + "value, row" + ", bool_or(passes) AS passes" * (step.aggregate == "share")
        return f"SELECT {merged} FROM (\n  {rows}\n  ) GROUP BY ALL"

    def _readings(self) -> str:
        step, found = self._step, self._measured.readings
        table = self._sql.statement.relation(self, "reading")

        def column(name: str, parts: list[Any], type: str = "f8") -> str:
            return table.column(name, pa.chunked_array(parts, type))

        # A gap is counted as a reading of 0.
        value = column("value", [np.nan_to_num(s.values) if self._measure.gaps else s.values for s in found])
        listed, joins = [f"{value} AS value"], ""
        if step.group_by and not self.key:
            at, interval = column("at", [series.at for series in found]), _INTERVALS.get(step.group_by)
            listed.append(f"floor({at} / {interval}) * {interval} AS key" if interval else f"{at} AS key")
        if self.key or step.aggregate == "share":
            series = column("#row", [np.full(len(s.at), self._type.row_of(s.id), "i4") for s in found], "i4")
            listed += ["key"] * bool(self.key) + ["passes"] * (step.aggregate == "share")
            joins = f" JOIN (\n  {self._rows()}\n  ) ON row = {series}"
        return f"SELECT {', '.join(listed)} FROM {table.source}{joins}  -- the chosen series, within the range asked"

    def _with_empty_groups(self, totals: str) -> str:
        """When groups are counted and compared, one with nothing has 0."""
        step, key, measure = self._step, self.key, self._measure
        compared = step.having or step.order or step.combine or step.output == "table"
        if not (step.aggregate == "count" and step.group_by == "entity" and key and compared):
            return totals
        scope = self._possible_groups(key) if self._routes == [()] and step.attribute != "label" else self._scope
        if (measure.series and not measure.gaps) or (
            self._routes == [()]
            and scope == self._scope
            and not measure.conditions
            and not measure.attribute
            and not measure.series
        ):
            return totals
        alias = self._sql.statement.alias(key.type)
        groups = (
            f"SELECT DISTINCT {key.sql(alias)} AS key FROM {alias.source}{where(self._sql.picked(alias, scope), ' ')}"
        )
        return (
            f"SELECT key, coalesce(value, 0) AS value, coalesce(n, 0) AS n\nFROM ({groups})\n"
            f"LEFT JOIN (\n{totals}\n) USING (key) WHERE key IS NOT NULL"
        )

    def _possible_groups(self, key: Key) -> Scope:
        """A quadrant with no "wells with DTS" has 0 of them, but a block outside "quadrant 16" is not in the running.

        So a condition limits the groups only if it never parts the rows of one.
        """
        step, schema, type = self._step, self._selector.schema, key.type

        def limits_groups(condition: Condition) -> bool:
            if condition.of not in ("", type.name):
                return key.decides(self._selector.matching(type.name, [condition]).mask)
            attribute = type.attributes[condition.attribute]
            plain = attribute.kind == "text" and not attribute.many
            return attribute.name == key.name or (plain and key.decides(columns.codes(attribute.texts)))

        conditions = [one for one in picking(step.conditions) if limits_groups(one)]
        if any(one.either and one not in conditions for one in picking(step.conditions)):
            conditions = [one for one in conditions if not one.either]
        links = [
            link
            for link in picking(step.links)
            if not schema.has_many(type.name, link.entity_type)
            and key.decides(self._selector.matching(type.name, (), [link]).mask)
        ]
        return Scope(
            step.model_copy(update={"conditions": tuple(conditions), "links": tuple(links)}), self._scope.among
        )
