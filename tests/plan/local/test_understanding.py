"""What the local reasoner understands with no examples, on small catalogues that are in no fit."""

import pytest

from core.records.workflow import Workflow
from tests.plan.scripted import chosen, edges, stock

BOATYARD = [
    ("haul", "Haul out a boat", "Lifts a boat from the water and sets it on stands.", {}),
    ("hull", "Paint the hull", "Sands the hull and applies antifouling paint.", {}),
    ("open", "Open the lock gates", "Opens the marina's lock gates.", {}),
    ("close", "Close the lock gates", "Closes the marina's lock gates.", {}),
    ("gates", "Check the lock gates", "Reports whether the lock gates are open or closed.", {}),
    ("buy", "Buy a mooring in Seattle", "Finds and purchases a mooring in Seattle.", {}),
    ("to_xero", "Copy invoices from Stripe to Xero", "Sends each new Stripe invoice to Xero.", {}),
    (
        "sms",
        "Remind owners by text message",
        "Reminds boat owners of fees that are due, by SMS.",
        {"outputs": ["reminder"]},
    ),
    (
        "mail",
        "Remind owners by letter",
        "Reminds boat owners of fees that are due, by post.",
        {"outputs": ["reminder"]},
    ),
    ("permit", "Get a fishing licence for Oregon", "Applies for an Oregon fishing licence.", {"state": "OR"}),
]
API = [
    ("find", "Search customers", "Finds customers by name.", {"inputs": ["query"], "outputs": ["customer_id", "name"]}),
    (
        "orders",
        "List a customer's orders",
        "Returns the orders of one customer.",
        {"inputs": ["customer_id"], "outputs": ["order_id"]},
    ),
    ("new", "Create a customer", "Adds a customer.", {"inputs": ["name"], "outputs": ["customer_id"]}),
    ("stock", "Get stock levels", "Returns how many of each product are in the warehouse.", {}),
    ("hours", "Get opening hours", "Returns when the shop is open.", {}),
]


def catalogue(make_engine, home, rows):
    workflows = [Workflow(workflow_id=id, title=title, description=text, **more) for id, title, text, more in rows]
    return stock(make_engine(home=home), *workflows)


@pytest.fixture(scope="module")
def yard(make_engine, tmp_path_factory):
    return catalogue(make_engine, tmp_path_factory.mktemp("yard"), BOATYARD)


@pytest.fixture(scope="module")
def api(make_engine, tmp_path_factory):
    return catalogue(make_engine, tmp_path_factory.mktemp("api"), API)


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("Are the lock gates open?", ["gates"]),
        ("open the lock gates", ["open"]),
        ("Sell my mooring in Seattle", []),
        ("Find a dentist in Seattle", []),
        ("Copy invoices from Xero to Stripe", []),
        ("Copy invoices from Stripe to Xero", ["to_xero"]),
        ("I need a fishing licence, I live in Eugene", ["permit"]),
        ("I need a fishing licence in Boise", []),
        ("Remind the owners about their fees without a text message", ["mail"]),
        ("We already hauled out the boat, paint the hull", ["hull"]),
        ("Paint the hull when the boat is hauled out", ["hull"]),
        ("piant the hull", ["hull"]),
    ],
)
def test_what_is_asked_is_told_from_what_is_only_said(yard, task, expected):
    assert chosen(yard.plan(task)) == expected


def test_a_mended_typo_and_an_exclusion_are_reported(yard):
    assert yard.plan("piant the hull").notices == ("Read “piant” as “paint”.",)
    assert "“a text message”" in yard.plan("Remind the owners of their fees without a text message").notices[0]


def test_a_clause_that_nothing_does_is_left_undone_and_a_detail_stays_in_its_subtask(yard):
    plan = yard.plan("Paint the hull and renew my passport")
    assert (plan.coverage, [subtask.text for subtask in plan.undone]) == ("1/2", ["Renew my passport"])
    plan = yard.plan("Haul out the boat. Paint the hull, and use the blue paint.")
    assert (plan.coverage, plan.nodes[-1].subtask) == ("2/2", "Paint the hull; use the blue paint")


@pytest.mark.parametrize("task", ["Quiero pintar el casco de mi barco", "Bitte öffne die Schleusentore für mich"])
def test_another_language_is_named_as_the_cause(yard, task):
    plan = yard.plan(task)
    assert "English" in plan.notices[0] and "no workflow does this" not in plan.answer


def test_of_two_equivalent_workflows_one_runs(make_engine, home):
    engine = catalogue(make_engine, home, [*BOATYARD, ("hull2", *BOATYARD[1][1:])])
    assert len(engine.plan("Haul out the boat and paint the hull").nodes) == 2


def test_a_step_that_lacks_an_id_gains_the_search_for_it(api):
    plan = api.plan("List the orders of the customer Ada Byron")
    assert (edges(plan), [node.implied for node in plan.nodes]) == ({("find", "orders")}, [True, False])
    assert plan.nodes[0].weight < plan.nodes[1].weight
    assert chosen(api.plan("List the orders of the customer Ada Byron", implied_steps=False)) == ["orders"]
    assert chosen(api.plan("List the orders of customer 48213")) == ["orders"]


def test_a_goal_becomes_the_steps_of_its_family(sample):
    plan = sample.plan("hire a product designer")
    assert len(plan.nodes) > 2 and any(node.implied for node in plan.nodes)
    assert {part.subtask.task_type for part in plan.parts} == {"hiring"}
    assert not any(node.implied for node in sample.plan("hire a product designer", implied_steps=False).nodes)
    assert chosen(sample.plan("write a job description for a designer")) == ["job_description"]
