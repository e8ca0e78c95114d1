"""Titles and descriptions that are fit to search, made from Markdown and identifiers."""

import re
from collections import Counter
from collections.abc import Sequence

from core.text import split_identifiers

DESCRIPTION_CHARS = 1_000  # About as much as the embedding model reads.
TITLE_CHARS = 120
_MARKUP = re.compile(r"[!@]\[[^\[\]]*\]\([^()]*\)|</?[a-zA-Z][^<>]*>|https?://\S+|\*+|`+|^[ \t]*(?:#+|>|-+)", re.M)
_LINK = re.compile(r"(?<![!@])\[([^\[\]]*)\]\([^()]*\)")
_CODE_BLOCK = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.M | re.S)
_WRAPPED_LINE = re.compile(r"(?<=[\w,])[ \t]?\r?\n[ \t]{0,8}(?=[a-z(])")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])")


def plain_text(markdown: str) -> str:
    """One paragraph, without markup, addresses or code. A heading or a list's item becomes a sentence."""
    bare = _WRAPPED_LINE.sub(" ", _MARKUP.sub("", _LINK.sub(r"\1", _CODE_BLOCK.sub("", markdown))))
    lines = (" ".join(line.split()) for line in bare.splitlines())
    return " ".join(sentence(line) for line in lines if any(map(str.isalnum, line)))


def sentence(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() else text


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text) if text else []


def shortened(text: str, limit: int = DESCRIPTION_CHARS) -> str:
    """Cut after a sentence, where one ends in the second half."""
    if len(text) <= limit:
        return text
    cut = text.rfind(". ", limit // 2, limit)
    return text[: cut + 1] if cut > 0 else text[: limit - 1] + "…"


def title_from(identifier: str) -> str:
    """`getPetById` as "Get pet by id"."""
    words = [word if word.isupper() else word.lower() for word in re.findall(r"[^\W_]+", split_identifiers(identifier))]
    title = " ".join(words) or identifier
    return title[:1].upper() + title[1:]


def without_boilerplate(descriptions: Sequence[str]) -> list[str]:
    """Each text without the sentences that several others have too, such as a note on scopes or rate limits.

    An opening sentence says what the thing does, so it stays unless a quarter of the texts have it.
    """
    split = [sentences(text) for text in descriptions]
    uses = Counter(one for text in split for one in set(text))
    opening_limit = max(3, len(descriptions) / 4)
    return [" ".join(one for at, one in enumerate(text) if uses[one] < (3 if at else opening_limit)) for text in split]
