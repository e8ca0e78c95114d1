"""What goes into the plan pipeline and what comes out."""

from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from core.language.cost_units import TOKENS
from core.results import Frozen, Result
from core.retrieval.fusion import Hit

PlanType = Literal["direct", "composite", "none"]
GapCause = Literal["no_match", "simpler", "ruled_out", "budget", "edit"]
Cost = int | float | None
MAX_SUBTASKS = 32
MAX_DEPTH = 5


class Strict(Frozen):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Subtask(Strict):
    """A part of a task. Weights are relative; `depends_on` holds other subtasks' ids.

    `again` marks a part that asks for a fresh run on other inputs, so that it never merges with an earlier one.
    `suggestion` is the workflow that the decomposer had in mind: it is judged beside the search's top hits.
    `alternatives` are other workflows that the judge should see, such as a cheaper twin of the suggestion.
    `merged` has the ids of the subtasks that were merged into it.
    `joined` marks one that is known to hold several requests, and so waits to be split one level deeper.
    `implied` marks a step that the request doesn't name: one of a goal's, or one that supplies another's input.
    """

    id: str
    text: str = Field(min_length=1)
    task_type: str | None = None
    weight: float = Field(default=1.0, gt=0, le=1e9)
    rationale: str = ""
    depends_on: tuple[str, ...] = ()
    again: bool = False
    suggestion: str | None = None
    alternatives: tuple[str, ...] = ()
    merged: tuple[str, ...] = ()
    joined: bool = False
    implied: bool = False


class PlanFilters(Strict):
    """They hold for every search of a run. A workflow must have all of `tags`."""

    task_type: str | None = None
    state: str | None = None
    year: int | None = None
    tags: tuple[str, ...] = ()
    min_rating: float | None = None


class Swap(Strict):
    """This workflow does this subtask. With no subtask it does the whole task; with no workflow, nothing does."""

    subtask_id: str | None = None
    workflow_id: str | None = None


class Change(Strict):
    """One edit to the subtasks with these ids. A merged subtask is named by the ids of all that it holds."""

    kind: Literal["reword", "reweight", "merge", "drop"]
    ids: tuple[str, ...] = Field(min_length=1)
    text: str = ""
    weight: float = Field(default=1.0, gt=0, le=1e9)


class Edits(Strict):
    """A what-if. A pinned workflow is in the plan, and a banned one never.

    `subtasks` stand in for the decomposition. The `changes` to them are kept apart, so that each can be taken back.
    """

    subtasks: tuple[Subtask, ...] | None = None
    changes: tuple[Change, ...] = ()
    pinned: tuple[str, ...] = ()
    banned: tuple[str, ...] = ()
    swaps: tuple[Swap, ...] = ()

    @field_validator("pinned", "banned")
    @classmethod
    def _once_each(cls, ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(ids))


class PlanOptions(Strict):
    tau: float = Field(default=0.85, ge=0, le=1)
    epsilon: float = Field(default=0.1, ge=0, le=1)
    max_depth: int = Field(default=2, ge=0, le=MAX_DEPTH)
    min_match: float = Field(default=0.4, ge=0, le=1)
    dense_weight: float = Field(default=0.7, ge=0, le=1)
    fusion: Literal["weighted", "rrf"] = "weighted"
    max_subtasks: int = Field(default=8, ge=2, le=MAX_SUBTASKS)
    implied_steps: bool = True
    budget: float | None = Field(default=None, ge=0)
    prefer: Literal["best", "cheapest"] = "best"
    filters: PlanFilters = PlanFilters()
    edits: Edits = Edits()


class Candidate(Frozen):
    """A search hit. `score` is the judge's, or None where it was not among those judged."""

    workflow_id: str
    title: str
    hit: Hit
    score: float | None = None
    reason: str = ""
    download_cost: Cost = None
    execution_cost: Cost = None


class Part(Frozen):
    """A subtask with its judged candidates, best first. `share` is its weight over all parts' weights.

    `workflow_id` and `score` are the best candidate's, even where that is too weak to be `matched`. A pin, a swap
    or the price may put another candidate first. `split_from` is the text of the subtask that it was a part of.
    """

    subtask: Subtask
    share: float
    candidates: tuple[Candidate, ...]
    workflow_id: str | None
    score: float
    matched: bool
    level: int = 0
    split_from: str | None = None


class StepHit(Frozen):
    node_id: str
    text: str
    score: float


class Refinement(Frozen):
    """One round of step 8. `kept` says what changed the plan: the refined search, a recursive split, or nothing."""

    round: int
    subtask: Subtask
    workflow_before: str | None
    steps: tuple[StepHit, ...]
    refined_query: str | None
    candidates: tuple[Candidate, ...]
    split: tuple[Part, ...]
    kept: Literal["steps", "split", "nothing"]
    workflows_after: tuple[str, ...]
    score_before: float
    score_after: float
    composite_before: float
    composite_after: float
    summary: str


