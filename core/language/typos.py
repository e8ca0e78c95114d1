"""Typo correction against a vocabulary that the caller gives."""

import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.language.words import singular

MIN_LETTERS = 4


def corrected(word: str, vocabulary: Sequence[str], long: int = 9) -> str:
    """The one word of the vocabulary that `word` is a typo of, or else `word`. Both are in lower case.

    Call it only for a word that is not known to be spelt right. Short words and codes stay as typed, and so does a
    word that is equally near to two others. A word of `long` letters or more may have two typos.
    """
    if len(word) < MIN_LETTERS or not word.isalpha():
        return word
    near = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=1 + (len(word) >= long), limit=None)
    # At one distance, swapped or doubled letters are likelier than any other typo.
    costs = {known: (edits, set(known) != set(word)) for known, edits, _ in near if _is_likely(word, known)}
    closest = {singular(known): known for known, cost in costs.items() if cost == min(costs.values())}
    return closest.popitem()[1] if len(closest) == 1 else word


def _is_likely(typed: str, known: str) -> bool:
    """In a short word, a changed or added letter usually spells another word (wall, well); a lost one doesn't."""
    swapped = sorted(typed) == sorted(known)
    if typed[0] != known[0] or (typed[-1] != known[-1] and len(typed) < 6 and not swapped):
        return False
    if len(typed) < len(known) or set(typed) == set(known):
        return True
    if len(typed) > len(known):
        return len(typed) > 8 or (len(typed) > 6 and set(typed) <= set(known))
    return len(typed) > 6 or (len(typed) == 6 and re.sub("[aeiou]", "a", typed) == re.sub("[aeiou]", "a", known))
