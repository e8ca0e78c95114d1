"""The nine planning steps. Given the evidence, they are pure and cheap."""

from dataclasses import dataclass, field

from core.plan.edits import pin
from core.plan.evidence import Evidence
from core.plan.scoring import (
    TOLERANCE,
    Gate,
    best_of,
    best_over_parts,
    composite_score,
    make_part,
    reaches,
    score_of,
)
from core.plan.splicing import splice
from core.plan.types import Candidate, Decision, Part, PlanOptions, PlanType, Refinement, Subtask

HOPELESS = 0.1


@dataclass
class Run:
    """The state of planning one task or, at a `level` above 0, one subtask."""

    task: str
    level: int
    broad: tuple[Candidate, ...]
    direct: Candidate | None
    parts: tuple[Part, ...] = ()
    refinements: list[Refinement] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    plan_type: PlanType = "none"

    @property
    def split(self) -> bool:
        return len(self.parts) > 1

    @property
    def direct_score(self) -> float:
        return score_of(self.direct)

    def direct_on(self, part: Part) -> Candidate | None:
        """The direct workflow as it was judged for one subtask."""
        return next((c for c in part.candidates if self.direct and c.workflow_id == self.direct.workflow_id), None)

    def judged(self) -> list[Candidate]:
        """Each judged workflow at its best, best first. Among the hopeless, the one that search put nearest leads."""
        seen = [c for c in (*self.broad, *(c for part in self.parts for c in part.candidates)) if c.score is not None]
        best: dict[str, Candidate] = {}
        for candidate in sorted(seen, key=lambda c: (-max(score_of(c), HOPELESS), -c.hit.score)):
            best.setdefault(candidate.workflow_id, candidate)
        return list(best.values())

    def note(self, step: int, name: str, passed: bool | None, detail: str) -> bool:
        self.decisions.append(Decision(step=step, name=name, passed=passed, detail=detail))
        return bool(passed)

    def end(self, plan_type: PlanType) -> "Run":
        self.plan_type = plan_type
        return self


