"""What every service works with: the shared store, models and memo, and the visitor whom it serves."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import Any, TypeVar

from core.context import Context
from core.errors import InputError, StoreError
from core.history.database import history_database
from core.history.presets import Presets
from core.history.runs import Runs
from core.history.visitor import Visitor
from core.llm import providers
from core.llm.conversation import Conversation
from core.memo import Memo
from core.records.example import example_id
from core.results import Result
from core.retrieval.embedders import Embedder
from core.retrieval.examples import ExampleCache, Examples
from core.retrieval.indexing import check_fit
from core.retrieval.searcher import Searcher
from core.services.backends import make_embedder, make_store
from core.settings import Settings
from core.store.base import Index, Kind, Store, collection_name
from core.store.cache import DiskCache
from core.trace import SpanListener, Tracer

T = TypeVar("T")
R = TypeVar("R", bound=Result)
DEFAULT_COLLECTIONS: dict[Kind, str] = {"workflows": "workflows", "tools": "tools", "graph": "graph"}


class Workspace:
    """Nothing is loaded until it is needed. `origin` names the surface that requests come from; None stores no runs."""

    def __init__(self, settings: Settings, visitor: Visitor) -> None:
        self.settings = settings
        self.visitor = visitor
        self.origin: str | None = None
        self.history_database = history_database(settings.home)
        self.memo = Memo()
        self.cache = DiskCache(settings.home)
        self.store: Store = make_store(settings)
        self.embedder: Embedder = make_embedder(settings, self.cache)
        self._examples = ExampleCache()
        self._hidden = frozenset[str]()
        self._shared: dict[str, Any] = {}

    def for_visitor(self, visitor: Visitor, origin: str | None) -> "Workspace":
        """The same store, models and memo, for another visitor or origin."""
        view = copy(self)
        view.visitor, view.origin = visitor, origin
        return view

    def hiding(self, queries: Iterable[str]) -> "Workspace":
        """The same, but its requests do without the examples for these queries too."""
        view = copy(self)
        view._hidden = self._hidden.union(map(example_id, queries))
        return view

    def shared(self, name: str, make: Callable[[], T]) -> T:
        """One object for all visitors, made on first use. A service is short-lived, so it keeps costly things here."""
        kept: T = self._shared[name] if name in self._shared else self._shared.setdefault(name, make())
        return kept

    def conversation(self, reasoner: str | None, max_calls: int | None = None) -> Conversation | None:
        """One request's calls to the model, or None if the local reasoner does it all."""
        if (provider := self._provider(reasoner)) is None:
            return None
        model = self.shared(f"model of {provider}", lambda: providers.PROVIDERS[provider].connect(self.settings))
        return Conversation(model, self.cache, self.settings.call_cap if max_calls is None else max_calls)

    @property
    def runs(self) -> Runs:
        return Runs(self.history_database, self.visitor, self.settings.history_days, self.settings.review_below)

    @property
    def presets(self) -> Presets:
        return Presets(self.history_database, self.visitor)

    def record(self, result: R) -> R:
        """Store a request that came from a surface, and return the result with its `run_id`."""
        if self.origin is None:
            return result
        try:
            return result.model_copy(update={"run_id": self.runs.add(result, self.origin)})
        except StoreError as error:  # A history that can't be written must not hide the answer.
            return result.model_copy(update={"notices": (*result.notices, f"This run is not in history. {error}")})

    def index(self, name: str) -> Index:
        if index := self.store.open(collection_name(name)):
            return index
        if names := [collection.name for collection in self.store.collections()]:
            raise InputError(f"There is no collection {name!r}. The collections are: {', '.join(names)}.")
        raise InputError(f"There is no collection {name!r}, or any other. Make one with `planscope import FILE`.")

    def examples(self, name: str) -> Examples:
        """Those that a request would see now."""
        return self._examples.of(self.index(name), self._hidden)

    def uses_model(self, reasoner: str | None) -> bool:
        return self._provider(reasoner) is not None

    def models(self) -> dict[str, str]:
        return providers.set_up(self.settings)

    def _provider(self, reasoner: str | None) -> str | None:
        """None for a guest, whatever was asked for: this is the one guard on model spending."""
        provider = providers.chosen(self.settings, reasoner)
        return provider if self.visitor.trusted else None

    def context(
        self,
        kind: Kind,
        collection: str | None = None,
        *,
        reasoner: str | None = None,
        on_span: SpanListener | None = None,
        max_calls: int | None = None,
    ) -> Context:
        """Start a request, and its clock, on the newest version of a collection."""
        index = self.index(collection or DEFAULT_COLLECTIONS[kind])
        embedder = check_fit(index.collection, kind, self.embedder)
        embedder.load()
        model = self.conversation(reasoner, max_calls)
        tracer = Tracer(on_span)
        searcher = Searcher(index, embedder, self.memo, self.cache, tracer, self._examples, self._hidden)
        hybrid = (reasoner or self.settings.reasoner).lower() == "hybrid"
        local_from = self.settings.hybrid_confidence if hybrid else None
        return Context(searcher, tracer, model, self.store.name, local_from=local_from)
