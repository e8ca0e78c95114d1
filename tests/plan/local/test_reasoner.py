"""The local reasoner with the real model, on the sample catalogue."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.plan.local.reasoner import LocalReasoner
from core.plan.types import Plan
from core.store.embedded.index import EmbeddedIndex
from tests.plan.scripted import chosen, edges, outcome, stock, workflow

BOTH = "File my Ohio taxes and plan a family trip to Tokyo"


def test_one_of_two_equal_parts_scores_about_half(sample):
    plan = sample.plan(BOTH)
    assert (chosen(plan), edges(plan)) == (["ohio_return_2025", "tokyo_family_trip"], set())
    assert plan.direct.overall_score == pytest.approx(0.5, abs=0.05)
    assert "is for Ohio" in plan.nodes[0].reason
    assert Plan.model_validate_json(plan.model_dump_json()) == plan


@pytest.mark.parametrize(
    "task",
    [
        "File my New York state income taxes",
        "File my 2023 Ohio taxes",
        "What is the capital of France?",
        "???",
        "Do not file my Ohio taxes",
        "Cancel my weekend in Lisbon",
    ],
)
def test_no_plan_beats_a_wrong_one(sample, task):
    plan = sample.plan(task)
    assert (plan.plan_type, len(plan.nearest_misses)) == ("none", 3)


def test_a_part_that_a_filter_leaves_undone_names_the_filter(sample):
    plan = sample.plan(BOTH, filters={"state": "Ohio"})
    assert plan.undone and plan.notices == ("Only workflows that pass the filter on state can be in the plan.",)


def test_a_place_does_no_harm_to_a_workflow_that_has_none(sample):
    assert chosen(sample.plan("Find a hotel in Paris")) == ["hotel_booking"]
    assert chosen(sample.plan("File my federal return, I live in New York")) == ["federal_return_2025"]


@pytest.mark.parametrize(
    ("task", "undone"),
    [
        ("Plan a weekend in Lisbon and teach my parrot to sing", ["Teach my parrot to sing"]),
        ("File my Ohio taxes and my New York taxes", ["File my New York taxes"]),
        ("File my Ohio taxes and walk my dog", ["Walk my dog"]),
        ("File my Ohio taxes", []),
        ("Plan a weekend in Lisbon, but don't book a hotel", []),
        ("My landlord is a pain. Summarize the key terms of my lease, thanks!", []),
    ],
)
def test_what_is_left_undone_is_listed_and_background_is_not(sample, task, undone):
    plan = sample.plan(task)
    assert (len(plan.nodes), [subtask.text for subtask in plan.undone]) == (1, undone)


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("Audit the dependencies, then draft release notes", {("dependency_audit", "release_notes")}),
        ("Draft release notes after auditing the dependencies", {("dependency_audit", "release_notes")}),
        ("Before you draft release notes, audit the dependencies", {("dependency_audit", "release_notes")}),
        ("Draft release notes, but audit the dependencies first", {("dependency_audit", "release_notes")}),
        ("Draft release notes before you audit the dependencies", {("release_notes", "dependency_audit")}),
        ("Draft release notes. Meanwhile, audit the dependencies", set()),
        ("Draft release notes and audit the dependencies", set()),
    ],
)
def test_edges_follow_the_words(sample, task, expected):
    plan = sample.plan(task)
    assert (len(plan.nodes), edges(plan)) == (2, expected)


@pytest.mark.parametrize(
    ("task", "runs"),
    [
        ("File a 2025 Ohio return for me and one for my brother", 2),
        ("File 2025 Ohio returns for both Alice and Bob", 2),
        ("File my 2025 Ohio return and do the same for my wife", 2),
        ("File a 2025 Ohio return for each of three people", 3),
        ("File a 2025 Ohio return for each of my 10 clients", 10),
        ("Subtract my exemptions, look up the school district and submit my 2025 Ohio return", 1),
    ],
)
def test_a_workflow_repeats_only_for_other_inputs(sample, task, runs):
    assert chosen(sample.plan(task)) == ["ohio_return_2025"] * runs


def test_parts_beyond_the_bound_join_and_are_split_again(sample):
    task = "Write unit tests. Forecast sales. Plan a weekend in Lisbon. Onboard a new employee."
    assert len(sample.plan(task, max_subtasks=2, max_depth=0).parts) == 2
    assert len(sample.plan(task, max_subtasks=2, max_depth=2).nodes) == 4


def test_the_parts_that_join_are_those_that_gain_no_edge(sample):
    task = "Write unit tests. Plan a weekend in Lisbon. Onboard a new employee. Clean this CSV, then forecast sales."
    task += " Then build an executive deck from the forecast."
    whole, bounded = (sample.plan(task, max_subtasks=bound) for bound in (8, 5))
    assert (len(bounded.nodes), edges(bounded)) == (6, edges(whole))


def test_a_workflow_gets_no_credit_for_making_its_own_input(sample):
    plan = sample.plan("Forecast sales and build an executive deck")
    assert plan.direct.overall_score == pytest.approx(0.5, abs=0.05)


def test_a_long_list_loses_nothing_in_silence(sample):
    wanted = sample.catalogue.workflows("workflows", limit=64)[::5]
    task = "\n".join(f"{number}. {own.title}" for number, own in enumerate(wanted, 1))
    assert set(chosen(sample.plan(task))) >= {own.workflow_id for own in wanted}
    shallow = sample.plan(task, max_depth=0)
    assert shallow.undone or "several requests" in shallow.notices[0]


def test_a_request_after_much_background_is_still_read(sample):
    background = " ".join(f"We have office{n} nearby." for n in range(60))
    assert "dependency_audit" in chosen(sample.plan(f"{background} Audit the dependencies for vulnerabilities."))


def test_each_state_and_year_that_is_named_is_planned_or_reported(sample):
    nodes = sample.plan("File my Ohio taxes and my California taxes").nodes
    assert {node.workflow_id for node in nodes if not node.implied} == {"ohio_return_2025", "california_return_2025"}
    assert sample.plan("File my Ohio taxes for 2023 and 2024").notices == ("No workflow in the plan is for 2023.",)


def test_a_reworded_subtask_takes_its_workflow_out_of_the_direct_plan_too(sample):
    taxes, trip = (part.subtask for part in sample.plan(BOTH).parts)
    plan = sample.plan(BOTH, edits={"subtasks": [taxes, trip.model_copy(update={"text": "Feed the cat"})]})
    assert (chosen(plan), [subtask.text for subtask in plan.undone]) == (["ohio_return_2025"], ["Feed the cat"])


def test_a_catalogue_of_bare_titles_works(engine):
    stock(engine, workflow("mow", "Mow the lawn"), workflow("bread", "Bake a loaf of bread"))
    assert chosen(engine.plan("bake some bread and then mow the lawn")) == ["bread", "mow"]
    assert chosen(engine.plan("renew my passport")) == []


def test_another_model_is_said_to_be_uncalibrated(wordy, sample):
    assert "not calibrated for test/words" in stock(wordy, workflow("taxes")).plan("taxes").notices[0]
    assert sample.plan(BOTH).notices == ()


def test_a_slider_move_repeats_no_embedding_search_or_judgement(sample):
    moves = [
        {},
        {"tau": 1},
        {"tau": 0.3},
        {"epsilon": 0.9},
        {"min_match": 0.99},
        {"dense_weight": 0.1},
        {"max_depth": 5, "tau": 1},
    ]
    embedder = sample.workspace.embedder
    sample.workspace.memo.clear()
    with (
        patch.object(embedder, "embed", wraps=embedder.embed) as embed,
        patch.object(EmbeddedIndex, "pools", autospec=True, side_effect=EmbeddedIndex.pools) as search,
        patch.object(LocalReasoner, "judge", autospec=True, side_effect=LocalReasoner.judge) as judge,
    ):
        first = [outcome(sample.plan(BOTH, **move)) for move in moves]
        calls = embed.call_count, search.call_count, judge.call_count
        assert [outcome(sample.plan(BOTH, **move)) for move in moves] == first
        assert (embed.call_count, search.call_count, judge.call_count) == calls
    made = [
        [(text, call.args[1]) for call in embed.call_args_list for text in call.args[0]],
        [(probe.vector.tobytes(), call.args[2]) for call in search.call_args_list for probe in call.args[1]],
        [(call.args[1], question) for call in judge.call_args_list for question in call.args[2]],
    ]
    assert all(own and len(own) == len(set(own)) for own in made)


def test_the_decision_map_agrees_with_a_run_at_every_setting(sample):
    task = "Plan a family trip to Tokyo and check our visa requirements"
    plane = sample.plans.decision_map(task)
    assert {cell.plan.plan_type for cell in plane.cells} == {"direct", "composite"}
    for tau in (n / 10 for n in range(11)):
        for epsilon in (0, 0.1, 0.2, 0.3, 1):
            assert sum(cell.region.holds(tau, epsilon) for cell in plane.cells) == 1
            assert plane.at(tau, epsilon).nodes == sample.plan(task, tau=tau, epsilon=epsilon).nodes


@pytest.mark.parametrize(
    ("workflow_id", "options", "lost_at"),
    [
        ("tokyo_family_trip", {}, "chosen"),
        ("tokyo_family_trip", {"filters": {"task_type": "tax_filing"}}, "filter"),
        ("tokyo_family_trip", {"edits": {"banned": ["tokyo_family_trip"]}}, "filter"),
        ("tokyo_business_trip", {}, "judge"),
        ("ohio_return_2025", {"epsilon": 0.9}, "threshold"),
        ("travel_insurance", {}, "rank"),
    ],
)
def test_why_not_names_the_step(sample, workflow_id, options, lost_at):
    assert sample.plans.why_not(sample.plan(BOTH, **options), workflow_id).lost_at == lost_at


@settings(max_examples=25)
@given(
    st.text(max_size=60)
    | st.lists(st.sampled_from(["file", "and", "Ohio", "it", "for me", ",", '"', "each of two", "2025"])).map(" ".join)
)
def test_any_request_gives_a_plan_or_our_error(sample, text):
    try:
        assert 0 <= sample.plan(text).overall_score <= 1
    except InputError as error:
        assert "empty" in str(error)
