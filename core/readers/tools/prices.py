"""A tool's price plans, from a list of objects, a number, or words such as "Free; Pro $20/mo; Enterprise"."""

import re
import unicodedata
from typing import Any

from core.language import money
from core.readers.tabular.cells import NO_VALUE, embedded_value, match_names, parse_number

_PLAN_KEYS = {
    "name": ("plan", "tier"),
    "usd_per_month": ("price", "monthly", "monthly price", "cost", "usd", "amount"),
    "usd_per_year": ("yearly", "annual", "yearly price", "annual price", "price per year"),
    "period": ("billing", "billing period", "interval", "per"),
}
_PRICE_KEY = re.compile(r"price|cost|usd|fee|dollar|\$", re.IGNORECASE)  # Such as price_usd_month.
_BETWEEN_PLANS = re.compile(r"[;|\n]|,\s+|\s+/\s+(?=\D*\d|free)|(?<=free)\s*[/+]|\s+(?:or|then)\s+", re.IGNORECASE)
_AMOUNT = r"\d(?:[\d.,]*\d)?(?:e[+-]?\d+)?(?:k\b)?"
_MARKED = re.compile(
    rf"{money.DOLLARS}\s*({_AMOUNT})(?:\s*(?:-|–|to)\s*\$?({_AMOUNT}))?|(?<![\w.,])({_AMOUNT})\s*{money.DOLLARS}",
    re.IGNORECASE,
)
# With no dollar sign, a number is a price only at the end or before "per" or a period: not in "10+ seats" or "2.9%".
_BARE = re.compile(
    rf"(?<![\w.,])(?:({_AMOUNT})\s*(?:-|–|to)\s*)?({_AMOUNT})(?=\s*(?:$|[/(]|(?:per|an?|each|mo|monthly|yearly|annually)\b))",
    re.IGNORECASE,
)
_QUOTA = re.compile(r"\b(?:min|minimum|maximum|up to|seats|users)\W*$", re.IGNORECASE)
OTHER_CURRENCY = re.compile(money.OTHER_CURRENCY, re.IGNORECASE)
_NOT_A_SUBSCRIPTION = re.compile(
    r"one[- ]?(?:time|off)|lifetime|once|token|hour|\bhr\b|minute|request|call|credit|trial|\bgb\b|transaction"
    r"|set-?up|\boff\b|discount",
    re.IGNORECASE,
)
# "Free setup" is no plan.
_FREE = re.compile(
    r"(?<!not )(?<!no )\b(?:open.source|free\b(?!\s+(?!plan|tier|version|edition|forever|for|to|up|with|and|if)[a-z]))",
    re.IGNORECASE,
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
        return _from_object(value, column)
    if isinstance(value, bool):
        raise ValueError(f"{value} is not a price")
    return [] if value is None else [_plan("", value, "", column)]


def _from_object(value: dict[str, Any], column: str) -> list[dict[str, Any]]:
    """One plan, whose period may have a key of its own, or plans by name."""
    keys = match_names(value, _PLAN_KEYS)
    priced = [key for key in value if _PRICE_KEY.search(str(key))]
    if priced and "name" in keys and keys.keys().isdisjoint({"usd_per_month", "usd_per_year"}):
        keys["usd_per_month"] = priced[0]
    plan = {field: value[key] for field, key in keys.items() if value[key] is not None}
    if keys.keys().isdisjoint({"name", "usd_per_month"}):
        prices = [
            (name, price, f"{column} {name}" if name in keys.values() else column) for name, price in value.items()
        ]
    elif "usd_per_month" in plan or "usd_per_year" not in plan:
        monthly = money.billing_months(keys.get("usd_per_month", "")) == 1
        period = "monthly" if monthly else plan.get("period", "")
        header = f"{period} {keys.get('usd_per_month', '')} {column}"
        prices = [(plan.get("name") or "Plan", plan.get("usd_per_month"), header)]
    else:
        prices = [(plan.get("name") or "Plan", plan["usd_per_year"], f"yearly {column}")]
    return [
        own | {"name": str(name)}
        for name, price, header in prices
        for own in read_plans(price, header) or [{"usd_per_month": None}]
    ]


def _in_words(text: str, column: str) -> list[dict[str, Any]]:
    text = unicodedata.normalize("NFKC", text)
    if re.search(r"\d", text):
        _check_dollars(text)
    price = _MARKED.search(text) or _last_bare_price(text)
    if _NOT_A_SUBSCRIPTION.search(text) and not (price and money.billing_months(text)):
        return [{"name": text, "usd_per_month": None}]
    if price is None:
        if re.search(r"\bfreemium\b", text, re.IGNORECASE):
            return [{"name": "Free", "usd_per_month": 0}, {"name": "Paid", "usd_per_month": None}]
        return [{"name": text, "usd_per_month": 0 if _FREE.search(text) else None}]
    if text[: price.start()].strip() == "-":
        return [_plan("", -1, text, column)]
    name = re.sub(r"(?i)\b(?:from|starts|starting|at)\b", "", text[: price.start()]).strip(" :=(-–~")
    return [_plan(name, _amount(amount), text, column) for amount in price.groups() if amount]


def _last_bare_price(text: str) -> re.Match[str] | None:
    numbers = reversed(list(_BARE.finditer(text)))
    return next((found for found in numbers if not _QUOTA.search(text, 0, found.start())), None)


def _amount(text: str) -> float:
    digits = text.rstrip("kK")
    return (parse_number(digits, ".") or 0) * (1 if digits == text else 1000)


def _check_dollars(text: str) -> None:
    if currency := OTHER_CURRENCY.search(text):
        raise ValueError(f"the price is in {currency[0]}, and prices are compared in US dollars; convert it first")


def _plan(name: str, amount: float, text: str, column: str) -> dict[str, Any]:
    _check_dollars(column)
    if amount < 0:
        raise ValueError("the price is below 0")
    months = money.billing_months(text) or money.billing_months(column) or 1
    monthly = amount if months == 1 else round(amount / months, 2)
    return {"name": name or ("Paid" if amount else "Free"), "usd_per_month": monthly}
