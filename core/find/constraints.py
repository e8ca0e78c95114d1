"""What each constraint means for a tool, and how it reads.

A verdict is True, False, or None where the record doesn't say. Only True satisfies, and negation leaves None alone.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from core.find.columns import MAX_VALUE_CHARS
from core.find.types import Condition, Constraint, Relative
from core.records.tool import OPEN_SOURCE, Tool, dollars, tag
from core.text import fold, keyword

PRICING = ("free", "wholly free", "freemium", "paid")
PRICE_FIELDS = ("cost", "plan_price", "plan_name", "pricing")
FIELDS = (*PRICE_FIELDS, "license", "platforms", "category", "vendor", "features", "id", "as_of")
LICENCE_FAMILIES = (
    "MIT",
    "Apache",
    "BSD",
    "GPL",
    "AGPL",
    "LGPL",
    "MPL",
    "EPL",
    "SSPL",
    "BSL",
    "ISC",
    "CC0",
    "Unlicense",
)
_LONG_NAMES = {"affero": "agpl", "lesser": "lgpl", "general public": "gpl", "mozilla": "mpl", "business source": "bsl"}
TEXT_FIELDS = ("name", "description", "url", "source")
_WAYS = {"cheaper": "cheaper than", "dearer": "dearer than", "same": "no dearer than"}
_TRUTHS = {"true": "yes", "y": "yes", "false": "no", "n": "no"}


def constraint(
    conditions: Sequence[Condition], *, hard: bool = True, label: str = "", relative: Relative | None = None
) -> Constraint:
    label = label or " or ".join(map(describe, conditions))
    return Constraint(
        label=label if hard else f"preferably {label}", any_of=tuple(conditions), hard=hard, relative=relative
    )


def relative_bound(rival: Tool, relative: Relative) -> tuple[Condition, str]:
    """A bound from another tool's entry price, and its label. Without one, only what is free is surely cheaper."""
    name, price = rival.name, rival.entry_price
    if price is None and relative.way != "dearer":
        wholly_free = Condition(field="pricing", values=("wholly free",))
        return wholly_free, f"{_WAYS[relative.way]} {name}, which lists no paid price: wholly free"
    if relative.way == "dearer":
        condition = Condition(field="cost", low=price or 0, strict=True)
    else:
        strict = relative.way == "cheaper" and relative.share == 1
        condition = Condition(field="cost", high=(price or 0) * relative.share, strict=strict)
    return condition, f"{_WAYS[relative.way]} {name}: {describe(condition)}"


def opposite(condition: Condition) -> Condition:
    """Said positively where it can be: "not over $20" is "at most $20"."""
    if condition.field != "plan_price" and (condition.low is None) != (condition.high is None):
        return condition.model_copy(
            update={"low": condition.high, "high": condition.low, "strict": not condition.strict}
        )
    if condition.values == ("paid",) and condition.field == "pricing":
        return condition.model_copy(update={"values": ("free",)})
    return condition.model_copy(update={"negated": not condition.negated})


def verdict(wanted: Constraint, tool: Tool) -> bool | None:
    verdicts = [_holds(condition, tool) for condition in wanted.any_of]
    return True if any(verdicts) else None if None in verdicts else False


def _holds(condition: Condition, tool: Tool) -> bool | None:
    met = _test(condition, tool)
    return None if met is None else met != condition.negated


def _test(condition: Condition, tool: Tool) -> bool | None:
    match condition.field:
        case "cost":
            return _within(condition, [] if tool.budget_price is None else [tool.budget_price])
        case "plan_price":
            return _within(condition, tool.prices)
        case "plan_name":
            return _has_words(condition, [plan.name for plan in tool.plans])
        case "pricing":
            return _pricing(condition.values[0], tool)
        case "license":
            return _licensed(condition, tool)
        case "vendor":
            return _has_words(condition, [tool.vendor] if tool.vendor else [])
        case "as_of":
            return _during(condition, tool.as_of)
        case "id":
            return tool.id in condition.values
        case "platforms":
            return _one_of(condition, tool.platforms)
        case "features":
            return _one_of(condition, tool.features)
        case "category":
            return _one_of(condition, [tool.category, *tool.category.split(", ")] if tool.category else [])
        case field if field in TEXT_FIELDS:
            return _has_words(condition, list(filter(None, [getattr(tool, field)])))
    own = (tool.model_extra or {}).get(condition.field)
    values = [value for value in (own if isinstance(own, list) else [own]) if value not in (None, "")]
    if condition.values:
        sentences = [str(value) for value in values if len(str(value)) > MAX_VALUE_CHARS]
        return _has_words(condition, sentences) or _one_of(condition, values)
    if condition.since or condition.until:
        return _during(condition, values[0] if values else None)
    return _within(condition, [value for value in values if isinstance(value, int | float)])


