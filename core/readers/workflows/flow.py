"""The order in which to list the steps of a flow that may branch, join and loop."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeVar

T = TypeVar("T", bound=Hashable)
_ROOT = object()


def flow_order(nodes: Sequence[T], following: Mapping[T, Sequence[T]]) -> list[T]:
    """Each node after all that lead to it. A branch or a loop stays together, and a loop begins at its entry.

    A depth-first walk starts from `nodes` in the order given, so the flow's starts should come first.
    """
    import networkx as nx

    graph: nx.DiGraph[Any] = nx.DiGraph()
    graph.add_node(_ROOT)
    graph.add_edges_from((_ROOT, node) for node in nodes)
    graph.add_edges_from((node, target) for node in nodes for target in following.get(node, ()))
    entered: dict[Any, int] = {}
    finished: dict[Any, int] = {}
    for _, node, event in nx.dfs_labeled_edges(graph, _ROOT):
        if event != "nontree":
            times = entered if event == "forward" else finished
            times[node] = len(times)
    # Every node of a loop is ranked as its entry is, and so before what follows the loop.
    rank: dict[Any, tuple[int, int]] = {}
    for loop in nx.strongly_connected_components(graph):
        entry = min(map(entered.__getitem__, loop))
        rank |= {node: (entry, entered[node]) for node in loop}
    closing_edges = [(node, target) for node, target in graph.edges if finished[target] >= finished[node]]
    graph.remove_edges_from(closing_edges)
    graph.remove_node(_ROOT)
    return list(nx.lexicographical_topological_sort(graph, key=rank.__getitem__))
