"""Amounts, ranges and price words become conditions on a tool's plans."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import replace

from core.find.constraints import relative_bound
from core.find.inventory import Inventory
from core.find.parser.request import MarkedRequest
from core.find.parser.wording import CUES, GLUE, IGNORED, pattern
from core.find.types import Condition, Relative
from core.language.money import BILLING_PERIOD, CURRENCY, NUMBER, OTHER_CURRENCY, PER, billing_months, number
from core.records.tool import Tool

BOUNDS = {
    "at most": r"<=|=<|at (?:the )?most|up ?to|max(?:imum)?(?: of)?|within|budget(?: is| of)?|cap(?:ped)?(?: at| of)?"
    r"|(?:limit|ceiling)(?: is| of)?|(?:less than|under) or equal to|at or (?:under|below)",
    "at least": r">=|at least|min(?:imum)?(?: of)?|starting (?:at|from)|upwards of",
    "under": r"<|under|below|beneath|sub|(?:less|fewer|cheaper|lower|smaller) th[ae]n|south of",
    "over": r">|over|above|beyond|past|exceed(?:s|ing)?|north of"
    r"|(?:more|more expensive|higher|greater|pricier) th[ae]n",
    "around": r"~|around|about|roughly|approx(?:imately)?|close to",
    "exactly": r"=|exactly",
}
BOUND = "(?:" + "|".join(BOUNDS.values()) + ")"
AFTERWARDS = {
    "at most": r"(?:or|and) (?:less|under|below|cheaper|lower|fewer)(?! than)|max(?:imum)?|tops|at most"
    r"|(?:is )?(?:my |our |the )?(?:budget|limit|cap|ceiling|max)",
    "at least": r"\+|(?:or|and) (?:more|over|above|up|higher)(?! than)|min(?:imum)?|at least",
    "around": r"ish|or so",
}
AFTERWARD = "(?:" + "|".join(AFTERWARDS.values()) + ")"
AROUND = 0.25

_CURRENCY = rf"(?:{CURRENCY}|cents)"
_SEAT = rf"(?:{PER}(?:user|seat|dev|developer|person|head))?"
_AMOUNT = rf"(?:{_CURRENCY} ?)?(?:{NUMBER})(?: ?{_CURRENCY})?{_SEAT}(?:{BILLING_PERIOD})?{_SEAT}"
_SHARES = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "tenth": 1 / 10}


def bounded(field: str, before: str | None, after: str | None, value: float, default: str) -> Condition:
    """The condition that the words before or after a number state."""
    said = [(BOUNDS, before), (AFTERWARDS, after)]
    kinds = (kind for table, words in said if words for kind in table if re.fullmatch(table[kind], words))
    match next(kinds, default):
        case "under" | "at most" as kind:
            return Condition(field=field, high=value, strict=kind == "under")
        case "over" | "at least" as kind:
            return Condition(field=field, low=value, strict=kind == "over")
        case kind:
            slack = AROUND * value if kind == "around" else 0
            return Condition(field="plan_price" if field == "cost" else field, low=value - slack, high=value + slack)


def cheapest_of(tools: Sequence[Tool]) -> Tool:
    """To be cheaper than all of them is to be cheaper than this one."""
    return min(tools, key=lambda tool: tool.entry_price or 0)


def read_amounts(request: MarkedRequest) -> None:
    for found in request.find(
        rf"(?:between |from )?({_AMOUNT}|free)( ?- ?| (?:up )?to | through | and | ?\.\. ?)({_AMOUNT})(?: range)?"
    ):
        between = found[0].startswith("between")
        closes = bool(
            re.fullmatch(r"\d{1,3} ?- ?\d{1,3}", found[0]) and re.match(r"$|[,.;]", request.rest[found.end() :])
        )
        bound = between or closes or found[0].startswith("from")
        if (between or found[2] != " and ") and _is_money(request, found, bound):
            low, high = sorted(_monthly(request, found, amount) for amount in (found[1], found[3]))
            request.mark(found.span(), Condition(field="plan_price", low=low, high=high))
    lead = rf"(?:({BOUND}):? ?(?:(?:price|cost|is|of|about|around) )*)?"
    for found in request.find(rf"{lead}{_AMOUNT}{PER}(?:\w+ )?(?:tokens?|hour|hr|minute|request|call|image|gb)"):
        request.cannot_apply(found.span(), "the catalogue holds monthly prices, not prices by use")
    for found in request.find(rf"{lead}({_AMOUNT})(?: ?({AFTERWARD})(?! ?\$?\d)(?:{BILLING_PERIOD})?)?"):
        if _is_money(request, found, bool(found[1] or found[3])):
            amount = _monthly(request, found, found[2])
            condition = bounded("cost", found[1], found[3], amount, "at most")
            if request.rest[: found.start()].endswith("a plan "):
                condition = condition.model_copy(update={"field": "plan_price"})
            elif amount and not (found[1] or found[3]) and re.match(r" (?:plan|tier)\b", request.rest[found.end() :]):
                condition = bounded("cost", None, None, amount, "exactly")
            elif amount == 0 and condition.low is None:
                condition = Condition(field="pricing", values=("wholly free" if found[1] else "free",))
            request.mark(found.span(), condition)


def read_price_words(
    request: MarkedRequest, inventory: Inventory, references: Sequence[Tool], than: Sequence[Tool]
) -> None:
    """`than` are the tools that follow "than". Otherwise "cheaper" is measured against every reference."""
    for found in request.find(
        r"(?:free )?trials?|pay as you go|usage based|enterprise(?: (?:plan|tier|pricing|edition)s?)?"
    ):
        names = {"t": ("trial",), "f": ("trial",), "e": ("enterprise",)}.get(found[0][0])
        request.mark(
            found.span(),
            Condition(field="plan_name", values=names or ("pay-as-you-go", "pay as you go", "usage-based")),
        )
    rivals = than or references
    cheapest = cheapest_of(rivals) if rivals else None
    if cheapest and not than:
        _read_quoted_price(request, cheapest)
    dearer = r"more (?:expensive|costly)|pricier|dearer" + (r"|costs? more|more(?= than)" if than else "")
    for found in request.find(
        rf"(?:at most |less than |under )?(?P<share>{'|'.join(_SHARES)}) (?:the |of the )?(?:price|cost)"
        rf"|(?P<dearer>{dearer})"
        rf"|(?P<same>same (?:price|cost)(?: or less)?)|{pattern('cheaper')}|{pattern('cheap')}"
        + (r"|less(?= than)" if than else "")
    ):
        if cheapest:
            rival = max(rivals, key=lambda tool: tool.entry_price or 0) if found["dearer"] else cheapest
            way = "dearer" if found["dearer"] else "same" if found["same"] else "cheaper"
            relative = Relative(tool_id=rival.id, way=way, share=_SHARES.get(found["share"], 1))
            condition, label = relative_bound(rival, relative)
            request.mark(found.span(), condition, label=label, relative=relative)
        elif found["share"] or found["dearer"] or found["same"] or request.text[found.end() :].startswith(" than"):
            request.cannot_apply(found.span(), "there is no known tool to compare the price with")
        elif any(mark.condition.field in ("cost", "plan_price") for mark in request.marks):
            request.take(*found.span())
        else:
            usual = statistics.median_low([tool.entry_price for tool in inventory.tools if tool.entry_price] or [0])
            request.mark(found.span(), Condition(field="cost", high=usual), hard=False)
    for model in ("wholly free", "freemium", "free", "paid"):  # Each may hold the words of a later one.
        for found in request.find(pattern(model.replace(" ", "_"))):
            request.mark(found.span(), Condition(field="pricing", values=(model,)))


def _read_quoted_price(request: MarkedRequest, rival: Tool) -> None:
    """A reference's own price, with no bound, is a complaint: "X is great, but $20 stings"."""
    relative, quoted = Relative(tool_id=rival.id), Condition(field="cost", high=rival.entry_price)
    for at, mark in enumerate(request.marks):
        bare = re.fullmatch(_AMOUNT, request.text[mark.start : mark.end])
        if bare and mark.condition == quoted and not re.search(r"\b(?:for|at) $", request.text[: mark.start]):
            condition, label = relative_bound(rival, relative)
            request.marks[at] = replace(mark, condition=condition, label=label, relative=relative)


