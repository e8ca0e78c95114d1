"""n8n exports: nodes become steps, connections their order, and sticky notes the description.

Of a node's parameters, only the resource and the operation are copied; of its credentials, only their kinds.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any

from core.errors import InputError
from core.language.lists import listed
from core.readers.contents import Contents
from core.readers.files.source import Source, once
from core.readers.structured.documents import Record, is_structured, read_documents, read_records
from core.readers.structured.loose import as_dict, as_list, as_text, filled, is_true
from core.readers.tabular.cells import plain_name, slug
from core.readers.workflows import prose
from core.readers.workflows.fields import make_workflow
from core.readers.workflows.masking import has_masks, masked
from core.readers.workflows.n8n_graph import Node, in_order, read_nodes
from core.readers.workflows.n8n_notes import read_notes
from core.readers.workflows.n8n_versions import ID_PREFIX

MIN_DESCRIPTION_CHARS = 80
ACTIONS_CHARS = 250
_DEFAULT_NAME = re.compile(r"(?:my (?:sub-?)?workflow|untitled(?: workflow)?|new workflow|workflow)[\s\d]*", re.I)


def recognises(source: Source) -> bool:
    if not is_structured(source):
        return False
    return any(_is_export(record.value) or _is_mangled(record.value) for record in _records(source)[:50])


def read(source: Source) -> Contents:
    contents, any_masked = Contents(ids="hashed"), False
    for record in _records(source):
        if _is_mangled(record.fields):
            contents.skipped.append((record.where, "a damaged n8n export: its nodes are not a list. Export it again."))
        elif not _is_export(record.fields):
            raise InputError(f"{record.where}: not an n8n workflow, as it has no list of nodes.")
        elif is_true(record.fields.get("isArchived")):
            contents.skipped.append((record.where, "archived in n8n."))
        elif fields := _fields(record.fields):
            contents.records.append((record.where, make_workflow(fields, record.where)))
            any_masked = any_masked or has_masks(str(fields))
        else:
            contents.skipped.append((record.where, "an n8n workflow with no nodes to run."))
    if not contents.records:
        raise InputError(": ".join(contents.skipped[0]))
    if any_masked:
        contents.notes.append(f"{source.name}: keys or email addresses in notes were masked, as [key] and [email].")
    if as_dict(read_documents(source)[-1].value).get("nextCursor"):
        contents.notes.append(f"{source.name}: it has a nextCursor, so n8n has more workflows than this page.")
    return contents


@once
def _records(source: Source) -> list[Record]:
    """The editor saves one workflow, the command line a list, the API `data`, and a template wraps it once or twice."""
    records = []
    for record in read_records(source, "data", "workflows"):
        value = record.value
        while isinstance(value, dict) and isinstance(value.get("workflow"), dict) and not _is_export(value):
            value = {key: value[key] for key in ("id", "name", "description") if key in value} | value["workflow"]
        records.append(Record(record.where, value))
    return records


def _is_export(value: Any) -> bool:
    nodes = value.get("nodes") if isinstance(value, dict) and "workflow_id" not in value else None
    return isinstance(nodes, list) and (
        isinstance(value.get("connections"), dict)
        or any(isinstance(node, dict) and "n8n-nodes" in str(node.get("type")) for node in nodes)
    )


def _is_mangled(value: Any) -> bool:
    """An export that some tool flattened or quoted. Read as a plain record, its parameters would be stored."""
    if not isinstance(value, dict) or "workflow_id" in value or _is_export(value):
        return False
    fields = {plain_name(key[:40]): item for key, item in value.items()}
    if "typeversion" in fields and "parameters" in fields:
        return True
    nodes = fields.get("nodes")
    return as_text(nodes).lstrip('"').startswith("[") or (isinstance(nodes, dict) and "n8n-nodes" in str(nodes))


def _fields(export: dict[str, Any]) -> dict[str, Any] | None:
    nodes, stickies = read_nodes(export)
    if not nodes:
        return None
    nodes = in_order(nodes)
    active = [node for node in nodes if not node.disabled]
    name = "" if _DEFAULT_NAME.fullmatch(name := as_text(export.get("name"))) else name
    notes = read_notes([masked(note) for note in stickies])
    told = " ".join([*read_notes([masked(as_text(export.get("description")))]).about, *notes.about])
    description = _description(told, nodes)
    origin = {"id": as_text(export.get("id")), "name": name}
    exact, loose = _hashes(export, origin)
    tags = [as_text(tag.get("name") if isinstance(tag, dict) else tag) for tag in as_list(export.get("tags"))]
    fields = {
        # Collections hold ids made in this way, so a better title must not change them.
        "workflow_id": f"{ID_PREFIX}{slug(name or _services_title(nodes))[:48].rstrip('_')}_{exact}",
        "title": name or notes.heading or _made_title(nodes),
        "description": description,
        "tags": list(dict.fromkeys([*filter(None, tags), *_services(nodes)])),
        "steps": [_step(node) for node in nodes],
        "domain_knowledge": notes.whole if any(note not in description for note in notes.whole) else None,
        "trigger": listed(dict.fromkeys(node.label for node in active if node.starts), "or"),
        "credential_types": list(dict.fromkeys(kind for node in active for kind in node.credentials)),
        "n8n": filled(origin | {"hash": loose}),
    }
    return filled(fields)


def _hashes(export: dict[str, Any], origin: dict[str, str]) -> tuple[str, str]:
    """One that moving nodes on the canvas doesn't change; and one that white space and notes' sizes don't either."""
    exact, loose = [], []
    for node in filter(as_dict, export["nodes"]):
        exact.append(text := json.dumps([node.get(key) for key in ("name", "type", "parameters")], sort_keys=True))
        if str(node.get("type")).endswith("stickyNote"):
            text = json.dumps(as_dict(node.get("parameters")).get("content"))
        loose.append(_without_space(text))
    connections = export.get("connections")
    texts = [
        json.dumps([origin, sorted(exact), connections], sort_keys=True),
        _without_space(json.dumps([origin, connections], sort_keys=True)) + "".join(sorted(loose)),
    ]
    first, second = (hashlib.blake2b(text.encode(), digest_size=size) for text, size in zip(texts, (5, 8), strict=True))
    return first.hexdigest(), second.hexdigest()


