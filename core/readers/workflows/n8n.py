"""n8n exports: nodes become steps, connections their order, and sticky notes the description.

Only names, types and notes are copied. Credentials, parameter values and pinned data never leave this module.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from core.errors import InputError
from core.language.lists import listed
from core.readers.contents import Contents
from core.readers.files.source import Source, once
from core.readers.structured.documents import Record, is_structured, read_records
from core.readers.tabular.cells import slug
from core.readers.workflows.fields import make_workflow
from core.readers.workflows.n8n_graph import Node, in_order, read_nodes
from core.records.workflow import Workflow
from core.store.base import Index

ID_PREFIX = "n8n_"
DESCRIPTION_CHARS = 1_000  # About as much as the embedding model reads.
SAME_STEPS = 0.5
_GENERATED_ID_CHARS = 16  # n8n's own ids are unique everywhere; older ones count from 1 in each installation.
_DEFAULT_NAME = re.compile(r"(?:my (?:sub-?)?workflow|untitled(?: workflow)?|new workflow|workflow)[\s\d]*", re.I)
_DEFAULT_NOTE = re.compile(r"\W*I'm a note\W*Double click\W*to edit me.*", re.DOTALL)
_NOT_PROSE = re.compile(r"[!@]\[[^\[\]]*\]\([^()]*\)|</?[a-zA-Z][^<>]*>|https?://\S+|\*+|`+|^[ \t]*(?:#+|>|-+)", re.M)
_LINK = re.compile(r"(?<![!@])\[([^\[\]]*)\]\([^()]*\)")


def recognises(source: Source) -> bool:
    return is_structured(source) and any(_is_export(record.value) for record in _records(source)[:50])


def read(source: Source) -> Contents:
    contents = Contents(hashed_ids=True)
    for record in _records(source):
        if not _is_export(record.fields):
            raise InputError(f"{record.where}: not an n8n workflow, as it has no list of nodes.")
        if workflow := _workflow(record):
            contents.records.append((record.where, workflow))
        else:
            contents.notes.append(f"{record.where}: an n8n workflow with no nodes to run.")
    if not contents.records:
        raise InputError(contents.notes[0])
    return contents


def keep_ids(workflows: Sequence[Workflow], index: Index) -> list[Workflow]:
    """An id comes from the content, so namesakes never collide. An edited export takes over its stored version's."""
    stored = set(index.ids())
    incoming = {workflow.workflow_id for workflow in workflows}
    new = [workflow for workflow in workflows if workflow.workflow_id not in stored and _identity(workflow)]
    unclaimed = [id for id in sorted(stored - incoming) if id.startswith(ID_PREFIX)] if new else []
    versions: dict[object, dict[str, set[object]]] = {}
    for id, document in index.get(unclaimed).items():
        old = Workflow.from_document(document)
        versions.setdefault(_identity(old), {})[id] = _step_set(old)
    pairs = []
    for one in new:
        mine = _step_set(one)
        for old_id, theirs in versions.get(_identity(one), {}).items():
            if (overlap := len(mine & theirs) / len(mine | theirs)) > SAME_STEPS:
                pairs.append((overlap, one.workflow_id, old_id))
    inherited: dict[str, str] = {}
    for _, id, old_id in sorted(pairs, reverse=True):
        if id not in inherited and old_id in stored:
            inherited[id] = old_id
            stored.remove(old_id)
    return [w.model_copy(update={"workflow_id": inherited.get(w.workflow_id, w.workflow_id)}) for w in workflows]


def _identity(workflow: Workflow) -> tuple[str, ...]:
    origin = (workflow.model_extra or {}).get("n8n")
    if not isinstance(origin, dict) or not (origin.get("id") or origin.get("name")):
        return ()
    id, name = str(origin.get("id", "")), str(origin.get("name", ""))
    return (id,) if len(id) >= _GENERATED_ID_CHARS else (id, name)


def _step_set(workflow: Workflow) -> set[object]:
    """Each step counts by its name and by its type, so one that was only renamed is still half the same."""
    return {mark for node in workflow.nodes() for mark in ((node.title, node.capability), node.capability)}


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


