"""The local judge and decomposer. Both answer from one reading of the task."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from core.calibration import calibration_for
from core.context import Context
from core.plan.edits import merge_subtasks
from core.plan.local.picking import LIKELY, UNLIKELY, Picker
from core.plan.local.profile import Profile
from core.plan.local.reading import Need, Reading, read
from core.plan.local.scene import survey
from core.plan.local.setting import agrees, conflict
from core.plan.local.weights import Weights
from core.plan.reasoner import Judgement, Question
from core.plan.types import Subtask
from core.records.workflow import Workflow
from core.retrieval.fusion import Fusion
from core.store.filters import Filter
from core.text import terms

CONFLICT = 0.05  # What is left of a score when the place or the year is another.
# No labelled set says when a step does a subtask, so these are set by eye: a step is never a sure match.
STEP_SLOPE, STEP_CEILING = 14.0, 0.85
STEP_BESIDE_WORKFLOW = 0.8  # Where a workflow is made for the job, one step of another does less of it.
SURE = 0.7


class LocalReasoner:
    def __init__(self, context: Context, filters: tuple[Filter, ...]) -> None:
        self.identity = ("local", filters)
        self._context = context
        self._searcher = context.searcher
        self._filters = filters
        self._calibration = calibration_for(context.searcher.embedder.name)

    def shortlist(self, task: str) -> Sequence[str]:
        if not self._calibration.is_for(model := self._searcher.embedder.name):
            self._context.notice(
                f"The local judge's scores are not calibrated for {model}: they were fitted on "
                f"{self._calibration.model}. Tune τ_good and the minimum match on labelled queries."
            )
        reading = self._reading(task)
        for notice in reading.notices:
            self._context.notice(notice)
        return reading.shortlist

    def may_split(self, task: str, subtask: Subtask) -> bool:
        """Every stretch of a need was weighed in its context. Read alone, it would only draw in near twins."""
        return _need_for(self._reading(task), subtask.text, subtask.suggestion) is None

    def judge(self, task: str, questions: Sequence[Question]) -> Sequence[Judgement]:
        reading, answers = self._reading(task), []
        profiles = self._searcher.records([question.workflow_id for question in questions], Profile.from_document)
        for question, profile in zip(questions, profiles, strict=True):
            if need := _need_for(reading, question.text, question.suggestion):
                answers.append(self._judge_need(reading, need, profile))
            else:
                answers.append(self._judge_whole(self._reading(question.text), profile))
        return [Judgement(round(answer.score, 4), answer.reason) for answer in answers]

    def decompose(self, task: str, hits: Sequence[Workflow], limit: int) -> Sequence[Subtask]:
        needs = self._reading(task).needs
        subtasks = tuple(
            Subtask(
                id=f"s{index + 1}",
                text=need.text,
                weight=1 / len(needs),
                rationale=_rationale(need),
                depends_on=tuple(f"s{parent + 1}" for parent in need.depends_on),
                again=need.again,
                suggestion=need.workflow_id,
            )
            for index, need in enumerate(needs)
        )
        subtasks = _keep_a_list_whole(subtasks, needs)
        if len(distinct := [subtask for subtask in subtasks if not subtask.again]) > limit:
            size = len(distinct) - limit + 1
            runs = (distinct[start : start + size] for start in reversed(range(limit)))
            rest = min(runs, key=lambda run: _edges_gained(subtasks, run))
            return _join(subtasks, rest, "; ".join(s.text for s in rest), f"The {len(rest)} parts beyond the bound.")
        return subtasks

    def _reading(self, task: str) -> Reading:
        def make() -> Reading:
            with self._context.tracer.span("read request", text=task) as span:
                scene = survey(task, self._searcher, self._filters)
                span.outputs = {"stretches": len(scene.stretches), "workflows": len(scene.profiles)}
                weights = Weights(**self._calibration.plan)
                return read(Picker(scene, weights.fit), weights) if scene.profiles else Reading({}, (), (), ())

        return self._searcher.remember(("reading", self._filters), task, make)[0]

    def _judge_whole(self, reading: Reading, profile: Profile) -> Judgement:
        """The mean over the parts, of which one run can't do those that ask for another."""
        parts = [(need, self._judge_need(reading, need, profile)) for need in reading.needs]
        if len(parts) == 1:
            return parts[0][1]
        scores = [0.0 if need.again else said.score for need, said in parts]
        done = [f"“{need.text}”" for (need, _), score in zip(parts, scores, strict=True) if score >= LIKELY]
        if not done:
            return Judgement(fmean(scores), f"Does none of the {len(parts)} parts.")
        return Judgement(fmean(scores), f"Does {len(done)} of {len(parts)} parts: {', '.join(done)}.")

    def _judge_need(self, reading: Reading, need: Need, profile: Profile) -> Judgement:
        column = reading.ids.get(profile.id)
        own = Judgement(0.0, "It is not among the workflows nearest to this request.")
        if column is not None:
            own = Judgement(float(need.probability[column]), _evidence(need, column))
        if clash := conflict(profile.setting, need.setting):
            return Judgement(own.score * CONFLICT, clash)
        by_steps = self._judge_steps(reading, need, profile) if profile.step_terms else None
        return by_steps if by_steps and by_steps.score > max(own.score, UNLIKELY) else own

    def _judge_steps(self, reading: Reading, need: Need, profile: Profile) -> Judgement | None:
        """A run that happens anyway needs one step that does the job. Any other workflow must be about it, in two."""
        in_plan = any(other.workflow_id == profile.id and other.best >= LIKELY for other in reading.needs)
        placed = bool(need.setting.places or profile.setting.places)
        elsewhere = placed and not agrees(profile.setting, need.setting)  # Steps don't say where they apply.
        if need.workflow_id == profile.id or (not in_plan and (need.best >= SURE or elsewhere)):
            return None
        steps = self._searcher.search_children(profile.id, need.searched, 1 if in_plan else 2, Fusion(dense_weight=1))
        cosine, step = fmean(hit.cosine for hit, _ in steps), steps[0][1].payload["title"].rstrip(".")
        if self._only_consumes(need, profile, step):
            return None
        score = STEP_CEILING / (1 + math.exp(STEP_SLOPE * (self._calibration.cosines.step_match - cosine)))
        score *= STEP_BESIDE_WORKFLOW * need.best if in_plan and need.best >= LIKELY else 1
        return Judgement(score, f"Its nearest step is “{step}” (similarity {cosine:.2f}).")

    def _only_consumes(self, need: Need, profile: Profile, step: str) -> bool:
        """“Collect the sales forecast” forecasts nothing, in a workflow that takes a forecast as its input."""
        if need.workflow_id is None or set(terms(step)[:1]) & set(terms(need.searched)):
            return False
        (maker,) = self._searcher.records([need.workflow_id], Profile.from_document)
        return bool(set(maker.outputs) & set(profile.inputs))