def _is_money(request: MarkedRequest, found: re.Match[str], has_bound: bool) -> bool:
    """A bare number is a price only after a word such as "under", and only if no unit follows it."""
    if re.search(rf"(?<![a-z]){_CURRENCY}(?![a-z])|\d(?:{PER}| ?)(?:monthly|yearly|annually|pm)|\d{PER}[my]", found[0]):
        return True
    unit = re.match(rf" ?%| (?!windows|macos)(?:{pattern('units')}|[a-z]{{3,}}s)\b", request.rest[found.end() :])
    priced = re.search(rf"\b(?:price[ds]?|costs?|costing|pay|spend)(?: {GLUE})*:? $", request.rest[: found.start()])
    timed = re.search(r"\d (?:month|year|week|day)", found[0])
    return (has_bound or bool(priced)) and not timed and (not unit or unit[0].strip() in IGNORED | CUES)


def _monthly(request: MarkedRequest, found: re.Match[str], amount: str) -> float:
    """In a range, one end may take its period from the other."""
    digits = re.search(NUMBER, amount)
    yearly = re.search(r"(?:annual|yearly) (?:\w+ ){0,2}$", request.text[: found.start()])
    months = billing_months(amount) or billing_months(found[0]) or (12 if yearly else 1)
    note = f"“{found[0]}” was read as US dollars: prices are held in dollars, and no currency is converted."
    if re.search(OTHER_CURRENCY, amount) and note not in request.notes:
        request.notes.append(note)
    return round(number(digits[0]) / months / (100 if "cents" in amount else 1), 4) if digits else 0.0
