"""What a pipeline is handed for one request."""

from dataclasses import dataclass, field
from typing import Any

from core.llm.client import Conversation, Unavailable
from core.results import Provenance, Usage
from core.retrieval.searcher import Searcher
from core.trace import Tracer


@dataclass
class Context:
    """`claude` is None when the reasoner is local."""

    searcher: Searcher
    tracer: Tracer
    claude: Conversation | None
    store: str
    notices: list[str] = field(default_factory=list)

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
