"""What a request says of a tool that it names is no filter. A complaint asks for the opposite.

"Cursor is closed source" asks for open source, and "Zed doesn't run on Windows" for Windows. "Zed is free" asks for
nothing, so it is only offered as a filter.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.find.constraints import PRICE_FIELDS, constraint, describe, opposite, relative_bound
from core.find.inventory import Inventory
from core.find.parser.logic import Term, is_often_avoided
from core.find.parser.mentions import Mention
from core.find.parser.request import MarkedRequest
from core.find.parser.wording import pattern
from core.find.types import Relative
from core.records.tool import OPEN_SOURCE, Tool

_VERB = pattern("states")
_PRONOUN_SAYS = re.compile(
    rf"(?:(?P<firm>[,;.!?] |\b(?:but|because|since|though|although) )|\b(?:and|that) )"
    rf"(?:(?:it|they) {_VERB}|its|theyre)\b"
    rf"|(?:, | \()which {_VERB}\b"
)
_PART_END = re.compile(r"[,;!?()]|\.(?!\w)| - | but ")
_WISH = re.compile(rf"\b{pattern('opens_a_wish')}\b")
_LACKS = re.compile(r"\b(?:\w+nt|cannot|lacks|(?:is|does|has) not?)\b")


@dataclass(frozen=True)
class Statement:
    """In one that is not `firm`, the words may be a wish too: "X is slow, [open source please]"."""

    tool: Tool
    start: int
    end: int
    firm: bool


def find_statements(text: str, mentions: Sequence[Mention], inventory: Inventory) -> Iterator[Statement]:
    mentions = sorted(mentions, key=lambda mention: mention.start)
    for mention, stop in zip(mentions, [*(later.start for later in mentions[1:]), len(text)], strict=False):
        tool = inventory[mention.tool.id]
        if mention.is_subject:
            yield from _parts(tool, text[:stop], mention.end, firm=True)
        elif text.startswith(" ", mention.end):  # The apostrophe of "X's closed source" is gone by now.
            yield Statement(tool, mention.end, mention.end + 2, firm=False)
        for said in _PRONOUN_SAYS.finditer(text, mention.end, stop):
            yield from _parts(
                tool, text[:stop], said.end("firm") if said["firm"] else said.start() + 2, bool(said["firm"])
            )


def _parts(tool: Tool, text: str, start: int, firm: bool) -> Iterator[Statement]:
    """A statement runs up to the first word of a wish or the sentence's end. After a comma it is no longer firm."""
    wish = _WISH.search(text, start)
    stop = wish.start() if wish else len(text)
    for end in _PART_END.finditer(text, start, stop):
        yield Statement(tool, start, end.start(), firm)
        if end[0] not in (",", " but "):
            return
        start, firm = end.end(), False
    yield Statement(tool, start, stop, firm)


def resolve(
    terms: Sequence[Term],
    statements: Sequence[Statement],
    request: MarkedRequest,
    inventory: Inventory,
    wants_other: bool,
) -> list[Term]:
    """Without `wants_other`, the named tools are themselves the results, and what is said of them is passed over."""
    wishes, complaints = [], []
    for term in terms:
        within = [said for said in statements if said.start <= term.mark.start < said.end]
        said = max(within, key=lambda said: said.firm, default=None)
        if said is None or any(start <= term.mark.start < end for start, end in request.wished):
            wishes.append(term)
        elif wanted := _complaint(term, said, request.text, inventory):
            complaints += [wanted] * wants_other
        elif not said.firm or _holds(term, said.tool, inventory) is False:
            wishes.append(term)
        elif wants_other:
            label = describe(opposite(term.mark.condition) if term.negated else term.mark.condition)
            request.keep(term.mark.start, term.mark.end, wanted=False)
            request.cannot_apply((term.mark.start, term.mark.end), f"it describes {said.tool.name}", [label])
    # What the request asks for outright settles its subject: "X is paid, but $5 would do".
    settled = {_subject(term) for term in wishes}
    kept = wishes + [term for term in complaints if _subject(term) not in settled]
    return sorted(kept, key=lambda term: term.mark.start)


def _complaint(term: Term, said: Statement, text: str, inventory: Inventory) -> Term | None:
    """The wish that answers the term, if the term finds fault with the tool."""
    mark, condition = term.mark, term.mark.condition
    holds = _holds(term, said.tool, inventory)
    if condition.field in ("cost", "plan_price") and not term.negated:
        if mark.relative or (holds is not False and (said.firm or condition.high is None)):
            relative = (
                mark.relative if mark.relative and mark.relative.way == "cheaper" else Relative(tool_id=said.tool.id)
            )
            bound, label = relative_bound(inventory[relative.tool_id], relative)
            return Term(replace(mark, condition=bound, label=label, relative=relative), None, False, True)
    elif is_often_avoided(condition):
        if not term.negated and (said.firm or holds is not False):
            return Term(mark, None, True, True)
    elif term.negated:
        never_unwanted = condition.field == "pricing" or condition.values == (OPEN_SOURCE,)
        if said.firm or never_unwanted or _LACKS.search(text, said.start, mark.start):
            return Term(mark, None, False, True)
    return None


def _holds(term: Term, tool: Tool, inventory: Inventory) -> bool | None:
    condition = opposite(term.mark.condition) if term.negated else term.mark.condition
    return inventory.verdict(constraint([condition]), tool)


def _subject(term: Term) -> object:
    condition = term.mark.condition
    return "price" if condition.field in PRICE_FIELDS else "license" if condition.field == "license" else condition
