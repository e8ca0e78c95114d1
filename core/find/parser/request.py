"""A request in one spelling, on which readers mark what they have understood."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.find.columns import Column
from core.find.inventory import Inventory
from core.find.parser.wording import CUES, IGNORED, NUMBER_WORDS, RESPELLINGS, UNTOPICAL, pattern
from core.find.types import Condition, Relative
from core.language.typos import corrected
from core.text import fold, stem

TAKEN = "\0"
Span = tuple[int, int]
_NUMBER_WORD = "|".join(NUMBER_WORDS)
_SPELT_NUMBER = re.compile(rf"\b(?:a (?=hundred|thousand))?(?:{_NUMBER_WORD})(?: (?:{_NUMBER_WORD}))*\b")
_SYMBOLS = str.maketrans({"–": "-", "—": " - ", "≤": "<=", "≥": ">=", "’": "'", "\n": ", ", TAKEN: " ", "&": " and "})


@dataclass(frozen=True)
class Mark:
    """Words that state a condition. The words around them may still negate it, soften it or join it to the next."""

    start: int
    end: int
    condition: Condition
    hard: bool = True
    label: str = ""
    negated: bool = False
    relative: Relative | None = None


@dataclass(frozen=True)
class Unread:
    """Words that look like a constraint and set none, why, and what they may mean."""

    start: int
    end: int
    why: str
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnknownColumn:
    """A filter whose `word` names no column. By its kind, it could be on one of `columns`."""

    span: Span
    word: Span
    columns: Sequence[Column]


@dataclass
class MarkedRequest:
    """`rest` is `text` with what has been read blanked out, so that no word is read twice.

    `unparsed` still has the words that were only reported, to be read by meaning. `typed` has the user's capitals.
    `wished` are words that the user has said to be a wish.
    """

    text: str
    typed: str = ""
    wished: Sequence[Span] = ()
    marks: list[Mark] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    unknown_columns: list[UnknownColumn] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rest = self.unparsed = self.text
        self._kept: list[tuple[int, int]] = []
        for found in self.find(pattern("asides")):
            self.take(*found.span())

    def find(self, expression: str) -> Iterator[re.Match[str]]:
        """Whole-word matches in what is still unread."""
        return re.finditer(rf"(?<![^\W_])(?:{expression})(?![^\W_])", self.rest)

    def take(self, start: int, end: int, *, keep: bool = False) -> None:
        """With `keep`, the words still count toward the topic."""
        self.rest = self.rest[:start] + TAKEN * (end - start) + self.rest[end:]
        self.unparsed = self.unparsed[:start] + TAKEN * (end - start) + self.unparsed[end:]
        if keep:
            self._kept.append((start, end))

    def is_unread(self, start: int, end: int) -> bool:
        return TAKEN not in self.rest[start:end]

    def has_capital(self, word: str) -> bool:
        """Whether the user wrote it as a name, with a capital in mid-sentence or before ’s."""
        name = re.escape(word.capitalize())
        return bool(re.search(rf"[\w,] {name}(?![\w+#])|\b{name}['’]s\b", self.typed))

    def mark(self, span: Span, condition: Condition, **details: Any) -> None:
        """`details` are the other fields of `Mark`."""
        self.take(*span)
        self.marks.append(Mark(*span, condition, **details))

    def keep(self, start: int, end: int, wanted: bool = True) -> None:
        self._kept = [span for span in self._kept if span != (start, end)] + [(start, end)] * wanted

    def cannot_apply(self, span: Span, why: str, choices: Sequence[str] = (), *, keep: bool = False) -> None:
        unparsed = self.unparsed
        self.take(*span, keep=keep)
        if not re.search(r"\d", self.text[slice(*span)]):
            self.unparsed = unparsed
        self.unread.append(Unread(*span, why, tuple(choices)))

    def unknown_column(self, span: Span, word: Span, columns: Sequence[Column], why: str) -> None:
        self.cannot_apply(span, why)
        self.unknown_columns.append(UnknownColumn(span, word, columns))

    def topic(self) -> str:
        """What is left, without the little words that led to or from what was taken."""
        pieces: list[list[tuple[str, bool]]] = [[]]
        for word in re.finditer(r"[^\W_](?:[^\s,;]*[\w+#])?|[,;!?().]", self.text):
            kept = any(start <= word.start() < end for start, end in self._kept)
            if kept or (word[0][0].isalnum() and TAKEN not in self.rest[word.start() : word.end()]):
                pieces[-1].append((word[0], kept or word[0] not in UNTOPICAL))
            else:
                pieces.append([])
        words: list[str] = []
        for piece in pieces:
            if content := [at for at, (_, is_content) in enumerate(piece) if is_content]:
                words += [word for word, _ in piece[content[0] : content[-1] + 1]]
        topic = "" if set(words) <= IGNORED | CUES else " ".join(words)
        return re.sub(r"(?<=\bin )go\b", "golang", topic.replace("c#", "csharp"))  # Search drops "go" and "#".


def normalise(text: str, inventory: Inventory) -> str:
    text = fold(text.translate(_SYMBOLS))
    text = re.sub(r"(?<!that)(?<!what)(?<!it)'s\b|['\"“”`]", "", text)
    text = re.sub(r"\b(a?gpl|copyleft|subscription)-free\b", r"no \1", text)
    text = re.sub(r"(?<=[a-z])(?=[<>]=? ?\$?\d)", " ", text)
    text = re.sub(r"(?<=[a-z])-(?=[a-z$])", " ", text)
    text = re.sub(r"\b[a-z]{4,}\b", lambda word: _corrected(word[0], inventory), text)
    for old, new in RESPELLINGS:
        text = old.sub(new, text)
    return " ".join(_SPELT_NUMBER.sub(_digits, text).split())


def _digits(found: re.Match[str]) -> str:
    if found[0] in ("one", "zero") and not re.match(r" (?:dollar|buck|usd)", found.string[found.end() :]):
        return found[0]
    total = 0
    for value in (NUMBER_WORDS[word] for word in found[0].split() if word != "a"):
        total = max(total, 1) * value if value >= 100 else total + value
    return str(total)


def _corrected(word: str, inventory: Inventory) -> str:
    """A word that the catalogue never uses may be a typo of a cue or for a word of the ontology."""
    if word in IGNORED or word in CUES or word in NUMBER_WORDS or inventory.knows(word):
        return word
    for vocabulary in (sorted(CUES), inventory.ontology_words):
        if stem(meant := corrected(word, vocabulary, long=11)) != stem(word):
            return meant
    return word
