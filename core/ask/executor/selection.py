"""Which rows a query is about. Conditions on joined types are semi-joins, so no row is ever met twice."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from core.ask.executor.conditions import condition_sql
from core.ask.executor.refusal import NoAnswer
from core.ask.executor.statement import Alias, Statement, all_of, any_of, where
from core.ask.query import Condition, Link, Step
from core.ask.schema import EntityType, RowSet, Schema, rival_relations
from core.ask.schema.joins import Hop, Route
from core.records.columns import as_numpy
from core.store.base import Index

Part = TypeVar("Part", Condition, Link)
Joined = Mapping[Route, Alias]
"""The rows that a query has already joined to one, by their route from it."""


@dataclass(frozen=True)
class Scope:
    """A step, and the rows that an earlier one has limited it to."""

    step: Step
    among: RowSet | None = None


class Selector:
    def __init__(self, index: Index, schema: Schema) -> None:
        self.index, self.schema = index, schema

    def subjects(self, scope: Scope) -> RowSet:
        """The rows that a step picks, whatever it then tests."""
        step = scope.step
        rows = self.matching(step.entity_type, picking(step.conditions), picking(step.links), step.attribute)
        return rows if scope.among is None else rows.within(scope.among.mask)

    def matching(
        self, type: str, conditions: Sequence[Condition], links: Sequence[Link] = (), listed: str = "label"
    ) -> RowSet:
        def run() -> RowSet:
            sql = Filters(self.schema)
            alias = sql.statement.alias(self.schema.types[type])
            tests = [*sql.conditions(alias, conditions), *sql.links(alias, links, listed)]
            return sql.rows(alias.type, f"SELECT {alias.row} FROM {alias.source}{where(tests)}")

        if not (conditions or links):
            return RowSet(self.schema.types[type])
        return self.schema.memo.one("rows", (type, tuple(conditions), tuple(links), (links and listed) or ""), run)[0]


def picking(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if not part.tested]


def tested(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if part.tested]


def routes_between(schema: Schema, start: str, end: str, relation: str | None = None) -> list[Route]:
    """One route, or several that are all of edges."""
    routes = schema.routes(start, end, relation)
    if not routes:
        raise NoAnswer(f"Nothing in the data joins {_spaced(start)} to {_spaced(end)}.")
    if start != end and len(rivals := rival_relations(routes)) > 1:
        ways = " and by ".join(map(_spaced, rivals))
        raise NoAnswer(f"Each {_spaced(start)} is joined to {_spaced(end)} by {ways}. Say which.", "ambiguous")
    return routes


class Filters:
    """Writes the tests and joins of one statement."""

    def __init__(self, schema: Schema) -> None:
        self.schema, self.statement = schema, Statement()

    def rows(self, type: EntityType, sql: str) -> RowSet:
        return RowSet.of(type, as_numpy(self.statement.run(sql)[0]))

    def picked(self, alias: Alias, scope: Scope) -> list[str]:
        step = scope.step
        tests = [] if scope.among is None else [self.statement.among(alias, scope.among, "first step")]
        return (
            tests
            + self.conditions(alias, picking(step.conditions))
            + self.links(alias, picking(step.links), step.attribute)
        )

    def tested(self, alias: Alias, step: Step) -> list[str]:
        return self.conditions(alias, tested(step.conditions)) + self.links(alias, tested(step.links), step.attribute)

    def conditions(self, alias: Alias, conditions: Sequence[Condition], joined: Joined | None = None) -> list[str]:
        """Those whose routes start alike hold for the same rows on the way: "bought tea in 1997" is one order."""
        tests = self._together(alias, [one for one in conditions if not one.either], joined or {})
        options = [all_of(self._together(alias, [one], joined or {})) for one in conditions if one.either]
        return [*tests, any_of(options)] if options else tests

    def links(self, alias: Alias, links: Sequence[Link], listed: str) -> list[str]:
        # The first link picks the entities themselves, so that namesakes from elsewhere are not among the sources.
        first = next((link for link in links if not (link.lacks or link.every)), None)
        tests = (self._link(alias, link, listed if link.by_value and link is not first else None) for link in links)
        return [f"({test}) IS NOT TRUE" if link.lacks else test for link, test in zip(links, tests, strict=True)]

    def join(self, alias: Alias, route: Route, how: str = "JOIN") -> tuple[str, dict[Route, Alias]]:
        """The joins to write after `alias`, and the rows at each point of the route."""
        sql, joined = "", {route[:0]: alias}
        for done, hop in enumerate(route, 1):
            other = joined[route[:done]] = self.statement.alias(hop.end)
            if hop.join.by_key:
                sql += "\n  {} {} ON {} = {}".format(how, other.source, *reversed(_key_ends(alias, hop, other)))
            else:
                edges, start, end = self.statement.edges(hop)
                sql += f"\n  {how} {edges} ON {start} = {alias.row}\n  {how} {other.source} ON {other.row} = {end}"
            alias = other
        return sql, joined

    def _together(self, alias: Alias, conditions: Sequence[Condition], joined: Joined) -> list[str]:
        by_type = defaultdict(list)
        for condition in conditions:
            by_type[condition.of or alias.type.name].append(condition)
        placed, tests = list[tuple[Route, Condition]](), []
        for type, some in by_type.items():
            routes = [()] if type == alias.type.name else routes_between(self.schema, alias.type.name, type)
            if len(routes) == 1:
                placed += [(routes[0], condition) for condition in some]
            else:
                tests.append(any_of([all_of(self._along(alias, [(way, c) for c in some], joined)) for way in routes]))
        return self._along(alias, placed, joined) + tests

    def _along(self, alias: Alias, placed: Sequence[tuple[Route, Condition]], joined: Joined) -> list[str]:
        tests = [condition_sql(self.statement, alias, condition) for route, condition in placed if not route]
        for hop in dict.fromkeys(route[0] for route, _ in placed if route):
            further = [(route[1:], condition) for route, condition in placed if route[:1] == (hop,)]
            if (hop,) in joined:
                onward = {route[1:]: other for route, other in joined.items() if route[:1] == (hop,)}
                tests += self._along(joined[hop,], further, onward)
            else:
                tests.append(self._some(alias, (hop,), lambda other, rest=further: self._along(other, rest, {})))  # type: ignore[misc]
        return tests

    def _some(self, alias: Alias, route: Route, tests: Callable[[Alias], list[str]]) -> str:
        """Whether the route leads to a row that passes."""
        hop, other = route[0], self.statement.alias(route[0].end)
        inner = where([self._some(other, route[1:], tests)] if route[1:] else tests(other), " ")
        if hop.join.by_key:
            own, theirs = _key_ends(alias, hop, other)
            return f"{own} IN (\n  SELECT {theirs} FROM {other.source}{inner})"
        edges, start, end = self.statement.edges(hop)
        return f"{alias.row} IN (\n  SELECT {start} FROM {edges} JOIN {other.source} ON {other.row} = {end}{inner})"

    def _link(self, alias: Alias, link: Link, shared: str | None) -> str:
        """With `shared`, all the rows that have one value of that attribute are tested as one."""
        type = alias.type
        routes = routes_between(self.schema, type.name, link.entity_type, link.relation)
        if link.entity_type == type.name:
            routes = [route for route in routes if route[1:] or route[0].forward != link.incoming]
        if not (link.every or shared):
            return any_of([self._some(alias, way, lambda to: self.conditions(to, link.conditions)) for way in routes])
        pairs = []
        for route in routes:
            own = self.statement.alias(type)
            joins, joined = self.join(own, route)
            tests = where(self.conditions(joined[route], link.conditions), " ")
            pairs.append(
                f"SELECT {_identity(own, shared)} AS own, {joined[route].row} AS other FROM {own.source}{joins}{tests}"
            )
        enough = ""
        if link.every:
            other = self.statement.alias(self.schema.types[link.entity_type])
            count = f"SELECT count(*) FROM {other.source}{where(self.conditions(other, link.conditions), ' ')}"
            enough = f"\n  GROUP BY own HAVING count(DISTINCT other) = ({count})"
        return f"{_identity(alias, shared)} IN (\n  SELECT own FROM ({' UNION ALL '.join(pairs)}){enough})"


def _identity(alias: Alias, shared: str | None) -> str:
    return alias.row if shared is None or is_one_row(alias.type, shared) else alias.code(shared)


def is_one_row(type: EntityType, attribute: str) -> bool:
    """Whether each row is a group of its own under this attribute."""
    return attribute == "label" and type.rows_stay_apart


def _key_ends(alias: Alias, hop: Hop, other: Alias) -> tuple[str, str]:
    return (alias.pointer(hop.join), other.row) if hop.forward else (alias.row, other.pointer(hop.join))


def _spaced(name: str) -> str:
    return name.replace("_", " ")