def _without_space(json_text: str) -> str:
    for space in (" ", "\\n", "\\r", "\\t", "\\u00a0"):
        json_text = json_text.replace(space, "")
    return json_text


def _step(node: Node) -> dict[str, Any]:
    step = {
        "title": node.name,
        "thought": f"{node.summary}. {note}" if (note := prose.plain_text(masked(node.notes))) else node.summary,
        "capability": node.type,
        "resource": node.resource,
        "operation": node.operation,
        "next": list(dict.fromkeys(target.name for target in node.next)),
        "serves": list(dict.fromkeys(target.name for target in node.serves)),
        "disabled": node.disabled or None,
    }
    return filled(step)


def _services(nodes: Sequence[Node]) -> list[str]:
    return list(dict.fromkeys(node.service for node in nodes if node.service and not node.disabled))


def _services_title(nodes: Sequence[Node]) -> str:
    first, *others = _services([node for node in nodes if not node.serves]) or [node.name for node in nodes]
    return f"{first} to {listed(others[-3:])}" if others else f"{first}: {nodes[-1].name}".removesuffix(f": {first}")


def _made_title(nodes: Sequence[Node]) -> str:
    """Such as "Typeform to Google Sheets and Slack" or, with one service, "Mailchimp: delete member"."""
    services = _services(nodes)
    actions = list(dict.fromkeys(node.action for node in nodes if node.service and node.action and not node.disabled))
    return f"{services[0]}: {listed(actions[:3])}" if len(services) == 1 and actions else _services_title(nodes)


def _description(told: str, nodes: Sequence[Node]) -> str:
    """What the author told, and what the nodes do: all of them where that is little, or else their operations."""
    active = [node for node in nodes if not node.disabled]
    if len(told) < MIN_DESCRIPTION_CHARS:
        steps = ", then ".join(dict.fromkeys(node.summary for node in active if not node.serves)) or nodes[0].name
        uses = f"Uses {listed(services)}." if (services := _services(nodes)) else ""
        return prose.shortened(" ".join(filter(None, [told, uses, f"{steps}."])))
    actions = dict.fromkeys(f"{node.service}: {node.action}." for node in active if node.service and node.action)
    done = prose.shortened(" ".join(actions), ACTIONS_CHARS)
    return f"{prose.shortened(told, prose.DESCRIPTION_CHARS - len(done) - 1)} {done}".strip()
