"""The nodes of an n8n export, and the order in which they run."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.resources import files
from typing import Any

from core.text import split_identifiers

_WORDS = json.loads(files(__package__).joinpath("n8n_nodes.json").read_text(encoding="utf-8"))
_PLUMBING = re.compile("|".join(_WORDS["plumbing"]))
_ROLE = re.compile(r"^(?:lmChat|lm|embeddings|vectorStore|tool)(?=[A-Z])|(?<=.)(?:Trigger|Tool)$")


@dataclass(eq=False)
class Node:
    """`next` get this node's output. A model, memory or tool is wired by an `ai_*` connection to what it `serves`."""

    name: str
    type: str
    notes: str
    disabled: bool
    position: tuple[float, float]
    next: list["Node"] = field(default_factory=list)
    serves: list["Node"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return _spelt(self.type)

    @property
    def service(self) -> str | None:
        """The product or protocol that it talks to; None for a node that only steers or reshapes data."""
        return None if _PLUMBING.fullmatch(self.type) else _spelt(_ROLE.sub("", self.type)) or None

    @property
    def starts(self) -> bool:
        return self.type.endswith("Trigger") or self.type in _WORDS["triggers"]


def read_nodes(export: dict[str, Any]) -> tuple[list[Node], list[str]]:
    """The nodes, connected; and the sticky notes, with the longest (as a rule the overview) first."""
    nodes, stickies = [], []
    by_id: dict[str, Node] = {}
    for raw in (raw for raw in export["nodes"] if isinstance(raw, dict)):
        kind, position = str(raw.get("type") or "node").rpartition(".")[2] or "node", _position(raw.get("position"))
        if kind == "stickyNote":
            content = raw["parameters"].get("content") if isinstance(raw.get("parameters"), dict) else None
            stickies += [(position, content)] if isinstance(content, str) else []
        else:
            name, notes = str(raw.get("name") or "").strip() or _spelt(kind) or "Node", raw.get("notes")
            nodes.append(
                Node(name, kind, notes if isinstance(notes, str) else "", raw.get("disabled") is True, position)
            )
            by_id[str(raw.get("id"))] = nodes[-1]
    known = by_id | {node.name: node for node in reversed(nodes)}
    for source, kind, target in _connections(export.get("connections")):
        if source in known and target in known:
            (known[source].serves if kind.startswith("ai_") else known[source].next).append(known[target])
    notes = [content for _, content in sorted(stickies)]
    longest = max(notes, key=len, default="")
    return nodes, sorted(notes, key=lambda note: note != longest)


def in_order(nodes: list[Node]) -> list[Node]:
    """Each node after all that feed it. A loop stays together, and a model or tool comes just before its agent."""
    import networkx as nx

    graph: nx.DiGraph[Any] = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from((node, target) for node in nodes for target in (*node.next, *node.serves))
    # A depth-first walk from the triggers keeps each branch together, and meets a loop at its entry.
    starts = sorted(nodes, key=lambda n: (bool(n.serves), graph.in_degree(n) > 0, not n.starts, not n.next, n.position))
    walk = graph.copy()
    walk.add_edges_from(("root", node) for node in starts)
    rank = {node: float(at) for at, node in enumerate(nx.dfs_preorder_nodes(walk, "root"))}
    for node in nx.dfs_postorder_nodes(walk, "root"):
        if node != "root" and node.serves:
            rank[node] = min(rank[target] for target in node.serves) - 1 / len(walk)
    loops = nx.condensation(graph)
    members = {
        loop: sorted(loops.nodes[loop]["members"], key=lambda n: (rank[n], n.position, n.name)) for loop in loops
    }
    order = nx.lexicographical_topological_sort(loops, key=lambda loop: rank[members[loop][0]])
    return [node for loop in order for node in members[loop]]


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
