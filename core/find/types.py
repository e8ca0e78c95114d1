"""What goes into the find pipeline, what passes between its stages, and what comes out."""

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from core.records.tool import Tool
from core.results import Frozen, Result
from core.settings import RerankerName

Goal = Literal["find", "compare", "recommend", "explore", "analyze"]
Outcome = Literal["found", "blocked", "unknown_tool", "off_topic"]
SourceKind = Literal[
    "hybrid", "paraphrase", "lexical", "reference", "neighbours", "feedback", "examples", "metadata", "named"
]
MAX_PHRASE_CHARS = 200
ShortText = Annotated[str, Field(max_length=MAX_PHRASE_CHARS)]
Phrases = Annotated[tuple[ShortText, ...], Field(max_length=30)]


class Edit(Frozen):
    """The chip with this `label` is replaced by what `text` says. With no text it is removed; with no label, added."""

    label: str = ""
    text: str = Field(default="", max_length=MAX_PHRASE_CHARS)


class FindOptions(Frozen):
    """`require` holds standing preferences in plain words, such as "linux" or "under $20". They join the request's
    own. `drop` holds the labels of chips to leave out of the intent, and `edits` are then applied in order.

    `read_as` says what phrases of the request mean, in words such as "cheaper"; an empty text says that one is no
    requirement. `on_topic` skips the check of whether the request is about the catalogue's tools.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    top_k: int = Field(default=10, ge=1, le=50)
    max_cycles: int = Field(default=3, ge=1, le=5)
    time_budget_ms: int = Field(default=30_000, ge=0, le=600_000)
    quality_threshold: float = Field(default=0.85, ge=0, le=1)
    dense_weight: float = Field(default=0.7, ge=0, le=1)
    fusion: Literal["weighted", "rrf"] = "weighted"
    reranker: RerankerName = "features"
    require: Phrases = ()
    drop: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = Field(default=(), max_length=30)
    read_as: dict[ShortText, ShortText] = Field(default_factory=dict, max_length=30)
    on_topic: bool = False


class Condition(Frozen):
    """A test of one field: it has one of `values`, or lies within the bounds. `strict` leaves the bounds out.

    Beside a record's own fields there are `cost`, `plan_price`, `plan_name` and `pricing` (see `constraints`).
    """

    field: str
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    strict: bool = False
    since: date | None = None
    until: date | None = None
    negated: bool = False


class Relative(Frozen):
    """A price bound that comes from another tool's price, times `share`."""

    tool_id: str
    way: Literal["cheaper", "dearer", "same"] = "cheaper"
    share: float = 1.0


class Constraint(Frozen):
    """Met when any of its conditions is. A soft one is a preference, which a later round may loosen."""

    label: str
    any_of: tuple[Condition, ...] = Field(min_length=1)
    hard: bool = True
    relative: Relative | None = None


class Named(Frozen):
    """A tool that the request names. `typed` differs from `name` after an alias or a typo."""

    id: str
    name: str
    typed: str
    certainty: float = 1.0


class UnknownName(Frozen):
    typed: str
    suggestions: tuple[str, ...] = ()

    def replaced_in(self, request: str, name: str) -> str:
        return re.sub(r"\W?".join(map(re.escape, self.typed.split())), lambda _: name, request, flags=re.IGNORECASE)


class Phrase(Frozen):
    """Words of the request that the grammar doesn't know. `read_as` is None where they set no constraint.

    `choices` are what they may mean. Any of them can be passed in `FindOptions.read_as`.
    """

    text: str
    read_as: str | None = None
    choices: tuple[str, ...] = ()
    taught: bool = False


class Chip(Frozen):
    """A part of the intent that can be dropped by its label."""

    kind: Literal["tool", "constraint", "preference", "feature", "category"]
    label: str


