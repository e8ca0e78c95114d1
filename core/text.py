"""Text to search terms. Both stores index these terms, so they rank alike.

Stored collections hold the output of `terms`: a change to it needs a migration.
"""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be been before being both but by can could d did do does
    for from had has have he her here him his how i if in into is it its just ll m me my of on onto or our please re s
    she should so some such t than that the their them then there these they this those to too up us ve very was we
    were what when where which while who why will with would you your""".split()  # noqa: SIM905
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_+")
_FORM_NAME = re.compile(r"\b([a-z])-(\d)")  # W-2 and W2 are one word
# Scripts written without spaces are indexed one character at a time.
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]+")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_STEMMER = Stemmer.Stemmer("english")
_STEMMER_LOCK = threading.Lock()


def split_identifiers(text: str) -> str:
    """`getTeamStats` and `team_stats` as separate words."""
    return _CAMEL.sub(" ", text)


def fold(text: str) -> str:
    """The text without letter case or accents."""
    return text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def words(text: str) -> list[str]:
    return [word for token in text.split() for word in _token_words(token)]


@lru_cache(maxsize=100_000)
def _token_words(token: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_FORM_NAME.sub(r"\1\2", fold(split_identifiers(token)))))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def terms(text: str) -> list[str]:
    """Stemmed content words, in order. A name such as LinkedIn counts whole too, as people type it in any case."""
    split = words(text)
    known = set(split)
    whole = [word for word in _WORD.findall(fold(text)) if word not in known and word.isalpha() and len(word) > 2]
    return [stem(word) for word in (*split, *whole) if word not in STOP_WORDS]


def keyword(value: object) -> str:
    """A filter value in the one spelling that is stored and compared."""
    return " ".join(fold(str(value)).replace("_", " ").split())
