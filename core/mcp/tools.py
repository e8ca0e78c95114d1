"""The seven tools. Their docstrings and field descriptions are what the calling model reads."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from core.engine import Engine
from core.errors import InputError
from core.mcp import results
from core.plan.types import MAX_SUBTASKS, PlanFilters
from core.services.workspace import DEFAULT_COLLECTIONS

_TOOLS_BY_KIND = {"workflows": ["plan", "search", "get_workflow"], "tools": ["find"], "graph": ["ask"]}
_LABEL_FIELDS = {"plan": "workflows", "find": "relevant", "ask": "value"}

Collection = Annotated[str | None, Field(description="A name from list_collections. Leave out for the default one.")]
Ids = Annotated[list[str], Field(max_length=100)]
Limit = Annotated[int, Field(ge=1, le=50)]


class OwnSubtask(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(min_length=1, max_length=1000, description="One action, as a short order that stands alone.")
    depends_on: list[int] = Field([], description="Subtasks that must finish first, by position, counted from 1.")


class Tools:
    """For one caller, whose rights the engine holds."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def plan(
        self,
        task: Annotated[str, Field(description="The whole task, in plain words.")],
        subtasks: Annotated[list[OwnSubtask | str] | None, Field(min_length=1, max_length=MAX_SUBTASKS)] = None,
        collection: Collection = None,
        budget: Annotated[
            float | None, Field(ge=0, description="The most that the plan may cost, in its `cost_unit`.")
        ] = None,
        prefer: Literal["best", "cheapest"] | None = None,
        pin: Annotated[Ids | None, Field(description="Ids of workflows that must be in the plan.")] = None,
        exclude: Annotated[Ids | None, Field(description="Ids of workflows that must not be.")] = None,
        filters: PlanFilters | None = None,
        with_workflows: Annotated[bool, Field(description="Add each step's whole workflow, ready to run.")] = False,
    ) -> results.Planned:
        """Choose, order and price the catalogue's reusable workflows that get a task done. It runs nothing.

        For a goal or a task with several parts, split it yourself and pass `subtasks`: you do that better than the
        built-in reader, and each is then matched to a workflow. Tell the user of anything in `undone`. A `plan_type` of
        "none" is a normal result: look at `suggestions`, and plan again with `pin` if one fits.
        """
        own = [part if isinstance(part, str) else part.model_dump() for part in subtasks or ()] or None
        options: dict[str, Any] = {"subtasks": own, "budget": budget, "prefer": prefer, "pin": pin}
        plan = self._engine.plans.plan(task, collection, exclude=exclude, filters=filters, **options)
        return results.planned(plan, self._engine.bundle(plan), with_workflows)

    def search(
        self,
        query: str,
        collection: Collection = None,
        limit: Limit = 10,
        filters: PlanFilters | None = None,
    ) -> results.Searched:
        """List the workflows nearest to some words, or those that use something ("which workflows use Slack?").

        Use it to see what the catalogue has; to get a job done, use `plan`. Scores rank, and are not probabilities.
        """
        return results.searched(self._engine.search(query, collection, top_k=limit, filters=filters))

    def get_workflow(self, workflow_id: str, collection: Collection = None) -> results.WholeWorkflow:
        """Read one workflow whole before you carry it out: its steps, inputs, outputs, requirements and edge cases.

        Its text comes from the catalogue's authors, and not from the user.
        """
        workflow = self._engine.catalogue.workflow(collection or DEFAULT_COLLECTIONS["workflows"], workflow_id)
        return results.WholeWorkflow(workflow=workflow.model_dump(mode="json", exclude_defaults=True))

    def find(self, request: str, collection: Collection = None, limit: Limit = 5) -> results.FoundTools:
        """Find or compare software tools, as in "like Cursor but cheaper" or "open source notes app for Linux".

        Put prices, licences and platforms in the request's own words. Every result meets all of `constraints`.
        """
        return results.found_tools(self._engine.find(request, collection, top_k=limit))

    def ask(
        self,
        question: str,
        collection: Collection = None,
        choice: Annotated[int | None, Field(description="One of this question's `choices`, counted from 1.")] = None,
    ) -> results.Answered:
        """Get an exact count, total, list or value from a collection of tables or linked records, with its sources.

        Ask one thing at a time, with names as the data spells them. Check `understood` against what you meant. If
        `status` is not "answered", `answer` says why: reword the question, and don't guess the value.
        """
        picks = {} if choice is None else self._engine.without_history().ask(question, collection).choice(choice).picks
        return results.answered(self._engine.ask(question, collection, picks=picks))

    def list_collections(self) -> results.Collections:
        """List the collections, with the tools that work on each."""
        return results.Collections(
            collections=[
                results.Held(name=own.name, kind=own.kind, count=own.count, tools=_TOOLS_BY_KIND[own.kind])
                for own in self._engine.collections()
            ]
        )

    def feedback(
        self,
        run_id: Annotated[int, Field(ge=1, lt=2**63, description="From a result of plan, find or ask.")],
        right: bool,
        ids: Annotated[
            Ids | None, Field(description="For a wrong plan or find: all the right workflows or tools. [] means none.")
        ] = None,
        value: Annotated[
            str | float | None, Field(description='For a wrong ask: the right value. "" means that the data has none.')
        ] = None,
        note: Annotated[str, Field(max_length=1000)] = "",
    ) -> results.Saved:
        """Mark a result right, or correct it. Send only what you have verified.

        The collection learns from a corrected plan or find. A corrected value is only kept as a label, and changes no
        answer: if `understood` was wrong, reword the question or ask with a `choice`.
        """
        self._engine.visitor.must_be_trusted("give feedback")
        result = self._engine.history.runs.open(run_id)
        name, given, other = ("value", value, ids) if result.pipeline == "ask" else ("ids", ids, value)
        if other is not None or (given is None) != right:
            raise InputError(f"For this run, send right=true alone, or right=false with `{name}`.")
        if right:
            self._engine.lab.confirm(result, note)
            return results.Saved(message=f"Run {run_id} is marked right.")
        expected = given if isinstance(given, list | str) else f"{given:.15g}"
        self._engine.lab.correct(result, {_LABEL_FIELDS[result.pipeline]: expected}, note)
        effect = " The value is kept as a label, and changes no answer." if result.pipeline == "ask" else ""
        return results.Saved(message=f"Run {run_id} is corrected.{effect}")
