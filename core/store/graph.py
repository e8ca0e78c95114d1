"""The graph protocol. A graph's entities are its collection's documents; edges, series and tables are kept here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


class Edge(NamedTuple):
    source: str
    type: str
    target: str


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """The rows of the entity `id`, in ascending order of `at` (a depth or a time), which may repeat. NaN is a gap."""

    id: str
    at: Numbers
    values: Numbers

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Series)
            and self.id == other.id
            and np.array_equal(self.at, other.at)
            and np.array_equal(self.values, other.values, equal_nan=True)
        )


class StoredTable(NamedTuple):
    """A table's columns, as `records.table` packs them. Its rows count among the collection's records."""

    name: str
    rows: int
    data: bytes


@dataclass(frozen=True, slots=True)
class GraphChange:
    """Written in the same commit as the documents. An edge is kept once, and a series replaces the one with its id.

    A table replaces the one with its name, and one of no rows removes it.
    """

    edges: Sequence[Edge] = ()
    series: Sequence[Series] = ()
    tables: Sequence[StoredTable] = ()


@dataclass(frozen=True, slots=True)
class Range:
    """Both ends are included. None leaves an end open."""

    at_least: float | None = None
    at_most: float | None = None

    def holds(self, numbers: Numbers) -> NDArray[np.bool_]:
        low = -np.inf if self.at_least is None else self.at_least
        return (numbers >= low) & (numbers <= (np.inf if self.at_most is None else self.at_most))


@dataclass(frozen=True, slots=True)
class Rows:
    """Rows of the series `ids` with `at` in any of those ranges (if any are given) and a value within `values`.

    Gaps pass only while `values` is None.
    """

    ids: tuple[str, ...]
    at: tuple[Range, ...] = ()
    values: Range | None = None

    def select(self, series: Series) -> Series | None:
        """The rows of a series that pass, or None if none does."""
        keep = self.values.holds(series.values) if self.values else np.ones(len(series.at), bool)
        if self.at:
            keep &= np.any([span.holds(series.at) for span in self.at], axis=0)
        if not keep.any():
            return None
        return series if keep.all() else Series(series.id, series.at[keep], series.values[keep])


class GraphView(Protocol):
    """One version of a collection's graph. Nothing here is cut at a limit."""

    def edges(self) -> list[Edge]:
        """All of them, sorted."""

    def tables(self) -> list[StoredTable]:
        """All of them, by name."""

    def series(self, rows: Rows) -> Iterator[Series]:
        """By id. A series with none is left out."""

    def dump(self) -> GraphChange:
        """Everything, to commit to another store. Series come by id."""
