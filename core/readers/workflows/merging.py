"""The workflows of an import's files, under the ids that they are to have in a collection."""

from collections.abc import Sequence

from core.readers.contents import Contents
from core.readers.workflows.ids import assign_ids
from core.readers.workflows.n8n_versions import keep_ids
from core.records.workflow import Workflow
from core.store.base import Index


def merged(files: Sequence[Contents], index: Index | None) -> list[Workflow]:
    given = [one for file in files if file.ids == "given" for one in file.workflows]
    hashed = [one for file in files if file.ids == "hashed" for one in file.workflows]
    derived = [file.workflows for file in files if file.ids == "derived"]
    documents = index.get(index.ids() if hashed or derived else [one.workflow_id for one in given]) if index else {}
    stored = {id: Workflow.from_document(document) for id, document in documents.items()}
    workflows = given + keep_ids(hashed, list(stored.values()))
    workflows += assign_ids(derived, (one.workflow_id for one in workflows), list(stored.values()))
    return [_stored_if_same(one, stored.get(one.workflow_id)) for one in workflows]


def _stored_if_same(workflow: Workflow, stored: Workflow | None) -> Workflow:
    """A record that has only moved to another file is unchanged."""
    return (
        stored if stored and stored.model_copy(update={"source_file": workflow.source_file}) == workflow else workflow
    )
