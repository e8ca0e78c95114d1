import pytest

from core.language.costs import PriceWords, read_price_words

JOB = "clean this CSV"


@pytest.mark.parametrize(
    ("request_", "budget"),
    [
        ("clean this CSV under 3,000 tokens", 3000),
        ("clean this CSV for less than 3k tokens", 3000),
        ("clean this CSV, budget 5000 tokens", 5000),
        ("Budget: 5 000 tokens. clean this CSV", 5000),
        ("With a budget of 1.5k tokens, clean this CSV", 1500),
        ("clean this CSV on a 700-token budget", 700),
        ("clean this CSV (max 700 tokens)", 700),
        ("clean this CSV but don't spend more than 2.500 tokens", 2500),
        ("clean this CSV and keep it under 2 million tokens", 2e6),
        ("clean this CSV in 900 tokens or less", 900),
        ("I only have 800 tokens, clean this CSV", 800),
        ("clean this CSV, token budget 0", 0),
        ("clean this CSV <= 800 TOKENS, budget 900 tokens", 800),
    ],
)
def test_a_budget_is_read_and_taken_out(request_, budget):
    assert read_price_words(request_) == PriceWords(JOB, budget)


@pytest.mark.parametrize(
    "request_",
    [
        "cheapest way to clean this CSV",
        "What's the least expensive way to clean this CSV",
        "clean this CSV the cheapest way",
        "clean this CSV as cheaply as possible",
        "clean this CSV, cheapest option please",
        "Cheapest: clean this CSV",
        "clean this CSV with the fewest tokens",
    ],
)
def test_a_wish_for_the_cheapest_is_read_and_taken_out(request_):
    assert read_price_words(request_) == PriceWords(JOB, cheapest=True)


def test_words_in_the_middle_leave_the_clauses_apart():
    said = read_price_words("Cheapest way to clean this CSV for under 900 tokens, then forecast sales.")
    assert said == PriceWords("clean this CSV, then forecast sales.", 900, cheapest=True)


@pytest.mark.parametrize(
    "request_",
    [
        "Find the cheapest flight to Tokyo",
        "Compare these hotels and pick the cheapest",
        "Which of these hotels is the cheapest?",
        "Book a hotel under $200, budget 900",
        "Explain the variance in our budget of 2025",
        "Send 500 tokens to this wallet",
        'Post "now under 100 tokens" on the blog',
        "under 100 tokens",
    ],
)
def test_prices_within_the_job_stay(request_):
    assert read_price_words(request_) == PriceWords(request_)