def _workflow(record: Record) -> Workflow | None:
    export = record.fields
    nodes, stickies = read_nodes(export)
    if not nodes:
        return None
    nodes = in_order(nodes)
    name = _text(export.get("name"))
    name = "" if _DEFAULT_NAME.fullmatch(name) else name
    title = name or _made_title(nodes)
    notes = [prose for note in stickies if not _DEFAULT_NOTE.fullmatch(note) and (prose := _prose(note))]
    told = " ".join(filter(None, [_prose(_text(export.get("description"))), *notes]))
    origin = {"id": _text(export.get("id")), "name": name}
    fields = {
        "workflow_id": f"{ID_PREFIX}{slug(title)[:48].rstrip('_')}_{_fingerprint(export, origin)}",
        "title": title,
        "description": _shortened(told if len(told) >= 80 else f"{told} {_made_description(nodes)}".strip()),
        "tags": list(dict.fromkeys([*_tags(export.get("tags")), *_services(nodes)])),
        "steps": [_step(node) for node in nodes],
        "domain_knowledge": notes if len(told) > DESCRIPTION_CHARS else None,
        "n8n": {key: value for key, value in origin.items() if value},
    }
    return make_workflow(fields, record.where)


def _fingerprint(export: dict[str, Any], origin: dict[str, str]) -> str:
    """Moving nodes on the canvas doesn't change it."""
    nodes = [
        [node.get(key) for key in ("name", "type", "parameters")] for node in export["nodes"] if isinstance(node, dict)
    ]
    content = [origin, sorted(json.dumps(node, sort_keys=True) for node in nodes), export.get("connections")]
    return hashlib.blake2b(json.dumps(content, sort_keys=True).encode(), digest_size=5).hexdigest()


def _step(node: Node) -> dict[str, Any]:
    said = node.name if slug(node.label) in slug(node.name) else f"{node.name} ({node.label})"
    step = {
        "title": node.name,
        "thought": f"{said}. {note}" if (note := _prose(node.notes)) else said,
        "capability": node.type,
        "next": list(dict.fromkeys(target.name for target in node.next)),
        "serves": list(dict.fromkeys(target.name for target in node.serves)),
        "disabled": node.disabled,
    }
    return {key: value for key, value in step.items() if value}


def _services(nodes: Sequence[Node]) -> list[str]:
    return list(dict.fromkeys(node.service for node in nodes if node.service and not node.disabled))


def _made_title(nodes: Sequence[Node]) -> str:
    first, *others = _services([node for node in nodes if not node.serves]) or [node.name for node in nodes]
    return f"{first} to {listed(others[-3:])}" if others else f"{first}: {nodes[-1].name}".removesuffix(f": {first}")


def _made_description(nodes: Sequence[Node]) -> str:
    steps = ", then ".join(dict.fromkeys(node.name for node in nodes if not node.serves and not node.disabled))
    services = _services(nodes)
    return (f"Uses {listed(services)}. " if services else "") + f"{steps or nodes[0].name}."


def _tags(tags: Any) -> Iterator[str]:
    for tag in tags if isinstance(tags, list) else []:
        if name := _text(tag.get("name") if isinstance(tag, dict) else tag):
            yield name


def _prose(markdown: str) -> str:
    lines = (" ".join(line.split()) for line in _NOT_PROSE.sub("", _LINK.sub(r"\1", markdown)).splitlines())
    return " ".join(f"{line}." if line[-1].isalnum() else line for line in lines if any(map(str.isalnum, line)))


def _shortened(text: str) -> str:
    if len(text) <= DESCRIPTION_CHARS:
        return text
    cut = text.rfind(". ", DESCRIPTION_CHARS // 2, DESCRIPTION_CHARS)
    return text[: cut + 1] if cut > 0 else text[: DESCRIPTION_CHARS - 1] + "…"


def _text(value: Any) -> str:
    return str(value).strip() if isinstance(value, str | int) else ""
