"""Stage 3: the likeliest ways to take all the phrases together, each tried as a query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest

from core.ask.parser.compose import compose
from core.ask.parser.english import needed_words
from core.ask.parser.filters import points_the_way
from core.ask.parser.linking import PICKED, Picks
from core.ask.parser.senses import Meaning, Mention, Sense
from core.ask.parser.terms import Attempt, Decision, Undecided, Unreadable, terms_of
from core.ask.query import Query
from core.ask.schema import Schema

BEAM = 64
NEAR = 2
"""A reading that costs less than this much more than the best is a rival to it."""
UNJOINED = 8
OFFER = 20


@dataclass(frozen=True)
class Candidate:
    query: Query
    cost: float
    decisions: tuple[Decision, ...]
    describes: bool

    @property
    def needs_a_pick(self) -> bool:
        return any(decision.trust == "offer" for decision in self.decisions)


def candidates(mentions: Sequence[Mention], schema: Schema, picks: Picks) -> tuple[list[Candidate], list[Unreadable]]:
    """The readings that make a query, cheapest first, and why the others make none."""
    found, faults = list[Candidate](), list[Unreadable]()
    for cost, senses in _combinations(mentions, schema):
        if found and cost > min(one.cost for one in found) + NEAR + 2:
            break
        terms, taken = terms_of(mentions, senses), tuple(_decisions(mentions, senses))
        pending: list[tuple[dict[str, str], float, tuple[Decision, ...]]] = [({}, cost, taken)]
        while pending:
            decided, so_far, decisions = pending.pop()
            attempt = Attempt(schema, decided)
            try:
                query = compose(terms, attempt)
            except Undecided as open:
                topic, picked = open.topic, picks.get(open.topic)
                for option, more in [(picked, PICKED)] if picked in open.options else open.options.items():
                    decision = Decision(topic, "", str(option), "sure" if more <= 0 else "guess")
                    more -= 0 if picked == option else min(open.options.values())
                    pending.append((decided | {topic: str(option)}, so_far + more, (*decisions, decision)))
            except Unreadable as fault:
                faults.append(fault.with_traceback(None))  # Its frames would keep the request's snapshot open.
            else:
                describes = any(term.kind == "describe" for term in terms)
                found.append(Candidate(query, so_far + attempt.cost, decisions, describes))
    found.sort(key=lambda one: one.cost)
    return _first_of_each(found), faults


def _first_of_each(found: Sequence[Candidate]) -> list[Candidate]:
    unique: dict[Query, Candidate] = {}
    for one in found:
        unique.setdefault(one.query, one)
    return list(unique.values())


def _combinations(mentions: Sequence[Mention], schema: Schema) -> list[tuple[float, tuple[Sense, ...]]]:
    beam: list[tuple[float, tuple[Sense, ...]]] = [(0, ())]
    for at, mention in enumerate(mentions):
        lead = [other.text.lower() for other in mentions[max(at - 1, 0) : at]]
        asks = not at and any(sense.kind in ("which", "who") for sense in mention.senses)  # It starts no clause.
        grown = [
            (cost + _added_cost(sense, senses, lead, schema), (*senses, sense))
            for cost, senses in beam
            for sense in mention.senses
            if not (asks and sense.kind == "glue")
        ]
        beam = nsmallest(BEAM, grown, key=lambda entry: entry[0] + len(_unsaid_words(entry[1])) / 2)
    return sorted(((cost + len(_unsaid_words(senses)), senses) for cost, senses in beam), key=lambda entry: entry[0])


def _added_cost(sense: Sense, earlier: Sequence[Sense], lead: Sequence[str], schema: Schema) -> float:
    """A reading is likelier the fewer tables and columns it takes in, and the nearer they are to each other."""
    cost, meaning = sense.cost + OFFER * (sense.trust == "offer"), sense.meanings[-1]
    if not meaning.type:
        return cost
    before = [other for one in earlier for other in one.meanings if other.type]
    if before and all(other.type != meaning.type for other in before):
        distances = [schema.distance(other.type, meaning.type) for other in before]
        cost += 1 + min((distance for distance in distances if distance), default=UNJOINED)
    if meaning.attribute and all((o.type, o.attribute) != (meaning.type, meaning.attribute) for o in before):
        cost += 0.5
    if meaning.kind in ("value", "column") and before and before[-1].kind == "type":  # "Customers in Brazil"
        cost += before[-1].type != meaning.type
    if meaning.kind == "value" and before and (verb := before[-1]).kind == "column" and lead == ["to"]:
        cost -= 2.5 * ((verb.type, verb.attribute) == (meaning.type, meaning.attribute))  # "Shipped to France"
    return cost - 2 * (meaning.kind == "value" and points_the_way(lead, meaning.attribute))


def _unsaid_words(senses: Sequence[Sense]) -> list[tuple[Meaning, str]]:
    """The words of each column's name that the question leaves out. A value of the column speaks for them."""
    meanings = [meaning for sense in senses for meaning in sense.meanings if meaning.type]
    columns = {(m.type, m.attribute): m for m in meanings if m.kind == "column" and m.words and m.attribute != "label"}
    unsaid = []
    for (type, name), meaning in columns.items():
        own = [m for m in meanings if (m.type, m.attribute) == (type, name)]
        said = {word for m in own for word in m.words} | {*type.split("_")}
        if all(m.kind != "value" for m in own):
            unsaid += [(meaning, word) for word in needed_words(name) - said]
    return unsaid


def _decisions(mentions: Sequence[Mention], senses: Sequence[Sense]) -> Iterator[Decision]:
    partial = {(meaning.type, meaning.attribute) for meaning, _ in _unsaid_words(senses)}
    for mention, sense in zip(mentions, senses, strict=True):
        last = sense.meanings[-1]
        in_part = (last.type, last.attribute) in partial and sense.trust == "sure" and sense.cost >= 0
        yield Decision(mention.key, mention.text, str(sense), "guess" if in_part else sense.trust)
