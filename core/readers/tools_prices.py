"""A tool's price plans, from a list of objects, a number, or words such as "Free; Pro $20/mo; Enterprise"."""

import re
import unicodedata
from typing import Any

from core.readers.cells import NO_VALUE, embedded_value, match_names, parse_number

_PLAN_KEYS = {"name": ("plan", "tier"), "usd_per_month": ("price", "monthly", "monthly price", "cost")}
_BETWEEN_PLANS = re.compile(r"[;|\n]|,\s+|\s+/\s+(?=\D*\d|free)|(?<=free)\s*[/+]|\s+(?:or|then)\s+", re.IGNORECASE)
_AMOUNT = r"\d(?:[\d.,]*\d)?(?:e[+-]?\d+)?"
_PRICE = re.compile(
    rf"(?:(?:us)?\$|usd)\s*({_AMOUNT})(?:\s*(?:-|–|to)\s*\$?({_AMOUNT}))?|(?<![\w.,])({_AMOUNT})(?![\w.,])\s*(?:\$|usd)?",
    re.IGNORECASE,
)
OTHER_CURRENCY = re.compile(r"[€£¥₹]|(?<![a-z])(?:eur|gbp|chf|cny|inr|jpy|cad|aud)(?![a-z])", re.IGNORECASE)
_MONTHLY = re.compile(r"\bmo\b|month", re.IGNORECASE)
_YEARLY = re.compile(r"year|annual|annum|\byr\b", re.IGNORECASE)
_NOT_A_SUBSCRIPTION = re.compile(
    r"one[- ]?(?:time|off)|lifetime|once|token|hour|\bhr\b|minute|request|call|credit|trial|\bgb\b", re.IGNORECASE
)


def read_plans(value: Any, column: str) -> list[dict[str, Any]]:
    """`column` is the header, which may name the period or the currency. A `ValueError` says what is wrong."""
    if isinstance(value, str):
        if value.strip().lower() in NO_VALUE:
            return []
        if re.fullmatch(r"#.*|[+-]?inf(?:inity)?|true|false", value.strip(), re.IGNORECASE):
            raise ValueError(f"{value[:40]!r} is not a price")
        if (embedded := embedded_value(value)) is not None:
            return read_plans(embedded, column)
        return [
            plan for part in _BETWEEN_PLANS.split(value) if part.strip() for plan in _in_words(part.strip(), column)
        ]
    if isinstance(value, list):
        return [plan for item in value for plan in read_plans(item, column)]
    if isinstance(value, dict):
        keys = match_names(value, _PLAN_KEYS)
        prices = {value.get(keys.get("name")) or "Plan": value.get(keys.get("usd_per_month"))} if keys else value
        return [
            plan | {"name": str(name)}
            for name, price in prices.items()
            for plan in read_plans(price, column) or [{"usd_per_month": None}]
        ]
    if isinstance(value, bool):
        raise ValueError(f"{value} is not a price")
    return [] if value is None else [_plan("", value, "", column)]


def _in_words(text: str, column: str) -> list[dict[str, Any]]:
    text = unicodedata.normalize("NFKC", text)
    prices = list(_PRICE.finditer(text))
    price = next((found for found in prices if found[1]), prices[-1] if prices else None)
    if _NOT_A_SUBSCRIPTION.search(text) and not (price and _MONTHLY.search(text)):
        return [{"name": text, "usd_per_month": None}]
    if price is None:
        if re.search(r"\bfreemium\b", text, re.IGNORECASE):
            return [{"name": "Free", "usd_per_month": 0}, {"name": "Paid", "usd_per_month": None}]
        free = re.search(r"(?<!not )(?<!no )\b(?:free|open.source)\b", text, re.IGNORECASE)
        return [{"name": text, "usd_per_month": 0 if free else None}]
    if text[: price.start()].strip() == "-":
        return [_plan("", -1, text, column)]
    name = re.sub(r"(?i)\b(?:from|starts|starting|at)\b", "", text[: price.start()]).strip(" :=(-–~")
    return [_plan(name, parse_number(amount, ".") or 0, text, column) for amount in price.groups() if amount]


def _plan(name: str, amount: float, text: str, column: str) -> dict[str, Any]:
    if currency := OTHER_CURRENCY.search(f"{text} {column}"):
        raise ValueError(f"the price is in {currency[0]}, and prices are compared in US dollars; convert it first")
    if amount < 0:
        raise ValueError("the price is below 0")
    period = next((words for words in (text, column) if _MONTHLY.search(words) or _YEARLY.search(words)), "month")
    monthly = amount if _MONTHLY.search(period) else round(amount / 12, 2)
    return {"name": name or ("Paid" if amount else "Free"), "usd_per_month": monthly}
