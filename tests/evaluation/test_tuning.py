"""The search on planes drawn by hand: each query is right in one band of τ_good."""

from itertools import pairwise

import numpy as np
import pytest

from core.errors import InputError
from core.evaluation.sweep import METRICS, Rectangles, Surface, Sweep
from core.evaluation.tuning import Setting, bootstrap_gain, tune, variants

START = Setting(0.85, 0.1, 0.4, 0.7)


def band(low, high, price=100):
    """Right, at `price`, for τ_good in (low, high]; wrong, at 10, elsewhere."""
    bounds = [(a, b, -1, 2) for a, b in pairwise([-1, low, high, 2])]
    values = [{"exact": 0, "mean_price": 10}, {"exact": 1, "mean_price": price}, {"exact": 0, "mean_price": 10}]
    shares = [[(cell[name], 1) if name in cell else (0, 0) for name in METRICS] for cell in values]
    return Rectangles(np.array(bounds, float), np.array(shares, float))


def tuned(bands, texts=None, **choices):
    surfaces = dict.fromkeys(variants(START), Surface(bands))
    return tune(surfaces, texts or [f"query {n}" for n in range(len(bands))], START, **choices)


def test_a_real_gain_holds_out_and_changes_no_more_than_it_must():
    tuning = tuned([band(0.3, 0.5)] * 20)
    assert tuning.best == START._replace(tau=0.5)
    assert (tuning.before, tuning.held_out, tuning.interval, tuning.verdict) == (0, 1, (1, 1), "better")


def test_a_gain_that_only_fits_its_own_queries_is_not_reported():
    tuning = tuned([band(n / 20, (n + 1) / 20) for n in range(10)])
    assert (tuning.tuned, tuning.held_out, tuning.verdict) == (0.1, 0, "unsure")


def test_a_repeated_query_is_never_tuned_on_and_held_out_at_once():
    bands = [band(n / 20, (n + 1) / 20) for n in range(5)] * 4
    assert tuned(bands, [*"abcde", *"ABCDE"] * 2).held_out == 0


def test_the_current_setting_stays_when_nothing_beats_it_even_off_the_grid():
    start = Setting(0.83, 0.07, 0.45, 0.65)
    tuning = tune(dict.fromkeys(variants(start), Surface([band(0.82, 0.84)] * 5)), list("abcde"), start)
    assert (tuning.best, tuning.verdict) == (start, "unchanged")


def test_minimum_match_and_weight_are_searched_too():
    surfaces = dict.fromkeys(variants(START), Surface([band(1, 1)] * 6)) | {(0.6, 0.3): Surface([band(0, 1)] * 6)}
    assert tune(surfaces, list("abcdef"), START).best == Setting(0.85, 0.1, 0.6, 0.3)


def test_a_price_cap_takes_the_best_that_it_can_afford():
    bands = [band(0.1, 0.2, price=1000)] * 6 + [band(0.5, 0.6, price=20)] * 4
    assert tuned(bands).best.tau == 0.2
    capped = tuned(bands, max_price=100)
    assert (capped.best.tau, capped.price_after) == (0.6, 14)
    with pytest.raises(InputError, match="The lowest is 10"):
        tuned(bands, max_price=5)


def test_what_cannot_be_tuned_says_why():
    with pytest.raises(InputError, match="at least two"):
        tuned([band(0, 1)])
    with pytest.raises(InputError, match="F1 needs"):
        tuned([band(0, 1)] * 3, objective="node_f1")


def test_the_interval_matches_the_normal_approximation():
    before = np.array([(0, 1)] * 400, float)
    after = np.array([(1, 1)] * 100 + [(0, 1)] * 300, float)
    spread = 1.96 * (0.25 * 0.75 / 400) ** 0.5
    assert bootstrap_gain(before, after) == pytest.approx((0.25 - spread, 0.25 + spread), abs=0.006)


def test_the_frontier_leaves_out_what_costs_more_for_no_more():
    sweep = Sweep.of([band(0.1, 0.2, price=1000), band(0.5, 0.6, price=20)])
    points = [(p.cost, p.quality, p.tau, p.on_frontier) for p in sweep.frontier("exact")]
    assert points == [(10, 0, 0.05, True), (15, 0.5, 0.55, True), (505, 0.5, 0.15, False)]
