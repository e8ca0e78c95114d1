"""The graph and series protocol."""

from typing import Protocol


class GraphChange:
    """Entities, edges and series to write in the same commit as their documents."""


class GraphView(Protocol):
    """One version of a collection's graph."""
