"""A user's changes to the intent: chips dropped, and standing preferences added."""

from datetime import date

from core.find.inventory import Inventory
from core.find.ontology import stems
from core.find.parser.intent import describe_topic, read_intent
from core.find.types import FindOptions, Intent


def edited(intent: Intent, options: FindOptions, inventory: Inventory, today: date) -> Intent:
    if options.drop:
        intent = _without(intent, set(options.drop), inventory)
    for phrase in options.require:
        intent = _with(intent, phrase, read_intent(phrase, inventory, today, intent.tools), inventory)
    return intent


def _without(intent: Intent, labels: set[str], inventory: Inventory) -> Intent:
    """A feature or a category takes its words out of the topic, unless one that stays needs them."""
    topic = stems(intent.topic)
    spans = [*inventory.feature_phrases.spans(topic), *inventory.category_phrases.spans(topic)]
    staying = {*intent.features, *intent.categories} - labels
    gone, kept = (
        {word for start, end, name in spans if name in names for word in topic[start:end]}
        for names in (labels, staying)
    )
    tools = tuple(tool for tool in intent.tools if labels.isdisjoint({tool.name, f"like {tool.name}"}))
    features = tuple(feature for feature in intent.features if feature not in labels)
    words = [word for word in intent.topic.split() if (gone - kept).isdisjoint(stems(word))]
    return intent.model_copy(
        update={
            "goal": intent.goal if tools or not intent.about_named else "find",
            "topic": " ".join(words) if stems(" ".join(words)) else "",
            "tools": tools,
            "features": features,
            "paraphrases": intent.paraphrases if features == intent.features else inventory.meanings(features),
            "categories": tuple(category for category in intent.categories if category not in labels),
            "constraints": tuple(constraint for constraint in intent.constraints if constraint.label not in labels),
        }
    )


def _with(intent: Intent, phrase: str, extra: Intent, inventory: Inventory) -> Intent:
    """A platform's name is a filter here, and doesn't make every request one about terminals."""
    words = "" if extra.constraints and len(extra.topic.split()) < 2 and not extra.features else extra.topic
    tools = tuple({tool.id: tool for tool in (*intent.tools, *extra.tools)}.values())
    added = describe_topic(Intent(topic=words), inventory)
    merged = intent.model_copy(
        update={
            "goal": "compare" if intent.goal == "analyze" and len(tools) > 1 else intent.goal,
            "topic": f"{intent.topic} {words}".strip(),
            "tools": tools,
            "features": tuple(dict.fromkeys([*intent.features, *added.features])),
            "categories": tuple(dict.fromkeys([*intent.categories, *added.categories])),
            "paraphrases": (*intent.paraphrases, *added.paraphrases),
            "constraints": tuple({c.label: c for c in (*intent.constraints, *extra.constraints)}.values()),
            "cheapest_first": intent.cheapest_first or extra.cheapest_first,
            "unknown_names": (*intent.unknown_names, *extra.unknown_names),
            "unapplied": (*intent.unapplied, *extra.unapplied),
            "confidence": intent.confidence * extra.confidence,
        }
    )
    new = {chip.label: phrase for chip in merged.chips if chip not in intent.chips}
    return merged.model_copy(update={"required": intent.required | new})
