"""What workflows cost: how a price is written, and what a request says of it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.language.cost_units import TOKENS, spellings
from core.language.money import number

_UNIT = "<unit>"  # Where a pattern takes the spellings of the collection's unit.
_NUMBER = r"(?P<number>(?:\d{1,3}(?:[,. '_]\d{3})+|\d{1,15})(?:[.,]\d{1,2})?)(?: ?(?P<scale>k|m|thousand|million)\b)?"
_AMOUNT = (
    rf"(?:(?:about|around|only|just) )?(?<![\w.,])(?P<sign>{_UNIT} ?)?{_NUMBER}(?(sign)(?![.,]?\w)|[ -]?{_UNIT})"
    r"(?: (?:in )?total| in all| overall)?"
)
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
_OWNER = (
    r"(?:(?:i|we)(?: have| have got|'ve got| only have) |with(?:in)? |on |for |under |using )?(?:an? |my |our |the )?"
)
_BUDGET = r"(?:(?:max(?:imum)?|total) )?(?:budget|(?:cost|price|spending) (?:limit|cap)|max(?:imum)? (?:cost|price))"
_SPENDING = (
    r"(?:(?:it |this )?(?:must|should|has to) )?"
    r"(?:for|in|with|using|use|spend(?:ing)?|pay(?:ing)?|(?:that )?cost(?:s|ing)?|stay(?:ing)?|be"
    r"|keep(?:ing)? (?:it|this|the (?:cost|price|total)))"
)
_AT_MOST = (
    r"(?:under|below|within|at most|up to|less than|fewer than|cheaper than|no more than|not (?:more than|over|above)"
    r"|(?:an? )?max(?:imum)?\.?(?: of)?|capped at|<=?|≤"
    r"|(?:do not|don['’]?t|never|without|not to|not) (?:exceed(?:ing)?|go(?:ing)? over"
    r"|(?:spend|pay|us)(?:e|ing)? (?:more than|over)))"
)
_BUDGETS = (
    rf"{_OWNER}{_BUDGET}(?: is| of| ?[:=])? ?(?:{_AT_MOST} ?)?{_AMOUNT}",
    rf"{_OWNER}{_UNIT} budget(?: is| of| ?[:=])? ?{_NUMBER}(?![\w.,]\w)(?: {_UNIT})?",
    rf"{_OWNER}{_AMOUNT} {_BUDGET}",
    rf"(?:{_SPENDING} )?{_AT_MOST} ?{_AMOUNT}",
    rf"(?:{_SPENDING} )?{_AMOUNT},? (?:or (?:less|fewer|under)|at (?:the )?most|max(?:imum)?|tops)\b",
    rf"(?:i|we)(?: can)?(?: only)? (?:have|spend|afford)(?: {_AT_MOST})? {_AMOUNT}(?: to spend| left)?",
)
_CHEAPEST = r"(?:cheapest|least (?:expensive|costly)|lowest[- ](?:cost|priced?)|most (?:affordable|economical))"
# "The cheapest flight" is part of the job, so the word must be about the way in which the job is done.
_CHEAPNESS = (
    rf"(?:(?:what(?:['’]?s| is)|find(?: me)?|show me|give me|i (?:want|need)) )?(?:the |an? )?(?:{_CHEAPEST}|cheap)"
    r"(?: possible)? (?:way|workflows?) (?:to|of|for)\b",
    rf"(?:(?:in|use|using|with|pick|choose|prefer) )?(?:the )?{_CHEAPEST}(?: possible)?"
    r"(?: (?:way|workflows?|option|plan))?(?: possible)?(?:,? please)?(?=\s*(?:[.;:!?)]|$))",
    r"as (?:cheap(?:ly)?|inexpensively) as (?:possible|you can)|(?:at|for) (?:the )?(?:lowest|least|minimum)"
    rf"(?: possible)? (?:cost|price)(?=\s*(?:[,.;!?)]|$))|cheaply|(?:(?:with|using|for|in) )?(?:the )?fewest {_UNIT}"
    rf"|(?:(?:with|using|for|in) )?as few {_UNIT} as possible|minimi[sz](?:e|ing) (?:the )?{_UNIT}",
)
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|`[^`]*`")
_LEAD_IN = re.compile(r"(?:[\s,;:(–—-]|\b(?:and|but|all)\b)*$", re.IGNORECASE)


@dataclass(frozen=True)
class PriceWords:
    """`task` is the request without them."""

    task: str
    budget: float | None = None
    cheapest: bool = False


def cost(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"{amount:.6f}".rstrip("0") if 1e-6 <= amount < 0.01 else f"{amount:,.2f}".removesuffix(".00")


def price(amount: float | None, unit: str) -> str:
    return "price unknown" if amount is None else f"{cost(amount)} {unit}"


@lru_cache(maxsize=1024)
def read_price_words(request: str, unit: str = TOKENS) -> PriceWords:
    """A budget needs the unit: where costs are tokens, "under $200" is the job's. Of two budgets, the lower holds."""
    task, budgets, cheapest = request, [], False
    spelt = spellings(unit)
    for pattern in _BUDGETS if re.search(spelt, request, re.IGNORECASE) else ():
        for match in _outside_quotes(pattern.replace(_UNIT, spelt), task):
            digits = re.sub(r"[. '_](?=\d{3})", "", match["number"])
            budgets.append(number(digits) * _SCALES.get((match["scale"] or "").lower(), 1))
            task = _without(task, match)
    for pattern in _CHEAPNESS if re.search("cheap|least|lowest|most|few|minim|inexp", task, re.IGNORECASE) else ():
        for match in _outside_quotes(pattern.replace(_UNIT, spelt), task):
            if pattern != _CHEAPNESS[1] or _is_about_the_plan(match):
                task, cheapest = _without(task, match), True
    if not any(character.isalpha() for character in task):
        return PriceWords(request)
    return PriceWords(task, min(budgets, default=None), cheapest)


def _outside_quotes(pattern: str, text: str) -> list[re.Match[str]]:
    """The last match first, so that cutting one out moves none of the others."""
    quoted = [found.span() for found in _QUOTED.finditer(text)]
    matches = re.finditer(rf"(?<!\w)(?:{pattern})", text, re.IGNORECASE)
    return [match for match in matches if not any(start <= match.start() < end for start, end in quoted)][::-1]


def _is_about_the_plan(match: re.Match[str]) -> bool:
    """True of "…, cheapest option" and "… the cheapest way", but not of "compare flights and pick the cheapest"."""
    stands_alone = re.search(r"(?:^|[,.;:(–—-])\s*$", match.string[: match.start()])
    chooses = re.match(r"pick|choose", match[0], re.IGNORECASE)
    return bool(re.search(r"\b(?:way|workflows?)\b", match[0], re.IGNORECASE) or (stands_alone and not chooses))


def _without(text: str, match: re.Match[str]) -> str:
    before, after = text[: match.start()], text[match.end() :]
    if before.rstrip().endswith("("):
        after = after.lstrip().removeprefix(")")
    before = _LEAD_IN.sub("", before)
    if not before or before.endswith((".", "!", "?")):
        after = " " + after.lstrip(" ,.;:!?–—-")
    return (before + after).strip()
