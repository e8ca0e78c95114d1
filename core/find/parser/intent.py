"""A request becomes an intent, with no language model."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from core.find.constraints import constraint
from core.find.inventory import Inventory
from core.find.names import TOKEN
from core.find.ontology import search_term, stems
from core.find.parser import columns, dates, fields, leftovers, logic, prices, statements
from core.find.parser.meaning import Meanings, Rewrite, rewrites
from core.find.parser.mentions import MentionReader, Mentions
from core.find.parser.name_finder import is_content
from core.find.parser.request import MarkedRequest, normalise
from core.find.parser.rewording import Wording
from core.find.parser.wording import pattern, word_set
from core.find.types import Condition, Constraint, Goal, Intent, Named, Phrase

DOUBT = 0.7  # Each part of a request that could not be applied takes this share of the confidence.
EVERYWHERE = 0.3  # A word in this share of the tools does not tell them apart.
_SAID_OF_A_NAME = word_set("before_names")
_GOALS: dict[Goal, str] = {
    "explore": r"what (?:kind|type|sort)s? of|overview of|landscape|explore|(?:list|show)(?: me)? (?:all|every)",
    "recommend": r"best|recommend\w*|suggest\w*|should (?:i|we)|which",
}


def read_intent(
    text: str, inventory: Inventory, today: date, references: Sequence[Named] = (), meanings: Meanings | None = None
) -> Intent:
    """`references` are tools named elsewhere, which "cheaper" can be measured against.

    The grammar reads the request. With `meanings`, what it left is put in words that it knows, and it reads again.
    """
    wording = plain = Wording(normalise(text, inventory))
    intent, request, names_a_tool = _parse(plain, text, inventory, today, references)
    if not meanings:
        return intent
    taught, explained = (_normalised(readings, inventory) for readings in (meanings.taught, meanings.explained))
    # To have learned "high" changes nothing in "effort: high", which the grammar reads.
    known = [
        own
        for own in _occurrences(plain.text, taught | explained)
        if plain.text[own.start : own.end] in explained
        or not any(mark.start <= own.start and own.end <= mark.end for mark in request.marks)
    ]
    if known:
        wording = plain.rewritten(known, taught=True)
        intent, request, names_a_tool = _parse(wording, text, inventory, today, references)
    if found := rewrites(
        request, inventory, replace(meanings, taught=taught), intent, names_a_tool or bool(references)
    ):
        intent, _, _ = _parse(wording.rewritten(found), text, inventory, today, references)
    return intent


def _parse(
    wording: Wording, typed: str, inventory: Inventory, today: date, references: Sequence[Named]
) -> tuple[Intent, MarkedRequest, bool]:
    """The intent, the request as it was marked, and whether it names a tool as more than a plain word."""
    request = wording.request(typed)
    for found in request.find(pattern("idioms")):
        request.take(*found.span(), keep=True)
    dates.read_dates(request, inventory, today)
    columns.read_named_columns(request, inventory)
    fields.read_key_values(request, inventory)
    fields.read_vendors(request, inventory)
    named = MentionReader(request, inventory).read()
    tools = named.compared or named.asked_about or named.references or ([] if references else named.than)
    cheapest_first, limit = _read_order(request, named.versus)
    goal = _goal(request, named)
    rivals = [] if named.versus or named.asked_about else tools or references
    _read_conditions(request, inventory, rivals, named.than)
    wording.report(request)
    leftovers.read_exclusions(request, inventory)
    said = [] if named.asked_about else list(statements.find_statements(request.text, named.places, inventory))
    terms = statements.resolve(logic.terms_of(request, inventory), said, request, inventory, not named.versus)
    leftovers.read_leftovers(request, inventory)
    ruled = [*named.excluded, *(tool for tool in named.than if tool not in tools)]
    topic = _qualifier(request, inventory) if tools else request.topic()
    unread = {
        request.text[own.start : own.end].strip(): own for own in sorted(request.unread, key=lambda own: own.start)
    }
    intent = Intent(
        goal=goal,
        topic=topic,
        limit=limit,
        comparison="vs" if named.versus else None if goal == "analyze" or not tools else _comparison(named),
        tools=tuple(tools),
        unknown_names=tuple(named.unknown),
        constraints=(*logic.constraints(terms), *dict.fromkeys(map(ruled_out, ruled))),
        cheapest_first=cheapest_first,
        unapplied=(*(f"“{text}” was not applied: {own.why}." for text, own in unread.items()), *request.notes),
        phrases=(*wording.phrases, *(Phrase(text=text, choices=own.choices) for text, own in unread.items())),
    )
    return (
        describe_topic(intent, inventory),
        request,
        bool(tools) or any(request.has_capital(m.tool.typed) for m in named.places),
    )


def _normalised(readings: Mapping[str, str], inventory: Inventory) -> dict[str, str]:
    pairs = ((normalise(phrase, inventory), normalise(reading, inventory)) for phrase, reading in readings.items())
    return {phrase: reading for phrase, reading in pairs if phrase}


def _occurrences(text: str, readings: Mapping[str, str]) -> list[Rewrite]:
    """Where the text has a phrase that a user has explained. The longer of two that overlap wins."""
    phrases = "|".join(map(re.escape, sorted(readings, key=len, reverse=True))) or "(?!)"
    found = re.finditer(rf"(?<!\w)(?:{phrases})(?!\w)", text)
    return [Rewrite(*phrase.span(), readings[phrase[0]]) for phrase in found]


def _read_order(request: MarkedRequest, versus: bool) -> tuple[bool, int | None]:
    """Whether the cheapest come first, and how many results are wanted."""
    cheapest = list(
        request.find(
            r"cheapest|least expensive|lowest (?:price|cost)|costs? (?:the )?least" + f"|{pattern('cheaper')}" * versus
        )
    )
    counted = next(request.find(r"top ([1-9]\d?)|([1-9]\d?) best"), None)
    for found in filter(None, [*cheapest, counted]):
        request.take(*found.span())
    for found in request.find(r"most expensive|priciest|dearest|highest price[ds]?"):
        request.cannot_apply(found.span(), "results can be ordered only by match or from the cheapest")
    return bool(cheapest), counted and int(counted[1] or counted[2])


def _read_conditions(
    request: MarkedRequest, inventory: Inventory, rivals: Sequence[Named], than: Sequence[Named]
) -> None:
    """In this order, as each may take words that a later one would misread."""
    leftovers.read_unknown_measures(request, inventory)
    fields.read_licences(request, inventory)
    columns.read_bare_values(request, inventory)
    prices.read_amounts(request)
    prices.read_price_words(request, inventory, *([inventory[tool.id] for tool in own] for own in (rivals, than)))
    fields.read_platforms(request, inventory)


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


def _qualifier(request: MarkedRequest, inventory: Inventory) -> str:
    """Beside a named tool, words that the catalogue hardly uses, or uses everywhere, would only blur the search."""
    topic, size = request.topic(), len(inventory.tools)
    counts = [inventory.frequency[term] for term in stems(topic)]
    used = [min(2, size // 50) < count < max(EVERYWHERE * size, 3) for count in counts]
    if 2 * sum(used) > len(used) or inventory.describes(topic):
        return topic
    unused = {word for word in TOKEN.findall(topic) if is_content(word) and word not in _SAID_OF_A_NAME}
    unused -= {word for word in unused if inventory.frequency[search_term(word)] >= max(EVERYWHERE * size, 3)}
    words = "|".join(map(re.escape, sorted(unused))) or "(?!)"
    for found in request.find(rf"(?:{words})(?:(?: \w+){{0,2}}? (?:{words}))*"):
        if " " not in found[0] and any(mark.end + 1 == found.start() for mark in request.marks):
            continue  # The last word of a constraint: "a lower price tag".
        choices = [f"description: {found[0]}"] * inventory.mentioning(found[0])
        request.cannot_apply(found.span(), "the catalogue says too little about it", choices)
    return ""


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
