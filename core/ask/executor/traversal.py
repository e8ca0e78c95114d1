"""The walk from the entities that a question names to those that answer it, and its picture."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from core.ask.answer.wording import facts
from core.ask.executor.outcome import Outcome
from core.ask.executor.selection import Selector, picking
from core.ask.query import Query
from core.ask.schema import RowSet, Schema
from core.ask.types import Node, Subgraph
from core.records.columns import Mask

DRAWN = 48
LISTED_ROWS = 200
"""Of a table's rows at one distance from the seeds, how many a walk lists. It counts them all."""


@dataclass
class Walk:
    """`hops` gives nodes' distances from a seed. With `named`, the question itself named the seeds."""

    hops: dict[str, int] = field(default_factory=dict)
    size: int = 0
    seed_count: int = 0
    named: bool = False
    walked: bool = False

    @property
    def seeds(self) -> list[str]:
        return [id for id, hop in self.hops.items() if hop == 0]

    @property
    def expansion_ratio(self) -> float | None:
        return self.size / self.seed_count if self.walked else None

    def add(self, rows: RowSet, hop: int, seen: dict[str, Mask]) -> None:
        """`seen` has each type's rows so far."""
        if (before := seen.get(rows.type.name)) is not None:
            rows = rows.within(~before)
        seen[rows.type.name] = rows.mask if before is None else before | rows.mask
        self.hops |= dict.fromkeys(sorted(rows) if rows.type.members else rows.first(LISTED_ROWS), hop)
        self.size += len(rows)
        self.seed_count += len(rows) * (hop == 0)


def walk(selector: Selector, query: Query, outcome: Outcome, max_hops: int) -> Walk:
    schema = selector.schema
    if outcome.subjects is None:
        return Walk()
    linked = [(link, selector.matching(link.entity_type, link.conditions)) for link in query.links]
    named = [rows for link, rows in linked if link.conditions and not link.lacks]
    own = [condition for condition in picking(query.conditions) if not (condition.negated or condition.either)]
    for type in dict.fromkeys(condition.of for condition in own if condition.of):
        named.append(selector.matching(type, [c.model_copy(update={"of": ""}) for c in own if c.of == type]))
    if any(c.attribute in ("label", *outcome.subjects.type.traits.names) and not c.of for c in own):
        named.append(selector.matching(query.entity_type, picking(query.conditions)))
    # A named well says more about where to start than a curve that every well has.
    specific = [rows for rows in named if not rows.type.axes]
    seeds = [rows for rows in specific or named if rows] or [outcome.subjects]
    result, seen = Walk(named=bool(named)), dict[str, Mask]()
    for rows in seeds:
        result.add(rows, 0, seen)
    wanted = [outcome.subjects, *([outcome.measured.ids] if outcome.measured else []), *(rows for _, rows in linked)]
    for start in filter(None, seeds):
        name = start.type.name
        within_type = any(link.entity_type == name == query.entity_type for link in query.links)
        for route in (way for end in query.types if end != name or within_type for way in schema.routes(name, end)):
            frontier = start
            for distance, hop in enumerate(route[:max_hops], 1):
                frontier = RowSet(hop.end, hop.follow(frontier.mask))
                if distance == len(route):
                    frontier = frontier.within(np.any([rows.mask for rows in wanted if rows.type is hop.end], axis=0))
                result.walked = True
                result.add(frontier, distance, seen)
    return result


def around(schema: Schema, seeds: RowSet, max_hops: int, *, named: bool = False) -> Walk:
    """The seeds with all their neighbours."""
    result, seen, frontier = Walk(named=named), dict[str, Mask](), [seeds]
    result.add(seeds, 0, seen)
    for distance in range(1, max_hops + 1):
        frontier = [RowSet(hop.end, hop.follow(rows.mask)) for rows in frontier for hop in schema.hops[rows.type.name]]
        for rows in filter(None, frontier):
            result.walked = True
            result.add(rows, distance, seen)
    return result


def subgraph(
    schema: Schema, noun: Callable[[str], str], hops: Mapping[str, int], size: int = 0, first: Collection[str] = ()
) -> Subgraph:
    """Up to `DRAWN` of a walk's `size` nodes, each but a seed with the node that it was reached from."""
    drawn = dict.fromkeys(first)
    seeds = [id for id, hop in hops.items() if hop == 0]
    drawn |= dict.fromkeys(seeds[: DRAWN if len(seeds) == len(hops) else DRAWN // 3])
    edges = _edges_among(schema, drawn if len(seeds) == len(hops) else hops)
    adjacent = defaultdict(set)
    for source, _, target in edges:
        adjacent[source].add(target)
        adjacent[target].add(source)
    for id in sorted((id for id in adjacent if hops[id]), key=lambda id: (hops[id], id)):
        if len(drawn) < DRAWN and not adjacent[id].isdisjoint(drawn):
            drawn[id] = None
    return Subgraph(
        nodes=tuple(
            Node(id=e.id, type=e.type, noun=noun(e.type), label=e.label, hop=hops[e.id], summary=facts(e)[:300])
            for e in schema.entities.many(drawn)
        ),
        edges=tuple(edge for edge in edges if edge[0] in drawn and edge[2] in drawn),
        left_out=max(size, len(hops)) - len(drawn),
    )


def _edges_among(schema: Schema, ids: Iterable[str]) -> list[tuple[str, str, str]]:
    by_row: dict[str, dict[int, str]] = defaultdict(dict)
    for id in ids:
        type, row = schema.entities.place(id)
        by_row[type.name][row] = id
    edges = []
    for join in schema.joins:
        if (sources := by_row.get(join.source.name)) and (targets := by_row.get(join.target.name)):
            starts, ends = join.pairs
            near = np.array(list(sources)) if join.by_key else np.flatnonzero(np.isin(starts, list(sources)))
            pairs = zip(starts[near].tolist(), ends[near].tolist(), strict=True)
            edges += [(sources[start], join.relation, targets[end]) for start, end in pairs if end in targets]
    return edges
