"""The nodes of an n8n export, and the order in which they run."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.resources import files
from typing import Any

from core.readers.structured.loose import as_dict, as_text
from core.readers.tabular.cells import slug
from core.readers.workflows.flow import flow_order
from core.text import split_identifiers

_WORDS = json.loads(files(__package__).joinpath("n8n_nodes.json").read_text(encoding="utf-8"))
_PLUMBING = re.compile("|".join(_WORDS["plumbing"]))
_CHOICE = re.compile(r"[a-z][A-Za-z_:-]{0,39}")
"""A value picked from a list, and not an expression or something typed."""
_ROLE = re.compile(r"^(?:lmChat|lm|embeddings|vectorStore|tool)(?=[A-Z])|(?<=.)(?:Trigger|Tool)$")


@dataclass(eq=False)
class Node:
    """`next` get this node's output. A model, memory or tool is wired by an `ai_*` connection to what it `serves`."""

    name: str
    type: str
    notes: str
    disabled: bool
    position: tuple[float, float]
    resource: str
    operation: str
    credentials: list[str]
    next: list["Node"] = field(default_factory=list)
    serves: list["Node"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return _spelt(self.type)

    @property
    def action(self) -> str:
        """Such as "delete member". n8n leaves out a resource or an operation that is the node's default."""
        return " ".join(re.findall("[a-z]+", split_identifiers(f"{self.operation} {self.resource}").lower()))

    @property
    def summary(self) -> str:
        """The name, with what it leaves unsaid: "Tidy up (Mailchimp: delete member)"."""
        unsaid = ": ".join(part for part in (self.label, self.action) if slug(part) not in slug(self.name))
        return f"{self.name} ({unsaid})" if unsaid else self.name

    @property
    def service(self) -> str | None:
        """The product or protocol that it talks to; None for a node that only steers or reshapes data."""
        return None if _PLUMBING.fullmatch(self.type) else _spelt(_ROLE.sub("", self.type)) or None

    @property
    def starts(self) -> bool:
        return self.type.endswith("Trigger") or self.type in _WORDS["triggers"]


def read_nodes(export: dict[str, Any]) -> tuple[list[Node], list[str]]:
    """The nodes, connected; and the sticky notes, from left to right."""
    nodes, stickies = [], []
    by_id: dict[str, Node] = {}
    for raw in (raw for raw in export["nodes"] if isinstance(raw, dict)):
        kind, position = str(raw.get("type") or "node").rpartition(".")[2] or "node", _position(raw.get("position"))
        parameters = as_dict(raw.get("parameters"))
        if kind == "stickyNote":
            stickies.append((position, as_text(parameters.get("content"))))
            continue
        node = Node(
            name=str(raw.get("name") or "").strip() or _spelt(kind) or "Node",
            type=kind,
            notes=as_text(raw.get("notes")),
            disabled=raw.get("disabled") is True,
            position=position,
            resource=_choice(parameters.get("resource")),
            operation=_choice(parameters.get("operation")),
            credentials=list(as_dict(raw.get("credentials"))),
        )
        nodes.append(node)
        by_id[str(raw.get("id"))] = node
    known = by_id | {node.name: node for node in reversed(nodes)}
    for source, kind, target in _connections(export.get("connections")):
        if source in known and target in known:
            (known[source].serves if kind.startswith("ai_") else known[source].next).append(known[target])
    return nodes, [content for _, content in sorted(stickies)]


def in_order(nodes: list[Node]) -> list[Node]:
    """Each node after all that feed it, and a model, memory or tool just before its agent."""
    fed = {target for node in nodes for target in node.next}
    helpers: dict[Node, list[Node]] = {}
    for node in sorted(nodes, key=lambda node: (node.position, node.name)):
        for target in node.serves:
            helpers.setdefault(target, []).append(node)
    starts_first = sorted(nodes, key=lambda n: (bool(n.serves), n in fed, not n.starts, not n.next, n.position))
    order: dict[Node, None] = {}
    for node in flow_order(starts_first, {node: node.next for node in nodes}):
        needed, queue = {node: None}, [node]
        while queue:
            found = [one for one in reversed(helpers.get(queue.pop(), [])) if one not in needed and one not in order]
            needed |= dict.fromkeys(found)
            queue += found
        order |= dict.fromkeys(reversed(needed))
    return list(order)


def _choice(value: Any) -> str:
    return value if isinstance(value, str) and _CHOICE.fullmatch(value) else ""


def _connections(connections: Any) -> Iterator[tuple[str, str, str]]:
    """(source, kind, target). Exports that were edited by hand have nulls and bare links among the lists."""
    for source, kinds in connections.items() if isinstance(connections, dict) else []:
        for kind, outputs in kinds.items() if isinstance(kinds, dict) else []:
            for output in outputs if isinstance(outputs, list) else []:
                for link in output if isinstance(output, list) else [output]:
                    yield source.strip(), kind, str(link.get("node") if isinstance(link, dict) else link).strip()


def _position(value: Any) -> tuple[float, float]:
    match value:
        case [int() | float() as x, int() | float() as y]:
            return x, y
    return 0, 0


@lru_cache(maxsize=4096)
def _spelt(kind: str) -> str:
    """`googleSheets` as "Google Sheets"."""
    words = " ".join(word[:1].upper() + word[1:] for word in split_identifiers(kind).split())
    for plain, usual in _WORDS["spellings"].items():
        words = f" {words} ".replace(f" {plain} ", f" {usual} ").strip()
    return words
