"""What holds for any scores, splits and settings."""

import re
from itertools import product
from math import inf

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.plan.offers import offers, runners_up
from core.plan.types import Subtask
from tests.fakes import WordEmbedder
from tests.plan.scripted import Table, chosen, outcome, stock, workflow

NAMES = ("alpha", "beta", "gamma", "delta", "omega")
TASK = "alpha beta gamma"
OUTER = ("alpha beta", "gamma", "delta omega", "beta")
INNER = ("alpha", "delta", "omega")
COSTS = {name: (100 * n, 7 + n) for n, name in enumerate(NAMES)}

shares = st.integers(0, 20).map(lambda n: n / 20)
options = st.fixed_dictionaries(
    {
        "tau": shares,
        "epsilon": shares.map(lambda x: x / 2),
        "min_match": shares,
        "dense_weight": shares,
        "max_depth": st.integers(0, 3),
    }
)


@st.composite
def splits(draw, texts):
    ids = [f"s{n}" for n in range(len(texts))]
    return [
        Subtask(
            id=id,
            text=text,
            weight=draw(st.integers(1, 5)),
            depends_on=draw(st.lists(st.sampled_from(ids), max_size=2, unique=True)),
            again=draw(st.booleans()),
        )
        for id, text in zip(ids, texts, strict=True)
    ]


@st.composite
def tables(draw):
    ceilings = {TASK: 0.8, OUTER[0]: 0.5, OUTER[2]: 0.5}
    scores = {(text, name): draw(shares) * ceilings.get(text, 1) for text in (TASK, *OUTER, *INNER) for name in NAMES}
    return scores, {TASK: draw(splits(OUTER)), OUTER[0]: draw(splits(INNER[:2])), OUTER[2]: draw(splits(INNER))}


@pytest.fixture(scope="module")
def engine(make_engine, tmp_path_factory):
    """Its inputs and outputs form a ring, so that data edges alone would make a cycle."""
    ring = [
        workflow(
            name,
            download_cost=COSTS[name][0],
            execution_cost=COSTS[name][1],
            inputs=[f"x{n}"],
            outputs=[f"x{(n + 1) % 5}"],
            rating=n,
            steps=[NAMES[n - 2]],
        )
        for n, name in enumerate(NAMES)
    ]
    return stock(make_engine(WordEmbedder(), home=tmp_path_factory.mktemp("ring")), *ring)


@given(tables(), options)
def test_the_dag_is_acyclic_and_the_order_respects_it(engine, table, options):
    plan = Table(*table).plan(engine, TASK, **options)
    graph = nx.DiGraph((parent, node.id) for node in plan.nodes for parent in node.depends_on)
    assert nx.is_directed_acyclic_graph(graph)
    assert sorted(plan.execution_order) == sorted(node.id for node in plan.nodes)
    stage = {id: number for number, ids in enumerate(plan.stages) for id in ids}
    for before, after in graph.edges:
        assert plan.execution_order.index(before) < plan.execution_order.index(after)
        assert stage[before] < stage[after]
    assert set(graph.edges) == {(node.id, child) for node in plan.nodes for child in node.children}
    assert bool(plan.nodes) == (plan.plan_type != "none")


@given(tables(), options)
def test_download_is_paid_once_and_execution_every_time(engine, table, options):
    plan = Table(*table).plan(engine, TASK, **options)
    used = [node.workflow_id for node in plan.nodes]
    assert plan.pricing.total_cost_tokens == sum(COSTS[id][0] for id in set(used)) + sum(COSTS[id][1] for id in used)


@given(tables(), options, options)
def test_a_replay_equals_a_fresh_run_and_asks_nothing_twice(engine, table, first, second):
    used = Table(*table)
    used.plan(engine, TASK, **first)
    replayed = used.plan(engine, TASK, **second)
    assert len(used.calls) == len(set(used.calls))
    engine.workspace.memo.clear()
    assert outcome(replayed) == outcome(Table(*table).plan(engine, TASK, **second))


@given(tables(), options)
def test_recursion_loses_no_subtask_and_no_weight(engine, table, options):
    plan = Table(*table).plan(engine, TASK, **options | {"tau": 1, "min_match": options["min_match"] / 2})
    total = sum(subtask.weight for subtask in table[1][TASK])
    for subtask in table[1][TASK]:
        heirs = [part.share for part in plan.parts if part.subtask.id.split(".")[0] == subtask.id]
        assert sum(heirs) == pytest.approx(subtask.weight / total)
    if plan.plan_type == "composite":
        placed = [id for node in plan.nodes for id in node.subtask_ids] + [subtask.id for subtask in plan.undone]
        assert sorted(placed) == sorted(part.subtask.id for part in plan.parts)
    assert all(round.composite_after >= round.composite_before for round in plan.refinements)


@given(tables(), options, shares, shares)
def test_a_plan_is_the_same_throughout_its_region_and_nowhere_else_claimed(engine, table, options, tau, epsilon):
    reasoner = Table(*table)
    plan = reasoner.plan(engine, TASK, **options)
    other = reasoner.plan(engine, TASK, **options | {"tau": tau, "epsilon": epsilon})
    assert plan.region.holds(options["tau"], options["epsilon"])
    assert plan.region.holds(tau, epsilon) == (other.region == plan.region)
    assert other.nodes == plan.nodes or not plan.region.holds(tau, epsilon)


