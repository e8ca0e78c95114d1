"""Files that have only some fields of workflows, such as a list of ids and prices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.language.cost_units import unit_named
from core.readers.tabular.cells import slug
from core.readers.workflows.fields import COSTS, REQUIRED, fields_of, make_workflow, plain_id
from core.records.workflow import Workflow
from core.text import keyword


@dataclass(frozen=True)
class Patch:
    """New values for the workflow that has `name` as its id or, with `by_title`, as its title."""

    where: str
    name: str
    by_title: bool
    fields: dict[str, Any]


def make_patch(record: Mapping[str, Any], where: str, *, by_title: bool) -> Patch:
    """Its values are checked as a whole workflow's are."""
    given = {field for key, field in fields_of(tuple(record)).items() if record[key] not in (None, "")}
    stand_ins = dict.fromkeys({"title", "description"} - given, "-")
    fields = make_workflow({**record, **stand_ins}, where).document().payload
    name = str(fields["title" if by_title else "workflow_id"])
    keys = {*stand_ins, *(REQUIRED[:2] if by_title else REQUIRED[:1])}
    return Patch(where, name, by_title, {key: value for key, value in fields.items() if key not in keys})


def patched(
    patches: Sequence[Patch], imported: Mapping[str, Workflow], stored: Mapping[str, Workflow], unit: str | None
) -> tuple[dict[str, Workflow], list[Patch]]:
    """By id, the workflows that the patches make; and the patches that name no one workflow."""
    held = {
        id: one.model_copy(update={"cost_unit": one.priced_in}) if one.priced else one for id, one in stored.items()
    }
    named: dict[tuple[bool, str], list[Workflow]] = {}
    for one in (held | dict(imported)).values() if patches else ():
        named.setdefault((False, keyword(plain_id(one.workflow_id))), []).append(one)
        named.setdefault((True, slug(one.title)), []).append(one)
    one_price = len({name for patch in patches for name in COSTS if name in patch.fields}) == 1
    made, unmatched = dict[str, Workflow](), []
    for patch in patches:
        found = named.get((patch.by_title, slug(patch.name) if patch.by_title else keyword(patch.name)), [])
        if len(found := [one for one in found if one.workflow_id == patch.name] or found) != 1:
            unmatched.append(patch)
        elif (id := found[0].workflow_id) in made:
            raise InputError(f"{patch.where}: {id!r} is updated twice. Keep one of its rows.")
        else:
            made[id] = _apply(patch, found[0], unit, one_price)
    return made, unmatched


def _apply(patch: Patch, workflow: Workflow, unit: str | None, one_price: bool) -> Workflow:
    record, fields = workflow.model_dump(exclude_defaults=True), dict(patch.fields)
    if fields.keys() & COSTS:
        fields |= {"cost_unit": unit} if unit else {}
        other = [name for name in COSTS if name not in fields]
        if (new := unit_named(str(fields.get("cost_unit") or workflow.priced_in))) != workflow.priced_in and any(
            map(record.get, other)
        ):
            raise InputError(
                f"{patch.where}: this cost is in {new}, but the workflow's other one is in {workflow.priced_in}."
            )
        record = dict.fromkeys(other if one_price else (), 0) | record
    return Workflow.model_validate(record | fields)
