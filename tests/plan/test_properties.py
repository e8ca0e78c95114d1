"""What holds for any scores, splits and settings."""

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.plan.types import Subtask
from tests.fakes import WordEmbedder
from tests.plan.scripted import Table, outcome, stock, workflow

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
