"""Bans, filters, swaps and prices, on exact scores."""

import pytest

from core.errors import InputError
from core.plan.edits import edited_subtasks, with_change, without_change
from core.plan.offers import offers, runners_up
from core.plan.types import Change, Edits
from tests.plan.scripted import Table, chosen, parts, stock, workflow

TASK = "taxes trip"


def priced(id, download, execution, **fields):
    return workflow(id, download_cost=download, execution_cost=execution, **fields)


@pytest.fixture
def engine(wordy):
    return stock(
        wordy,
        priced("taxes", 200, 800, rating=3),
        priced("trip", 200, 400, rating=5),
        priced("trip lite", 1, 1, rating=5),
        priced("trip guess", 0, 0, rating=5),
    )


@pytest.fixture
def table():
    scores = {(TASK, "taxes"): 0.45, (TASK, "trip"): 0.44, ("taxes", "taxes"): 0.9}
    scores |= {("trip", "trip"): 0.98, ("trip", "trip lite"): 0.9, ("trip", "trip guess"): 0.5}
    return Table(scores, {TASK: parts("taxes", "trip")})


@pytest.mark.parametrize("limit", [{"edits": {"banned": ["taxes"]}}, {"filters": {"min_rating": 4}}])
def test_a_step_whose_workflow_is_ruled_out_is_left_undone(engine, table, limit):
    plan = table.plan(engine, TASK, **limit)
    assert (chosen(plan), plan.coverage, plan.overall_score) == (["trip"], "1/2", 0.49)
    assert [(gap.subtask_id, gap.cause) for gap in plan.gaps] == [("taxes", "ruled_out")]
    assert "taxes" not in plan.ranking


def test_a_ban_that_uncovers_a_better_plan_does_not_raise_the_score(engine, table):
    stock(engine, workflow("taxes trip"))
    table.scores[TASK, "taxes trip"] = 0.86
    plan = table.plan(engine, TASK, edits={"banned": ["taxes trip"]})
    assert (chosen(plan), plan.overall_score) == (["taxes", "trip"], 0.86)
    assert "would score 0.94" in plan.notices[0]


def test_cheapest_takes_a_good_enough_workflow_and_not_a_poor_one(engine, table):
    assert chosen(table.plan(engine, TASK)) == ["taxes", "trip"]
    assert chosen(table.plan(engine, TASK, prefer="cheapest")) == ["taxes", "trip lite"]
    assert chosen(table.plan(engine, "trip", prefer="cheapest")) == ["trip lite"]
    assert chosen(table.plan(engine, "trip", prefer="cheapest", tau=0.95, epsilon=0.05)) == ["trip"]
    assert chosen(table.plan(engine, "trip", prefer="cheapest", edits={"pinned": ["trip"]})) == ["trip"]


def test_a_budget_that_buys_no_full_plan_says_what_would(engine, table):
    plan = table.plan(engine, TASK, budget=700)
    assert plan.answer == (
        "No full plan fits the budget of 700 tokens: the cheapest costs 1,000. "
        "For 600, this one does 1 of 2 parts and scores 0.49."
    )
    assert (chosen(plan.cheapest_full), plan.gaps[0].cause) == (["taxes", "trip guess"], "budget")
    nothing = table.plan(engine, "taxes", budget=5)
    assert (nothing.plan_type, nothing.suggestions, chosen(nothing.cheapest_full)) == ("none", (), ["taxes"])
    assert table.plan(engine, TASK, budget=700, edits={"pinned": ["taxes"]}).plan_type == "none"


def test_reusing_one_workflow_beats_two_better_ones(wordy):
    stock(wordy, priced("mine", 500, 10), priced("hers", 500, 10), priced("mine hers", 700, 10))
    scores = {("mine", "mine"): 1, ("hers", "hers"): 1, ("mine", "mine hers"): 0.8, ("hers", "mine hers"): 0.8}
    plan = Table(scores, {"both": parts("mine", "hers", hers={"again": True})}).plan(wordy, "both", budget=800)
    assert (chosen(plan), plan.pricing.total_cost_tokens) == (["mine hers", "mine hers"], 720)


def test_an_unknown_price_is_not_zero(engine, table):
    stock(engine, priced("trip lite", None, 1), priced("trip guess", 5, None))
    cheapest = table.plan(engine, "trip", prefer="cheapest")
    assert (chosen(cheapest), table.plan(engine, "trip", budget=100).plan_type) == (["trip"], "none")
    assert "price is unknown" in cheapest.notices[0]


def test_a_twin_that_search_ranks_low_is_judged_and_the_suggestion_wins_the_tie(engine, table):
    stock(engine, priced("zebra", 1, 0))
    table.scores["trip", "zebra"] = 0.98
    twins = {"suggestion": "trip", "alternatives": ["zebra"]}
    table.splits = {TASK: parts("taxes", "trip", trip=twins), "trip": parts("trip", trip=twins)}
    for task in ("trip", TASK):
        assert chosen(table.plan(engine, task))[-1] == "trip"
        assert chosen(table.plan(engine, task, prefer="cheapest"))[-1] == "zebra"


def test_a_runner_up_is_swapped_in_and_a_ban_undoes_that(engine, table):
    plan = table.plan(engine, TASK)
    lite, guess = runners_up(plan, plan.nodes[1])
    assert (lite.titles, lite.price, guess.titles) == (("trip lite",), 1002, ("trip guess",))
    assert chosen(table.plan(engine, TASK, edits=lite.edits)) == ["taxes", "trip lite"]
    banned = table.plan(engine, TASK, edits=lite.edits.model_copy(update={"banned": ("trip lite",)}))
    assert (chosen(banned), "was not made" in banned.notices[0]) == (["taxes", "trip"], True)


def test_the_offers_hold_the_plan_and_the_best_way_at_each_price(engine, table):
    found = offers(table.plan(engine, TASK))
    assert [offer.price for offer in found if offer.chosen] == [1600]
    assert {(0, 0.25), (2, 0.45), (600, 0.49), (1000, 0.7), (1002, 0.9)} <= {
        (o.price, round(o.score, 2)) for o in found
    }


def test_each_change_to_the_subtasks_comes_off_on_its_own():
    asked = parts("a", "b", "c", "d", c={"depends_on": ["b"]})
    changes = [
        Change(kind="reword", ids=["a"], text="x"),
        Change(kind="reweight", ids=["a"], weight=3),
        Change(kind="drop", ids=["b"]),
        Change(kind="merge", ids=["a", "d"]),
    ]

    def made(wanted):
        edits = Edits(pinned=["p"])
        for change in wanted:
            edits = with_change(edits, asked, change)
        return edits

    assert [(s.text, s.weight) for s in edited_subtasks(made(changes))] == [("x and d", 4), ("c", 1)]
    for change in changes:
        assert without_change(made(changes), asked, change) == made(other for other in changes if other != change)
        assert without_change(made([change]), asked, change) == Edits(pinned=["p"])
    assert made([changes[0], Change(kind="reword", ids=["a"], text="a")]) == Edits(pinned=["p"])
    with pytest.raises(InputError, match="can't be empty"):
        made([Change(kind="reword", ids=["a"], text=" ")])
