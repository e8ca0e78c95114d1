"""A model writes a collection's examples once, and the local reasoner plans from them ever after."""

from collections import Counter
from dataclasses import dataclass

from core.charts.words import count
from core.errors import InputError
from core.llm import providers
from core.llm.base import LastingFailure, OverCap, Unavailable
from core.llm.conversation import Conversation
from core.plan import example_writer
from core.records.example import Example
from core.records.workflow import Workflow
from core.retrieval.indexing import Progress
from core.retrieval.searcher import Searcher
from core.services.learning import Learning
from core.services.workspace import Workspace

FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Estimate:
    """`workflows` counts those that have no model-written request yet."""

    collection: str
    model: str
    workflows: int
    calls: int
    tokens: int

    @property
    def summary(self) -> str:
        if not self.workflows:
            return f"Every workflow in “{self.collection}” already has model-written examples."
        return (
            f"Writing examples for {count(self.workflows, 'workflow')} takes {count(self.calls, 'call')} to "
            f"{self.model}, and about {self.tokens:,} tokens."
        )


@dataclass(frozen=True)
class Generated:
    """`left` counts the workflows still without model-written requests, and `stopped` says why there are any."""

    collection: str
    requests: int
    near_misses: int
    goals: int
    calls: int
    tokens: int
    left: int
    stopped: str

    @property
    def summary(self) -> str:
        said = (
            f"Learned {count(self.requests, 'request')}, {self.near_misses:,} that no workflow does and "
            f"{count(self.goals, 'goal')}, all model-written, in {count(self.calls, 'call')} ({self.tokens:,} tokens)."
        )
        left = f" Still to do: {count(self.left, 'workflow')}, because {self.stopped}. Run it again to go on."
        return said + (left if self.left else "")


class Generating:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def estimate(self, collection: str | None = None, reasoner: str | None = None) -> Estimate:
        """It makes no call."""
        model, searcher = self._model(reasoner, 0), self._searcher(collection)
        batches = example_writer.batches(waiting := _waiting(searcher))
        sample = batches[:: len(batches) // 5 + 1]
        tokens = sum(example_writer.estimated_tokens(searcher, batch) for batch in sample) / (len(sample) or 1)
        name = searcher.index.collection.name
        return Estimate(name, model.name, len(waiting), len(batches), int(round(tokens * len(batches), -2)))

    def generate(
        self, collection: str | None, max_calls: int, reasoner: str | None = None, progress: Progress | None = None
    ) -> Generated:
        """Each call's examples are stored as they come, so another run goes on from where this one stopped."""
        model, searcher = self._model(reasoner, max_calls), self._searcher(collection)
        name, batches = searcher.index.collection.name, example_writer.batches(_waiting(searcher))
        kinds: Counter[int] = Counter()
        stopped, failures = "the model wrote nothing new for them", 0
        report = progress or (lambda work, done, total: None)
        for done, batch in enumerate(batches):
            report("Writing examples", done, len(batches))
            try:
                examples = example_writer.write_examples(model, searcher, batch)
            except Unavailable as cause:
                stopped, failures = str(cause), failures + 1
                if isinstance(cause, OverCap | LastingFailure) or failures == FAILURES_IN_A_ROW:
                    break
            else:
                failures = 0
                kinds.update(min(len(example.records), 2) for example in self._store(name, examples))
        else:
            report("Writing examples", len(batches), len(batches))
        usage, left = model.usage, len(_waiting(self._searcher(name)))
        return Generated(name, kinds[1], kinds[0], kinds[2], usage.calls, usage.tokens, left, stopped if left else "")

    def _store(self, collection: str, examples: list[Example]) -> list[Example]:
        """A model's example never replaces one that the collection has."""
        taken = {held.id for held in self._workspace.index(collection).examples([example.id for example in examples])}
        if new := [example for example in examples if example.id not in taken]:
            Learning(self._workspace).teach(collection, new)
        return new

    def _model(self, reasoner: str | None, max_calls: int) -> Conversation:
        """The one that is set up, even where plans are made locally."""
        self._workspace.visitor.must_be_trusted("have a model write examples")
        wanted = reasoner or self._workspace.settings.reasoner
        if model := self._workspace.conversation(wanted if wanted in providers.PROVIDERS else "auto", max_calls):
            return model
        raise InputError(f"Writing examples needs a model. {providers.SETUP_ADVICE}")

    def _searcher(self, collection: str | None) -> Searcher:
        return self._workspace.context("workflows", collection, reasoner="local").searcher


def _waiting(searcher: Searcher) -> list[Workflow]:
    done = {own.records[0] for own in searcher.examples.items if own.source == "model" and len(own.records) == 1}
    return searcher.records([id for id in searcher.index.ids() if id not in done], Workflow.from_document)
