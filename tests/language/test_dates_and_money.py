import re
from datetime import date

import pytest

from core.language.dates import Unclear, date_readings, period_at
from core.language.money import CURRENCY, DOLLARS, billing_months

TODAY = date(2026, 5, 10)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("1 march", "2026-03-01", "2026-03-01"),
        ("june", "2025-06-01", "2025-06-30"),
        ("2024", "2024-01-01", "2024-12-31"),
        ("feb 2024", "2024-02-01", "2024-02-29"),
        ("q2 2025", "2025-04-01", "2025-06-30"),
        ("15.03.2024", "2024-03-15", "2024-03-15"),
        ("3/15/2024 9pm", "2024-03-15", "2024-03-15"),
    ],
)
def test_a_date_in_a_sentence_covers_its_days(text, first, last):
    period, end = period_at(f"since {text}, please", 6, TODAY)
    assert (tuple(map(str, period.days)), end) == ((first, last), 6 + len(text))


def test_without_today_a_date_needs_its_year():
    assert period_at("1 march", 0) is None


def test_a_sentence_and_a_cell_agree_on_what_is_ambiguous():
    assert date_readings("3/4/2024") == {True: date(2024, 4, 3), False: date(2024, 3, 4)}
    with pytest.raises(Unclear, match="2024-03-04 or 2024-04-03"):
        period_at("3/4/2024", 0)
    with pytest.raises(Unclear, match="not a date"):
        period_at("31/2/2024", 0)


@pytest.mark.parametrize(
    ("text", "months"),
    [
        ("169 USD/year", 12),
        ("$9/m", 1),
        ("$30 a quarter", 3),
        ("$30 every 6 months", 6),
        ("pricePerYear", 12),
        ("$5", None),
    ],
)
def test_billing_periods(text, months):
    assert billing_months(text) == months


def test_currencies_are_whole_words():
    assert [re.search(CURRENCY, text)[0] for text in ("20 sek", "c$5", "9quid", "usd4")] == ["sek", "c$", "quid", "usd"]
    assert not re.search(CURRENCY, "europe audit")
    assert not re.search(DOLLARS, "bucket")
