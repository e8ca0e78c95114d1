"""The fact check: an answer's prose is read back into claims, and each is held against its tool's record.

It knows nothing of who wrote the answer. A claim is about the tool named last before it, or about all the tools of
a list ("A and B are free"). A tool after "than" or "like" is only an aside. Words in “quotes” are the user's own.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from core.find.constraints import LICENCE_FAMILIES, constraint, verdict
from core.find.parser.prices import BOUND, bounded
from core.find.types import Claim, Condition
from core.language.money import NUMBER, number
from core.records.tool import OPEN_SOURCE, Tool, dollars
from core.text import STOP_WORDS

_TOOL, _LABEL = "\x01", "\x02"
_PLATFORM = r"\b(?:Windows|macOS|Linux)\b"
_PART = re.compile(
    rf"“[^”]*”|(?P<tool>{_TOOL}+)|(?P<label>{_LABEL}+)|\[(?P<citation>\d{{1,9}})\]|(?P<stop>[.);](?!\w))"
    rf"|(?P<price>(?i:(?P<bound>{BOUND}) )?(?:\$(?P<amount>{NUMBER})|(?P<spelt>{NUMBER}) (?:dollars|USD))"
    r"(?P<period>(?: (?:a|per) |/)(?:month|mo|year|yr))?(?P<gap> (?:less|more|cheaper|dearer|lower|higher))?)"
    rf"|(?P<licence>\b(?i:{'|'.join(LICENCE_FAMILIES)})(?:[ -]?v?\d(?:\.\d)?)?\b)"
    r"|(?P<open>\b(?i:open[ -]source)\b(?! models))|(?P<closed>\b(?i:proprietary|closed[ -]source)\b)"
    rf"|(?P<free>(?<!-)\b(?i:free)\b)|(?P<platform>{_PLATFORM})"
    rf"|(?P<name>(?<![\w.-])(?:[A-Z]|[a-z]+[A-Z])[\w+#]*(?:[.-]\w+)*(?: (?!{_PLATFORM})[A-Z][a-z]\w*)*)"
)
_ASIDE = re.compile(r"\b(?:than|like|unlike|to|of|as|with|for|from|against|versus|replaces?) $", re.IGNORECASE)
_LIST = re.compile(r"(?: ?\[\d+\])?(?:,|,? and|,? or) ")
_OWN = re.compile(r"(?: ?\[\d+\])?(?:['’]s| \(|, which)")
_NEGATED = re.compile(r"(?:\b(?:not|no|without|lacks)|n['’]t)(?: (?:an?|any|have|offer|run|on|under|fully))* $")
_ACTS = re.compile(r" ?\[\d+\]| (?:is|costs|has|offers|runs|starts|supports|provides|gives|comes)\b")


def check(answer: str, sources: Sequence[Tool], request: str, knows: Callable[[str], bool]) -> list[Claim]:
    """`sources` are what `[1]`, `[2]`, … cite. `knows` tells a word that starts a sentence from a made-up name."""
    by_name = {tool.name: tool for tool in reversed(sources)}
    recorded = " ".join([request, *(tool.model_dump_json() for tool in sources)]).lower()
    claims: list[Claim] = []
    subjects: list[Tool] = []
    aside: Tool | None = None
    last: re.Match[str] | None = None
    last_was_aside = False
    for found in _PART.finditer(_masked(answer, sources)):
        before = answer[max(0, found.start() - 40) : found.start()]
        if found["tool"] and (tool := by_name.get(answer[found.start() : found.end()])):
            joint = last and _LIST.fullmatch(answer, last.end(), found.start())
            last_was_aside = bool(_ASIDE.search(before) or (last_was_aside and joint and "," not in joint[0]))
            if last_was_aside and subjects:
                aside = tool if _OWN.match(answer, found.end()) else None
            else:
                in_list = joint and last and not _ASIDE.search(answer, 0, last.start())
                subjects, aside = [*subjects, tool] if in_list else [tool], None
            last = found
        elif found["stop"]:
            aside = None
        elif found["citation"]:
            named = (
                by_name[answer[last.start() : last.end()]]
                if last and not answer[last.end() : found.start()].strip()
                else None
            )
            claims.append(_cited(int(found["citation"]), named, sources))
        elif found["name"] and _is_invented(found, before, recorded, knows):
            stated, known = "is a tool that was found", "not among the results"
            claims.append(Claim(kind="tool", subject=found[0], stated=stated, recorded=known, supported=False))
            subjects = []
        else:
            claims += [c for tool in ([aside] if aside else subjects) for c in _facts(found, answer, tool, sources)]
    return list(dict.fromkeys(claims))


def _masked(answer: str, sources: Sequence[Tool]) -> str:
    """With the records' own names, licences and plan names blanked, as "Free for students" states no price."""
    masks = {plan.name: _LABEL for tool in sources for plan in tool.plans if " " in plan.name}
    masks |= {tool.license: _LABEL for tool in sources if tool.license} | {tool.name: _TOOL for tool in sources}
    masked = answer.replace(_TOOL, " ").replace(_LABEL, " ")
    for text in sorted(masks, key=len, reverse=True):
        if text in masked:
            masked = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", masks[text] * len(text), masked)
    return masked


