"""A collection has one unit of cost, which its priced workflows carry."""

from collections.abc import Sequence

from core.errors import InputError
from core.language.cost_units import TOKENS
from core.records.workflow import Workflow, cost_unit_of
from core.store.base import Index


def stated_units(workflows: Sequence[Workflow]) -> dict[str, Workflow]:
    """Each unit that is named, with a workflow that names it."""
    return {one.priced_in: one for one in workflows if one.priced and isinstance(one.cost_unit, str)}


def common_unit(workflows: Sequence[Workflow], index: Index | None, *, others_stay: bool = True) -> str:
    """The unit of the collection once these workflows are in it. Nothing is converted, so two units are refused."""
    held = cost_unit_of(index) if index else TOKENS
    if len(stated := stated_units(workflows)) > 1:
        each = " and ".join(f"{one.workflow_id!r} in {unit}" for unit, one in list(stated.items())[:2])
        raise InputError(f"A collection has one unit of cost, but the files price {each}. Convert one of them.")
    unit = next(iter(stated), held)
    if index and unit != held and others_stay:
        staying = index.get(sorted({*index.ids()} - {one.workflow_id for one in workflows})).values()
        if other := next((one for one in map(Workflow.from_document, staying) if _costs_something(one)), None):
            raise InputError(
                f"These costs are in {unit}, but those of {index.collection.name!r}, such as {other.workflow_id!r}, "
                f"are in {held}. A collection has one unit of cost: convert them, or use another collection."
            )
    return unit


def in_unit(workflow: Workflow, unit: str) -> Workflow:
    if not workflow.priced or (unit == TOKENS and not isinstance(workflow.cost_unit, str)):
        return workflow
    return workflow.model_copy(update={"cost_unit": None if unit == TOKENS else unit})


def _costs_something(workflow: Workflow) -> bool:
    """Nothing is nothing in any unit, but a free workflow would go on naming its old one."""
    return bool(workflow.download_cost or workflow.execution_cost or (workflow.priced and workflow.cost_unit))
