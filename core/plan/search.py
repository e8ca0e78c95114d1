"""The nine planning steps. Given the evidence, they are pure and cheap."""

from core.plan.edits import edited_subtasks, pin
from core.plan.evidence import Evidence
from core.plan.run import Run
from core.plan.scoring import (
    HOPELESS,
    TOLERANCE,
    Bar,
    Gate,
    best_of,
    best_over_parts,
    composite_score,
    make_part,
    reaches,
    score_of,
    setting,
    shown,
)
from core.plan.splicing import splice
from core.plan.types import Part, PlanOptions, PlanType, Refinement, Subtask


class Planner:
    """It knows of no ban, filter or budget: `choice` applies those to its result."""

    def __init__(self, evidence: Evidence, options: PlanOptions) -> None:
        self._evidence = evidence
        self._options = options
        self._gate = Gate(options)

    def run(self, task: str, level: int = 0) -> Run:
        run = self._search_broadly(task, level)  # 1, 2
        if self._direct_is_good(run):  # 3
            if not (level or self._evidence.model_decomposes):
                self.decompose(run)  # It costs no call, and shows what the workflow leaves undone.
            return run.end("direct")
        self.decompose(run)  # 4, 5
        tried: set[str] = set()
        while True:
            rounds_left = len(tried) < self._options.max_depth - level
            untried = [part for part in run.parts if rounds_left and part.subtask.id not in tried]
            joined = [part for part in untried if part.subtask.joined and self._may_improve(run, part)]
            if run.split and not joined and self._composite_is_good(run):  # 6, 7
                return run.end("composite")
            weak = (part for part in sorted(joined or untried, key=lambda p: p.score) if self._may_improve(run, part))
            if not (weakest := next(weak, None)):
                return run.end(self._decide(run))  # 9
            tried.add(weakest.subtask.id)
            self._refine(run, weakest)  # 8

    def _pinned(self, level: int) -> tuple[str, ...]:
        return () if level else self._options.edits.pinned

    def _may_improve(self, run: Run, part: Part) -> bool:
        """Refinement costs searches and calls, so it goes only to a weak part that has steps to follow or may split."""
        if part.workflow_id is None or part.workflow_id in self._options.edits.pinned:
            return False
        if part.subtask.joined:
            return True
        if self._evidence.model_judges and part.score < HOPELESS:
            return False
        return (self._has_leads(part) or self._may_split(run, part.subtask)) and not self._gate.good(part.score)

    def _has_leads(self, part: Part) -> bool:
        """A hopeless workflow's steps lead nowhere."""
        return part.score >= HOPELESS and bool(self._evidence.workflows([str(part.workflow_id)])[0].steps)

    def _may_split(self, run: Run, subtask: Subtask) -> bool:
        return run.split and subtask.text != run.task and self._evidence.may_split(run.task, subtask)

    def _search_broadly(self, task: str, level: int) -> Run:
        broad = self._evidence.broad(task, self._pinned(level))
        best = best_of([c for c in broad if c.workflow_id in self._pinned(level)] or broad)
        run = Run(task, level, self._gate, broad, best)
        run.note(1, "Broad search", None, f"{len(broad)} workflows found")
        if run.direct:
            run.note(2, "Judge", None, f"Best for the whole task: {run.direct.title}, {run.direct_score:.2f}")
        return run

    def _direct_is_good(self, run: Run) -> bool:
        score, gate, name = run.direct_score, self._gate, "Is one workflow good enough?"
        if not run.level and (self._options.edits.subtasks or len(self._options.edits.pinned) > 1):
            return run.note(3, name, False, "Your edits ask for a split")
        if run.direct is None or not gate.good(score):
            return run.note(3, name, False, _against(score, "τ_good", gate.tau))
        if not gate.matches(score):
            return run.note(3, name, False, _against(score, "minimum match", gate.min_match))
        return run.note(3, name, True, _against(score, "τ_good", gate.tau))

    def decompose(self, run: Run) -> None:
        edited = () if run.level else edited_subtasks(self._options.edits)
        hopeless = self._evidence.out_of_scope(run.task) and run.direct_score < HOPELESS
        subtasks = edited or (self._evidence.decompose(run.task) if run.broad and not hopeless else ())
        min_match, pinned = self._gate.min_match, self._pinned(run.level)
        if len(subtasks) > 1 or edited:
            also = pinned or ((run.direct.workflow_id,) if run.direct else ())
            total = sum(subtask.weight for subtask in subtasks)
            judged = zip(subtasks, self._evidence.candidates(run.task, subtasks, also), strict=True)
            run.parts = tuple(make_part(s, s.weight / total, own, min_match, run.level) for s, own in judged)
        else:
            run.parts = (self._only_part(run, next(iter(subtasks), None)),)
        run.asked = tuple(part.subtask for part in run.parts)
        if edited:
            run.direct = best_over_parts(run.parts, pinned)
        if pinned:
            run.parts = pin(run.parts, [c for c in run.broad if c.workflow_id in pinned])
        run.unrefined = run.parts
        self._follow_only_part(run)
        run.note(4, "Decompose", None, f"{len(run.parts)} subtasks" if run.split else "The task has one part")
        if run.split:
            matched = sum(part.matched for part in run.parts)
            run.note(5, "Match subtasks", None, f"{matched} of {len(run.parts)} reach {setting(min_match.value)}")

    def _only_part(self, run: Run, subtask: Subtask | None) -> Part:
        pinned, candidates = self._pinned(run.level), run.broad
        if subtask and self._evidence.model_decomposes:
            # A model's one subtask is the task reworded as a job, with the workflow that it has in mind.
            (own,) = self._evidence.candidates(run.task, (subtask,), pinned)
            best = {c.workflow_id: c for c in sorted((*run.broad, *own), key=score_of) if c.score is not None}
            return make_part(subtask, 1.0, list(best.values()), self._gate.min_match, run.level)
        if subtask and subtask.alternatives:
            candidates = run.broad = self._evidence.broad(run.task, (*pinned, *subtask.alternatives))
        favourite, others = (subtask.suggestion, subtask.alternatives) if subtask else (None, ())
        whole = Subtask(id="s1", text=run.task, rationale="The task has one part.", alternatives=others)
        ordered = sorted(candidates, key=lambda own: own.workflow_id != favourite)
        return make_part(whole, 1.0, ordered, self._gate.min_match, run.level)

    def _follow_only_part(self, run: Run) -> None:
        """A task with one part stays direct: that part's workflow is the direct one."""
        if not run.split:
            run.direct = next(iter(run.parts[0].candidates), None)

    def _composite_is_good(self, run: Run) -> bool:
        composite, gate = composite_score(run.parts), self._gate
        run.note(6, "Composite score", None, shown(composite, gate.tau.value))
        good = gate.good(composite)
        passed = good and gate.gains(composite, run.direct_score)
        detail = _against(composite, "τ_good", gate.tau) + (f"; {self._gain(run)}" if good else "")
        return run.note(7, "Is the composite good enough?", passed, detail)

    def _gain(self, run: Run) -> str:
        gain = composite_score(run.parts) - run.direct_score
        if gain <= TOLERANCE:
            return f"no gain over direct ({gain:+.2f})"
        return f"gain {_against(gain, 'ε', self._gate.epsilon)}"

    def _refine(self, run: Run, part: Part) -> None:
        subtask, workflow_id, before = part.subtask, str(part.workflow_id), composite_score(run.parts)
        with self._evidence.context.stage("refine", subtask=subtask.text, workflow=workflow_id) as span:
            steps = (
                self._evidence.steps(workflow_id, subtask.text) if self._has_leads(part) and not subtask.joined else ()
            )
            query = f"{subtask.text} {steps[0].text}" if steps else None
            others = self._evidence.others(run.task, subtask, query, workflow_id) if query else ()
            new: tuple[Part, ...] = ()
            if swap := score_of(best_of(others)) > part.score + TOLERANCE:
                known = {c.workflow_id: c for c in (*part.candidates, *others)}
                new = (make_part(subtask, part.share, list(known.values()), self._gate.min_match, part.level),)
            elif self._may_split(run, subtask):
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
        gate, name = self._gate, "Decide"
        if not any(part.matched for part in run.parts) and not (run.direct and gate.matches(run.direct_score)):
            run.note(9, name, None, f"No plan: nothing reaches the minimum match of {setting(gate.min_match.value)}")
            return "none"
        if not run.split:
            run.note(9, name, None, "Direct: the task has one part")
            return "direct"
        if len(self._pinned(run.level)) > 1:
            run.note(9, name, None, "Composite: several workflows are pinned")
            return "composite"
        if self._gate.gains(composite_score(run.parts), run.direct_score):
            run.note(9, name, None, f"Composite: {self._gain(run)}")
            return "composite"
        if any(c and gate.matches(score_of(c)) for c in (run.direct, *map(run.direct_on, run.unrefined))):
            run.note(9, name, None, f"Direct: {self._gain(run)}")
            return "direct"
        run.note(9, name, None, "Composite: the best single workflow matches neither the task nor a subtask")
        return "composite"


def _against(score: float, name: str, bar: Bar) -> str:
    return f"{shown(score, bar.value)} {'≥' if reaches(score, bar.value) else '<'} {name} {setting(bar.value)}"


def _summary(new: tuple[Part, ...], kept: bool) -> str:
    if not new:
        return "Neither its steps nor a further split led to anything better"
    found = f"Split again into {len(new)} parts" if len(new) > 1 else f"A step led to {new[0].candidates[0].title}"
    return found if kept else f"{found}, but the score did not rise"
