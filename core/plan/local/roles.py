"""Which words name what goes in and which what comes out: "text from an image" is not "an image from text"."""

import re
from dataclasses import dataclass

from core.plan.local.english import MAKER_STEMS, content_words
from core.text import stem, words

_SOURCE = r"from|based on|according to|using|of|in|on|with|by|for|about|related to|similar to"
_ROLE = re.compile(rf"\b(?:({_SOURCE})|into|to|as)\b")


@dataclass(frozen=True)
class Roles:
    source: tuple[str, ...]
    target: tuple[str, ...]


def roles(text: str) -> Roles:
    opening, *rest = _ROLE.split(" ".join(words(text)))
    verb, _, thing = opening.strip().partition(" ")
    source: list[str] = []
    target: list[str] = []
    made = stem(verb) in MAKER_STEMS or verb in ("a", "an", "some")
    (target if made else source).extend(content_words(thing or verb))
    for preposition, phrase in zip(rest[::2], rest[1::2], strict=True):
        (source if preposition else target).extend(content_words(phrase))
    return Roles(tuple(source), tuple(target))