def _cited(cited: int, named: Tool | None, sources: Sequence[Tool]) -> Claim:
    tool = sources[cited - 1] if 0 < cited <= len(sources) else None
    subject = named or tool
    return Claim(
        kind="tool",
        subject=subject.name if subject else f"[{cited}]",
        stated=f"is source [{cited}]",
        recorded=f"[{cited}] is {tool.name}" if tool else f"there is no source [{cited}]",
        supported=tool is not None and subject is not None and tool.name == subject.name,
    )


def _is_invented(found: re.Match[str], before: str, recorded: str, knows: Callable[[str], bool]) -> bool:
    """Capitalised words that no record has. One alone may be an ordinary word, unless it acts as a tool does."""
    words = [word for word in found[0].lower().removesuffix("s").replace("-", " ").split() if word not in STOP_WORDS]
    spelt = "[ -]".join(map(re.escape, words))
    if found[0].lower() in STOP_WORDS or re.search(rf"(?<!\w){spelt}s?(?!\w)", recorded):
        return False
    acts, known = _ACTS.match(found.string, found.end()), all(map(knows, found[0].lower().replace("-", " ").split()))
    if re.search(r"(?:^|[.!?:\n]) ?$", before):  # Any word has a capital here.
        return bool(acts and ("[" in acts[0] or not known or " " in found[0])) or bool(
            re.search("[a-z][A-Z]", found[0])
        )
    return bool(acts) or " " in found[0] or not (found[0].partition("-")[0].rstrip("s").isupper() or known)


def _facts(found: re.Match[str], answer: str, tool: Tool, sources: Sequence[Tool]) -> Iterator[Claim]:
    said, negated = answer[found.start() : found.end()], bool(_NEGATED.search(answer, 0, found.start()))

    def claim(kind: Literal["price", "licence", "platform"], recorded: str, supported: bool) -> Claim:
        stated = f"{'not ' * negated}{said}"
        return Claim(kind=kind, subject=tool.name, stated=stated, recorded=recorded, supported=supported)

    def holds(field: str, value: str, opposite: bool = False) -> bool:
        return bool(verdict(constraint([Condition(field=field, values=(value,), negated=negated != opposite)]), tool))

    if found["price"]:
        prices = ", ".join(map(dollars, dict.fromkeys(tool.prices))) or tool.price_label
        yield claim("price", prices, _price_holds(found, answer, tool, sources))
    elif found["free"]:
        yield claim("price", tool.price_label, holds("pricing", "free"))
    elif found["licence"] or (found["label"] and said in [source.license for source in sources]):
        yield claim("licence", tool.license_label, holds("license", said))
    elif found["open"] or found["closed"]:
        yield claim("licence", tool.license_label, holds("license", OPEN_SOURCE, bool(found["closed"])))
    elif found["platform"]:
        yield claim("platform", ", ".join(tool.platforms) or "platforms unknown", holds("platforms", said))


def _price_holds(found: re.Match[str], answer: str, tool: Tool, sources: Sequence[Tool]) -> bool:
    amount = number(found["amount"] or found["spelt"]) / (12 if "y" in (found["period"] or "") else 1)
    if found["gap"]:
        sign = 1 if found["gap"].strip() in ("more", "dearer", "higher") else -1
        costs = [other.cost for other in sources if other.cost is not None and other.name in answer[found.end() :]]
        return tool.cost is not None and any(abs(tool.cost - cost - sign * amount) < 0.011 for cost in costs)
    if found["bound"] and not found["bound"].lower().startswith(("starting", "up to")):
        return bool(verdict(constraint([bounded("cost", found["bound"].lower(), None, amount, "exactly")]), tool))
    prices = [*tool.prices, *([0.0] if tool.free else [])]
    if re.search(
        r"(?:from|start(?:s|ing) at) \$?$", found.string[: found.start("amount" if found["amount"] else "spelt")]
    ):
        prices = [price for price in prices if price in (0, tool.entry_price)]
    return any(abs(price - amount) < 0.011 for price in prices)
