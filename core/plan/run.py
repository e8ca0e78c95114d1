"""The state of planning one task."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from core.plan.scoring import HOPELESS, Gate, candidate, composite_score, done_by, make_part, score_of
from core.plan.types import Candidate, Decision, GapCause, Part, PlanType, Refinement, Subtask


@dataclass
class Run:
    """At a `level` above 0, the task is a subtask of another run.

    `unrefined` has the parts before step 8. It is empty, like `parts`, if no model was asked to split the task.
    `limit` names what made the plan differ from the one that the nine steps chose, whose score is then the `ceiling`.
    `lost` has the best workflow of each part, by subtask id, that a ban or a filter took from it.
    """

    task: str
    level: int
    gate: Gate
    broad: tuple[Candidate, ...] = ()
    direct: Candidate | None = None
    asked: tuple[Subtask, ...] = ()
    unrefined: tuple[Part, ...] = ()
    parts: tuple[Part, ...] = ()
    refinements: list[Refinement] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    plan_type: PlanType = "none"
    limit: GapCause | None = None
    ceiling: float = 1.0
    lost: dict[str, Candidate] = field(default_factory=dict)
    dropped: dict[str, GapCause] = field(default_factory=dict)
    cheapest_full: "Run | None" = None
    notices: list[str] = field(default_factory=list)

    @property
    def split(self) -> bool:
        return len(self.parts) > 1

    @property
    def direct_score(self) -> float:
        return score_of(self.direct)

    @property
    def score(self) -> float:
        """The chosen plan's, before the ceiling."""
        return self.direct_score if self.plan_type == "direct" else composite_score(self.parts)

    def direct_on(self, part: Part) -> Candidate | None:
        """The direct workflow as it was judged for one subtask."""
        return candidate(part.candidates, self.direct.workflow_id) if self.direct else None

    def direct_parts(self) -> list[Part]:
        """The subtasks as one run of the direct workflow would do them. Refinement has no say in what that covers."""
        assert self.direct
        if self.split:
            return one_run(self.direct, self.unrefined, self.gate)
        whole = self.parts[0].subtask if self.parts else Subtask(id="s1", text=self.task)
        return [done_by(make_part(whole, 1, (), self.gate.min_match, 0), self.direct)]

    def outcome(self) -> Hashable:
        """Two runs with the same outcome have the same workflows do the same parts."""
        parts = self.direct_parts() if self.plan_type == "direct" else self.parts if self.plan_type != "none" else ()
        return self.plan_type, *((part.subtask.id, part.workflow_id) for part in parts if part.matched)

    def judged(self) -> list[Candidate]:
        """Each judged workflow at its best, best first. Among the hopeless, the one that search put nearest leads."""
        seen = [c for c in (*self.broad, *(c for part in self.parts for c in part.candidates)) if c.score is not None]
        best: dict[str, Candidate] = {}
        for own in sorted(seen, key=lambda c: (-max(score_of(c), HOPELESS), -c.hit.score)):
            best.setdefault(own.workflow_id, own)
        return list(best.values())

    def note(self, step: int, name: str, passed: bool | None, detail: str) -> bool:
        self.decisions.append(Decision(step=step, name=name, passed=passed, detail=detail))
        return bool(passed)

    def end(self, plan_type: PlanType) -> "Run":
        self.plan_type = plan_type
        return self


def one_run(whole: Candidate, parts: Sequence[Part], gate: Gate) -> list[Part]:
    """One run does each part that it matches, but for repeats. If it matches none, it does the one it suits best."""
    own = [candidate(part.candidates, whole.workflow_id) for part in parts]
    done: list[int] = []
    for at, part in enumerate(parts):
        if own[at] and not (part.subtask.again and done) and gate.matches(score_of(own[at])):
            done.append(at)
    done = done or [max(range(len(parts)), key=lambda at: score_of(own[at]))]
    return [done_by(part, (own[at] or whole) if at in done else None) for at, part in enumerate(parts)]
