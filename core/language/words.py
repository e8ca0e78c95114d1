"""Words that carry no content in any request, and the singular and plural of a noun."""

import re
from functools import lru_cache

from core.text import STOP_WORDS

# The search's stop words, which stored collections depend on, and the other auxiliaries and pronouns.
FUNCTION_WORDS = STOP_WORDS | frozenset(
    "anybody anyone anything im ive may might must one something thats thing things u".split()  # noqa: SIM905
)
# Greetings and politeness.
COURTESY_WORDS = frozenset(
    "appreciate cheers dear hello hey hi kindly ok okay please pls plz sorry thank thanks thx".split()  # noqa: SIM905
)
# Words that only say that a request is being made: "I really need", "let me know".
REQUEST_WORDS = frozenset(
    "help know let looking maybe need needed needs really tell wanna want wanted wants".split()  # noqa: SIM905
)
FILLER_WORDS = FUNCTION_WORDS | COURTESY_WORDS | REQUEST_WORDS

_IRREGULAR = {
    "people": "person",
    "children": "child",
    "men": "man",
    "women": "woman",
    "movies": "movie",
    "feet": "feet",
}
# "An ID", "an hour" and "an order", but "a user", "a euro" and "a URL".
_VOWEL_SOUND = re.compile(
    r"[AEFHILMNORSX][A-Z]{0,2}\b"
    r"|(?i:hour|honest|heir|(?!uni(?![mnd])|u[b-df-hj-mq-tv-z][aeiou]|eu|one\b)(?!(?-i:U[A-Z]))[aeiou])"
)
_INITIALISMS = re.compile(r"(?:[b-df-hj-np-rtv-xz]{2,4}|[cgnt]pu|api|cli|[gt]ui)s")


@lru_cache(maxsize=100_000)
def singular(word: str) -> str:
    """Of a lower-case noun. One that only looks plural, such as "status" or "analysis", stays as it is."""
    if word in _IRREGULAR or len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "series")):
        return _IRREGULAR.get(word, word)
    if word.endswith(("us", "is")):
        return word[:-1] if is_plural_initialism(word) else word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


def is_plural_initialism(word: str) -> bool:
    """Such as "llms" and "gpus", which the stemmer leaves alone."""
    return bool(_INITIALISMS.fullmatch(word))


def plural(word: str) -> str:
    if irregular := next((many for many, one in _IRREGULAR.items() if one == word), None):
        return irregular
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("" if word.endswith("series") else "es" if word.endswith(("s", "sh", "ch", "x")) else "s")


def with_article(noun: str) -> str:
    """Gives "an order" and "a unit": the sound decides, and an initialism is read letter by letter."""
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"