def _within(condition: Condition, numbers: Sequence[float]) -> bool | None:
    low, high = condition.low, condition.high
    edges = (low, high) if condition.strict else ()
    inside = ((low is None or n >= low) and (high is None or n <= high) and n not in edges for n in numbers)
    return any(inside) if numbers else None


def _during(condition: Condition, day: object) -> bool | None:
    """A year or a month alone is compared as far as it goes."""
    if not (known := re.match(r"\d{4}(?:-\d\d){0,2}", str(day))):
        return None
    since, until = (str(end or known[0])[: known.end()] for end in (condition.since, condition.until))
    return since <= known[0] <= until


def _one_of(condition: Condition, values: Sequence[object]) -> bool | None:
    def spelt(all_values: Iterable[object]) -> set[str]:
        return {_TRUTHS.get(word := tag(str(value)), word) for value in all_values}

    return bool(spelt(values) & spelt(condition.values)) if values else None


def _has_words(condition: Condition, texts: Sequence[str]) -> bool | None:
    pattern = "|".join(re.escape(keyword(value)) for value in condition.values)
    return any(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", keyword(text)) for text in texts) if texts else None


def _pricing(model: str, tool: Tool) -> bool | None:
    if tool.free is None:
        return None
    if model in ("free", "paid"):
        return tool.free == (model == "free")
    if tool.cost is None:  # Its other plans state no price.
        return None
    return tool.cost == 0 if model == "wholly free" else 0 in tool.prices and tool.cost > 0


@lru_cache(maxsize=1024)
def licence_parts(text: str) -> tuple[tuple[str, str], ...]:
    """The family and major version of each side of an OR: "Apache License 2.0" is ("apache", "2")."""
    parts = []
    for side in re.split(r"\s+or\s+(?!later)|[/,;|]", fold(text)):
        names = re.findall(r"[a-z]+", re.sub(r"\b(?:the|gnu|licen[sc]ed?)\b|v(?=\d)", " ", side))
        family = next((short for long, short in _LONG_NAMES.items() if long in side), names[0] if names else "")
        version = re.search(r"\d+", side)
        parts.append((family, version[0] if version else ""))
    return tuple(part for part in parts if part[0])


def _licensed(condition: Condition, tool: Tool) -> bool | None:
    if condition.values == (OPEN_SOURCE,):
        return tool.open_source
    if not tool.license:
        return None
    wanted = [part for value in condition.values for part in licence_parts(value)]
    if condition.negated:  # Whoever can't use the GPL can't use its stricter form.
        wanted += [("agpl", version) for family, version in wanted if family == "gpl"]
    return any(
        family == own_family and version in ("", own_version or version)
        for family, version in wanted
        for own_family, own_version in licence_parts(tool.license)
    )


def describe(condition: Condition) -> str:
    """In words that the request reader understands, so that a chip can be edited and read again."""
    values = condition.values[0] if condition.field == "plan_name" else " or ".join(condition.values)
    match condition.field:
        case "cost":
            words = _bounds(condition, "", money=True)
        case "plan_price":
            words = _bounds(condition, "a plan ", money=True)
        case "plan_name":
            words = f"{values} plan"
        case "features" | "category" if condition.negated:
            words = values
        case "pricing" | "id":
            words = values
        case "license":
            words = values if values == OPEN_SOURCE else f"{values} licence"
        case "platforms":
            words = f"on {values}"
        case "vendor":
            words = f"made by {values}"
        case field if condition.since or condition.until:
            ends = (f"{word} {day}" for word, day in (("since", condition.since), ("until", condition.until)) if day)
            words = " ".join(["checked" if field == "as_of" else field, *ends])
        case field:
            words = f"{field}: {values}" if values else _bounds(condition, f"{field} ", money=False)
    return f"not {words}" if condition.negated else words


def _bounds(condition: Condition, subject: str, *, money: bool) -> str:
    low, high = (None if n is None else dollars(n) if money else _plain(n) for n in (condition.low, condition.high))
    if low and high:
        words = f"exactly {low}" if low == high else f"between {low} and {high}"
    elif high:
        words = f"{'under' if condition.strict else 'at most'} {high}"
    else:
        words = f"{'over' if condition.strict else 'at least'} {low}"
    return f"{subject}{words}{' a month' if money else ''}"


def _plain(number: float) -> str:
    """With no separator in what may be a year."""
    return f"{number:.10g}" if 1900 <= number < 2100 else f"{number:,.10g}"
