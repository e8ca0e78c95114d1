"""Amounts of money as people write them, in a request or in a catalogue: currencies, numbers and billing periods.

The patterns are for text in lower case, or for matching that ignores case.
"""

import re

from core.text import split_identifiers

DOLLARS = r"(?:us ?\$|\$|(?<![a-z])(?:usd|(?:us )?dollars?|bucks?)(?![a-z]))"
OTHER_CURRENCY = (
    r"(?:[¢-¥₠-₿]|(?<![a-z])(?:(?:ca?|au?|nz|hk|sg?|r|mx|nt)\$|(?:euros?|eur|gbp|pounds?|quid|chf|cny|rmb|yuan|inr|rs"
    r"|rupees?|jpy|yen|cad|aud|nzd|sek|nok|dkk|kr|pln|zł|czk|kč|huf|brl|mxn|zar|sgd|hkd|krw|rub)(?![a-z])))"
)
CURRENCY = f"(?:{OTHER_CURRENCY}|{DOLLARS})"
NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d{1,12})(?:[.,]\d{1,2})?(?:k\b)?"
PER = r"(?: ?/ ?| (?:per|an?|each|every) )"

# Each billing period: its length in months, its nouns, and its adverbs.
_PERIODS = (
    (1, r"months?|mon?|mth|(?<=/)m", r"monthly|pm"),
    (12, r"years?|yr|annum|(?<=/)y", r"yearly|annual(?:ly)?"),
    (3, r"quarters?|qtr", r"quarterly"),
    (12 / 52, r"weeks?|wk", r"weekly"),
    (12 / 365, r"(?:(?<=/)|(?<=/ )|(?<=per )|(?<=a ))day", r"daily"),
)
_NOUNS = "|".join(nouns for _, nouns, _ in _PERIODS)
_ADVERBS = "|".join(adverbs for _, _, adverbs in _PERIODS)
BILLING_PERIOD = rf"(?:(?:{PER}| )(?:{_NOUNS})| ?(?:{_ADVERBS}))\b"
_NAMED = [(months, re.compile(rf"(?<![a-z])(?:{nouns}|{adverbs})(?![a-z])")) for months, nouns, adverbs in _PERIODS]
_SEVERAL = re.compile(r"\b(?:per|every|for)\s+(\d{1,2})\s+(?=months|years|weeks)|/\s*(\d{1,2})\s*(?=mo|y|w)")


def number(text: str) -> float:
    """The value of a text that matches `NUMBER`: "1,200", "9,99" or "2k"."""
    digits = re.sub(r",(?=\d{3})", "", text).replace(",", ".")
    return float(digits.rstrip("k")) * (1000 if digits.endswith("k") else 1)


def billing_months(text: str) -> float | None:
    """How many months the first period that the text names lasts: 12 for "169 USD/year", 6 for "$30 every 6 months"."""
    text = split_identifiers(text).lower()
    found = [(match.start(), months) for months, words in _NAMED if (match := words.search(text))]
    several = _SEVERAL.search(text)
    return min(found)[1] * max(int(several[1] or several[2]) if several else 1, 1) if found else None
