"""The graph and series protocol. A graph's entities are its collection's documents; edges and series are kept here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from core.store.filters import Filter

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


@dataclass(frozen=True, slots=True)
class GraphChange:
    """Written in the same commit as the documents. An edge is kept once; a series replaces the one with its id."""

    edges: Sequence[Edge] = ()
    series: Sequence[Series] = ()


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


class Stats(NamedTuple):
    """Of one or more numbers."""

    n: int
    sum: float
    min: float
    max: float


class GraphView(Protocol):
    """One version of a collection's graph. Nothing here is cut at a limit, and no group is empty.

    With an `interval`, a number x belongs to the group `floor(x / interval) * interval`.
    """

    def edges(self) -> list[Edge]:
        """All of them, sorted."""

    def summarise(
        self, filters: Sequence[Filter], field: str | None, by: str | None = None, interval: float | None = None
    ) -> dict[str | float | None, Stats]:
        """The number `field` over the documents that pass and have it. With no field, each document counts as 1.

        `by` is None for one group with the key None; "id"; a keyword field, for a group for each of a document's
        values; or, with an `interval`, a number field. A document without `by` is in no group.
        """

    def summarise_rows(self, rows: Rows, interval: float | None = None) -> dict[tuple[str, float | None], Stats]:
        """The values that are not gaps, by series and by the interval of `at` (None without an interval)."""

    def series(self, rows: Rows) -> Iterator[Series]:
        """The rows themselves, by id. A series with none is left out."""

    def dump(self) -> GraphChange:
        """Everything, to commit to another store. Series come by id."""
