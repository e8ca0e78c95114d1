"""Long requests, put together from workflows' own descriptions and the padding that people write around them.

In a large catalogue every aside, argument and follow-up is near some workflow. These teach that it needs none.
"""

import random
from collections.abc import Sequence

from benchmarks.labelled import Question
from core.plan.local.english import is_verb
from core.records.workflow import Workflow

OPENINGS = (
    "I'm working on something to do with {topic}.",
    "I need help with a {topic} project.",
    "I am studying {topic} and need a few things done.",
    "We have some questions about {topic}.",
    "Can you assist me with {topic}?",
    "I want to know more about {topic}.",
    "I have a {input} and a {other}.",
    "I have a {input} called '{value}' that I'd like to work on.",
    "My team is planning its {topic} work for next year.",
)
FIRST = ("", "Please ", "First, ", "Could you ", "I would like to ", "I need to ")
NEXT = ("Then ", "After that, ", "Next, please ", "Also, ", "I also want to ", "Finally, ", "Once that is done, ", "")
ARGUMENTS = (
    " with the {input} {value}",
    " for the {input} '{value}' and the {other} {number}",
    " using {value} as the {input}, and the {other} set to {number}",
    ", based on the {input} and the {other}",
    " from the {input} that I gave you",
    ", including the {output}",
)
FOLLOW_UPS = (
    "The {input} is {value}, and the {other} is {number}.",
    "The {input} should be {number}.",
    "I would like to know the {output}.",
    "Tell me its {output}.",
    "Use the {input} '{value}'.",
    "Make sure that it covers the {other}.",
    "This will help me understand our {topic}.",
)
VALUES = ("AB-1042", "north", "Maria Lopez", "2024-03-18", "standard", "x7Kq29", "draft", "high")


def wordy_request(workflows: Sequence[Workflow], chance: random.Random) -> Question:
    chosen = chance.sample(workflows, chance.choice([1, 2, 2, 3, 3, 4]))
    sentences = [_filled(chance.choice(OPENINGS), chosen[0], chance)] if chance.random() < 0.6 else []
    for at, workflow in enumerate(chosen):
        order = chance.choice(NEXT if at else FIRST) + _as_order(workflow.description)
        order += _filled(chance.choice(ARGUMENTS), workflow, chance) if chance.random() < 0.6 else ""
        sentences.append(f"{order[0].upper()}{order[1:]}.")
        if chance.random() < 0.3:
            sentences.append(_filled(chance.choice(FOLLOW_UPS), workflow, chance))
    return {"query": " ".join(sentences), "workflows": [workflow.workflow_id for workflow in chosen]}


def can_be_ordered(workflow: Workflow) -> bool:
    return bool(workflow.inputs and _as_order(workflow.description))


def _as_order(description: str) -> str:
    """ "Splits a file." as "split a file", or nothing if it opens with no verb."""
    verb, _, rest = description.partition(". ")[0].rstrip(".").partition(" ")
    forms = (verb.lower(), verb.lower()[:-1], verb.lower()[:-2], verb.lower()[:-3] + "y")
    return next((f"{form} {rest}" for form in forms if is_verb(form)), "")


def _filled(frame: str, workflow: Workflow, chance: random.Random) -> str:
    return frame.format(
        topic=chance.choice([*workflow.tags, *workflow.inputs[: not workflow.tags]]),
        input=workflow.inputs[0],
        other=workflow.inputs[-1],
        output=chance.choice(workflow.outputs or ("result",)),
        value=chance.choice(VALUES),
        number=chance.randint(2, 500),
    ).replace("_", " ")
