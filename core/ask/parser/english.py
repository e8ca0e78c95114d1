"""The vocabulary files, and the forms of a word."""

import re
from collections import defaultdict
from functools import cache

from core.ask.parser.tokens import phrase
from core.ask.units import spellings, vocabulary
from core.errors import InputError
from core.language.words import COURTESY_WORDS, REQUEST_WORDS, singular
from core.text import stem

Phrase = tuple[str, ...]


def parse_synonyms(text: str, source: str) -> list[tuple[str, list[str]]]:
    entries = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line and not line.startswith("#"):
            name, _, rest = line.partition("=")
            others = [other.strip() for other in rest.split(",") if phrase(other)]
            if not (phrase(name) and others):
                raise InputError(f"{source}, line {number}: write it as `name = synonym, another synonym`.")
            entries.append((name.strip(), others))
    return entries


@cache
def entries(file: str) -> list[tuple[str, list[str]]]:
    return parse_synonyms(vocabulary(file), file)


@cache
def language() -> dict[Phrase, list[str]]:
    """The roles that each phrase can play."""
    roles = defaultdict(list)
    for role, phrases in entries("language.txt"):
        for text in phrases:
            roles[phrase(text)].append(role)
    for word in COURTESY_WORDS | REQUEST_WORDS:
        roles.setdefault((word,), ["glue"])
    return dict(roles)


def is_glue(word: str) -> bool:
    return "glue" in language().get((word,), ())


@cache
def verbs() -> dict[str, str]:
    """The role of each linking verb, by its stem."""
    roles = ("link", "recorded")
    return {stem(verb): role for role in roles for verb in dict(entries("language.txt"))[role]}


def verb_role(word: str) -> str | None:
    """Of a linking verb in any tense. "Origin" and "employment" share a verb's stem, and are none."""
    return verbs().get(stem(word)) if word.endswith(("s", "ed", "ing")) and not word.endswith(("ers", "ions")) else None


def root(word: str) -> str:
    """The same for "ship", "shipped" and "shipper"."""
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(er|or|e|i)$", "", stem(singular(word))))


@cache
def name_words(name: str) -> Phrase:
    """The words of a table's or a column's name, in full and in the singular."""
    full = {short: word for word, shorts in entries("column_words.txt") for short in shorts}
    return tuple(singular(part) for word in phrase(name) for part in full.get(word, word).split())


@cache
def needed_words(name: str) -> frozenset[str]:
    """Those that a question must say to name the column in full. A unit, as in `length_mm`, is not one."""
    words = name_words(name)
    needed = {word for word in words if word not in _kind("optional") and word not in spellings()}
    return frozenset(needed or words)


def is_a(kind: str, name: str) -> bool:
    """Whether a name has a word of this kind in column_kinds.txt."""
    return not _kind(kind).isdisjoint(name_words(name))


@cache
def _kind(kind: str) -> frozenset[str]:
    return frozenset(map(singular, dict(entries("column_kinds.txt"))[kind]))
