"""The vocabulary of english.toml, ready to match."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from itertools import pairwise

from core.language.words import FILLER_WORDS
from core.text import stem, words

_DATA = tomllib.loads(files("core.plan.local").joinpath("english.toml").read_text(encoding="utf-8"))
VERBS = frozenset(_DATA["verbs"].split())
VERB_STEMS = frozenset(map(stem, VERBS))
MAKER_STEMS = frozenset(map(stem, _DATA["makers"].split()))
READER_STEMS = frozenset(map(stem, _DATA["readers"].split()))
DETAIL_STEMS = frozenset(map(stem, _DATA["details"].split()))
Action = tuple[str, bool]
"""A pair of opposites by its first side, and whether this is its second side."""
OPPOSITES: dict[str, list[Action]] = {}
for _pair in _DATA["opposites"]:
    for _side, _verbs in enumerate(_pair):
        for _verb in _verbs.split():
            OPPOSITES.setdefault(_verb, []).append((_pair[0], bool(_side)))
IGNORED = FILLER_WORDS | frozenset(_DATA["fillers"].split())
ASKER = re.compile(rf"(?:{'|'.join(_DATA['askers'])})(?![\w'-])[ ,:]*", re.I)
OPENER = re.compile(rf"(?:{'|'.join(sorted(_DATA['openers'], key=len, reverse=True))})(?![\w'-])[ ,:!]*", re.I)
_PREFIXED = re.compile(r"(?:re|un)-?(?!source)([a-z]{3,})")
_VERB_ENDING = re.compile(r"[a-z]{3,}(?:ify|(?<!s)ize)")
CUES = {name: re.compile(rf"\b(?:{pattern})\b", re.I) for name, pattern in _DATA["cues"].items()}


def is_verb(word: str) -> bool:
    """Whether a lower-case word can open an order."""
    prefixed = _PREFIXED.fullmatch(word)
    return word in VERBS or bool(prefixed and prefixed[1] in VERBS) or bool(_VERB_ENDING.fullmatch(word))


def content_words(text: str) -> list[str]:
    """The words that can carry a match. Numbers and codes are arguments, not meaning."""
    return [word for word in words(text) if word not in IGNORED and not (word.isdigit() or len(word) > 24)]


def word_pairs(content: Iterable[str]) -> frozenset[tuple[str, str]]:
    """Stems that follow one another."""
    return frozenset(pairwise(map(stem, content)))