limits = st.fixed_dictionaries(
    {},
    optional={
        "budget": st.integers(0, 900),
        "edits": st.fixed_dictionaries({"banned": st.lists(st.sampled_from(NAMES), max_size=3)}),
        "filters": st.fixed_dictionaries({"min_rating": st.integers(1, 5)}),
    },
)


@given(tables(), options, limits)
def test_a_limit_holds_and_never_changes_what_was_asked_or_raises_the_score(engine, table, options, limits):
    reasoner = Table(*table)
    free, plan = reasoner.plan(engine, TASK, **options), reasoner.plan(engine, TASK, **options | limits)
    assert plan.asked == free.asked
    assert [part.subtask for part in plan.parts] == [part.subtask for part in free.parts]
    assert plan.overall_score <= free.overall_score + 1e-9
    assert plan.pricing.total_cost_tokens <= limits.get("budget", inf)
    assert [gap.subtask_id for gap in plan.gaps] == [subtask.id for subtask in plan.undone]
    for id in (*chosen(plan), *plan.ranking):
        assert id not in plan.options.edits.banned
        assert NAMES.index(id) >= (plan.options.filters.min_rating or 0)


def brute_force(plan):
    """The price, the score and the parts done, of every way to give out the parts and of every single workflow."""
    least = max(plan.options.min_match, 0.1)
    choices = [
        [None, *(c for at, c in enumerate(part.candidates) if c.score >= least - 1e-9 or (part.matched and not at))]
        for part in plan.parts
    ]
    for picks in product(*choices):
        done = [(part, pick) for part, pick in zip(plan.parts, picks, strict=True) if pick]
        ids = [pick.workflow_id for _, pick in done]
        runs = [id for at, id in enumerate(ids) if done[at][0].subtask.again or id not in ids[:at]]
        mean = sum(part.share * pick.score for part, pick in done) / (sum(part.share for part, _ in done) or 1)
        cost = sum(COSTS[id][0] for id in set(ids)) + sum(COSTS[id][1] for id in runs)
        yield cost, mean * len(done) / len(picks), len(done)
    for whole in plan.broad:
        if (whole.score or 0) >= least - 1e-9:
            yield sum(COSTS[whole.workflow_id]), whole.score, 0


@given(tables(), options, st.integers(0, 700))
def test_the_plan_within_a_budget_is_the_best_that_brute_force_finds(engine, table, options, budget):
    reasoner, options = Table(*table), options | {"max_depth": 0}
    free, plan = reasoner.plan(engine, TASK, **options), reasoner.plan(engine, TASK, **options, budget=budget)
    if free.pricing.total_cost_tokens <= budget:
        assert plan.nodes == free.nodes
        return
    ways = list(brute_force(free))
    best = max(score for cost, score, _ in ways if cost <= budget)
    assert plan.overall_score == pytest.approx(min(best, free.overall_score))
    if plan.cheapest_full and plan.cheapest_full.plan_type == "composite":
        most = max(done for _, _, done in ways)
        assert plan.cheapest_full.pricing.total_cost_tokens == min(cost for cost, _, done in ways if done == most)


@given(tables(), options)
def test_the_cheapest_plan_costs_no_more_and_leaves_no_more_undone(engine, table, options):
    reasoner, options = Table(*table), options | {"max_depth": 0}
    best, cheapest = (reasoner.plan(engine, TASK, **options, prefer=aim) for aim in ("best", "cheapest"))
    assert cheapest.pricing.total_cost_tokens <= best.pricing.total_cost_tokens
    assert len(cheapest.undone) <= len(best.undone)


@given(tables(), options, limits, st.data())
def test_an_offer_gives_the_plan_that_it_shows(engine, table, options, limits, data):
    reasoner, options = Table(*table), options | limits
    plan = reasoner.plan(engine, TASK, **options)
    found = [*offers(plan), *(offer for node in plan.nodes for offer in runners_up(plan, node))]
    if found := [offer for offer in found if not (offer.chosen or offer.over_budget)]:
        offer = data.draw(st.sampled_from(found))
        taken = reasoner.plan(engine, TASK, **options | {"edits": offer.edits})
        assert (taken.pricing.total_cost_tokens, taken.overall_score) == (offer.price, pytest.approx(offer.score))


@given(tables(), options, shares, shares, st.integers(0, 3))
def test_one_plan_has_one_coverage_and_one_confidence(engine, table, options, tau, epsilon, depth):
    reasoner, moved = Table(*table), {"tau": tau, "epsilon": epsilon, "max_depth": depth}
    one, other = reasoner.plan(engine, TASK, **options), reasoner.plan(engine, TASK, **options | moved)
    if one.plan_type == other.plan_type == "direct":
        assert (one.nodes, one.coverage, one.confidence) == (other.nodes, other.coverage, other.confidence)


@given(tables(), options, limits)
def test_the_margin_is_true_at_the_settings_that_it_names(engine, table, options, limits):
    reasoner, options = Table(*table), options | limits
    plan = reasoner.plan(engine, TASK, **options)
    for word, symbol, value in re.findall(r"(at|above) (τ_good|ε) (\d\.\d\d)", plan.margin):
        name, edge = "tau" if symbol == "τ_good" else "epsilon", round(float(value) + 0.01 * (word == "above"), 2)
        before = round(edge + (0.01 if edge < options[name] else -0.01), 2)
        there, short = (reasoner.plan(engine, TASK, **options | {name: at}).plan_type for at in (edge, before))
        assert there == plan.margin.split()[1] != short
