"""A user's changes to the intent: chips dropped, replaced and added, and standing preferences."""

import re
from collections.abc import Callable, Sequence

from core.find.constraints import constraint, relative_bound
from core.find.inventory import Inventory
from core.find.names import tokens
from core.find.ontology import stems
from core.find.parser.intent import DOUBT, describe_topic
from core.find.parser.prices import cheapest_of
from core.find.types import Chip, Constraint, Edit, FindOptions, Intent, Named
from core.language.lists import listed

Reader = Callable[[str, Sequence[Named]], Intent]
"""Reads a phrase, given the tools that "cheaper" can be measured against."""
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


def edited(intent: Intent, options: FindOptions, inventory: Inventory, read: Reader) -> Intent:
    references = {tool.id for tool in intent.tools}
    if options.drop:
        intent = _without(intent, set(options.drop), inventory)
    for phrase in options.require:
        extra = read(phrase, intent.tools)
        if is_readable(extra, inventory):
            intent = _with(intent, phrase, extra, inventory)
        else:
            intent = _refused(intent, phrase, extra, None)
    intent = _rebound(intent, references, inventory)
    for edit in options.edits:
        references |= {tool.id for tool in intent.tools}
        intent = _rebound(_apply(intent, edit, inventory, read), references, inventory)
    return intent


def is_readable(intent: Intent, inventory: Inventory) -> bool:
    """Whether a phrase gave a chip or an order, or else only words that the catalogue uses."""
    words = tokens(intent.topic)
    known = bool(words) and all(inventory.knows(word) for word in words if stems(word)) and not intent.unapplied
    return bool(intent.chips or intent.cheapest_first or known) and not intent.unknown_names


def _apply(intent: Intent, edit: Edit, inventory: Inventory, read: Reader) -> Intent:
    """Text that can't be read changes nothing, and is reported."""
    chip = next((chip for chip in intent.chips if chip.label == edit.label), None)
    rest = _without(intent, {edit.label}, inventory)
    if not edit.text.strip():
        return rest
    extra = read(_in_full(edit.text.strip(), chip, inventory), rest.tools)
    needs_a_chip = chip is not None and chip.kind in ("tool", "constraint", "preference")
    if not is_readable(extra, inventory) or (needs_a_chip and not extra.chips):
        return _refused(intent, edit.text, extra, chip)
    if intent.about_named and extra.tools:  # The only named tool was taken out for a moment.
        rest = rest.model_copy(update={"goal": intent.goal})
    return _with(rest, None, extra, inventory)


def _in_full(text: str, chip: Chip | None, inventory: Inventory) -> str:
    """What a chip's new text leaves unsaid is as it was: "15" in place of "under $20" is "under $15"."""
    if chip is None:
        return text
    if chip.kind == "tool" and inventory.names.resolve(text):
        return f"like {text}"
    # "Cheaper than X: under $20" says one thing twice, so only the half that changed counts.
    head, _, bound = chip.label.partition(": ") if " than " in chip.label else ("", "", chip.label)
    if head and ": " in text:
        new_head, _, new_bound = text.partition(": ")
        return new_bound if new_bound != bound else new_head.partition(",")[0]
    if _NUMBER.fullmatch(text.lstrip("$")) and len(_NUMBER.findall(bound)) == 1:
        return _NUMBER.sub(text.lstrip("$"), bound)
    return text


def _refused(intent: Intent, text: str, read: Intent, chip: Chip | None) -> Intent:
    guesses = [guess for name in read.unknown_names for guess in name.suggestions]
    why = "no tool has that name" if read.unknown_names else "it could not be read as a constraint, a feature or a tool"
    notes = [
        " ".join(read.unapplied) or f"“{text}” was not applied: {why}.",
        f"Did you mean {listed(guesses, 'or')}?" if guesses else "",
        f"“{chip.label}” still holds." if chip else "",
    ]
    note = " ".join(filter(None, notes))
    return intent.model_copy(update={"unapplied": (*intent.unapplied, note), "confidence": intent.confidence * DOUBT})


def _rebound(intent: Intent, references: set[str], inventory: Inventory) -> Intent:
    """A price bound that came from a reference follows the references as they change."""
    tools = [inventory[tool.id] for tool in intent.tools]

    def moved(old: Constraint) -> Constraint:
        if not (tools and old.relative and old.relative.tool_id in references):
            return old
        dearest = max(tools, key=lambda tool: tool.entry_price or 0)
        rival = dearest if old.relative.way == "dearer" else cheapest_of(tools)
        relative = old.relative.model_copy(update={"tool_id": rival.id})
        condition, label = relative_bound(rival, relative)
        return constraint([condition], hard=old.hard, label=label, relative=relative)

    if {tool.id for tool in tools} == references:
        return intent
    return intent.model_copy(update={"constraints": tuple(map(moved, intent.constraints))})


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


def _with(intent: Intent, phrase: str | None, extra: Intent, inventory: Inventory) -> Intent:
    """`phrase` is the standing preference that `extra` was read from, if it is one."""
    # A platform's name is a filter here, and doesn't make every request one about terminals.
    words = "" if extra.constraints and len(extra.topic.split()) < 2 and not extra.features else extra.topic
    tools = tuple({tool.id: tool for tool in (*intent.tools, *extra.tools)}.values())
    added = describe_topic(Intent(topic=words), inventory)
    merged = intent.model_copy(
        update={
            "goal": "compare" if intent.goal == "analyze" and len(tools) > 1 else intent.goal,
            "topic": f"{intent.topic} {words}".strip(),
            "tools": tools,
            "comparison": intent.comparison or extra.comparison,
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
    new = {chip.label: phrase for chip in merged.chips if phrase and chip not in intent.chips}
    return merged.model_copy(update={"required": intent.required | new})
