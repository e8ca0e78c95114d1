"""Each example really shows what its label says."""

import pytest

from core.demos import demos

SHOWS = {
    "Branch and join": lambda plan: (
        any(len(node.children) > 1 for node in plan.nodes) and any(len(node.depends_on) > 1 for node in plan.nodes)
    ),
    "Two independent parts": lambda plan: len(plan.roots) == len(plan.nodes) == 2,
    "A close call": lambda plan: plan.plan_type == "composite" and plan.direct.overall_score > 0.7,
    "Another close call": lambda plan: plan.plan_type == "composite" and plan.direct.overall_score > 0.7,
    "Direct plan": lambda plan: plan.plan_type == "direct" and len(plan.parts) == 1,
    "One workflow, twice": lambda plan: len(plan.nodes) == 2 and plan.pricing.saved_download_cost > 0,
    "A goal and its steps": lambda plan: sum(node.implied for node in plan.nodes) > 2 and not plan.undone,
    "Recursive split": lambda plan: any(round.kept == "split" for round in plan.refinements),
    "Partial plan": lambda plan: bool(plan.nodes and plan.undone),
    "No plan": lambda plan: plan.plan_type == "none",
}


@pytest.mark.parametrize("label", SHOWS)
def test_the_example_shows_it(sample, label):
    (example,) = (example for example in demos("plan") if example.shows == label)
    assert SHOWS[label](sample.plan(example.query))


@pytest.mark.parametrize(("slider", "ends"), [("tau", (0.6, 0.95)), ("epsilon", (0.05, 0.3))])
def test_each_slider_changes_at_least_two_examples(sample, slider, ends):
    kinds = [{sample.plan(example.query, **{slider: end}).plan_type for end in ends} for example in demos("plan")]
    assert sum(len(own) > 1 for own in kinds) >= 2
