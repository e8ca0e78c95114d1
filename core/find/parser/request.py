"""A request in one spelling, on which readers mark what they have understood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.find.inventory import Inventory
from core.find.parser.wording import CUES, IGNORED, NUMBER_WORDS, RESPELLINGS, UNTOPICAL, pattern
from core.find.types import Condition
from core.language.typos import corrected
from core.text import fold, stem

TAKEN = "\0"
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


@dataclass
class MarkedRequest:
    """`rest` is `text` with what has been read blanked out, so that no word is read twice."""

    text: str
    marks: list[Mark] = field(default_factory=list)
    unapplied: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rest = self.text
        self._kept: list[tuple[int, int]] = []
        for found in self.find(pattern("asides")):
            self.take(*found.span())

    def find(self, expression: str) -> Iterator[re.Match[str]]:
        """Whole-word matches in what is still unread."""
        return re.finditer(rf"(?<![^\W_])(?:{expression})(?![^\W_])", self.rest)

    def take(self, start: int, end: int, *, keep: bool = False) -> None:
        """With `keep`, the words still count toward the topic."""
        self.rest = self.rest[:start] + TAKEN * (end - start) + self.rest[end:]
        if keep:
            self._kept.append((start, end))

    def mark(self, found: re.Match[str], condition: Condition, *, hard: bool = True, label: str = "") -> None:
        self.take(*found.span())
        self.marks.append(Mark(*found.span(), condition, hard, label))

    def keep(self, start: int, end: int, wanted: bool = True) -> None:
        self._kept = [span for span in self._kept if span != (start, end)] + [(start, end)] * wanted

    def cannot_apply(self, found: re.Match[str], why: str) -> None:
        self.take(*found.span())
        self.unapplied.append(f"“{found[0].strip()}” was not applied: {why}.")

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
        return "" if set(words) <= IGNORED | CUES else " ".join(words)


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