def _need_for(reading: Reading, text: str, suggestion: str | None) -> Need | None:
    return next((n for n in reading.needs if n.workflow_id == suggestion and n.text == text), None)


def _keep_a_list_whole(subtasks: tuple[Subtask, ...], needs: Sequence[Need]) -> tuple[Subtask, ...]:
    """A short task splits by clause first. A clause that lists several things splits one level deeper."""
    lists = Counter(need.listed_in for need in needs if need.listed_in)
    if len(lists) != 1:
        return subtasks
    clause, size = lists.most_common(1)[0]
    items = [(subtask, need) for subtask, need in zip(subtasks, needs, strict=True) if need.listed_in == clause]
    if size < 2 or len(needs) - size != 1 or any(need.best < SURE or need.again for _, need in items):
        return subtasks
    other = next(subtask for subtask, need in zip(subtasks, needs, strict=True) if need.listed_in != clause)
    if len({(item.depends_on, item.id in other.depends_on) for item, _ in items}) > 1:
        return subtasks  # The parts of a split inherit one set of edges.
    return _join(subtasks, [subtask for subtask, _ in items], clause, f"One clause that lists {size} things.")


def _edges_gained(subtasks: Sequence[Subtask], group: Sequence[Subtask]) -> int:
    """How many edges the group would gain by being joined and split again, as the parts inherit one set of edges."""
    inside = {subtask.id for subtask in group}
    outer = [
        (parent, child.id)
        for child in subtasks
        for parent in child.depends_on
        if (parent in inside) != (child.id in inside)
    ]
    neighbours = {end for edge in outer for end in edge} - inside
    return len(neighbours) * len(group) - len(outer)


def _join(subtasks: Sequence[Subtask], group: Sequence[Subtask], text: str, rationale: str) -> tuple[Subtask, ...]:
    merged, whole = (
        merge_subtasks(subtasks, [s.id for s in group]),
        {"text": text, "rationale": rationale, "joined": True},
    )
    return tuple(s.model_copy(update=whole) if s.id == group[0].id else s for s in merged)


def _evidence(need: Need, column: int) -> str:
    matched = [f"“{word}”" for word in need.matched_words(column)[:4]]
    said = f"Matches {', '.join(matched)}" if matched else "No word in common"
    others = [cosine for other, cosine in enumerate(need.cosine.tolist()) if other != column]
    rival = f", against {max(others):.2f} for the nearest other" if others else ""
    return f"{said}; similarity {need.cosine[column]:.2f}{rival}."


def _rationale(need: Need) -> str:
    if need.again:
        return "The same work again, on other inputs."
    if need.workflow_id is None:
        return "A request that no workflow of the other parts covers."
    return (
        "An item of a list, with a workflow of its own." if need.listed_in else "A request with a workflow of its own."
    )