class PlanNode(Frozen):
    """One run of a workflow. `confidence` is the probability that it belongs in the plan."""

    id: str
    workflow_id: str
    title: str
    subtask: str
    subtask_ids: tuple[str, ...]
    weight: float
    confidence: float
    reason: str
    depends_on: tuple[str, ...]
    children: tuple[str, ...]
    download_cost: Cost
    execution_cost: Cost
    implied: bool = False


class Pricing(Frozen):
    """A total is None where a cost that it needs is unknown. All are in `unit`, even `total_cost_tokens`."""

    total_download_cost: Cost
    total_execution_cost: Cost
    total_cost_tokens: Cost
    saved_download_cost: Cost
    unit: str = TOKENS


class Gap(Frozen):
    """Why a subtask is left undone. With "simpler", τ_good or ε preferred one workflow to a plan that does it."""

    subtask_id: str
    cause: GapCause
    reason: str


class Alternative(Frozen):
    """The direct or the composite way to do the task, as a priced DAG. `stages` can each run in parallel.

    `coverage` is "unknown" where no model has been asked to split the task.
    """

    plan_type: PlanType
    overall_score: float
    coverage: str
    nodes: tuple[PlanNode, ...]
    roots: tuple[str, ...]
    execution_order: tuple[str, ...]
    stages: tuple[tuple[str, ...], ...]
    pricing: Pricing
    undone: tuple[Subtask, ...]
    gaps: tuple[Gap, ...] = ()


class Decision(Frozen):
    """A step of the algorithm that this run took. `passed` is None for a step that is not a test."""

    step: int
    name: str
    passed: bool | None
    detail: str


class Region(Frozen):
    """The run is the same for every τ_good in (tau_low, tau_high] and ε in (epsilon_low, epsilon_high].

    An open side is -1 or 2.
    """

    tau_low: float
    tau_high: float
    epsilon_low: float
    epsilon_high: float

    def holds(self, tau: float, epsilon: float) -> bool:
        return self.tau_low < tau <= self.tau_high and self.epsilon_low < epsilon <= self.epsilon_high


class Suggestion(Frozen):
    """A workflow that is likely, though it doesn't reach the minimum match."""

    workflow_id: str
    title: str
    score: float
    reason: str


class Plan(Result, Alternative):
    """The chosen alternative, with all that led to it. `answer` is the verdict and `margin` the nearest edge.

    `asked` has the task's parts as they were first read, which no slider, filter, ban, pin or budget changes.
    `cheapest_full` is the cheapest plan that does all that can be done, where the budget doesn't buy that.
    """

    pipeline: Literal["plan"] = "plan"
    options: PlanOptions
    below_threshold: bool
    margin: str
    direct: Alternative | None
    composite: Alternative | None
    runner_up: PlanType | None
    ranking: tuple[str, ...]
    broad: tuple[Candidate, ...]
    nearest_misses: tuple[Candidate, ...]
    parts: tuple[Part, ...]
    refinements: tuple[Refinement, ...]
    decisions: tuple[Decision, ...]
    region: Region
    suggestions: tuple[Suggestion, ...] = ()
    asked: tuple[Subtask, ...] = ()
    cheapest_full: Alternative | None = None


class Offer(Frozen):
    """Another way to do the task, and the edits that take it. `price` is None if unknown."""

    titles: tuple[str, ...]
    score: float
    price: Cost
    undone: int
    edits: Edits
    chosen: bool = False
    over_budget: bool = False


class Breakpoints(Frozen):
    """Where on one slider the plan changes: each value gives another plan than the position below it.

    `unexplored` has the ranges of positions that would need a call to the model.
    """

    values: tuple[float, ...] = ()
    unexplored: tuple[tuple[float, float], ...] = ()


class Cell(Frozen):
    """A rectangle of the τ_good × ε plane, and the plan that every setting in it gives."""

    region: Region
    plan: Alternative


class DecisionMap(Frozen):
    """The cells don't overlap. They cover the plane unless `calls_needed` model calls have yet to be allowed."""

    query: str
    cells: tuple[Cell, ...]
    calls_needed: int = 0
    calls_made: int = 0
    tokens: int = 0
    notices: tuple[str, ...] = ()

    def at(self, tau: float, epsilon: float) -> Alternative | None:
        return next((cell.plan for cell in self.cells if cell.region.holds(tau, epsilon)), None)


class Standing(Frozen):
    """How one workflow fared for the whole task or for one subtask. Ranks are None outside the search pool."""

    text: str
    rank: int | None
    dense_rank: int | None
    lexical_rank: int | None
    score: float | None
    winner: str | None
    winner_score: float | None


class WhyNot(Frozen):
    workflow_id: str
    title: str
    lost_at: Literal["chosen", "filter", "search", "rank", "judge", "threshold"]
    explanation: str
    standings: tuple[Standing, ...]
