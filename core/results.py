"""What the results of all three pipelines share."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from core.trace import Span

Pipeline = Literal["plan", "find", "ask"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Usage(Frozen):
    """What a request spent on a model. Replies from the disk cache cost nothing, nor do calls past the cap."""

    calls: int = 0
    cached_calls: int = 0
    denied_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Provenance(Frozen):
    """The parts that produced a result."""

    collection: str
    collection_version: str
    collection_revision: int
    store: str
    embedding_model: str
    reasoner: str  # "local", or the provider of the model.
    model: str | None = None


class Result(Frozen):
    """Subclasses fix `pipeline` and add `options`, the settings that they ran with.

    History stores results as JSON, so a field added after a release needs a default. `run_id` is the result's
    number in history, or None if it was not stored; it is left out of the JSON.
    """

    pipeline: Pipeline
    query: str
    answer: str
    confidence: float
    provenance: Provenance
    notices: tuple[str, ...] = ()
    usage: Usage = Usage()
    elapsed_ms: float
    trace: tuple[Span, ...]
    run_id: int | None = Field(default=None, exclude=True)