class Planner:
    def __init__(self, evidence: Evidence, options: PlanOptions, gate: Gate) -> None:
        self._evidence = evidence
        self._options = options
        self._gate = gate

    def run(self, task: str, level: int = 0) -> Run:
        run = self._search_broadly(task, level)  # 1, 2
        if self._direct_is_good(run):  # 3
            return run.end("direct")
        self._decompose(run)  # 4, 5
        tried: set[str] = set()
        while True:
            rounds_left = len(tried) < self._options.max_depth - level
            untried = [p for p in run.parts if rounds_left and p.subtask.id not in tried and self._may_change(p)]
            joined = [part for part in untried if part.subtask.joined]
            if run.split and not joined and self._composite_is_good(run):  # 6, 7
                return run.end("composite")
            if not untried:
                return run.end(self._decide(run))  # 9
            weakest = min(joined or untried, key=lambda part: part.score)
            tried.add(weakest.subtask.id)
            self._refine(run, weakest)  # 8

    def _pinned(self, level: int) -> tuple[str, ...]:
        return () if level else self._options.edits.pinned

    def _may_change(self, part: Part) -> bool:
        if self._evidence.model_judges and part.score < HOPELESS and not part.subtask.joined:
            return False  # A hopeless workflow's steps lead nowhere, and each try costs calls.
        return part.workflow_id is not None and part.workflow_id not in self._options.edits.pinned

    def _search_broadly(self, task: str, level: int) -> Run:
        broad = self._evidence.broad(task, self._pinned(level))
        run = Run(task, level, broad, best_of([c for c in broad if c.workflow_id in self._pinned(level)] or broad))
        run.note(
            1, "Broad search", None, f"{len(broad)} workflows found" if broad else "No workflow passes the filters"
        )
        if run.direct:
            run.note(2, "Judge", None, f"Best for the whole task: {run.direct.title}, {run.direct_score:.2f}")
        return run

    def _direct_is_good(self, run: Run) -> bool:
        score, gate, name = run.direct_score, self._gate, "Is one workflow good enough?"
        if not run.level and (self._options.edits.subtasks or len(self._options.edits.pinned) > 1):
            return run.note(3, name, False, "Your edits ask for a split")
        least = self._options.min_match
        good = run.direct is not None and reaches(score, least) and gate.good(score)
        if reaches(score, gate.tau) and not good:
            return run.note(3, name, False, f"{score:.2f} < minimum match {least:.2f}")
        return run.note(3, name, good, f"{score:.2f} {_sign(good)} τ_good {gate.tau:.2f}")

    def _decompose(self, run: Run) -> None:
        edited = None if run.level else self._options.edits.subtasks
        hopeless = self._evidence.out_of_scope(run.task) and run.direct_score < HOPELESS
        subtasks = edited or (self._evidence.decompose(run.task) if run.broad and not hopeless else ())
        min_match, pinned = self._options.min_match, self._pinned(run.level)
        if len(subtasks) > 1 or edited:
            also = pinned or ([run.direct.workflow_id] if run.direct else [])
            total = sum(subtask.weight for subtask in subtasks)
            judged = zip(subtasks, self._evidence.candidates(run.task, subtasks, also), strict=True)
            run.parts = tuple(make_part(s, s.weight / total, own, min_match, run.level) for s, own in judged)
        elif subtasks and self._evidence.model_decomposes:
            # A model's one subtask is the task reworded as a job, with the workflow that it has in mind.
            (own,) = self._evidence.candidates(run.task, subtasks, pinned)
            best = {c.workflow_id: c for c in sorted((*run.broad, *own), key=score_of) if c.score is not None}
            run.parts = (make_part(subtasks[0], 1.0, list(best.values()), min_match, run.level),)
        else:
            whole = Subtask(id="s1", text=run.task, rationale="The task has one part.")
            run.parts = (make_part(whole, 1.0, run.broad, min_match, run.level),)
        if edited:
            run.direct = best_over_parts(run.parts, pinned)
        if pinned:
            run.parts = pin(run.parts, [c for c in run.broad if c.workflow_id in pinned])
        self._follow_only_part(run)
        run.note(4, "Decompose", None, f"{len(run.parts)} subtasks" if run.split else "The task has one part")
        if run.split:
            matched = sum(part.matched for part in run.parts)
            run.note(5, "Match subtasks", None, f"{matched} of {len(run.parts)} reach {min_match:.2f}")

    def _follow_only_part(self, run: Run) -> None:
        """A task with one part stays direct: that part's workflow is the direct one."""
        if not run.split:
            run.direct = next(iter(run.parts[0].candidates), None)

    def _composite_is_good(self, run: Run) -> bool:
        composite, gate = composite_score(run.parts), self._gate
        run.note(6, "Composite score", None, f"{composite:.2f}")
        good = gate.good(composite)
        passed = good and gate.gains(composite, run.direct_score)
        detail = f"{composite:.2f} {_sign(good)} τ_good {gate.tau:.2f}"
        if good:
            detail += f"; {self._gain(run, passed)}"
        return run.note(7, "Is the composite good enough?", passed, detail)

    def _gain(self, run: Run, enough: bool) -> str:
        gain = composite_score(run.parts) - run.direct_score
        if gain <= TOLERANCE:
            return f"no gain over direct ({gain:+.2f})"
        return f"gain {gain:.2f} {_sign(enough)} ε {self._gate.epsilon:.2f}"

    def _refine(self, run: Run, part: Part) -> None:
        subtask, workflow_id, before = part.subtask, str(part.workflow_id), composite_score(run.parts)
        with self._evidence.context.stage("refine", subtask=subtask.text, workflow=workflow_id) as span:
            steps = self._evidence.steps(workflow_id, subtask.text)
            query = f"{subtask.text} {steps[0].text}" if steps else None
            others = self._evidence.others(run.task, subtask, query, workflow_id) if query else ()
            new: tuple[Part, ...] = ()
            if swap := not subtask.joined and score_of(best_of(others)) > part.score + TOLERANCE:
                known = {c.workflow_id: c for c in (*part.candidates, *others)}
                new = (make_part(subtask, part.share, list(known.values()), self._options.min_match, part.level),)
            elif run.split and subtask.text != run.task and self._evidence.may_split(run.task, subtask):
                deeper = self.run(subtask.text, run.level + 1)
                new = deeper.parts if deeper.plan_type == "composite" else ()
            changed = splice(run.parts, part, new) if new else run.parts
            if kept := composite_score(changed) > before + TOLERANCE:
                run.parts = changed
                self._follow_only_part(run)
            span.decision, span.reason = "kept" if kept else "unchanged", _summary(new, kept)
        run.refinements.append(
            Refinement(
                round=len(run.refinements) + 1,
                subtask=subtask,
                workflow_before=workflow_id,
                steps=steps,
                refined_query=query,
                candidates=others,
                split=() if swap else new,
                kept=("steps" if swap else "split") if kept else "nothing",
                workflows_after=tuple(str(p.workflow_id) for p in new if p.matched) if kept else (workflow_id,),
                score_before=part.score,
                score_after=composite_score(new) if kept else part.score,
                composite_before=before,
                composite_after=composite_score(run.parts),
                summary=span.reason,
            )
        )
        run.note(8, "Refine the weakest subtask", kept, span.reason)

    def _decide(self, run: Run) -> PlanType:
        min_match, name = self._options.min_match, "Decide"
        if not any(part.matched for part in run.parts) and not (run.direct and reaches(run.direct_score, min_match)):
            run.note(9, name, None, f"No plan: nothing reaches the minimum match of {min_match:.2f}")
            return "none"
        if not run.split:
            run.note(9, name, None, "Direct: the task has one part")
            return "direct"
        if len(self._pinned(run.level)) > 1:
            run.note(9, name, None, "Composite: several workflows are pinned")
            return "composite"
        if self._gate.gains(composite_score(run.parts), run.direct_score):
            run.note(9, name, None, f"Composite: {self._gain(run, True)}")
            return "composite"
        if any(c and reaches(score_of(c), min_match) for c in (run.direct, *map(run.direct_on, run.parts))):
            run.note(9, name, None, f"Direct: {self._gain(run, False)}")
            return "direct"
        run.note(9, name, None, "Composite: the best single workflow matches neither the task nor a subtask")
        return "composite"


def _sign(passed: bool) -> str:
    return "≥" if passed else "<"


def _summary(new: tuple[Part, ...], kept: bool) -> str:
    if not new:
        return "Neither its steps nor a further split led to anything better"
    found = f"Split again into {len(new)} parts" if len(new) > 1 else f"A step led to {new[0].candidates[0].title}"
    return found if kept else f"{found}, but the score did not rise"
