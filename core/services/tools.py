"""Find requests, with options laid over the settings, and the user's ontology laid over the built-in one."""

from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from core import limits
from core.calibration import Weights, calibration_for
from core.errors import InputError
from core.files import write_whole
from core.find import ontology, pipeline
from core.find.cues import Cues, cues
from core.find.editing import edited, is_readable
from core.find.inventory import Inventory
from core.find.learning import READ_AS
from core.find.parser.intent import read_intent
from core.find.state import Search
from core.find.types import Edit, FindOptions, Found
from core.memo import Memo
from core.records.example import Example
from core.retrieval.rerank import CrossEncoder
from core.services.learning import Learning
from core.services.options import resolve
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Index
from core.trace import SpanListener

INVENTORIES_KEPT = 8
_HINT = "Try words such as “under $15”, “open source” or “on Linux”."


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

    def check_edit(self, found: Found, edit: Edit) -> None:
        """Raises an error that says why, if the result's chips can't take the edit."""
        search = self._local_search(found.query, found.provenance.collection)
        after = edited(found.intent, FindOptions(edits=(edit,)), search.inventory, search.read_phrase)
        if refusals := after.unapplied[len(found.intent.unapplied) :]:
            raise InputError(f"{' '.join(refusals)} {_HINT}")

    def explain(self, phrase: str, reading: str, collection: str | None = None) -> Example | None:
        """Say what a phrase of a request means. An empty reading says that it is no requirement.

        Returns what the collection has learned. It learns nothing from a guest, or of words that are plain by
        themselves, such as "open source" or a tool's name: those go in the request's `read_as`.
        """
        inventory = self._local_search(phrase, collection).inventory
        reading, today = self.options(read_as={phrase: reading.strip()}).read_as[phrase], date.today()
        meant = read_intent(reading, inventory, today)
        if reading and (meant.unapplied or not is_readable(meant, inventory)):
            why = " ".join(meant.unapplied) or f"“{reading}” could not be read as a constraint, a feature or a tool."
            raise InputError(f"{why} {_HINT}")
        alone = read_intent(phrase, inventory, today)
        if not self._workspace.visitor.trusted or ((alone.constraints or alone.tools) and not alone.topic):
            return None
        known = self._known(phrase, collection)
        return self._teach(replace(known, reading={**(known.reading or {}), READ_AS: reading}), collection)

    def pick(self, request: str, tool_id: str, collection: str | None = None) -> Example:
        """From now on the collection answers this request, and those like it, with the tool."""
        known = self._known(request, collection)
        return self._teach(replace(known, records=tuple(dict.fromkeys([*known.records, tool_id]))), collection)

    def _known(self, query: str, collection: str | None) -> Example:
        known = Learning(self._workspace).get(collection or DEFAULT_COLLECTIONS["tools"], query) or Example(query)
        return replace(known, source="suggestion")

    def _teach(self, example: Example, collection: str | None) -> Example:
        Learning(self._workspace).teach(collection or DEFAULT_COLLECTIONS["tools"], [example])
        return example

    def _local_search(self, text: str, collection: str | None) -> Search:
        context = self._workspace.context("tools", collection, reasoner="local")
        inventory = self.inventory(context.searcher.index)[0]
        return Search(text, self.options(), context, inventory, self._weights, self._cross_encoder)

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
                write_whole(self.ontology_path, ontology.packaged(ontology.FILE_NAME).encode())
        except OSError as error:
            raise InputError(f"{self.ontology_path}: {error.strerror}.") from None
        ontology.load_ontology(self.ontology_path)
        return self.ontology_path
