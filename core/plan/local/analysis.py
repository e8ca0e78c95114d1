"""From a request to its needs: what was asked for, what that implies, and which workflow does each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.language.lists import listed
from core.plan.local.candidates import compare, retrieve
from core.plan.local.exclusions import ruled_out, without
from core.plan.local.goals import with_steps
from core.plan.local.matching import Comparison, Match
from core.plan.local.models import Models
from core.plan.local.needs import Need, Needs
from core.plan.local.ordering import dependencies, in_order
from core.plan.local.parts import NO_WORKFLOW, left_over, with_repeats
from core.plan.local.precedents import Precedent, follow, precedents
from core.plan.local.request import Request, known_words, read_request
from core.plan.local.selection import Pick, Selector
from core.plan.local.suppliers import Suppliers
from core.plan.verdict import NOT_ENGLISH
from core.retrieval.searcher import Searcher


@dataclass(frozen=True)
class Analysis:
    """All that the local reasoner makes of one request, small enough to memoise. `shortlist` is likeliest first.

    `barred` are the workflows that the request rules out, or that do another job than it asks for.
    """

    needs: tuple[Need, ...] = ()
    shortlist: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    barred: frozenset[str] = frozenset()


def analyse(task: str, searcher: Searcher, models: Models, implied_steps: bool) -> Analysis:
    request, examples = read_request(task, known_words(searcher)), searcher.examples
    profiles, nearest = retrieve(request, searcher, examples)
    if not profiles:
        return Analysis()
    found = compare(request, profiles, searcher, examples, nearest, models.adapter, models.cosines)
    selector = Selector(Match.of(Comparison.of(found), models.match))
    picks, belief = selector.select(models.select.probability)

    taught = precedents(selector, picks, examples.get(task))
    settled = any(precedent.phrase == 0 for precedent in taught)
    for precedent in taught:
        picks = follow(selector, picks, precedent)
    out = {} if settled and taught[0].example is examples.get(task) else ruled_out(request, profiles)
    picks = without(selector.match, picks, out, bool(request.excluded))
    if not settled:
        picks = with_steps(selector.match, picks, models.goal, models.member, out)
    picks = [pick for pick in picks if implied_steps or not pick.implied]
    if request.excluded and not found.phrases[0].words and not settled:  # It only says what not to do.
        picks, belief = [], belief * 0

    parts, details = _parts(selector, picks, settled)
    needs = Needs(selector, parts, details, belief, taught, out).all(_waits(selector, parts, taught, models))
    if implied_steps and not settled:
        plan = {profiles[pick.workflow].id: (profiles[pick.workflow], pick.probability) for pick in picks}
        for supply in Suppliers(found, belief, searcher, models.adapter).add(plan, models.supplier, list(out)):
            needs = _supplied(needs, Need.supplying(supply), supply.needed_by.id)
    if len(needs) == 1:
        needs = [replace(needs[0], text=found.phrases[0].text or task)]
    barred = frozenset(out).union(profiles[column].id for row, column in selector.match.comparison.clashes if not row)
    return Analysis(tuple(needs), _shortlist(selector, needs), tuple(_notices(request, selector, picks)), barred)


def _parts(selector: Selector, picks: Sequence[Pick], settled: bool) -> tuple[list[Pick], list[int]]:
    """One entry for each part of the request, in order; and the clauses that only add detail to them."""
    runs = with_repeats(selector, picks)
    undone, details = ([], []) if settled else left_over(selector, runs)
    parts = in_order(selector.match.found, runs + [Pick(NO_WORKFLOW, row, 0) for row in undone])
    return parts if runs or len(parts) > 1 else [Pick(NO_WORKFLOW, 0, 0)], details


def _waits(selector: Selector, parts: Sequence[Pick], taught: Sequence[Precedent], models: Models) -> list[set[int]]:
    """For each part, those that it waits for. An example's order stands above what the words suggest."""
    found, waits = selector.match.found, [set[int]() for _ in parts]
    named = [at for at, part in enumerate(parts) if part.workflow != NO_WORKFLOW and not part.implied]
    for at, parents in zip(named, dependencies(found, [parts[at] for at in named], models.edge), strict=True):
        waits[at] = {named[parent] for parent in parents}
    place = {found.profiles[part.workflow].id: at for at, part in enumerate(parts) if part.workflow != NO_WORKFLOW}
    for example in (precedent.example for precedent in taught if precedent.example.edges is not None):
        inside = {id: place[id] for id in example.records if id in place}
        for id, at in inside.items():
            waits[at] -= set(inside.values())
            waits[at] |= {inside[first] for first, later in example.edges or () if later == id and first in inside}
    return waits


def _supplied(needs: Sequence[Need], supplier: Need, needed_by: str) -> list[Need]:
    """The needs, with the supplier just before the first that lacks its output."""
    at = next(at for at, need in enumerate(needs) if need.workflow_id == needed_by)
    moved = [replace(need, depends_on=tuple(parent + (parent >= at) for parent in need.depends_on)) for need in needs]
    moved[at] = replace(moved[at], depends_on=(*moved[at].depends_on, at))
    return [*moved[:at], supplier, *moved[at:]]


def _shortlist(selector: Selector, needs: Sequence[Need]) -> tuple[str, ...]:
    """The plan's own workflows, those that were asked for first; and then the others by the share that they win."""
    chosen = sorted((need for need in needs if need.workflow_id), key=lambda need: (need.implied, -need.best))
    profiles, share = selector.match.found.profiles, selector.match.share
    best = np.array([max(need.scores.get(profile.id, 0) for need in needs) for profile in profiles])
    others = np.argsort(-(best + share[0] + share.mean(axis=0)) * (best > 0), kind="stable")
    return tuple(dict.fromkeys([*(str(need.workflow_id) for need in chosen), *(profiles[at].id for at in others)]))


def _notices(request: Request, selector: Selector, picks: Sequence[Pick]) -> Iterator[str]:
    yield from request.notices
    if request.foreign:
        yield NOT_ENGLISH
    if request.excluded:
        yield f"Left out, as asked: {listed(f'“{passage}”' for passage in request.excluded)}."
    if request.done:
        yield f"Taken as done: {listed(f'“{passage}”' for passage in request.done)}."
    found = selector.match.found
    dated = [pick for pick in picks if found.profiles[pick.workflow].scope.years]
    asked = set().union(*(found.scopes[pick.phrase].years for pick in dated))
    if years := asked.difference(*(found.profiles[pick.workflow].scope.years for pick in dated)):
        yield f"No workflow in the plan is for {' or '.join(sorted(years))}."
