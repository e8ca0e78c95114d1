"""The policy that sends a request to plan, find or ask. Each pipeline says how much it recognises of the text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from core.ask.cues import Cues as GraphCues
from core.calibration import Cosines
from core.find.cues import Cues as ToolCues
from core.language.lists import listed
from core.results import Frozen, Pipeline

_QUESTION = re.compile(r"\s*(?:how (?:many|much|deep|high)|wh(?:at|ich|en|ere)|list|is|are|does|do (?:we|any))\b", re.I)
_PRODUCT = r"(?:tools?|apps?|software|librar(?:y|ies)|frameworks?|platforms?|alternatives?)"
_SHOPPING = re.compile(rf"\b(?:{_PRODUCT}|(?:some|any)thing(?! in\b)|recommend)\b", re.I)
# "My app" and "the library" exist already: they are what is worked on. "An app" or "the best app" is looked for.
_KNOWN_PRODUCT = re.compile(
    rf"\b(?:my|our|this|these|the)(?: (?!\w+est\b|most\b|right\b|an?\b|with\b)[\w-]+){{0,2}} {_PRODUCT}\b", re.I
)
_LOOKS_FOR = re.compile(r"\b(?:find|search|look|show|list|suggest|compare|(?:give|get) (?:me|us))\b", re.I)
_DEFINITE = re.compile(r"\b(?:my|our|this|these|the)\b", re.I)
_TWO_STEPS = re.compile(r"\b(?:then|after that|afterwards)\b", re.I)
_OWN_WORK = re.compile(r"\b(?:my|our|this|these)\b", re.I)


@dataclass(frozen=True)
class Bid:
    """A score near 1 is close to proof; around 0.5 it rests on similarity alone."""

    pipeline: Pipeline
    collection: str
    score: float
    reason: str


class Route(Frozen):
    """`alternatives` has the best collection for each pipeline that has one, so that the user can override.

    With `search`, the request asks which workflows there are, and gets a list in place of a plan.
    """

    pipeline: Pipeline
    collection: str
    reason: str
    alternatives: dict[Pipeline, str]
    search: bool = False
    bids: tuple[Bid, ...] = Field(default=(), exclude=True, repr=False)


def plan_bid(collection: str, text: str, orders: bool, cosine: float, title: str, cosines: Cosines) -> Bid:
    """`orders` says whether the text opens with a verb, as a task does."""
    signs = 0.2 * orders + 0.5 * bool(_TWO_STEPS.search(text)) + 0.2 * bool(_OWN_WORK.search(text))
    score = cosine * (1 + signs) + 0.5 * (orders and cosine >= cosines.same_task)
    # An order to work on a particular thing is a task even where no workflow is near it: "no plan" is then the answer.
    if orders and not (_asks_for_a_tool(text) or _LOOKS_FOR.search(text)):
        score += 0.25 if _DEFINITE.search(text) else 0.1
    reads = "It reads as a task, and the" if signs else "The"
    return Bid("plan", collection, score, f"{reads} nearest workflow is {title} (similarity {cosine:.2f}).")


def find_bid(collection: str, text: str, cues: ToolCues, cosine: float, name: str) -> Bid:
    shopping = _asks_for_a_tool(text)
    score = (
        cosine
        + 0.15 * shopping
        + 0.1 * bool(cues.tools)
        + 0.3 * cues.comparison
        + 0.6 * cosine * bool(cues.constraints)
    )
    score += 0.1 * bool(cues.features)
    signs = [
        *([f"names {listed(cues.tools[:4])}"] if cues.tools else ["asks for a tool"] if shopping else []),
        *(["compares tools"] if cues.comparison else []),
        *([f"sets a constraint ({listed(cues.constraints[:4])})"] if cues.constraints else []),
    ]
    reason = f"It {listed(signs[:4])}." if signs else f"The nearest match is a tool, {name} (similarity {cosine:.2f})."
    return Bid("find", collection, score, reason)


def ask_bid(collection: str, text: str, cues: GraphCues) -> Bid:
    score = cues.share * (0.6 + 0.3 * bool(_QUESTION.match(text))) + 0.6 * bool(cues.readable or cues.missing)
    if cues.readable:
        reason = "Every word of it reads as a question about the graph's data."
    elif cues.missing:
        reason = "It asks about an entity, though the graph has none of that name."
    else:
        reason = f"It names {listed(cues.named[:4])} from the graph." if cues.named else "It reads as a question."
    return Bid("ask", collection, score, reason)


def empty_bid(pipeline: Pipeline, collection: str) -> Bid:
    """It loses to any collection that has records."""
    return Bid(pipeline, collection, -1, f"The collection {collection} is empty.")


def choose(bids: Sequence[Bid]) -> Route:
    """A tie goes to the earlier bid."""
    ranked = sorted(bids, key=lambda bid: -bid.score)
    best = ranked[0]
    alternatives = {bid.pipeline: bid.collection for bid in reversed(ranked)}
    reason = best.reason if len(bids) > 1 else f"The collection {best.collection} is the only one to look in."
    return Route(
        pipeline=best.pipeline, collection=best.collection, reason=reason, alternatives=alternatives, bids=bids
    )


def lifted(route: Route, lifts: Mapping[str, float], reason: str) -> Route:
    """The route once each collection's bid is raised by its lift. It has the `reason` if that changes the winner."""
    bids = [replace(bid, score=bid.score + lifts.get(bid.collection, 0)) for bid in route.bids]
    new = choose(bids)
    if new.collection == route.collection or not any(lifts.get(bid.collection) for bid in bids):
        return route
    return new.model_copy(update={"reason": reason, "bids": route.bids})


def _asks_for_a_tool(text: str) -> bool:
    return bool(_SHOPPING.search(_KNOWN_PRODUCT.sub("", text)))
