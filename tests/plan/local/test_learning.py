"""What examples change in a plan, and what they must leave alone."""

import pytest

from core.paths import SAMPLE_DATA
from core.records.example import Example
from tests.plan.scripted import chosen, edges

OTHERS = ["File my Ohio taxes", "Clean this CSV, then forecast sales", "Plan a weekend in Lisbon", "Walk my dog"]


@pytest.fixture(scope="module")
def stocked(make_engine, tmp_path_factory):
    engine = make_engine(home=tmp_path_factory.mktemp("learning"))
    engine.import_files(SAMPLE_DATA / "workflows.json")
    return engine


@pytest.fixture
def learner(stocked):
    yield stocked
    if learned := stocked.learning.examples("workflows"):
        stocked.learning.withdraw("workflows", [example.query for example in learned])


def teach(engine, *examples):
    engine.learning.teach("workflows", examples)


def test_a_correction_changes_the_request_and_its_paraphrase_and_no_other(learner):
    before = [chosen(learner.plan(task)) for task in OTHERS]
    assert chosen(learner.plan("do the Monday morning pack")) != ["kpi_dashboard"]
    teach(learner, Example("do the Monday morning pack", ("kpi_dashboard",)))
    for task in ("Do the monday morning pack", "can you prepare the pack for Monday morning?"):
        (node,) = learner.plan(task).nodes
        assert (node.workflow_id, "“do the Monday morning pack”" in node.reason) == ("kpi_dashboard", True)
    assert [chosen(learner.plan(task)) for task in OTHERS] == before


def test_a_correction_outweighs_a_description_that_matches(learner):
    teach(learner, Example("Write release notes for the app", ("executive_deck",)))
    assert chosen(learner.plan("Write release notes for the app")) == ["executive_deck"]
    assert chosen(learner.plan("please write the app's release notes")) == ["executive_deck"]


def test_an_example_for_one_place_does_not_take_another_places_request(learner):
    teach(learner, Example("do my state taxes for Ohio", ("ohio_return_2024",)))
    assert chosen(learner.plan("do my state taxes for California")) == ["california_return_2025"]


def test_an_empty_example_teaches_a_refusal(learner):
    assert chosen(learner.plan("Book a hotel for my cat"))
    teach(learner, Example("Book a hotel for my cat"))
    plan = learner.plan("book my cat a hotel")
    assert (chosen(plan), chosen(learner.plan("Book a hotel in Rome"))) == ([], ["hotel_booking"])
    assert not plan.suggestions


def test_an_example_of_several_steps_teaches_them_and_their_order(learner):
    steps = ("dependency_audit", "unit_tests", "release_notes")
    teach(learner, Example("get the build ready for Friday's freeze", steps, (steps[:2], steps[1:])))
    assert edges(learner.plan("get our build ready for the freeze on Friday")) == {steps[:2], steps[1:]}


def test_a_workflow_with_many_examples_does_not_starve_its_neighbour(learner):
    cities = ["Rome", "Oslo", "Cairo", "Lima", "Delhi", "Perth", "Boston", "Madrid", "Seoul", "Accra"]
    wordings = ["book a flight to {}", "I need to get to {}", "book my travel to {}", "reserve a seat to {} next week"]
    teach(learner, *(Example(own.format(city), ("flight_booking",)) for city in cities for own in wordings))
    for task in ("book a hotel in Rome", "reserve a room in Oslo next week"):
        assert chosen(learner.plan(task)) == ["hotel_booking"]
