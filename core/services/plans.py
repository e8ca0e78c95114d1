"""Plans, decision maps and what-ifs, where arguments override the preset, and the preset the settings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from core import limits
from core.context import Context
from core.errors import InputError, StoreError
from core.plan import edits, offers, pipeline
from core.plan.breakpoints import breakpoints
from core.plan.decision_map import decision_map
from core.plan.listing import Matches, SearchOptions, search
from core.plan.types import Breakpoints, DecisionMap, Plan, PlanOptions, WhyNot
from core.plan.why_not import why_not
from core.records.workflow import cost_unit_of
from core.services.options import resolve
from core.services.privacy import without_private_examples
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import collection_name
from core.trace import SpanListener

Ids = str | Iterable[str] | None
Planned = TypeVar("Planned", Plan, DecisionMap)


class PlanService:
    edited_subtasks = staticmethod(edits.edited_subtasks)
    members = staticmethod(edits.members)
    with_change = staticmethod(edits.with_change)
    without_change = staticmethod(edits.without_change)
    runners_up = staticmethod(offers.runners_up)
    offers = staticmethod(offers.offers)

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def options(
        self,
        collection: str | None = None,
        preset: str | None = None,
        *,
        pin: Ids = None,
        exclude: Ids = None,
        subtasks: Sequence[str | Mapping[str, Any]] | None = None,
        **overrides: Any,
    ) -> PlanOptions:
        """`pin`, `exclude` and `subtasks` are short ways to write `edits`, and add to any that are given."""
        saved, _ = self._saved(collection, preset)
        options = resolve(PlanOptions, self._workspace.settings, overrides, saved)
        if not (pin or exclude) and subtasks is None:
            return options
        edited = dict(options.edits) | {
            "pinned": (*options.edits.pinned, *_ids(pin)),
            "banned": (*options.edits.banned, *self._held(collection, exclude)),
            "subtasks": options.edits.subtasks if subtasks is None else edits.own_subtasks(subtasks),
        }
        return resolve(PlanOptions, self._workspace.settings, dict(options) | {"edits": edited})

    def plan(
        self,
        task: str,
        collection: str | None = None,
        *,
        reasoner: str | None = None,
        preset: str | None = None,
        on_span: SpanListener | None = None,
        max_calls: int | None = None,
        **options: Any,
    ) -> Plan:
        task, chosen = limits.checked_query(task), self.options(collection, preset, **options)
        context = self._workspace.context(
            "workflows", collection, reasoner=reasoner, on_span=on_span, max_calls=max_calls
        )
        if fault := self._saved(collection, preset)[1]:
            context.notice(fault)
        return self._workspace.record(self._for_visitor(pipeline.plan(task, context, chosen), context))

    def decision_map(
        self,
        task: str,
        collection: str | None = None,
        *,
        reasoner: str | None = None,
        preset: str | None = None,
        max_calls: int = 0,
        **options: Any,
    ) -> DecisionMap:
        task, chosen = limits.checked_query(task), self.options(collection, preset, **options)
        context = self._workspace.context("workflows", collection, reasoner=reasoner, max_calls=max_calls)
        return self._for_visitor(decision_map(task, context, chosen), context)

    def breakpoints(
        self,
        task: str,
        collection: str | None = None,
        *,
        reasoner: str | None = None,
        preset: str | None = None,
        **options: Any,
    ) -> dict[str, Breakpoints]:
        """By the slider's option. It calls no model."""
        task, chosen = limits.checked_query(task), self.options(collection, preset, **options)
        return breakpoints(
            task, self._workspace.context("workflows", collection, reasoner=reasoner, max_calls=0), chosen
        )

    def cost_unit(self, collection: str) -> str:
        return cost_unit_of(self._workspace.index(collection))

    def why_not(self, plan: Plan, workflow_id: str) -> WhyNot:
        context = self._workspace.context("workflows", plan.provenance.collection, reasoner="local")
        return why_not(plan, workflow_id, context)

    def search(self, text: str, collection: str | None = None, *, exclude: Ids = None, **options: Any) -> Matches:
        options["exclude"] = self._held(collection, exclude)
        chosen = resolve(SearchOptions, self._workspace.settings, options)
        text, context = limits.checked_query(text), self._workspace.context("workflows", collection, reasoner="local")
        return search(text, context, chosen)

    def _for_visitor(self, result: Planned, context: Context) -> Planned:
        trusted = self._workspace.visitor.trusted
        return result if trusted else without_private_examples(result, context.searcher.examples)

    def _held(self, collection: str | None, given: Ids) -> tuple[str, ...]:
        """A mistyped exclusion must not let its workflow in. A what-if's ban may outlive its workflow."""
        name, ids = collection or DEFAULT_COLLECTIONS["workflows"], _ids(given)
        held = self._workspace.index(name).get(ids) if ids else {}
        if unknown := [id for id in ids if id not in held]:
            raise InputError(f"The collection {name!r} has no workflow {unknown[0][:80]!r} to exclude.")
        return ids

    def _saved(self, collection: str | None, preset: str | None) -> tuple[dict[str, Any], str]:
        """The preset's options or, if none was named and history can't be read, a notice in their place."""
        name = collection_name(collection or DEFAULT_COLLECTIONS["workflows"])
        try:
            return self._workspace.presets.values(name, preset), ""
        except StoreError as error:
            if preset is not None:
                raise
            return {}, f"No preset was applied. {error}"


def _ids(given: Ids) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())
