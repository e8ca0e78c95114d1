from datetime import UTC, datetime

import numpy as np
import pytest

from core.audit import twins
from core.audit.flaws import missing_costs, stub_reason
from core.audit.gaps import Unmet, group_by_meaning
from core.audit.layout import LANDMARKS, lay_out
from core.records.workflow import Workflow
from core.retrieval.embedders import unit


def workflow(description="Sends the invoice to a customer by email.", **fields):
    return Workflow(workflow_id="a", title="Send invoice", description=description, **fields)


@pytest.mark.parametrize(
    ("fields", "is_stub"),
    [
        ({}, False),
        ({"description": "Sends an invoice."}, True),
        ({"description": "Sends an invoice.", "steps": ["Print it"]}, False),
        ({"description": "TODO: ask Ann what it does", "steps": ["Print it"]}, True),
        ({"description": "Todo items are made for each unpaid invoice."}, False),
        ({"description": "n/a"}, True),
    ],
)
def test_stubs(fields, is_stub):
    assert bool(stub_reason(workflow(**fields))) is is_stub


def test_a_cost_of_zero_is_not_missing():
    assert missing_costs(workflow(download_cost=0, execution_cost=0)) is None
    assert missing_costs(workflow(download_cost=0)) == "no execution cost"


def test_gaps_are_grouped_by_meaning_and_ranked_by_runs():
    vectors = {"Walk my dog": [1, 0, 0], "exercise the puppy": [0.8, 0.6, 0], "Tune a piano": [0, 0, 1]}
    asked = [(1, "Tune a piano"), (2, "exercise the puppy"), (2, "Walk my dog"), (3, "walk my dog!")]
    unmet = [Unmet(text, run, datetime(2026, 1, run, tzinfo=UTC)) for run, text in asked]
    gaps = group_by_meaning(unmet, lambda texts: np.array([vectors[text] for text in texts], np.float32), 0.55)
    assert [(gap.wordings, gap.times) for gap in gaps] == [
        (("Walk my dog", "exercise the puppy"), 2),
        (("Tune a piano",), 1),
    ]


@pytest.mark.parametrize("all_pairs_up_to", [10_000, 100])
def test_close_pairs_are_found_across_blocks_and_in_neighbourhoods(monkeypatch, all_pairs_up_to):
    monkeypatch.setattr(twins, "ALL_PAIRS_UP_TO", all_pairs_up_to)
    vectors = unit(np.random.default_rng(0).standard_normal((1_200, 64), np.float32))
    vectors[[1, 1_100, 600]] = vectors[[0, 5, 599]]
    assert set(twins._nearest_pairs(vectors, 0.9)) == {(0, 1), (5, 1_100), (599, 600)}


@pytest.mark.parametrize("count", [30, LANDMARKS + 60])
def test_the_map_keeps_like_things_together(count):
    noise = np.random.default_rng(0)
    topics, centres = np.arange(count) % 5, noise.standard_normal((5, 32), np.float32)
    layout, points = lay_out(unit(centres[topics] + 0.5 * noise.standard_normal((count, 32), np.float32)))
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(count, np.inf))
    assert (topics[distances.argmin(axis=1)] == topics).all()
    placed = layout.place(unit(centres))
    assert list(topics[np.linalg.norm(placed[:, None] - points, axis=2).argmin(axis=1)]) == list(range(5))


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_few_copies_have_a_map(count):
    assert np.isfinite(lay_out(unit(np.ones((count, 8), np.float32)))[1]).all()
