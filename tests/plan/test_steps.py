"""The nine steps, on exact scores."""

import pytest

from core.errors import InputError
from core.plan.edits import drop_subtask, merge_subtasks
from tests.plan.scripted import Table, chosen, edges, parts, stock, workflow

TASK = "taxes trip"


@pytest.fixture
def engine(wordy):
    return stock(wordy, workflow("taxes"), workflow("trip"), workflow("hotel"), workflow("flight"))


def two_parts(direct, taxes, trip, **fields):
    scores = {(TASK, "taxes"): direct, ("taxes", "taxes"): taxes, ("trip", "trip"): trip}
    return Table(scores, {TASK: parts("taxes", "trip", **fields)})


def test_a_good_workflow_is_returned_with_what_it_leaves_undone(engine):
    plan = two_parts(0.85, 1, 1).plan(engine, TASK)
    assert (plan.plan_type, chosen(plan), plan.overall_score, plan.coverage) == ("direct", ["taxes"], 0.85, "1/2")
    assert [(gap.subtask_id, gap.cause) for gap in plan.gaps] == [("trip", "simpler")]
    assert [candidate.score is not None for candidate in plan.broad] == [True, True, True, False]


def test_a_score_just_short_of_a_threshold_gets_the_digits_that_show_it(engine):
    plan = two_parts(0.7996, 0, 0).plan(engine, TASK, tau=0.8)
    assert plan.decisions[2].detail == "0.7996 < τ_good 0.80"
    assert "scores 0.7996" in plan.answer


def test_the_margin_counts_the_refinement_that_a_higher_epsilon_brings(engine):
    table = two_parts(0.45, 0.9, 0.5)
    table.splits["trip"] = parts("flight", "hotel")
    table.scores["flight", "flight"] = table.scores["hotel", "hotel"] = 0.9
    plan = table.plan(engine, TASK, tau=0.65)
    assert (plan.overall_score, plan.refinements) == (pytest.approx(0.7), ())
    assert plan.margin == "Becomes direct at τ_good 0.45 or below, or above ε 0.40."


def test_refinement_goes_only_to_a_weak_part_with_steps_worth_following(engine):
    stock(engine, workflow("trip", steps=["hotel"]))
    for workflow_id, score, rounds in [("trip", 0.5, 1), ("trip", 0.05, 0), ("taxes", 0.5, 0)]:
        assert len(Table({(workflow_id, workflow_id): score}).plan(engine, workflow_id).refinements) == rounds
    assert [done.subtask.text for done in two_parts(0.4, 0.5, 0.9).plan(engine, TASK).refinements] == ["taxes"]


def test_a_good_score_must_also_reach_the_minimum_match(engine):
    assert two_parts(0.3, 0, 0).plan(engine, TASK, tau=0.2).plan_type == "none"


def test_a_composite_says_what_it_beat_and_where_that_changes(engine):
    plan = two_parts(0.62, 0.9, 0.92).plan(engine, TASK)
    assert plan.answer == "Two workflows together score 0.91; the best single one scores 0.62."
    assert plan.margin == "Becomes direct at τ_good 0.62 or below, or above ε 0.29."
    assert (plan.stages, plan.roots, edges(plan)) == ((("n1", "n2"),), ("n1", "n2"), set())
    assert (plan.direct.pricing.total_cost_tokens, plan.pricing.total_cost_tokens) == (1000, 2000)
    assert not plan.below_threshold


def test_a_gain_of_exactly_epsilon_counts(engine):
    assert two_parts(0.85, 0.95, 0.95).plan(engine, TASK, tau=0.9).plan_type == "composite"


def test_a_composite_that_loses_only_by_epsilon_is_the_runner_up(engine):
    plan = two_parts(0.8, 0.88, 0.88).plan(engine, TASK)
    assert (plan.plan_type, plan.runner_up, plan.below_threshold) == ("direct", "composite", True)
    assert [subtask.text for subtask in plan.undone] == ["trip"]
    assert plan.margin == "Becomes composite at ε 0.08 or below."


