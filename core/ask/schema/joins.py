"""How the rows of two types are joined, and the best routes from one type to another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.ask.schema.types import EntityType
from core.records.columns import Mask, Positions

MAX_HOPS = 4


@dataclass(frozen=True, eq=False)
class Join:
    """Edges of one relation between two types, or a foreign key, whose relation is its column's name.

    `load` gives the row at each end of every pair. A foreign key has a pair for each source row, with -1 for no target.
    """

    source: EntityType
    relation: str
    target: EntityType
    load: Callable[[], tuple[Positions, Positions]]
    by_key: bool = False

    @cached_property
    def pairs(self) -> tuple[Positions, Positions]:
        return self.load()


@dataclass(frozen=True)
class Hop:
    join: Join
    forward: bool

    @property
    def start(self) -> EntityType:
        return self.join.source if self.forward else self.join.target

    @property
    def end(self) -> EntityType:
        return self.join.target if self.forward else self.join.source

    @property
    def back(self) -> "Hop":
        return Hop(self.join, not self.forward)

    @cached_property
    def to_one(self) -> bool:
        """Whether no row leads to several."""
        if self.join.by_key:
            column = self.join.source.attributes[self.join.relation]
            return self.forward or (column.is_key and self.join.source.rows_stay_apart and self._never_repeats())
        return self._never_repeats()

    def follow(self, mask: Mask) -> Mask:
        starts, ends = self._pairs
        reached = np.zeros(self.end.count + 1, bool)
        reached[ends[np.append(mask, False)[starts]]] = True
        return reached[:-1]

    def from_row(self, row: int) -> Positions:
        starts, ends = self._pairs
        found = ends[row : row + 1] if self.join.by_key and self.forward else ends[starts == row]
        return found[found >= 0]

    @property
    def _pairs(self) -> tuple[Positions, Positions]:
        sources, targets = self.join.pairs
        return (sources, targets) if self.forward else (targets, sources)

    def _never_repeats(self) -> bool:
        starts = self._pairs[0]
        return bool(np.bincount(starts[starts >= 0]).max(initial=0) <= 1)


Route = tuple[Hop, ...]


def best_routes(hops: Mapping[str, Sequence[Hop]], start: str, end: str, relation: str | None = None) -> list[Route]:
    """The routes that are equally best, of those that use the relation if one is given."""
    found = [
        route
        for route in _routes(hops, (), start, end, {start})
        if relation is None or any(hop.join.relation == relation for hop in route)
    ]
    least = min(map(_cost, found), default=None)
    return [route for route in found if _cost(route) == least]


def _routes(hops: Mapping[str, Sequence[Hop]], so_far: Route, at: str, end: str, seen: set[str]) -> Iterator[Route]:
    for hop in hops[at]:
        if hop.end.name == end:
            if not so_far or hop.join is not so_far[-1].join or not hop.join.by_key:
                yield (*so_far, hop)
        elif hop.end.name not in seen and len(so_far) + 1 < MAX_HOPS:
            yield from _routes(hops, (*so_far, hop), hop.end.name, end, seen | {hop.end.name})


def _cost(route: Route) -> tuple[int, int, int]:
    """Best is a chain of owners: a line's order's customer. Next is a way through a junction table, such as from an
    order through its lines to products. Worst is one through a shared owner: two things that have the same country.
    Edges don't say which end is the owner, so among them the shortest route wins.
    """
    keyed = [
        hop for hop in route if not (hop.join.by_key and hop.join.source.key == hop.join.relation)
    ]  # Not one to one.
    turns = [(a.forward, b.forward) for a, b in pairwise(keyed) if a.join.by_key and b.join.by_key]
    return turns.count((True, False)), turns.count((False, True)), len(route)
