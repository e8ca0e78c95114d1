"""Checks of everything that Planscope depends on. A check that fails says how to mend it."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec

from pydantic import BaseModel

from core.errors import InputError, ModelError, PlanscopeError, StoreError
from core.history.database import history_database
from core.limits import MB
from core.llm import providers
from core.llm.checkup import check_model
from core.retrieval.indexing import check_fit
from core.services.backends import make_store, make_uncached_embedder
from core.services.import_log import imports_database
from core.settings import Settings
from core.store.cache import MIGRATIONS as CACHE_MIGRATIONS
from core.store.database import Database
from core.store.embedded.store import MIGRATIONS as STORE_MIGRATIONS

LOW_SPACE = 200 * MB


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    message: str


def examine(settings: Settings) -> Iterator[Finding]:
    """One finding for each check, as it ends. No collection is changed. A model that is set up gets a few calls."""
    models = {
        provider.title: partial(_language_model, provider)
        for name, provider in providers.PROVIDERS.items()
        if provider.label(settings) or name == settings.reasoner
    }
    checks: dict[str, Callable[[Settings], str]] = {
        "Home folder": _home,
        "Store": _store,
        "History": _history,
        "Undo": _undo,
        "Cache": _cache,
        "Embedding model": _model,
        **(models or {"Language model": _no_model}),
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
    if store.name == "embedded":
        _check_file(Database(settings.home / "store.db", STORE_MIGRATIONS))
    else:
        store.check()
    held = ", ".join(f"{collection.name} ({collection.count:,})" for collection in store.collections())
    return f"{store.describe()} holds {held or 'no collections yet'}"


def _history(settings: Settings) -> str:
    return _check_file(history_database(settings.home))


def _undo(settings: Settings) -> str:
    try:
        return _check_file(imports_database(settings.home))
    except StoreError as error:
        raise StoreError(f"{error} Until then, imports work but can't be undone.") from error


def _cache(settings: Settings) -> str:
    try:
        return _check_file(Database(settings.home / "cache.db", CACHE_MIGRATIONS))
    except StoreError as error:
        raise StoreError(f"{error} It only holds what can be made again, so it is safe to delete.") from error


def _check_file(database: Database) -> str:
    database.check()
    with database.write():
        pass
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


def _no_model(settings: Settings) -> str:
    providers.chosen(settings)
    return f"none is set up, so the local reasoner is used. {providers.SETUP_ADVICE}"


def _language_model(provider: providers.Provider, settings: Settings) -> str:
    return check_model(provider.connect(settings), reply_shapes())


def reply_shapes() -> dict[str, type[BaseModel]]:
    """Every shape of reply that a model is asked for, by its job."""
    from core.ask import model_reply as ask
    from core.find import model_reasoner as find
    from core.plan import example_writer
    from core.plan import model_reasoner as plan

    return {
        "judging": plan.Judgements,
        "decomposing": plan.Decomposition,
        "writing examples": example_writer.Written,
        "reading a request": find.Reading,
        "reranking": find.Scores,
        "reading a question": ask.Reply,
    }


def _reranker(settings: Settings) -> str:
    if settings.reranker == "cross-encoder" and find_spec("sentence_transformers") is None:
        raise InputError(
            "The cross-encoder is not installed. Run `pip install 'planscope[rerank]'`, or unset PLANSCOPE_RERANKER."
        )
    if settings.reranker == "claude" and not providers.set_up(settings):
        raise InputError(f"This reranker needs a model. {providers.SETUP_ADVICE}")
    return settings.reranker
