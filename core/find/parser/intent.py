"""A request becomes an intent, with no model."""

import math
import re
from collections.abc import Sequence
from datetime import date

from core.find.constraints import constraint
from core.find.inventory import Inventory
from core.find.ontology import stems
from core.find.parser import dates, fields, logic, prices
from core.find.parser.mentions import MentionReader, Mentions
from core.find.parser.request import MarkedRequest, normalise
from core.find.parser.wording import pattern
from core.find.types import Condition, Constraint, Goal, Intent, Named

DOUBT = 0.7  # Each part of a request that could not be applied takes this share of the confidence.
EVERYWHERE = 0.3  # A word in this share of the tools does not tell them apart.
_GOALS: dict[Goal, str] = {
    "explore": r"what (?:kind|type|sort)s? of|overview of|landscape|explore|(?:list|show)(?: me)? (?:all|every)",
    "recommend": r"best|recommend\w*|suggest\w*|should (?:i|we)|which",
}


def read_intent(text: str, inventory: Inventory, today: date, references: Sequence[Named] = ()) -> Intent:
    """`references` are tools named elsewhere, which "cheaper" can be measured against."""
    request = MarkedRequest(normalise(text, inventory))
    for found in request.find(pattern("idioms")):
        request.take(*found.span(), keep=True)
    dates.read_dates(request, inventory, today)
    fields.read_vendors(request, inventory)
    named = MentionReader(request, inventory).read()
    tools = named.compared or named.asked_about or named.references or named.than
    cheapest = list(
        request.find(r"cheapest|least expensive|lowest (?:price|cost)" + f"|{pattern('cheaper')}" * named.versus)
    )
    for found in cheapest:
        request.take(*found.span())
    for found in request.find(r"most expensive|priciest|dearest|highest price[ds]?"):
        request.cannot_apply(found, "results can be ordered only by match or from the cheapest")
    counted = next(request.find(r"top ([1-9]\d?)|([1-9]\d?) best"), None)
    if counted:
        request.take(*counted.span())
    goal = _goal(request, named)
    fields.read_measures(request, inventory)
    fields.read_values(request, inventory)
    fields.read_licences(request, inventory)
    prices.read_amounts(request)
    rivals = [] if named.versus else tools or references
    prices.read_price_words(request, inventory, *([inventory[t.id] for t in own] for own in (rivals, named.than)))
    prices.read_complaints(request, [] if named.asked_about else [inventory[tool.id] for tool in rivals])
    fields.read_platforms(request, inventory)
    fields.read_leftovers(request, inventory)
    constraints = [*logic.constraints(request), *map(ruled_out, named.excluded)]
    constraints += [ruled_out(tool) for tool in named.than if tool not in tools]
    return describe_topic(
        Intent(
            goal=goal,
            topic=_qualifier(request.topic(), inventory) if tools else request.topic(),
            limit=counted and int(counted[1] or counted[2]),
            comparison="vs" if named.versus else None if goal == "analyze" or not tools else _comparison(named),
            tools=tuple(tools),
            unknown_names=tuple(named.unknown),
            constraints=tuple(constraints),
            cheapest_first=bool(cheapest),
            unapplied=tuple(request.unapplied),
        ),
        inventory,
    )


def ruled_out(tool: Named) -> Constraint:
    return constraint([Condition(field="id", values=(tool.id,), negated=True)], label=f"not {tool.name}")


def describe_topic(intent: Intent, inventory: Inventory) -> Intent:
    """Add the features and categories that the topic names, their meanings as a paraphrase, and the confidence."""
    spans = list(inventory.feature_phrases.spans(stems(intent.topic)))
    listed = inventory.ontology.features
    covered = {at for start, end, name in spans if name in listed for at in range(start, end)}
    features = [
        name for start, _, name in spans if name in listed or (start not in covered and inventory.is_reliable_tag(name))
    ]
    features = list(dict.fromkeys([*intent.features, *features]))
    doubts = len(intent.unapplied) + len(intent.unknown_names)
    return intent.model_copy(
        update={
            "features": tuple(features),
            "categories": tuple(dict.fromkeys([*intent.categories, *inventory.category_phrases.find(intent.topic)])),
            "paraphrases": intent.paraphrases or inventory.meanings(features),
            "confidence": math.prod(tool.certainty for tool in intent.tools) * DOUBT**doubts,
        }
    )


def _qualifier(topic: str, inventory: Inventory) -> str:
    """Beside a named tool, words that the catalogue hardly uses, or uses everywhere, would only blur the search."""
    used = [2 < inventory.frequency[term] < EVERYWHERE * len(inventory.tools) for term in stems(topic)]
    return topic if 2 * sum(used) > len(used) or inventory.describes(topic) else ""


def _goal(request: MarkedRequest, named: Mentions) -> Goal:
    if named.versus or named.asked_about:
        return "compare" if named.versus else "analyze"
    for goal, cue in _GOALS.items():
        if found := re.search(rf"\b(?:{cue})\b", request.rest):
            request.take(*found.span())
            return goal
    return "find"


def _comparison(named: Mentions) -> str:
    return "alternative_to" if named.alternative else "similar_to"
