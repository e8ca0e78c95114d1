"""What an engine's requests share: one store, one model, one memo. Nothing is loaded until it is needed."""

from functools import cached_property

from core.context import Context
from core.errors import InputError
from core.llm.client import Claude, Conversation
from core.memo import Memo
from core.retrieval.embedders import Embedder
from core.retrieval.indexing import check_fit
from core.retrieval.searcher import Searcher
from core.services.backends import make_embedder, make_store
from core.settings import Settings
from core.store.base import Index, Kind, Store, collection_name
from core.store.cache import DiskCache
from core.trace import SpanListener, Tracer

DEFAULT_COLLECTIONS: dict[Kind, str] = {"workflows": "workflows", "tools": "tools", "graph": "graph"}


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.memo = Memo()
        self.cache = DiskCache(settings.home)
        self.store: Store = make_store(settings)
        self.embedder: Embedder = make_embedder(settings, self.cache)

    @cached_property
    def claude(self) -> Claude:
        return Claude(self.settings, self.cache)

    def index(self, name: str) -> Index:
        if index := self.store.open(collection_name(name)):
            return index
        if names := [collection.name for collection in self.store.collections()]:
            raise InputError(f"There is no collection {name!r}. The collections are: {', '.join(names)}.")
        raise InputError(f"There is no collection {name!r}, or any other. Make one with `planscope import FILE`.")

    def uses_claude(self, reasoner: str | None) -> bool:
        choice = (reasoner or self.settings.reasoner).lower()
        if choice not in ("auto", "local", "claude"):
            raise InputError(f"There is no reasoner {reasoner!r}. The reasoners are: auto, local, claude.")
        return choice == "claude" or (choice == "auto" and self.settings.anthropic_api_key is not None)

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
        check_fit(index.collection, kind, self.embedder)
        self.embedder.load()
        cap = self.settings.claude_max_calls if max_calls is None else max_calls
        claude = Conversation(self.claude, cap) if self.uses_claude(reasoner) else None
        tracer = Tracer(on_span)
        return Context(Searcher(index, self.embedder, self.memo, self.cache, tracer), tracer, claude, self.store.name)
