"""Which stored workflow an n8n export is a version of. Its id comes from its content, so an edit changes that."""

from collections.abc import Sequence

from core.readers.structured.loose import as_dict
from core.records.workflow import Workflow

ID_PREFIX = "n8n_"
SAME_STEPS = 0.5
_GENERATED_ID_CHARS = 16  # n8n's own ids are unique everywhere; older ones count from 1 in each installation.


def content_hash(workflow: Workflow) -> str:
    """The same for exports that differ only in white space or layout. Empty for a workflow that is not from n8n."""
    return str(_origin(workflow).get("hash", ""))


def keep_ids(workflows: Sequence[Workflow], stored: Sequence[Workflow]) -> list[Workflow]:
    """An export that was edited, or only laid out anew, takes over the id of its stored version."""
    stored_ids, incoming = {one.workflow_id for one in stored}, {one.workflow_id for one in workflows}
    versions: dict[object, list[Workflow]] = {}
    for old in stored:
        if old.workflow_id.startswith(ID_PREFIX) and old.workflow_id not in incoming:
            for key in filter(None, (content_hash(old), _identity(old))):
                versions.setdefault(key, []).append(old)
    pairs = []
    for new in (one for one in workflows if one.workflow_id not in stored_ids):
        pairs += [(2.0, new.workflow_id, old.workflow_id) for old in versions.get(content_hash(new), [])]
        for old in versions.get(_identity(new), []):
            mine, theirs = _step_set(new), _step_set(old)
            if (overlap := len(mine & theirs) / len(mine | theirs)) > SAME_STEPS:
                pairs.append((overlap, new.workflow_id, old.workflow_id))
    inherited: dict[str, str] = {}
    for _, id, old_id in sorted(pairs, reverse=True):
        if id not in inherited and old_id in stored_ids:
            inherited[id] = old_id
            stored_ids.remove(old_id)
    return [w.model_copy(update={"workflow_id": inherited.get(w.workflow_id, w.workflow_id)}) for w in workflows]


def _origin(workflow: Workflow) -> dict[str, object]:
    return as_dict((workflow.model_extra or {}).get("n8n"))


def _identity(workflow: Workflow) -> tuple[str, ...]:
    id, name = (str(_origin(workflow).get(key, "")) for key in ("id", "name"))
    return () if not (id or name) else (id,) if len(id) >= _GENERATED_ID_CHARS else (id, name)


def _step_set(workflow: Workflow) -> set[object]:
    """Each step counts by its name and by its type, so one that was only renamed is still half the same."""
    return {mark for node in workflow.nodes() for mark in ((node.title, node.capability), node.capability)}
