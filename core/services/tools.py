"""Find requests, with options laid over the settings, and the user's ontology laid over the built-in one."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from core import limits
from core.calibration import Weights, calibration_for
from core.errors import InputError
from core.find import ontology, pipeline
from core.find.cues import Cues, cues
from core.find.editing import is_readable
from core.find.inventory import Inventory
from core.find.learning import READ_AS
from core.find.parser.intent import read_intent
from core.find.state import Search
from core.find.types import FindOptions, Found
from core.memo import Memo
from core.records.example import Example
from core.retrieval.rerank import CrossEncoder
from core.services.learning import Learning
from core.services.options import resolve
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Index
from core.trace import SpanListener

INVENTORIES_KEPT = 8


class ToolService:
    def __init__(self, workspace: Workspace, weights: Weights | None = None) -> None:
        self._workspace = workspace
        self._weights = weights or calibration_for(workspace.embedder.name).find
        self._cross_encoder = workspace.shared("cross-encoder", CrossEncoder)

    @property
    def ontology_path(self) -> Path:
        return self._workspace.settings.home / ontology.FILE_NAME

    def options(self, **overrides: Any) -> FindOptions:
        return resolve(FindOptions, self._workspace.settings, overrides)

    def find(
        self,
        request: str,
        collection: str | None = None,
        *,
        reasoner: str | None = None,
        on_span: SpanListener | None = None,
        max_calls: int | None = None,
        **options: Any,
    ) -> Found:
        request, chosen = limits.checked_query(request), self.options(**options)
        if chosen.reranker == "cross-encoder":
            self._cross_encoder.load()
        context = self._workspace.context("tools", collection, reasoner=reasoner, on_span=on_span, max_calls=max_calls)
        with context.tracer.span("open the catalogue") as span:
            inventory, span.cached = self.inventory(context.searcher.index)
        found = pipeline.find(Search(request, chosen, context, inventory, self._weights, self._cross_encoder))
        return self._workspace.record(found)

    def cues(self, text: str, collection: str | None = None) -> Cues:
        """What in a text points to this collection of tools."""
        search = self._local_search(text, collection)
        return cues(text, search.inventory, search.meanings)

    def check_reading(self, reading: str, collection: str | None = None) -> None:
        """Raises an error unless the words are a constraint, a feature or a tool. An empty reading passes."""
        if not reading.strip():
            return
        search = self._local_search(limits.checked_query(reading), collection, require=(reading,))
        intent = read_intent(reading, search.inventory, date.today())
        if intent.unapplied or not is_readable(intent, search.inventory):
            why = " ".join(intent.unapplied) or f"“{reading}” could not be read as a constraint, a feature or a tool."
            raise InputError(f"{why} Try words such as “under $15”, “open source” or “on Linux”.")

    def teach_phrase(self, phrase: str, reading: str, collection: str | None = None) -> None:
        """From now on the collection reads the phrase so. An empty reading says that it is no requirement."""
        self._workspace.visitor.must_be_trusted("teach")
        self.check_reading(reading, collection)
        learning, name = Learning(self._workspace), self._name(collection)
        known = learning.get(name, phrase) or Example(phrase, source="suggestion")
        learning.teach(name, [replace(known, reading={**(known.reading or {}), READ_AS: reading.strip()})])

    def teach_pick(self, request: str, tool_id: str, collection: str | None = None) -> None:
        """From now on the collection answers this request, and those like it, with the tool."""
        learning, name = Learning(self._workspace), self._name(collection)
        known = learning.get(name, request) or Example(request)
        records = tuple(dict.fromkeys([*known.records, tool_id]))
        learning.teach(name, [replace(known, records=records, source="suggestion")])

    def _name(self, collection: str | None) -> str:
        return collection or DEFAULT_COLLECTIONS["tools"]

    def _local_search(self, text: str, collection: str | None, **options: Any) -> Search:
        context = self._workspace.context("tools", collection, reasoner="local")
        inventory = self.inventory(context.searcher.index)[0]
        return Search(text, self.options(**options), context, inventory, self._weights, self._cross_encoder)

    def inventory(self, index: Index) -> tuple[Inventory, bool]:
        """Read again when the collection or the user's ontology changes; and whether it was already known."""
        path = self.ontology_path if self.ontology_path.exists() else None
        # An inventory is large, so a few are kept apart from the small evidence that the shared memo counts.
        recent, _ = self._workspace.memo.one("tool inventories", None, lambda: Memo(INVENTORIES_KEPT))
        version = index.collection.records_version, path and path.stat().st_mtime_ns
        return recent.one(None, version, lambda: Inventory(index, ontology.load_ontology(path)))

    def start_ontology(self) -> Path:
        """The user's ontology file, made as a copy of the built-in one if there is none."""
        self._workspace.visitor.must_be_trusted("edit the ontology")
        try:
            if not self.ontology_path.exists():
                self.ontology_path.parent.mkdir(parents=True, exist_ok=True)
                self.ontology_path.write_text(ontology.packaged(ontology.FILE_NAME), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{self.ontology_path}: {error.strerror}.") from None
        ontology.load_ontology(self.ontology_path)
        return self.ontology_path
