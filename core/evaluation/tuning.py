"""The best setting for a labelled set, and an honest figure for what it gains.

The best of thousands of settings flatters itself on the queries that chose it. So the search is repeated with each
fifth of the queries left out, and the gain is that of each query under the setting that was chosen without it.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.evaluation.metrics import TITLES, Floats, ratio
from core.evaluation.sweep import EPSILONS, METRICS, TAUS, Surface
from core.text import fold

Objective = Literal["exact", "node_f1"]
MIN_MATCHES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
DENSE_WEIGHTS = (0.3, 0.5, 0.7, 0.9)
FOLDS = 5
RESAMPLES = 2_000
_ADVICE = {
    "better": "The gain holds on queries that the search did not see.",
    "worse": "On queries that the search did not see, this setting does worse than the one that was in use.",
    "unsure": "The interval includes zero, so the difference may be chance. More labelled queries would settle it.",
    "unchanged": "No setting beats the one in use on these queries.",
}
_PRICE = METRICS.index("mean_price")


class Setting(NamedTuple):
    tau: float
    epsilon: float
    min_match: float
    dense_weight: float


@dataclass(frozen=True)
class Tuning:
    """`before` is the objective at `start`. `tuned` is at `best`, on the queries that chose it; `held_out` is not.

    `interval` is a 95% paired bootstrap interval of the held-out gain.
    """

    objective: Objective
    max_price: float | None
    start: Setting
    best: Setting
    before: float
    tuned: float
    held_out: float
    interval: tuple[float, float]
    price_before: float | None
    price_after: float | None
    queries: int
    settings: int
    notices: tuple[str, ...] = ()

    @property
    def gain(self) -> float:
        return self.held_out - self.before

    @property
    def summary(self) -> str:
        low, high = self.interval
        return (
            f"{TITLES[self.objective]} on held-out queries: {self.before:.3f} → {self.held_out:.3f} "
            f"({self.gain:+.3f}; 95% interval {low:+.3f} to {high:+.3f}; {self.queries:,} queries)."
        )

    @property
    def verdict(self) -> Literal["better", "worse", "unchanged", "unsure"]:
        if self.best == self.start and self.tuned == self.before:
            return "unchanged"
        return "better" if self.interval[0] > 0 else "worse" if self.interval[1] < 0 else "unsure"

    @property
    def advice(self) -> str:
        return _ADVICE[self.verdict]


def variants(start: Setting) -> list[tuple[float, float]]:
    """The (minimum match, dense weight) pairs to try. Each needs a surface of its own."""
    return list(product(sorted({*MIN_MATCHES, start.min_match}), sorted({*DENSE_WEIGHTS, start.dense_weight})))


def tune(
    surfaces: Mapping[tuple[float, float], Surface],
    queries: Sequence[str],
    start: Setting,
    objective: Objective = "exact",
    max_price: float | None = None,
    in_use: Surface | None = None,
) -> Tuning:
    """The gain is over `start`: on the surface `in_use` if there is one, and otherwise on its own among `surfaces`."""
    folds = _folds(queries)
    taus, epsilons = np.union1d(TAUS, [start.tau]), np.union1d(EPSILONS, [start.epsilon])
    settings = np.array([(tau, epsilon, *pair) for pair in surfaces for tau in taus for epsilon in epsilons])
    metric = METRICS.index(objective)

    def sums(among: NDArray[np.bool_]) -> Floats:
        grids = [surface.sums(taus, epsilons, among) for surface in surfaces.values()]
        return np.reshape(grids, (len(settings), len(METRICS), 2))

    def choose(totals: Floats) -> Setting:
        return _choose(settings, ratio(totals), metric, start, max_price)

    def shares(setting: Setting) -> Floats:
        return surfaces[setting.min_match, setting.dense_weight].at(setting.tau, setting.epsilon)

    by_fold = [sums(folds == number) for number in range(folds.max() + 1)]
    total = np.sum(by_fold, axis=0)
    _check_reachable(ratio(total), metric, max_price)
    best, before = choose(total), in_use.at(start.tau, start.epsilon) if in_use else shares(start)
    unseen = np.empty_like(before)
    for number, own in enumerate(by_fold):
        unseen[folds == number] = shares(choose(total - own))[folds == number]
    was, tuned, held_out = (ratio(rows.sum(axis=0)).tolist() for rows in (before, shares(best), unseen))
    prices = [None if np.isnan(values[_PRICE]) else values[_PRICE] for values in (was, tuned)]
    return Tuning(
        objective,
        max_price,
        start,
        best,
        before=was[metric],
        tuned=tuned[metric],
        held_out=held_out[metric],
        interval=bootstrap_gain(before[:, metric], unseen[:, metric]),
        price_before=prices[0],
        price_after=prices[1],
        queries=len(queries),
        settings=len(settings),
    )


def bootstrap_gain(before: Floats, after: Floats) -> tuple[float, float]:
    """Both are (query, 2). Seeded, so that the same labels give the same interval."""
    random = np.random.default_rng(0)
    samples = (random.integers(len(before), size=len(before)) for _ in range(RESAMPLES))
    sums = np.array([(after[rows].sum(axis=0), before[rows].sum(axis=0)) for rows in samples])
    low, high = np.nanpercentile(ratio(sums[:, 0]) - ratio(sums[:, 1]), [2.5, 97.5])
    return float(low), float(high)


def _folds(queries: Sequence[str]) -> NDArray[np.intp]:
    """By the text, not the position: the file's order can't matter, and a repeated query is never on both sides."""
    distinct = sorted(set(map(fold, queries)), key=lambda text: (zlib.crc32(text.encode()), text))
    if len(distinct) < 2:
        raise InputError("Tuning needs at least two labelled queries, so that one can be held out. Fifty is a start.")
    number = {text: at % FOLDS for at, text in enumerate(distinct)}
    return np.array([number[fold(query)] for query in queries])


def _choose(settings: Floats, values: Floats, metric: int, start: Setting, max_price: float | None) -> Setting:
    """Within the price cap, or else nearest to it; then the best; then the least change."""
    excess = np.zeros(len(settings))
    if max_price is not None:
        excess = np.nan_to_num(np.maximum(values[:, _PRICE] - max_price, 0), nan=np.inf)
    quality = np.nan_to_num(values[:, metric]).round(9)
    change = np.abs(settings - start).sum(axis=1).round(9)
    return Setting(*settings[np.lexsort((change, -quality, excess))[0]].tolist())


def _check_reachable(values: Floats, metric: int, max_price: float | None) -> None:
    if np.isnan(values[:, metric]).all():
        raise InputError("F1 needs labels that name workflows, and these all expect no plan.")
    if max_price is not None:
        if np.isnan(values[:, _PRICE]).all():
            raise InputError("A price cap needs costs, and no plan for these queries has a known price.")
        if (least := np.nanmin(values[:, _PRICE])) > max_price:
            raise InputError(f"No setting has a mean price within {max_price:,g}. The lowest is {np.ceil(least):,.0f}.")
