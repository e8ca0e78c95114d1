"""What a pipeline is handed for one request."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from core.llm.base import Unavailable
from core.llm.conversation import Conversation
from core.results import Provenance, Usage
from core.retrieval.searcher import Searcher
from core.trace import Span, Tracer

_NO_USAGE = Usage()


@dataclass
class Context:
    """`model` is None when the reasoner is local.

    With `local_from`, the model is asked only if the local reasoner's confidence is below that.
    """

    searcher: Searcher
    tracer: Tracer
    model: Conversation | None
    store: str
    notices: list[str] = field(default_factory=list)
    local_from: float | None = None

    @property
    def usage(self) -> Usage:
        return self.model.usage if self.model else _NO_USAGE

    @contextmanager
    def stage(self, name: str, **inputs: Any) -> Iterator[Span]:
        """A span that also counts the model's tokens spent within it."""
        before = self.usage.tokens
        with self.tracer.span(name, **inputs) as span:
            try:
                yield span
            finally:
                span.tokens = self.usage.tokens - before

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)

    def fell_back(self, step: str, cause: Unavailable) -> None:
        self.notice(f"The local reasoner did {step}, because {cause}.")

    def stay_local(self) -> None:
        """The local reasoner is sure of this request, so the model is not asked and the result doesn't name it."""
        self.model = None

    def outcome(self) -> dict[str, Any]:
        """The fields that every `Result` takes from its request. Call it last: it stops the clock."""
        collection = self.searcher.index.collection
        return {
            "provenance": Provenance(
                collection=collection.name,
                collection_version=collection.version,
                collection_revision=collection.revision,
                store=self.store,
                embedding_model=collection.embedding_model,
                reasoner=self.model.provider if self.model else "local",
                model=self.model.name if self.model else None,
            ),
            "notices": tuple(self.notices),
            "usage": self.usage,
            "trace": tuple(self.tracer.spans),
            "elapsed_ms": self.tracer.elapsed_ms,
        }
