"""Every τ_good and ε at once. A query's plan is constant on a few rectangles, so each is scored once and added up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.evaluation.labels import PlanLabel
from core.evaluation.metrics import Floats, plan_shares, ratio
from core.plan.types import DecisionMap

METRICS = ("exact", "node_f1", "edge_f1", "abstains", "mean_price", "mean_nodes")
TAUS = np.arange(1, 21) / 20
EPSILONS = np.arange(20) / 20


class Rectangles(NamedTuple):
    """One query's cells: `bounds` has τ low and high, then ε low and high; `shares` a pair for each of `METRICS`."""

    bounds: Floats
    shares: Floats

    @classmethod
    def score(cls, label: PlanLabel, plane: DecisionMap) -> "Rectangles":
        regions = [cell.region for cell in plane.cells]
        shares = [plan_shares(label, cell.plan) for cell in plane.cells]
        return cls(
            np.array([(r.tau_low, r.tau_high, r.epsilon_low, r.epsilon_high) for r in regions], float),
            np.array([[share[name] for name in METRICS] for share in shares], float),
        )


class Surface:
    """A labelled set over the whole plane, for one choice of the other options."""

    def __init__(self, queries: Sequence[Rectangles]) -> None:
        self._query = np.repeat(np.arange(len(queries)), [len(query.bounds) for query in queries])
        self._bounds = np.concatenate([query.bounds for query in queries])
        self._shares = np.concatenate([query.shares for query in queries])

    def sums(self, taus: Floats, epsilons: Floats, among: NDArray[np.bool_] | None = None) -> Floats:
        """Shaped (τ, ε, metric, 2), over all queries or those that `among` marks."""
        cells = slice(None) if among is None else among[self._query]
        inside = self._inside(taus, epsilons)[:, :, cells]
        return np.tensordot(inside.astype(float), self._shares[cells], axes=1)

    def at(self, tau: float, epsilon: float) -> Floats:
        """Shaped (query, metric, 2). One cell of each query holds the setting."""
        shares: Floats = self._shares[self._inside(np.array([tau]), np.array([epsilon]))[0, 0]]
        return shares

    def _inside(self, taus: Floats, epsilons: Floats) -> NDArray[np.bool_]:
        tau_low, tau_high, epsilon_low, epsilon_high = self._bounds.T
        tau, epsilon = taus[:, None, None], epsilons[None, :, None]
        across: NDArray[np.bool_] = (tau_low < tau) & (tau <= tau_high)
        up: NDArray[np.bool_] = (epsilon_low < epsilon) & (epsilon <= epsilon_high)
        return across & up


class Point(NamedTuple):
    """One outcome of a sweep, with the lowest τ_good and ε that give it, and how many of the settings do."""

    cost: float
    quality: float
    tau: float
    epsilon: float
    settings: int
    on_frontier: bool


@dataclass(frozen=True)
class Sweep:
    """`grids[metric][i, j]` is the metric at `taus[i]` and `epsilons[j]`, or NaN if no query counts toward it."""

    taus: Floats
    epsilons: Floats
    grids: dict[str, Floats]
    queries: int
    notices: tuple[str, ...]

    @classmethod
    def of(cls, queries: Sequence[Rectangles], notices: Sequence[str] = ()) -> "Sweep":
        values = ratio(Surface(queries).sums(TAUS, EPSILONS))
        grids = {name: values[..., at] for at, name in enumerate(METRICS)}
        return cls(TAUS, EPSILONS, grids, len(queries), tuple(notices))

    @property
    def measured(self) -> list[str]:
        return [name for name, grid in self.grids.items() if not np.isnan(grid).all()]

    @property
    def cost_metric(self) -> str:
        """A catalogue without prices still has a cost: the number of workflows to run."""
        return "mean_price" if "mean_price" in self.measured else "mean_nodes"

    def frontier(self, metric: str) -> list[Point]:
        """Each distinct outcome, cheapest first. On the frontier, nothing is as good for less."""
        pairs = np.column_stack([self.grids[self.cost_metric].ravel(), -self.grids[metric].ravel()]).round(9)
        known = np.flatnonzero(~np.isnan(pairs).any(axis=1))
        distinct, first, counts = np.unique(pairs[known], axis=0, return_index=True, return_counts=True)
        points, best = [], -1.0
        for (cost, loss), at, count in zip(distinct.tolist(), known[first], counts.tolist(), strict=True):
            row, column = divmod(at, len(self.epsilons))
            points.append(Point(cost, -loss, float(self.taus[row]), float(self.epsilons[column]), count, -loss > best))
            best = max(best, -loss)
        return points
