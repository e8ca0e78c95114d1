"""The workflows of an import's files, under the ids and in the unit of cost that they are to have in a collection."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.language.cost_units import TOKENS, unit_named
from core.language.lists import listed
from core.readers.contents import Contents
from core.readers.faults import MissingColumn
from core.readers.workflows.fields import COSTS, plain_id
from core.readers.workflows.ids import assign_ids
from core.readers.workflows.n8n_versions import keep_ids
from core.readers.workflows.patches import Patch, patched
from core.readers.workflows.units import common_unit, in_unit, stated_units
from core.records.edits import edited_fields
from core.records.workflow import Workflow
from core.store.base import Document, Index


@dataclass(frozen=True)
class Merged:
    """`unmatched` are the patches that name no workflow."""

    workflows: list[Workflow]
    unit: str
    unmatched: list[Patch]
    notes: list[str]


def merged(files: Sequence[Contents], index: Index | None, unit: str | None = None, *, sync: bool = False) -> Merged:
    """`unit` is the user's word for the costs. With `sync`, the collection's other workflows will go."""
    patches = [patch for file in files for patch in file.patches]
    hashed = [one for file in files if file.ids == "hashed" for one in file.workflows]
    derived = [file.workflows for file in files if file.ids == "derived" and file.workflows]
    given = _as_stored([one for file in files if file.ids == "given" for one in file.workflows], index)
    wanted = index.ids() if index and (hashed or derived or patches) else [one.workflow_id for one in given]
    documents = index.get(wanted) if index else {}
    stored = {id: Workflow.from_document(document) for id, document in documents.items()}
    workflows = given + keep_ids(hashed, list(stored.values()))
    workflows += assign_ids(derived, (one.workflow_id for one in workflows), list(stored.values()))
    if unit:
        workflows = [one.model_copy(update={"cost_unit": unit}) if one.priced else one for one in workflows]
    by_id = {one.workflow_id: one for one in workflows}
    updated, unmatched = patched(patches, by_id, stored, unit and unit_named(unit))
    if unmatched and not (workflows or updated):
        raise _nothing_to_update(unmatched[0], index)
    by_id |= updated
    priced = [one for one in by_id.values() if one.priced]
    # Files with no prices at all, such as an API's, say nothing about them, even to a sync.
    held = [] if sync and priced else [id for id in by_id if id in stored and stored[id].priced]
    kept = {id: _with_stored_prices(by_id[id], documents[id]) for id in held if not by_id[id].priced}
    common = common_unit([one for id, one in by_id.items() if id not in kept], index, others_stay=not sync)
    notes = []
    if common != TOKENS and priced and not stated_units(priced):
        notes.append(f"The files name no unit of cost, so that of the collection holds: {common}.")
    if still_priced := [id for id, one in kept.items() if one.priced]:
        notes.append(f"The files give no price for {listed(still_priced, limit=3)}, so the stored prices stay.")
    workflows = list((by_id | kept).values())
    return Merged(
        [_stored_if_same(in_unit(one, common), stored.get(one.workflow_id)) for one in workflows],
        common,
        unmatched,
        notes,
    )


def _with_stored_prices(workflow: Workflow, stored: Document) -> Workflow:
    """But for those that were edited in the app, which stay or go as any edit does."""
    names = [name for name in COSTS if name not in edited_fields(stored)]
    return workflow.model_copy(update={name: getattr(Workflow.from_document(stored), name) for name in names})


def _as_stored(workflows: list[Workflow], index: Index | None) -> list[Workflow]:
    """An earlier release stored the id 1001.0 as it was written. That is still the same workflow."""
    ids = set(index.ids()) if index and any(one.workflow_id.isdigit() for one in workflows) else set()
    written = {plain_id(id): id for id in sorted(ids) if plain_id(id) not in ids}
    return [
        one.model_copy(update={"workflow_id": written[one.workflow_id]}) if one.workflow_id in written else one
        for one in workflows
    ]


def _stored_if_same(workflow: Workflow, stored: Workflow | None) -> Workflow:
    """A record that has only moved to another file is unchanged."""
    return (
        stored if stored and stored.model_copy(update={"source_file": workflow.source_file}) == workflow else workflow
    )


def _nothing_to_update(patch: Patch, index: Index | None) -> MissingColumn:
    field = "description" if patch.by_title or "title" in patch.fields else "title"
    held = f"{index.collection.name!r} has no {patch.name[:60]!r}" if index else "this collection is new"
    return MissingColumn(
        f"{patch.where}: no {field}. A file without {field}s can only update workflows that are stored, "
        f"and {held}. Choose their collection, or say which column holds the {field}.",
        field,
    )
