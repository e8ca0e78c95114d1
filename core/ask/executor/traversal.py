"""The walk from the entities that a question names to those that answer it, and its picture."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from core.ask.answer.wording import facts
from core.ask.executor.execute import Outcome
from core.ask.executor.selection import Selector
from core.ask.parser.lexicon import Lexicon
from core.ask.query import Query
from core.ask.schema import Schema
from core.ask.types import Node, Subgraph

DRAWN = 48


@dataclass
class Walk:
    """`hops` gives each node's distance from a seed. With `named`, the question itself named the seeds."""

    hops: dict[str, int] = field(default_factory=dict)
    named: bool = False
    walked: bool = False

    @property
    def seeds(self) -> list[str]:
        return [id for id, hop in self.hops.items() if hop == 0]

    @property
    def expansion_ratio(self) -> float | None:
        return len(self.hops) / len(self.seeds) if self.walked else None


def walk(selector: Selector, query: Query, outcome: Outcome, max_hops: int) -> Walk:
    schema = selector.schema
    linked = [(link, selector.matching(link.entity_type, link.conditions)) for link in query.links]
    named = [ids for link, ids in linked if link.conditions and not link.lacks]
    if any(c.attribute in ("label", "name", "stream") and not c.negated for c in query.conditions):
        named.append(selector.matching(query.entity_type, query.conditions))
    # A named well says more about where to start than a curve that every well has.
    specific = [ids for ids in named if not any(schema.entities[id].axis for id in ids)]
    seeds = set().union(*(specific or named)) or outcome.subjects
    result = Walk(dict.fromkeys(sorted(seeds), 0), named=bool(named))
    wanted = outcome.subjects.union(outcome.measured.ids if outcome.measured else (), *(ids for _, ids in linked))
    for start in sorted({schema.entities[id].type for id in seeds}):
        ends = [
            end
            for end in query.types
            if end != start or any(link.entity_type == start == query.entity_type for link in query.links)
        ]
        for path in (path for end in ends for path in schema.paths(start, end)):
            frontier = {id for id in seeds if schema.entities[id].type == start}
            for hop, type in enumerate(path[:max_hops], 1):
                frontier = {other.id for id in frontier for other in schema.neighbours(id, type)}
                frontier &= wanted if hop == len(path) else frontier
                result.walked = True
                result.hops = dict.fromkeys(sorted(frontier), hop) | result.hops
    return result


def around(schema: Schema, seeds: Iterable[str], max_hops: int, *, named: bool = False) -> Walk:
    """The seeds with all their neighbours."""
    result = Walk(dict.fromkeys(seeds, 0), named=named)
    for hop in range(1, max_hops + 1):
        reached = {other.id for id, own in result.hops.items() if own == hop - 1 for other in schema.neighbours(id)}
        result.hops = dict.fromkeys(sorted(reached), hop) | result.hops
        result.walked = result.walked or bool(reached)
    return result


def subgraph(lexicon: Lexicon, hops: dict[str, int], first: Collection[str] = ()) -> Subgraph:
    """Up to `DRAWN` nodes, each but a seed with the node that it was reached from."""
    schema, drawn = lexicon.schema, dict.fromkeys(first)
    seeds = [id for id, hop in hops.items() if hop == 0]
    drawn |= dict.fromkeys(seeds[: DRAWN if len(seeds) == len(hops) else DRAWN // 3])
    for id in sorted(hops, key=lambda id: (hops[id], id)):
        if len(drawn) >= DRAWN:
            break
        if hops[id] and any(other.id in drawn for other in schema.neighbours(id)):
            drawn[id] = None
    entities = map(schema.entities.__getitem__, drawn)
    return Subgraph(
        nodes=tuple(
            Node(id=e.id, type=e.type, noun=lexicon.noun(e.type), label=e.label, hop=hops[e.id], summary=facts(e)[:300])
            for e in entities
        ),
        edges=tuple(
            (id, n.relation, n.id) for id in drawn for n in schema.neighbours(id) if n.outgoing and n.id in drawn
        ),
        left_out=len(hops) - len(drawn),
    )
