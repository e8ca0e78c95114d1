"""Which words of a text are English, what the others may be typos of, and whether it is in English at all."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from core.language.typos import corrected
from core.language.words import FUNCTION_WORDS
from core.text import stem

if TYPE_CHECKING:
    from spellchecker import SpellChecker

MIN_LETTERS, MAX_LETTERS = 5, 20  # A shorter word is more often an abbreviation than a typo.
RARE = 1e-6  # Of all the words in a text.
MAX_TYPOS = 8  # Each costs a look-up of some hundred spellings.
_BRITISH = (
    (r"([iy])s(e|ing|ation)", r"\1z\2"),
    ("our", "or"),
    ("tre", "ter"),
    ("ence", "ense"),
    ("ogue", "og"),
    ("ll", "l"),
)
_WORD = re.compile(r"(?<![\w'-])[^\W\d_]+(?![\w-]|'\w)")
# Articles, pronouns and joints of the large European languages. Several are English words too, though rare in requests.
_FOREIGN_FUNCTION_WORDS = frozenset(
    """al auf avec como con da das de del dem den der des di die du e een ein eine einen el en er et für het ich ik il
    je la las le les los ma mein meine mes meu mi mijn minha mio mis mit mon och para por pour que sur um un una
    und une van voor y zu""".split()  # noqa: SIM905
)
_ENGLISH_FUNCTION_WORDS = FUNCTION_WORDS - {"a", "an", "d", "do", "in", "m", "me", "s", "so", "t"}
Known = Callable[[Sequence[str]], Sequence[bool]]
"""For each lower-case word, whether the caller's own vocabulary has it."""


@cache
def dictionary() -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker(distance=1)


def is_rare(word: str) -> bool:
    """True of "perf" and "dist", which are more often short for a word than words themselves."""
    return dictionary().word_usage_frequency(word) < RARE


def unknown_words(text: str, known: Known) -> list[str]:
    """The words, in lower case, that neither English nor the caller knows. Names within a sentence are left out."""
    typed = [match[0].lower() for match in _WORD.finditer(text) if match[0].islower() or not match.start()]
    typed = [word for word in typed if word not in FUNCTION_WORDS]
    return [word for word, found in zip(typed, known(typed), strict=True) if not (found or _is_english(word))]


def corrections(unknown: Sequence[str], known: Known) -> dict[str, str]:
    """For each word that is one slip away from one of the caller's, that word."""
    found = {}
    for word in [word for word in dict.fromkeys(unknown) if MIN_LETTERS <= len(word) <= MAX_LETTERS][:MAX_TYPOS]:
        near = sorted(filter(str.isalpha, dictionary().edit_distance_1(word))) if word.isascii() else []
        near = [other for other, is_known in zip(near, known(near), strict=True) if is_known]
        english = [other for other in near if other in dictionary()]
        names = [other for other in near if len(stem(other)) >= len(other) - 1]  # Not a known word with any ending.
        if (meant := corrected(word, english or names)) != word:
            found[word] = meant
    return found


def is_foreign(text: str, unknown: Sequence[str]) -> bool:
    """Whether the text is in another language, given its words that are not English, typos aside."""
    words = [word.lower() for word in _WORD.findall(text)]
    if not words or sum(word in _ENGLISH_FUNCTION_WORDS for word in words) * 5 > len(words):
        return False
    joints = sum(word in _FOREIGN_FUNCTION_WORDS for word in words)
    foreign = sum(word in unknown or word in _FOREIGN_FUNCTION_WORDS for word in words)
    # Jargon is unknown too, so some word must be a foreign joint, or have a letter that English lacks.
    return foreign * 2 >= len(words) and (joints > 0 or not all(map(str.isascii, unknown)))


def _is_english(word: str) -> bool:
    """The dictionary is American."""
    return word in dictionary() or any(
        re.sub(british, american, word) in dictionary() for british, american in _BRITISH
    )
