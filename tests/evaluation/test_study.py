import numpy as np
import pytest

from core.errors import InputError
from core.evaluation.sweep import METRICS
from tests.claude_server import Scripted


@pytest.fixture
def study(with_claude, labels):
    return with_claude.lab.study(labels, "workflows")


@pytest.fixture
def options(stocked):
    return stocked.lab.options("workflows")


def test_each_cell_of_a_sweep_equals_an_evaluation_at_its_setting(stocked, labels, options):
    study = stocked.lab.study(labels, "workflows")
    sweep = study.sweep(options)
    for i, j in [(0, 0), (19, 19), (19, 0), (0, 19), (16, 2), (8, 9), (9, 4)]:
        figures = study.evaluate(options | {"tau": sweep.taus[i], "epsilon": sweep.epsilons[j]}).metrics
        wanted = np.array([figures[name] for name in METRICS], float)
        np.testing.assert_allclose([sweep.grids[name][i, j] for name in METRICS], wanted)
    assert len(np.unique(sweep.grids["exact"])) > 1


def test_a_slider_move_runs_only_the_queries_that_it_changes(stocked, labels, options):
    study, runs = stocked.lab.study(labels, "workflows"), []
    study.evaluate(options)
    moved = study.evaluate(options | {"epsilon": 1}, lambda *step: runs.append(step))
    fresh = stocked.lab.study(labels, "workflows").evaluate(options | {"epsilon": 1})
    assert 0 < len(runs) < len(labels.labels)
    assert moved.metrics | {"median_ms": 0} == fresh.metrics | {"median_ms": 0}


def test_the_figures_are_those_worked_out_by_hand(study, options, claude):
    study.budget.allow(500)
    figures = study.evaluate(options).metrics
    assert (figures["exact"], figures["model_calls"] * 8) == (1, len(claude.requests))
    # Two parts score 0.9 together and 0.45 alone, so an ε over 0.45 leaves five plans with one workflow of two.
    evaluation = study.evaluate(options | {"epsilon": 0.5})
    assert (evaluation.right, evaluation.metrics["abstains"]) == (3, 1)
    assert evaluation.metrics["node_f1"] == pytest.approx(2 * 7 / (7 + 12))
    assert [miss.fault for miss in evaluation.misses] == ["1 missing"] * 5


def test_the_best_setting_becomes_the_preset_that_plans_use(with_claude, study, options):
    study.budget.allow(500)
    with_claude.history.presets.save("workflows", "strict", {"epsilon": 0.8})
    options |= {"max_depth": 1}
    tuning = study.tune(options)
    assert (tuning.before, tuning.held_out, tuning.best.epsilon) == (3 / 8, 1, 0.45)
    with_claude.lab.apply(tuning, options, "workflows", "mine")
    used = with_claude.plan("File my taxes").options
    assert (used.epsilon, used.max_depth) == (0.45, 1)


def test_claude_is_not_called_until_allowed_and_never_past_the_cap(study, options, claude):
    assert study.estimate("tune", options) > 0
    assert "local reasoner" in study.evaluate(options).notices[0]
    with pytest.raises(InputError, match="Allow more calls"):
        study.sweep(options)
    assert claude.requests == []
    study.budget.allow(9)
    sweep = study.sweep(options)
    assert len(claude.requests) == study.budget.calls == 9
    assert sweep.queries < 8
    assert sweep.notices[0].startswith(f"{8 - sweep.queries} of 8 queries: Left out")


@pytest.mark.parametrize("work", ["evaluate", "sweep", "tune"])
def test_the_suggested_cap_is_enough_and_nothing_is_paid_for_twice(study, options, claude, work):
    estimate = study.estimate(work, options)
    study.budget.allow(study.budget.suggested_cap(estimate))
    assert getattr(study, work)(options).notices == ()
    assert estimate / 4 <= len(claude.requests) <= estimate * 2
    assert study.budget.tokens == 120 * len(claude.requests)
    assert study.estimate(work, options) == 0


def test_a_failing_claude_is_reported_and_counts_toward_the_cap(study, options, claude):
    claude.script = lambda system, data: Scripted(status=529)
    study.budget.allow(5)
    assert any("overloaded" in notice for notice in study.evaluate(options).notices)
    assert len(claude.requests) == 5


def test_the_gain_is_over_the_setting_in_use_and_not_over_the_sliders(stocked, labels, options):
    study = stocked.lab.study(labels, "workflows")
    usual, after_a_click = study.tune(options), study.tune(options | {"epsilon": 1.0})
    assert study.evaluate(options | {"epsilon": 1.0}).metrics["exact"] < usual.before
    assert after_a_click == usual
