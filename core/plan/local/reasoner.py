"""The local judge and decomposer. Both answer from one analysis of the task."""

import math
from collections.abc import Sequence
from statistics import fmean

from core.calibration import calibration_for
from core.context import Context
from core.plan.local.analysis import Analysis, analyse
from core.plan.local.joining import keep_a_list_whole, within_limit
from core.plan.local.models import Models
from core.plan.local.needs import RUNNER_UP, Need
from core.plan.local.profile import Profile
from core.plan.local.scope import place_or_year_clash, same_place
from core.plan.local.selection import LIKELY, SURE
from core.plan.reasoner import Judgement, Question
from core.plan.types import Subtask
from core.records.workflow import Workflow
from core.retrieval.fusion import Fusion
from core.store.filters import Filter
from core.text import terms

IMPLIED_WEIGHT = 0.5  # Beside a step that was asked for.
# No labelled set says when a step does a subtask, so these are set by eye: a step is never a sure match.
STEP_SLOPE, STEP_CEILING, STEP_FLOOR = 14.0, 0.85, 0.2
STEP_BESIDE_WORKFLOW = 0.8  # Where a workflow is made for the job, one step of another does less of it.


class LocalReasoner:
    """A task is read against the whole catalogue, so that no filter changes what it asks for."""

    def __init__(self, context: Context, filters: tuple[Filter, ...] = (), implied_steps: bool = True) -> None:
        self.identity = ("local", filters, implied_steps)
        self._context = context
        self._searcher = context.searcher
        self._filters = filters
        self._implied_steps = implied_steps
        self._calibration = calibration_for(context.searcher.embedder.name)

    def shortlist(self, task: str) -> Sequence[str]:
        if not self._calibration.is_for(model := self._searcher.embedder.name):
            self._context.notice(
                f"The local judge's scores are not calibrated for {model}: they were fitted on "
                f"{self._calibration.model}. Tune τ_good and the minimum match on labelled queries."
            )
        analysis = self._analysis(task)
        for notice in analysis.notices:
            self._context.notice(notice)
        passing = self._passing(analysis.shortlist)
        return [id for id in analysis.shortlist if id in passing]

    def may_split(self, task: str, subtask: Subtask) -> bool:
        """Every phrase of a need was weighed in its context. Read alone, it would only draw in near twins."""
        return _need_for(self._analysis(task), subtask.text, subtask.suggestion) is None

    def judge(self, task: str, questions: Sequence[Question]) -> Sequence[Judgement]:
        analysis, answers = self._analysis(task), []
        profiles = self._searcher.records([question.workflow_id for question in questions], Profile.from_document)
        for question, profile in zip(questions, profiles, strict=True):
            if need := _need_for(analysis, question.text, question.suggestion):
                answers.append(self._judge_need(analysis, need, profile))
            else:  # A subtask of someone else's wording has its other steps beside it.
                answers.append(self._judge_whole(self._analysis(question.text, question.text == task), profile))
        return [Judgement(round(answer.score, 4), answer.reason) for answer in answers]

    def decompose(self, task: str, hits: Sequence[Workflow], limit: int) -> Sequence[Subtask]:
        needs = self._analysis(task).needs
        total = sum(map(_weight, needs))
        subtasks = tuple(
            Subtask(
                id=f"s{index + 1}",
                text=need.text,
                task_type=need.task_type,
                weight=_weight(need) / total,
                rationale=need.rationale,
                depends_on=tuple(f"s{parent + 1}" for parent in need.depends_on),
                again=need.again,
                suggestion=need.workflow_id,
                alternatives=need.equivalents + need.siblings,
                implied=need.implied,
            )
            for index, need in enumerate(needs)
        )
        return within_limit(keep_a_list_whole(subtasks, needs), limit)

    def _analysis(self, task: str, with_implied: bool = True) -> Analysis:
        implied = self._implied_steps and with_implied

        def make() -> Analysis:
            with self._context.tracer.span("read request", text=task) as span:
                analysis = analyse(task, self._searcher, Models.of(self._searcher.embedder.name), implied)
                span.outputs = {"parts": len(analysis.needs), "workflows": len(analysis.shortlist)}
                return analysis

        return self._searcher.remember(("analysis", implied), task, make)[0]

    def _passing(self, ids: Sequence[str]) -> frozenset[str]:
        if not self._filters:
            return frozenset(ids)
        filters = (Filter("id", frozenset(ids)), *self._filters)
        return self._searcher.remember("passing", filters, lambda: frozenset(self._searcher.index.ids(filters)))[0]

    def _judge_whole(self, analysis: Analysis, profile: Profile) -> Judgement:
        """The weighted mean over the parts, of which one run can't do those that ask for another."""
        parts = [(need, self._judge_need(analysis, need, profile)) for need in analysis.needs]
        if len(parts) == 1:
            return parts[0][1]
        scores = [0.0 if need.again else said.score for need, said in parts]
        mean = fmean(scores, [_weight(need) for need in analysis.needs])
        done = [f"“{need.text}”" for (need, _), score in zip(parts, scores, strict=True) if score >= LIKELY]
        if not done:
            return Judgement(mean, f"Does none of the {len(parts)} parts.")
        return Judgement(mean, f"Does {len(done)} of {len(parts)} parts: {', '.join(done)}.")

    def _judge_need(self, analysis: Analysis, need: Need, profile: Profile) -> Judgement:
        score, clash = need.scores.get(profile.id, 0.0), place_or_year_clash(profile.scope, need.scope)
        reason = need.reasons.get(profile.id) or clash or "It is not among the workflows nearest to this request."
        if self._stands_in(need, profile):
            return Judgement(RUNNER_UP * need.best, "It does the same kind of job as the best match, which is barred.")
        open_to_steps = profile.step_terms and profile.id not in analysis.barred and not (clash or need.settled)
        by_steps = self._judge_steps(analysis, need, profile) if open_to_steps else None
        return by_steps if by_steps and by_steps.score > max(score, STEP_FLOOR) else Judgement(score, reason)

    def _stands_in(self, need: Need, profile: Profile) -> bool:
        """A sibling for a place that the request doesn't name will do only if a filter names it."""
        if not self._filters or profile.id not in need.siblings or self._passing([str(need.workflow_id)]):
            return False
        by_state = any(own.field == "state" for own in self._filters)
        unnamed = profile.title_products.keys() - need.scope.words
        return not unnamed and (by_state or not profile.scope.places or same_place(profile.scope, need.scope))

    def _judge_steps(self, analysis: Analysis, need: Need, profile: Profile) -> Judgement | None:
        """A run that happens anyway needs one step that does the job. Any other workflow must be about it, in two."""
        in_plan = any(other.workflow_id == profile.id for other in analysis.needs)
        placed = bool(need.scope.places or profile.scope.places)
        elsewhere = placed and not same_place(profile.scope, need.scope)  # Steps don't say where they apply.
        if need.workflow_id == profile.id or need.implied or (not in_plan and (need.best >= SURE or elsewhere)):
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


def _need_for(analysis: Analysis, text: str, suggestion: str | None) -> Need | None:
    return next((n for n in analysis.needs if n.workflow_id == suggestion and n.text == text), None)


def _weight(need: Need) -> float:
    return IMPLIED_WEIGHT if need.implied else 1