class Intent(Frozen):
    """`topic` is the request less its constraints and names. `unapplied` says which filters can't be tested.

    `required` gives, for each chip that came from `FindOptions.require`, the phrase that it came from.
    """

    goal: Goal = "find"
    topic: str = ""
    paraphrases: tuple[str, ...] = ()
    comparison: Literal["similar_to", "alternative_to", "vs"] | None = None
    tools: tuple[Named, ...] = ()
    unknown_names: tuple[UnknownName, ...] = ()
    features: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    cheapest_first: bool = False
    limit: int | None = None
    unapplied: tuple[str, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    required: dict[str, str] = Field(default_factory=dict)
    about_tools: bool = True
    confidence: float = Field(default=1.0, ge=0, le=1)

    @property
    def about_named(self) -> bool:
        """The named tools are the results, not references to find others by."""
        return self.goal in ("compare", "analyze")

    @property
    def chips(self) -> list[Chip]:
        return [
            *(Chip(kind="tool", label=t.name if self.about_named else f"like {t.name}") for t in self.tools),
            *(Chip(kind="constraint" if c.hard else "preference", label=c.label) for c in self.constraints),
            *(Chip(kind="category", label=category) for category in self.categories),
            *(Chip(kind="feature", label=feature) for feature in self.features),
        ]


class Source(Frozen):
    """One ranked list to fetch. `query` is a text, or for the kinds that start from tools, their names."""

    kind: SourceKind
    query: str = ""
    tool_ids: tuple[str, ...] = ()


class RetrievalPlan(Frozen):
    strategy: Literal["hybrid", "multi-vector", "lexical", "metadata only", "neighbours"]
    sources: tuple[Source, ...]
    depth: int = Field(gt=0)
    loosened: tuple[str, ...] = ()


class FilterCount(Frozen):
    """Filters apply in turn. Of those `removed`, `unknown` went only because the record doesn't say."""

    label: str
    hard: bool
    removed: int
    unknown: int
    left: int


class Difference(Frozen):
    """Against the reference tool. `price` is in dollars a month, and None if either price is unknown."""

    reference: str
    price: float | None
    shared: tuple[str, ...]
    extra: tuple[str, ...]
    unlisted: tuple[str, ...]


class Match(Frozen):
    """A ranked tool. `score` estimates the chance that it is relevant; `signals` are the reranker's inputs."""

    id: str
    rank: int
    score: float
    tool: Tool
    source_ranks: dict[str, int] = Field(default_factory=dict)
    fused_rank: int | None = None
    signals: dict[str, float] = Field(default_factory=dict)
    features: tuple[str, ...] = ()
    snippet: str = ""
    difference: Difference | None = None


class Offer(Frozen):
    """The nearest tools if the constraints with these labels were dropped. They are never among the results."""

    without: tuple[str, ...]
    tools: tuple[Tool, ...]


class Citation(Frozen):
    """What `[number]` in the answer stands for."""

    number: int
    tool: Tool


class Claim(Frozen):
    kind: Literal["tool", "price", "licence", "platform"]
    subject: str
    stated: str
    recorded: str
    supported: bool


class Quality(Frozen):
    relevance: float = Field(ge=0, le=1)
    factuality: float = Field(ge=0, le=1)
    coverage: float = Field(ge=0, le=1)
    score: float = Field(ge=0, le=1)


class Round(Frozen):
    """One pass of retrieval, answer and check. `change` is what it did differently; `decision` is what followed."""

    number: int
    change: str
    plan: RetrievalPlan
    result_ids: tuple[str, ...]
    quality: Quality
    failed_claims: tuple[Claim, ...] = ()
    decision: str = ""
    kept: bool = False


class Found(Result):
    """`references` are the records of the tools that the request names.

    `nearest` are tools to pick from, where the request is declined as off topic.
    A second line of `answer`, if it has one, says how the request was read and what could not be applied.
    """

    pipeline: Literal["find"] = "find"
    options: FindOptions
    outcome: Outcome
    intent: Intent
    results: tuple[Match, ...] = ()
    references: tuple[Tool, ...] = ()
    citations: tuple[Citation, ...] = ()
    offers: tuple[Offer, ...] = ()
    filters: tuple[FilterCount, ...] = ()
    claims: tuple[Claim, ...] = ()
    rounds: tuple[Round, ...] = ()
    nearest: tuple[Tool, ...] = ()
