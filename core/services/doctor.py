"""Checks of everything that Planscope depends on. A check that fails says how to mend it."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec

from core.errors import InputError, ModelError, PlanscopeError, StoreError
from core.history.database import history_database
from core.limits import MB
from core.llm.base import Unavailable
from core.llm.claude import Claude
from core.retrieval.indexing import check_fit
from core.services.backends import make_store, make_uncached_embedder
from core.settings import Settings
from core.store.cache import MIGRATIONS as CACHE_MIGRATIONS
from core.store.database import Database

LOW_SPACE = 200 * MB


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    message: str


def examine(settings: Settings) -> Iterator[Finding]:
    """One finding for each check, as it ends. No collection is changed, and no Claude token is spent."""
    checks: dict[str, Callable[[Settings], str]] = {
        "Home folder": _home,
        "Store": _store,
        "History": _history,
        "Cache": _cache,
        "Embedding model": _model,
        "Claude": _claude,
        "Reranker": _reranker,
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check(settings))
        except PlanscopeError as error:
            yield Finding(subject, False, str(error))


def _home(settings: Settings) -> str:
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.home).close()
    except OSError as error:
        raise StoreError(
            f"Can't write in {settings.home}: {error.strerror}. Set PLANSCOPE_HOME to another folder."
        ) from error
    free = shutil.disk_usage(settings.home).free
    if free < LOW_SPACE:
        raise StoreError(
            f"{settings.home} has only {free // MB} MB free. Make room, or set PLANSCOPE_HOME to another disk."
        )
    return f"{settings.home}, with {free / (1024 * MB):,.1f} GB free"


def _store(settings: Settings) -> str:
    store = make_store(settings)
    store.check()
    held = ", ".join(f"{collection.name} ({collection.count:,})" for collection in store.collections())
    return f"{store.describe()} holds {held or 'no collections yet'}"


def _history(settings: Settings) -> str:
    database = history_database(settings.home)
    database.check()
    return str(database.path)


def _cache(settings: Settings) -> str:
    database = Database(settings.home / "cache.db", CACHE_MIGRATIONS)
    try:
        database.check()
    except StoreError as error:
        raise StoreError(f"{error} It only holds what can be made again, so it is safe to delete.") from error
    return str(database.path)


def _model(settings: Settings) -> str:
    embedder = make_uncached_embedder(settings)
    dimensions = embedder.embed(["Is this working?"], "query").shape[1]
    try:
        collections = make_store(settings).collections()
    except PlanscopeError:  # The store's own check has said why.
        collections = []
    for collection in collections:
        check_fit(collection, collection.kind, embedder)
        if collection.dimensions != dimensions:
            raise ModelError(
                f"{embedder.name} now gives {dimensions:,} dimensions, but {collection.name!r} holds "
                f"{collection.dimensions:,}. Serve the earlier model again, or import into a new collection."
            )
    return f"{embedder.name} gives {dimensions:,} dimensions"


def _claude(settings: Settings) -> str:
    if settings.anthropic_api_key is None and "claude" not in (settings.reasoner, settings.reranker):
        return "no key is set, so the local reasoner is used (set ANTHROPIC_API_KEY to use Claude)"
    try:
        return Claude(settings).check()
    except Unavailable as cause:
        raise ModelError(
            f"{cause}, so the local reasoner stands in. Check the network and PLANSCOPE_CLAUDE_URL, or try again later."
        ) from None


def _reranker(settings: Settings) -> str:
    if settings.reranker == "cross-encoder" and find_spec("sentence_transformers") is None:
        raise InputError(
            "The cross-encoder is not installed. Run `pip install 'planscope[rerank]'`, or unset PLANSCOPE_RERANKER."
        )
    return settings.reranker
