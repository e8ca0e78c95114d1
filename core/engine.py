"""The one door for pages, the command line and library users."""

from collections.abc import Callable, Iterable
from copy import copy
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.history.visitor import OWNER, Visitor
from core.services.workspace import Workspace
from core.settings import ReasonerName, Settings, load_settings
from core.store.base import Collection
from core.trace import SpanListener

if TYPE_CHECKING:
    from core.ask.types import Answer
    from core.demos import Demo
    from core.find.types import Found
    from core.plan.handover.bundle import Bundle
    from core.plan.listing import Matches
    from core.plan.types import Plan
    from core.records.example import Example
    from core.routing import Route
    from core.services.auditing import Auditing
    from core.services.catalogue import Catalogue, ImportReport
    from core.services.graph import GraphService
    from core.services.history import History
    from core.services.joins import Joins
    from core.services.lab import Lab
    from core.services.learning import Learned, Learning
    from core.services.plans import PlanService
    from core.services.refitted_router import RefittedRouter
    from core.services.teaching import Teaching
    from core.services.tools import ToolService


class Engine:
    """Plans tasks, finds tools and answers questions. One engine serves many threads.

    Keyword arguments are settings, such as `home` or `reasoner`, and win over the environment. A new engine acts
    as the owner and writes no history; a surface uses `for_visitor` instead. The methods that docs/api.md names are
    public. The services import their code when first used, so that start-up stays quick.
    """

    def __init__(self, **settings: Any) -> None:
        self.workspace = Workspace(load_settings(**settings), OWNER)

    def for_visitor(self, visitor: Visitor, origin: str | None) -> "Engine":
        """A cheap view of this engine that does only what the visitor may, and stores each request in their history.

        `origin` names the surface, such as "dashboard". With None, nothing is stored.
        """
        view = copy(self)
        view.workspace = self.workspace.for_visitor(visitor, origin)
        return view

    def without_history(self) -> "Engine":
        """The same visitor's view, for batches and slider moves."""
        return self.for_visitor(self.visitor, origin=None)

    def hiding(self, queries: Iterable[str]) -> "Engine":
        """A view whose requests do without the examples for these queries, as a fair score needs."""
        view = copy(self)
        view.workspace = self.workspace.hiding(queries)
        return view

    @property
    def visitor(self) -> Visitor:
        return self.workspace.visitor

    def models(self) -> dict[str, str]:
        """The label of each model that is set up, by its reasoner's name. The one that `auto` takes comes first."""
        return self.workspace.models()

    def uses_model(self, reasoner: str | None = None) -> bool:
        """Whether this visitor's requests would go to the model, with this reasoner or the default one."""
        return self.workspace.uses_model(reasoner)

    def import_files(
        self,
        *paths: str | PathLike[str],
        collection: str | None = None,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> "ImportReport":
        """Store the files, folders or zips in a collection, all at once or not at all."""
        return self.catalogue.import_paths(paths, collection, progress=progress)

    def learn(
        self,
        path: str | PathLike[str],
        collection: str | None = None,
        *,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> "Learned":
        """Store a file of labelled requests as a collection's examples, all at once or not at all."""
        from core.readers.files.source import Source

        self.visitor.must_be_trusted("teach")
        return self.learning.learn(Source.from_path(Path(path)), collection, progress)

    def examples(self, collection: str = "workflows") -> "list[Example]":
        """All that the collection has learned, the oldest first."""
        return self.learning.examples(collection)

    def withdraw_examples(self, *queries: str, collection: str = "workflows") -> "list[Example]":
        """Remove the examples for these requests, and return those that there were."""
        return self.learning.withdraw(collection, queries)

    def collections(self) -> list[Collection]:
        return self.workspace.store.collections()

    def collection(self, name: str) -> Collection:
        """Raises an error that lists the collections if none has this name."""
        return self.workspace.index(name).collection

    def demos(self, collection: str) -> "list[Demo]":
        """Requests to offer, which suit this collection."""
        from core.services.demos import demos_for

        return demos_for(self.workspace, collection)

    def plan(
        self,
        task: str,
        collection: str | None = None,
        *,
        reasoner: ReasonerName | None = None,
        preset: str | None = None,
        on_span: SpanListener | None = None,
        **options: Any,
    ) -> "Plan":
        """A priced execution DAG. `options` are `PlanOptions` fields; they win over the collection's preset."""
        return self.plans.plan(task, collection, reasoner=reasoner, preset=preset, on_span=on_span, **options)

    def search(self, text: str, collection: str | None = None, **options: Any) -> "Matches":
        """The workflows that match, ranked, with scores and reasons. `options` are `SearchOptions` fields."""
        return self.plans.search(text, collection, **options)

    def bundle(self, plan: "Plan") -> "Bundle":
        """The plan with each node's whole workflow and the source of each input, and no diagnostics."""
        from core.services.handover import bundle

        return bundle(self.workspace, plan)

    def export_plan(self, plan: "Plan", format: str = "bundle") -> str:
        """The plan as the text of a file: "bundle" (JSON), "markdown" (a runbook), "mermaid" or "report" (HTML)."""
        from core.services.handover import export

        return export(self.workspace, plan, format)

    def find(
        self,
        request: str,
        collection: str | None = None,
        *,
        reasoner: ReasonerName | None = None,
        on_span: SpanListener | None = None,
        **options: Any,
    ) -> "Found":
        """Ranked tools that meet the request's constraints. `options` are `FindOptions` fields."""
        return self.tools.find(request, collection, reasoner=reasoner, on_span=on_span, **options)

    def ask(
        self,
        question: str,
        collection: str | None = None,
        *,
        reasoner: ReasonerName | None = None,
        on_span: SpanListener | None = None,
        **options: Any,
    ) -> "Answer":
        """An exact value with its sources, or the reason why there is none. `options` are `AskOptions` fields."""
        return self.graph.ask(question, collection, reasoner=reasoner, on_span=on_span, **options)

    def pick(self, answer: "Answer", number: int) -> "Answer":
        """Answer again by one of `answer.choices`, counted from 1. The collection remembers what the words mean."""
        choice, options = answer.choice(number), dict(answer.options)
        if not self.teaching.pick_reading(answer, choice):
            options["picks"] = dict(answer.options.picks) | choice.picks
        return self.ask(answer.query, answer.provenance.collection, reasoner="local", **options)

    def route(self, text: str, collection: str | None = None) -> "Route":
        """Which pipeline and collection a request belongs to, and why."""
        return self.router.route(text, collection)

    def query(
        self, text: str, collection: str | None = None, *, reasoner: ReasonerName | None = None
    ) -> "Plan | Found | Answer | Matches":
        """The answer of the pipeline that `route` picks, or the list of workflows that the text asks for."""
        chosen = self.route(text, collection)
        if chosen.search:
            return self.search(text, chosen.collection)
        run: Callable[..., Plan | Found | Answer] = getattr(self, chosen.pipeline)
        return run(text, chosen.collection, reasoner=reasoner)

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def catalogue(self) -> "Catalogue":
        from core.services.catalogue import Catalogue

        return Catalogue(self.workspace)

    @property
    def auditing(self) -> "Auditing":
        from core.services.auditing import Auditing

        return Auditing(self.workspace)

    @property
    def router(self) -> "RefittedRouter":
        from core.services.refitted_router import RefittedRouter

        return RefittedRouter(self.workspace)

    @property
    def plans(self) -> "PlanService":
        from core.services.plans import PlanService

        return PlanService(self.workspace)

    @property
    def tools(self) -> "ToolService":
        from core.services.tools import ToolService

        return ToolService(self.workspace)

    @property
    def graph(self) -> "GraphService":
        from core.services.graph import GraphService

        return GraphService(self.workspace)

    @property
    def joins(self) -> "Joins":
        from core.services.joins import Joins

        return Joins(self.workspace)

    @property
    def history(self) -> "History":
        from core.services.history import History

        return History(self.workspace)

    @property
    def learning(self) -> "Learning":
        from core.services.learning import Learning

        return Learning(self.workspace)

    @property
    def teaching(self) -> "Teaching":
        from core.services.teaching import Teaching

        return Teaching(self.workspace)

    @property
    def lab(self) -> "Lab":
        from core.services.lab import Lab

        return Lab(self.workspace)