def test_a_tie_stays_direct_even_with_no_epsilon(engine):
    plan = two_parts(0.45, 0.9, 0.1).plan(engine, TASK, epsilon=0)
    assert (plan.plan_type, plan.runner_up, plan.coverage) == ("direct", None, "1/2")


def test_the_composite_score_is_coverage_times_the_weighted_mean(engine):
    scores = {("taxes", "taxes"): 0.9, ("trip", "trip"): 0.5, ("hotel", "hotel"): 0.39}
    plan = Table(scores, {TASK: parts("taxes", "trip", "hotel", taxes={"weight": 3})}).plan(engine, TASK)
    assert plan.overall_score == pytest.approx(2 / 3 * (3 * 0.9 + 0.5) / 4)
    assert (plan.coverage, [subtask.text for subtask in plan.undone]) == ("2/3", ["hotel"])


def test_a_direct_workflow_that_matches_nothing_never_wins(engine):
    plan = two_parts(0.3, 0.1, 0.5).plan(engine, TASK)
    assert (plan.plan_type, chosen(plan)) == ("composite", ["trip"])


def test_no_plan_comes_with_the_nearest_misses(engine):
    plan = two_parts(0.1, 0.2, 0.3).plan(engine, TASK)
    assert (plan.plan_type, plan.nodes, plan.pricing.total_cost_tokens) == ("none", (), 0)
    assert [miss.workflow_id for miss in plan.nearest_misses[:2]] == ["trip", "taxes"]


def test_a_step_leads_to_another_workflow_judged_on_the_subtasks_own_text(wordy):
    decoys = [workflow(f"trip {n}") for n in "abc"]
    steps = [{"thought": "pack bags"}, {"thought": "trip visa passport"}]
    stock(wordy, workflow("taxes"), workflow("trip", steps=steps), workflow("visa passport"), *decoys)
    table = two_parts(0.4, 0.9, 0.3)
    table.scores["trip", "visa passport"] = 0.95
    plan = table.plan(wordy, TASK)
    (round,) = plan.refinements
    assert (round.kept, round.refined_query, round.score_after) == ("steps", "trip trip visa passport", 0.95)
    assert chosen(plan) == ["taxes", "visa passport"]
    assert chosen(table.plan(wordy, TASK, max_depth=0)) == ["taxes"]


def test_a_task_with_one_part_can_only_swap_its_workflow(wordy):
    decoys = [workflow(f"trip {n}") for n in "abc"]
    stock(wordy, workflow("trip", steps=["visa passport"]), workflow("visa passport"), *decoys)
    plan = Table({("trip", "trip"): 0.5, ("trip", "visa passport"): 0.8}).plan(wordy, "trip")
    assert (plan.plan_type, chosen(plan), plan.overall_score) == ("direct", ["visa passport"], 0.8)


def test_a_recursive_split_shares_the_weight_and_inherits_the_edges(engine):
    stock(engine, workflow("report"))
    scores = {(name, name): 0.9 for name in ("taxes", "flight", "hotel", "report")} | {("trip", "trip"): 0.45}
    outer = parts(
        "taxes", "trip", "report", trip={"depends_on": ["taxes"], "weight": 2}, report={"depends_on": ["trip"]}
    )
    plan = Table(scores, {TASK: outer, "trip": parts("flight", "hotel")}).plan(engine, TASK)
    assert [(part.subtask.id, part.share, part.level) for part in plan.parts] == [
        ("taxes", 0.25, 0),
        ("trip.1", 0.25, 1),
        ("trip.2", 0.25, 1),
        ("report", 0.25, 0),
    ]
    assert edges(plan) == {("taxes", "flight"), ("taxes", "hotel"), ("flight", "report"), ("hotel", "report")}


def test_a_split_that_lowers_the_score_is_not_kept(engine):
    table = two_parts(0.4, 0.9, 0.7)
    table.splits["trip"] = parts("flight", "hotel")
    table.scores["flight", "flight"] = table.scores["hotel", "hotel"] = 0.5
    plan = table.plan(engine, TASK)
    assert (chosen(plan), plan.refinements[0].kept) == (["taxes", "trip"], "nothing")


