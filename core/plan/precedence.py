"""A graph of what waits for what, which refuses any edge that would close a cycle.

Importing networkx takes longer than planning does, so a graph with no edge, as most plans have, does without it.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from networkx import DiGraph


class Precedence:
    """`parents` holds each node's parents, in the order in which they were added."""

    def __init__(self, size: int) -> None:
        self.parents: list[list[int]] = [[] for _ in range(size)]
        self._graph: DiGraph[int] | None = None

    def waits(self, node: int, other: int) -> bool:
        """Whether `node` is `other` or comes after it, directly or not."""
        if self._graph is None:
            return node == other
        import networkx as nx

        return nx.has_path(self._graph, other, node)

    def add(self, before: int, after: int) -> bool:
        if before in self.parents[after] or self.waits(before, after):
            return False
        if self._graph is None:
            import networkx as nx

            self._graph = nx.empty_graph(len(self.parents), nx.DiGraph)
        self._graph.add_edge(before, after)
        self.parents[after].append(before)
        return True

    def stages(self) -> list[list[int]]:
        """Each node in the earliest stage that follows all its parents."""
        if self._graph is None:
            return [list(range(len(self.parents)))] if self.parents else []
        import networkx as nx

        return [sorted(stage) for stage in nx.topological_generations(self._graph)]
