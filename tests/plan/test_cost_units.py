import pytest

from core.language.cost_units import unit_in, unit_named
from core.language.costs import cost, read_price_words


@pytest.mark.parametrize(
    ("text", "unit"),
    [("$2.00", "USD"), ("Run cost (EUR)", "EUR"), ("C$5", "CAD"), ("5 chf", "CHF"), ("Tokens (setup)", "tokens"),
     ("1 credit", "credits"), ("Cost per user", None), ("1200", None)],
)  # fmt: skip
def test_the_unit_of_a_cell_or_header(text, unit):
    assert unit_in(text) == unit
    assert unit is None or unit_named(unit.lower()) == unit


@pytest.mark.parametrize(
    ("request_", "unit", "budget"),
    [
        ("Send it for under $2.50", "USD", 2.5),
        ("Send it, at most 3 dollars", "USD", 3),
        ("Send it for under 40 credits", "credits", 40),
        ("Send it for under 3,000 tokens", "tokens", 3000),
        ("Send it for under $2.50", "tokens", None),
        ("Send it for under 3,000 tokens", "USD", None),
        ("Send it for under €2", "USD", None),
    ],
)
def test_only_an_amount_in_the_collections_unit_is_a_budget(request_, unit, budget):
    read = read_price_words(request_, unit)
    assert (read.task, read.budget) == ("Send it" if budget else request_, budget)


def test_a_price_below_a_cent_is_not_shown_as_free():
    assert [cost(amount) for amount in (0.004, 0, 1.2, 3000)] == ["0.004", "0", "1.20", "3,000"]