def test_steps_of_one_run_merge_and_other_inputs_repeat(engine):
    texts = ("taxes gather", "taxes submit", "taxes wife", "taxes son")
    fields = {
        "taxes submit": {"depends_on": ["taxes gather"]},
        "taxes wife": {"again": True},
        "taxes son": {"again": True},
    }
    plan = Table({(text, "taxes"): 0.9 for text in texts}, {TASK: parts(*texts, **fields)}).plan(engine, TASK)
    assert [len(node.subtask_ids) for node in plan.nodes] == [2, 1, 1]
    assert plan.pricing.model_dump(exclude={"unit"}) == {
        "total_download_cost": 200,
        "total_execution_cost": 2400,
        "total_cost_tokens": 2600,
        "saved_download_cost": 400,
    }


def test_an_absent_cost_is_unknown_and_a_zero_is_not(engine):
    stock(engine, workflow("taxes", download_cost=0, execution_cost=None))
    pricing = two_parts(0.4, 0.9, 0.9).plan(engine, TASK).pricing
    assert (pricing.total_download_cost, pricing.total_execution_cost, pricing.total_cost_tokens) == (200, None, None)


def test_an_output_that_another_takes_is_an_edge_whatever_the_word_order(engine):
    stock(engine, workflow("taxes", inputs=["Travel receipts"]), workflow("trip", outputs=["travel_receipts"]))
    plan = two_parts(0.4, 0.9, 0.9).plan(engine, TASK)
    assert (edges(plan), chosen(plan)) == ({("trip", "taxes")}, ["trip", "taxes"])


def test_an_edge_passes_through_an_unmatched_subtask(engine):
    split = parts("taxes", "hotel", "trip", hotel={"depends_on": ["taxes"]}, trip={"depends_on": ["hotel"]})
    plan = Table({("taxes", "taxes"): 0.9, ("trip", "trip"): 0.9}, {TASK: split}).plan(engine, TASK)
    assert edges(plan) == {("taxes", "trip")}


def test_filters_hold_for_every_search(engine):
    stock(engine, workflow("taxes", state="Ohio", rating=4.5))
    plan = two_parts(0.45, 0.9, 0.9).plan(engine, TASK, filters={"state": "OHIO", "min_rating": 4})
    assert {candidate.workflow_id for part in plan.parts for candidate in part.candidates} == {"taxes"}
    nothing = two_parts(1, 1, 1).plan(engine, TASK, filters={"year": 1999})
    assert nothing.answer == "No plan: no workflow passes the filters."


def test_a_banned_workflow_never_enters_and_a_pinned_one_always_does(engine):
    table = two_parts(0.45, 0.9, 0.9)
    assert chosen(table.plan(engine, TASK, edits={"banned": ["trip"]})) == ["taxes"]
    for pinned in (["hotel"], ["hotel", "flight"], ["trip"]):
        for epsilon in (0, 1):
            assert set(pinned) <= set(chosen(table.plan(engine, TASK, epsilon=epsilon, edits={"pinned": pinned})))
    with pytest.raises(InputError, match="'ghost' can't be pinned"):
        engine.plan(TASK, edits={"pinned": ["ghost"]})


def test_edited_subtasks_stand_in_for_the_decomposition(engine):
    table = two_parts(0.9, 0.9, 0.9)
    plan = table.plan(engine, TASK, edits={"subtasks": parts("trip")})
    assert (plan.plan_type, chosen(plan)) == ("direct", ["trip"])
    assert TASK not in table.calls


def test_merging_and_dropping_subtasks_keep_the_edges():
    chain = parts("a", "b", "c", b={"depends_on": ["a"]}, c={"depends_on": ["b"]})
    assert [(s.text, s.weight, s.depends_on) for s in merge_subtasks(chain, ["a", "b"])] == [
        ("a and b", 2, ()),
        ("c", 1, ("a",)),
    ]
    assert [(s.id, s.depends_on) for s in drop_subtask(chain, "b")] == [("a", ()), ("c", ("a",))]
