"""What a pipeline is handed for one request."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from core.llm.client import Conversation, Unavailable
from core.results import Provenance, Usage
from core.retrieval.searcher import Searcher
from core.trace import Span, Tracer


@dataclass
class Context:
    """`claude` is None when the reasoner is local."""

    searcher: Searcher
    tracer: Tracer
    claude: Conversation | None
    store: str
    notices: list[str] = field(default_factory=list)

    @contextmanager
    def stage(self, name: str, **inputs: Any) -> Iterator[Span]:
        """A span that also counts the Claude tokens spent within it."""
        before = self.claude.usage.tokens if self.claude else 0
        with self.tracer.span(name, **inputs) as span:
            try:
                yield span
            finally:
                span.tokens = self.claude.usage.tokens - before if self.claude else 0

    def notice(self, message: str) -> None:
        if message not in self.notices:
            self.notices.append(message)

    def fell_back(self, step: str, cause: Unavailable) -> None:
        self.notice(f"The local reasoner did {step}, because {cause}.")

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
                reasoner="claude" if self.claude else "local",
            ),
            "notices": tuple(self.notices),
            "usage": self.claude.usage if self.claude else Usage(),
            "trace": tuple(self.tracer.spans),
            "elapsed_ms": self.tracer.elapsed_ms,
        }
