"""Bans, filters, swaps, a budget and a wish for the cheapest, applied to the plan that the nine steps chose.

They choose among the workflows for its subtasks, so none of them changes what was asked.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.language.costs import price
from core.plan.evidence import Evidence
from core.plan.frontier import Slot, frontier
from core.plan.run import Run
from core.plan.scoring import best_of, candidate, done_by, make_part, score_of
from core.plan.search import Planner
from core.plan.types import Candidate, Cost, GapCause, Part, PlanOptions, Swap
from core.plan.ways import Way, by_parts, in_one_run, picks_of, pinned_parts, rivals, single_runs, slot, slots, wholes

STEP = 10


def decide(task: str, evidence: Evidence, options: PlanOptions) -> Run:
    planner = Planner(evidence, options)
    run = planner.run(task)
    if evidence.filters or options.edits.swaps or options.budget is not None or options.prefer == "cheapest":
        return _Choice(run, planner, evidence, options).make()
    return run


class _Choice:
    def __init__(self, run: Run, planner: Planner, evidence: Evidence, options: PlanOptions) -> None:
        self._run, self._planner, self._evidence, self._options = run, planner, evidence, options
        self._gate = run.gate
        self._swapped: set[str | None] = set()

    def make(self) -> Run:
        run, options, wanted = self._run, self._options, self._current()
        ceiling, used = run.score, set(filter(None, wanted.picks))
        ruled_out = bool(self._evidence.filters) and self._evidence.passing(used) != used
        if not run.parts and (ruled_out or not wanted.fits(options.budget) or options.edits.swaps):
            self._planner.decompose(run)
        if self._evidence.filters:
            self._rule_out()
        if ruled_out:
            best = self._best([*self._single_runs(), by_parts(run.parts, picks_of(run.parts))], ceiling)
            self._take(best, "ruled_out", "Bans and filters", "They rule that plan out, so the best of the rest wins")
        for swap in options.edits.swaps:
            self._swap(swap)
        if self._swapped:
            ceiling = 1.0
        if options.budget is not None:
            self._keep_within(options.budget, ceiling)
        if options.prefer == "cheapest" and self._run.plan_type != "none":
            self._make_cheaper()
        self._run.ceiling = ceiling
        return self._run

    def _current(self) -> Way:
        run = self._run
        if run.plan_type == "direct" and run.direct and len(run.parts) != 1:
            return in_one_run(run.direct, run.parts, self._gate)
        return by_parts(run.parts, picks_of(run.parts))

    def _rule_out(self) -> None:
        """A stand-in never scores more than the workflow that it stands in for."""
        run, evidence = self._run, self._evidence
        passing = evidence.passing(own.workflow_id for own in run.judged())

        def left(candidates: Iterable[Candidate]) -> list[Candidate]:
            return [own for own in candidates if own.workflow_id in passing]

        def restricted(part: Part) -> Part:
            if part.workflow_id in passing:
                return part.model_copy(update={"candidates": tuple(left(part.candidates))})
            found = [_at_most(own, part.score) for own in stand_ins.get(part.subtask.id, ())]
            best = {own.workflow_id: own for own in sorted([*found, *left(part.candidates)], key=score_of)}
            ranked = sorted(best.values(), key=lambda own: -own.hit.score)
            return make_part(part.subtask, part.share, ranked, self._gate.min_match, part.level)

        hit = [part for part in run.parts if part.workflow_id and part.workflow_id not in passing]
        found = evidence.stand_ins(run.task, tuple(part.subtask for part in hit)) if hit else []
        stand_ins = {part.subtask.id: own for part, own in zip(hit, found, strict=True)}
        run.lost = {part.subtask.id: part.candidates[0] for part in hit if part.matched}
        run.parts = tuple(map(restricted, run.parts))
        judged = {own.workflow_id: own for own in left(run.broad) if own.score is not None}
        hits = [
            judged.pop(own.workflow_id, own).model_copy(update={"hit": own.hit})
            for own in evidence.passing_hits(run.task)
        ]
        run.broad = (*hits, *judged.values())
        if len(run.parts) == 1:
            run.direct = next(iter(run.parts[0].candidates), None)
        elif run.direct and run.direct.workflow_id not in passing:
            run.direct = best_of(self._wholes())

    def _swap(self, swap: Swap) -> None:
        run, id, pinned = self._run, swap.workflow_id, self._options.edits.pinned
        subtask_id = swap.subtask_id if run.split else swap.subtask_id or run.parts[0].subtask.id
        part = next((part for part in run.parts if part.subtask.id == subtask_id), None)
        if id and not self._evidence.passing([id]):
            why = "it is banned, filtered out or not in the collection"
        elif part is None and (subtask_id or id is None):
            why = "these settings split the task in another way"
        elif (subtask_id in pinned_parts(run.parts, pinned) and part and part.workflow_id != id) or (
            part is None and set(pinned) - {id}
        ):
            why = "it would take a pinned workflow out"
        else:
            self._swapped.add(subtask_id)
            way = self._with(part, id) if part else in_one_run(self._whole(str(id)), run.parts, self._gate)
            self._take(way, "edit", "Swap", f"You chose {id or 'no workflow'} for {subtask_id or 'the whole task'}")
            return
        run.notices.append(f"The swap to {id or 'no workflow'} was not made: {why}.")

    def _with(self, part: Part, id: str | None) -> Way:
        run = self._run
        own = candidate(part.candidates, id)
        if id and not own:
            own = candidate(self._evidence.candidates(run.task, (part.subtask,), (id,))[0], id)
        run.parts = tuple(done_by(part, own) if other is part else other for other in run.parts)
        if not own:
            run.dropped[part.subtask.id] = "edit"
        return by_parts(run.parts, picks_of(run.parts))

    def _whole(self, id: str) -> Candidate:
        own = candidate(self._wholes(), id) or candidate(self._evidence.broad(self._run.task, (id,)), id)
        assert own
        return own

    def _keep_within(self, budget: float, ceiling: float) -> None:
        run, current = self._run, self._current()
        if current.fits(budget):
            run.note(STEP, "Budget", None, f"{self._price(current.price)} fit the budget of {self._price(budget)}")
            return
        ways = [current, *self._single_runs(), *self._selections(slots(run.parts, self._fixed(), self._gate))]
        nothing = Way((None,) * len(run.parts), 0, 0, 0)
        best = self._best([nothing, *(way for way in ways if way.fits(budget))], ceiling)
        most = max(way.done for way in ways)
        if best.done < most:
            cheapest = min((way for way in ways if way.done == most), key=_cheapness)
            run.cheapest_full = _taken(replace(run, ceiling=ceiling), cheapest, "budget")
        self._name_unpriced("can't be held to a budget")
        said = f"That plan costs {self._price(current.price)}" if current.price else "That plan's price is unknown"
        self._take(best, "budget", "Budget", f"{said}, so the best within {self._price(budget)} wins")

    def _make_cheaper(self) -> None:
        """Each part that is done stays done, by a workflow that reaches τ_good or is within ε of the one it has."""
        run, current, fixed = self._run, self._current(), self._fixed()

        def will_do(score: float, now: float) -> bool:
            return not self._gate.gains(now, score) or self._gate.good(score)

        def choices(part: Part, pick: str | None) -> Slot:
            if not (now := candidate(part.candidates, pick)) or part.subtask.id in fixed:
                return slot(part, [now] if now else [], optional=not now)
            others = (own for own in rivals(part, self._gate) if own is not now)
            return slot(part, [now, *(own for own in others if will_do(score_of(own), score_of(now)))])

        ways = [way for way in self._single_runs() if way.done >= current.done and will_do(way.score, current.score)]
        if run.parts:
            ways += self._selections(tuple(map(choices, run.parts, current.picks)))
        cheapest = min((way for way in ways if way.done >= current.done), key=_cheapness, default=current)
        self._name_unpriced("can't count as the cheapest")
        if _cheapness(cheapest)[:2] < _cheapness(current)[:2]:
            said = f"A good enough plan costs less: {self._price(current.price)} → {self._price(cheapest.price)}"
            self._take(cheapest, "budget", "Cheapest", said)
        else:
            run.note(STEP, "Cheapest", None, "No good enough plan is known to cost less")

    def _price(self, amount: Cost) -> str:
        return price(amount, self._evidence.cost_unit)

    def _fixed(self) -> set[str]:
        return pinned_parts(self._run.parts, self._options.edits.pinned) | set(filter(None, self._swapped))

    def _wholes(self) -> list[Candidate]:
        return wholes(self._run.broad, self._run.parts, edited=bool(self._options.edits.subtasks))

    def _single_runs(self) -> list[Way]:
        run = self._run
        return [] if self._swapped else single_runs(self._wholes(), run.parts, self._options.edits.pinned, self._gate)

    def _selections(self, choices: tuple[Slot, ...]) -> list[Way]:
        if None in self._swapped:
            return []
        selections, exact = frontier(choices)
        if not exact:
            self._run.notices.append("There are too many ways to compare them all, so a better one may fit the price.")
        return list(map(Way.of, selections))

    def _name_unpriced(self, consequence: str) -> None:
        run = self._run
        able = [own for part in run.parts for own in rivals(part, self._gate)] + list(filter(None, [run.direct]))
        if titles := dict.fromkeys(own.title for own in able if None in (own.download_cost, own.execution_cost)):
            run.notices.append(f"A workflow whose price is unknown {consequence}: {'; '.join(titles)}.")

    def _best(self, ways: Sequence[Way], ceiling: float) -> Way:
        """The highest score; then the most parts done, and the lowest price."""
        return min(ways, key=lambda way: (-round(min(way.score, ceiling), 9), -way.done, *_cheapness(way)))

    def _take(self, way: Way, cause: GapCause, name: str, detail: str) -> None:
        self._run = _taken(self._run, way, cause)
        self._run.note(STEP, name, None, detail)


def _taken(run: Run, way: Way, cause: GapCause) -> Run:
    if way.whole:
        return replace(run, plan_type="direct", direct=way.whole, limit=cause)
    pairs = list(zip(run.parts, way.picks, strict=True))
    parts = tuple(done_by(part, candidate(part.candidates, pick)) for part, pick in pairs)
    dropped = {part.subtask.id: cause for part, pick in pairs if part.matched and not pick} | run.dropped
    run = replace(run, parts=parts, dropped=dropped, limit=cause)
    if not way.done:
        return run.end("none")
    return run.end("composite") if run.split else replace(run, direct=parts[0].candidates[0]).end("direct")


def _cheapness(way: Way) -> tuple[int, float, float]:
    return way.unpriced, way.cost, -round(way.score, 9)


def _at_most(own: Candidate, score: float) -> Candidate:
    return own if score_of(own) <= score else own.model_copy(update={"score": score})
