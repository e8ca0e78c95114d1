"""What ask takes and gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ConfigDict, Field, field_validator

from core.ask.query import Query
from core.errors import InputError
from core.results import Frozen, Result

Route = Literal["aggregation", "attribute", "relationship", "generated", "out_of_scope"]
Status = Literal["answered", "described", "not_found", "not_understood", "ambiguous", "out_of_scope"]
AnswerValue = int | float | str | list[str] | None
Cell = int | float | str | None


class AskOptions(Frozen):
    """`entity_types` and `domains` limit what a question can be about. The numbers never change a value."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    hops: int = Field(default=2, ge=0, le=2)
    top_k: int = Field(default=10, ge=1, le=100)
    dense_weight: float = Field(default=0.7, ge=0, le=1)
    fusion: Literal["weighted", "rrf"] = "weighted"
    entity_types: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    picks: tuple[tuple[str, str], ...] = ()
    """What phrases mean in this question alone, as a `Choice` gives them."""

    @field_validator("picks", mode="before")
    @classmethod
    def _as_pairs(cls, picks: object) -> object:
        return tuple(picks.items()) if isinstance(picks, Mapping) else picks


class Choice(Frozen):
    """A way to read the question. `label` says what sets it apart, and `understood` is its whole query in words."""

    label: str
    understood: str
    picks: dict[str, str]


class Node(Frozen):
    """`noun` is what people call its type. `hop` is 0 for a seed."""

    id: str
    type: str
    noun: str
    label: str
    hop: int = 0
    summary: str = ""


class Subgraph(Frozen):
    """The part of a walk that is drawn. Edges are (source, type, target); `left_out` counts the other nodes."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[tuple[str, str, str], ...] = ()
    left_out: int = 0


class Line(Frozen):
    """A series thinned for drawing, with its extremes kept. A value of None is a gap."""

    name: str
    at: tuple[float | str, ...]
    values: tuple[float | None, ...]


class Plot(Frozen):
    axis: Literal["depth", "time", "index"]
    axis_title: str
    value_title: str
    lines: tuple[Line, ...]
    marked: tuple[tuple[float | str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Group:
    key: str
    value: float
    rows: int


class Retrieved(Frozen):
    id: str
    type: str
    label: str
    score: float
    cosine: float
    bm25: float


class Metadata(Frozen):
    """How the answer was reached. `timings` has each stage's milliseconds."""

    query_expanded: bool = False
    expanded_query: str = ""
    detected_aggregation_type: str | None = None
    relationship_detection: dict[str, Any] = Field(default_factory=dict)
    auto_filter: dict[str, list[str]] = Field(default_factory=dict)
    retrieval_filter: dict[str, list[str]] = Field(default_factory=dict)
    initial_retrieval_count: int = 0
    num_results: int = 0
    reranked: bool = False
    direct_count: int | None = None
    targeted_search: bool = False
    graph_traversal_applied: bool = False
    num_results_after_traversal: int = 0
    expansion_ratio: float | None = None
    retrieved_node_ids: tuple[str, ...] = ()
    retrieved_entity_types: tuple[str, ...] = ()
    scope_check: dict[str, Any] = Field(default_factory=dict)
    defusion_applied: bool = False
    structured_extraction: bool = False
    attribute_detected: str | None = None
    is_aggregation: bool = False
    aggregation_retrieval: bool = False
    aggregation_result: dict[str, Any] | None = None
    retrieved_documents: tuple[Retrieved, ...] = ()
    timings: dict[str, float] = Field(default_factory=dict)


class Answer(Result):
    """`value` is None unless `status` is "answered". `sources` are the first of `source_count` rows, with files.

    An answer is `exact` if its reading has no `guesses`. Where it has some, the first of `choices` confirms them.
    """

    pipeline: Literal["ask"] = "ask"
    options: AskOptions
    status: Status
    route: Route
    value: AnswerValue = None
    unit: str | None = None
    understood: str = ""
    typed_query: Query | None = None
    sql: str = ""
    exact: bool = False
    guesses: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    unread: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    group_unit: str | None = None
    sources: tuple[dict[str, Cell], ...] = ()
    source_count: int = 0
    subgraph: Subgraph = Subgraph()
    plot: Plot | None = None
    metadata: Metadata = Metadata()

    def choice(self, number: int) -> Choice:
        """The first is 1."""
        if not 1 <= number <= len(self.choices):
            raise InputError(f"There is no choice {number}: this question has {len(self.choices)}.")
        return self.choices[number - 1]
