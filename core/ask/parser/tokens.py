"""A question's words and numbers, with their places, in the one spelling that names are looked up in."""

import re
from functools import cache
from typing import NamedTuple

from core.ask.units import vocabulary
from core.text import fold

_TOKEN = re.compile(r"(?i:(?<=\w)['’](?:s|ve|re|d|ll|m)\b)|(\d+|[^\W\d_]+(?:['’][tT]\b)?|[<>]=?|!=|[≥≤=#&%$€£*×])")


class Token(NamedTuple):
    """`glued` is true for a token that goes on from the one before, as each part of 15/9-13 or RDEP2 does."""

    word: str
    start: int
    end: int
    glued: bool


def tokenise(text: str) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text):
        if found[1]:
            word, glued = re.sub("['’]", "", fold(found[1])), False
            if tokens and word.isalnum() and (last := tokens[-1]).word.isalnum():
                between = text[last.end : found.start()]
                digits = word.isdigit() + last.word.isdigit()
                glued = between in ("", "_") or (between in "/-.:" and digits > (between != "-"))
            tokens.append(Token(word, found.start(), found.end(), glued))
    return tokens


def phrase(text: str) -> tuple[str, ...]:
    return tuple(token.word for token in tokenise(text))


def spelt_out(words: tuple[str, ...]) -> str:
    """“Pearl R nr Bogalusa” is "pearl river near bogalusa"."""
    return " ".join(_short_forms().get(word, word) for word in words)


@cache
def _short_forms() -> dict[str, str]:
    lines = (line.split(" = ") for line in vocabulary("short_forms.txt").splitlines() if not line.startswith("#"))
    return {short: full for full, some in lines for short in some.split(", ")}
