"""The units that a workflow's cost can be in: tokens, a currency, or a word of the team's own, such as credits."""

import re

from core.language.money import CURRENCY, DOLLARS

TOKENS = "tokens"
"""The unit of a collection that names none."""

_CURRENCIES = {
    "USD": DOLLARS,
    "EUR": r"€|euros?|eur",
    "GBP": r"£|pounds?|quid|gbp",
    "JPY": r"¥|yen|jpy",
    "INR": r"₹|rupees?|rs|inr",
    "CNY": r"yuan|rmb|cny",
    "CAD": r"ca?\$|cad",
    "AUD": r"au?\$|aud",
    "BRL": r"r\$|brl",
    "PLN": r"zł|pln",
    "CZK": r"kč|czk",
}
UNIT_WORD = rf"(?:{CURRENCY}|(?<![a-z])(?:tokens?|credits?)(?![a-z]))"
"""A unit that is known for one wherever it stands, in lower case."""


def unit_named(name: str) -> str:
    """One spelling for each unit: "USD" for "$" and "dollars", and "credits" for "Credit"."""
    name = " ".join(name.lower().split())
    if code := next((code for code, words in _CURRENCIES.items() if re.fullmatch(words, name)), None):
        return code
    if re.fullmatch(CURRENCY, name):
        return name.upper()
    return f"{name}s" if name in ("token", "credit") else name or TOKENS


def unit_in(text: str) -> str | None:
    """The unit of a cell or a header: "$2.00", "Run cost (EUR)"."""
    found = re.search(UNIT_WORD, text.lower())
    return unit_named(found[0]) if found else None


def spellings(unit: str) -> str:
    """A pattern for the ways in which a request writes the unit."""
    return f"(?:{_CURRENCIES.get(unit) or re.escape(unit.removesuffix('s')) + 's?'})(?![a-z])"
