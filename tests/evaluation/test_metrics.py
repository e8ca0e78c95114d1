import math

import pytest

from core.evaluation import metrics
from core.evaluation.labels import AskLabel, FindLabel


def test_ndcg_counts_a_repeated_id_once_and_stops_at_its_depth():
    assert metrics.ndcg(["x", "x", "a"], ["a"], 2) == pytest.approx(1 / math.log2(3))
    assert metrics.ndcg(["x", "y", "a"], ["a"], 2) == 0
    assert metrics.ndcg(["a", "b"], ["a", "b", "c"], 2) == 1


@pytest.mark.parametrize(
    ("got", "wanted", "same"),
    [
        (("B", "a"), ("A", "b"), True),
        (("a", "a"), ("a",), False),
        ("a", ("a",), False),
        (("Sleipner",), "sleipner", True),
        (21.0, 21, True),
        (1_000_001, 1_000_000, False),
        (20.3701, 20.37, True),
        (20.4, 20.37, False),
        ("21", 21, False),
        (0, None, False),
        (None, None, True),
    ],
)
def test_values_match(got, wanted, same):
    assert metrics.same_value(got, wanted) is same


def test_declining_is_a_miss_but_not_wrong():
    label = AskLabel(id="1", query="q", value=3)
    assert metrics.ask_shares(label, None) == {"accuracy": (0, 1), "wrong": (0, 1), "abstains": (0, 0)}
    assert metrics.ask_shares(label, 4)["wrong"] == (1, 1)


def test_only_the_top_ten_can_break_a_constraint():
    label = FindLabel(id="1", query="q", relevant=("0", "z"), allowed=tuple("0123456789z"))
    shares = metrics.find_shares(label, [*"0123456789", "bad"])
    assert (shares["violations"], shares["recall10"]) == ((0, 1), (0.5, 1))
    assert metrics.find_shares(label, ["0", "bad"])["violations"] == (1, 1)


def test_calibration_error_weighs_bins_by_their_claims():
    bins = metrics.reliability([(1.0, True), (0.9, False), (0.2, False)])
    assert bins == [(0.2, 0, 1), (0.95, 0.5, 2)]
    assert metrics.calibration_error(bins) == pytest.approx((0.2 + 2 * 0.45) / 3)
    assert metrics.calibration_error(metrics.reliability([])) is None
