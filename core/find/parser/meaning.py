"""The words that the grammar left unread, read by their meaning and put in words that the grammar knows.

"At a reduced cost" becomes "cheaper", and "score above 4" becomes "rating above 4". An unsure reading is only offered.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from core.calibration import Cosines
from core.find.constraints import PRICE_FIELDS
from core.find.inventory import Inventory
from core.find.names import TOKEN
from core.find.ontology import search_term, stems
from core.find.parser.request import MarkedRequest, UnknownColumn
from core.find.parser.wording import CUES, GLUE, IGNORED, NEGATOR, pattern
from core.find.types import Intent
from core.find.wishes import ASIDE, COMPLAINT, REQUIREMENT, TOPIC, Wish, WishClassifier
from core.store.base import Vectors

MAX_PHRASE_WORDS = 6
MAX_PHRASES = 120  # A long request is read by its shorter phrases.
_NEGATION = re.compile(rf"\b{NEGATOR}\b")
_NEGATION_BEFORE = re.compile(rf"\b{NEGATOR}(?: {GLUE})* $")
_NEGATED_VERB = re.compile(r"(?:never|\w+nt|do not)\b")
_INDIFFERENT = re.compile(rf"\b{pattern('indifferent_before')}(?: \w+){{1,4}}$")
_BREAK = re.compile(rf"[\0,;.!?():]|\b(?:but|and|or|than|{pattern('prefers_before')})\b")
_PRICES = ("cheaper", "free", "wholly free")


class Rewrite(NamedTuple):
    """With no `reading`, the phrase is reported with its `choices`. An empty one means that it is only an aside."""

    start: int
    end: int
    reading: str | None
    choices: tuple[str, ...] = ()


class Scores(NamedTuple):
    """A wish is applied from `sure` and offered from `possible`. Two that differ by less than `margin` are a tie.

    Beside a named tool, words are more often a wish than a topic, so the lower `likely` is enough to apply one.
    """

    sure: float
    likely: float
    possible: float
    margin: float


@dataclass(frozen=True)
class Meanings:
    """`taught` gives the reading of each phrase that the collection has learned; an empty one says that it is no
    requirement. `explained` does so for this request alone, and overrules the grammar too.
    """

    embed: Callable[[Sequence[str]], Sequence[Vectors]]
    classifier: Callable[[], WishClassifier]
    scores: Scores
    cosines: Cosines
    taught: Mapping[str, str] = field(default_factory=dict)
    explained: Mapping[str, str] = field(default_factory=dict)


class _Phrase(NamedTuple):
    start: int
    end: int
    text: str
    vector: Vectors
    wishes: list[Wish]

    @property
    def best(self) -> Wish:
        return self.wishes[0]

    def holds(self, other: "_Phrase") -> bool:
        return self.start <= other.start and other.end <= self.end


def rewrites(
    request: MarkedRequest, inventory: Inventory, meanings: Meanings, intent: Intent, has_reference: bool
) -> list[Rewrite]:
    """`intent` is what the grammar made of the request. The rewrites don't overlap."""
    found = [_column_meant(unknown, request.text, meanings) for unknown in request.unknown_columns]
    phrases = _phrases(request.unparsed, inventory, meanings)
    proposed = [*_like_taught(phrases, meanings), *filter(None, found)]
    reader = _Reader(request.text, phrases, inventory, meanings, has_reference)
    proposed += filter(None, map(reader.read, sorted(phrases, key=lambda phrase: -phrase.best.score)))
    # Words about money wish for nothing where they lead up to a stated price, or ask what a tool costs.
    asks = intent.goal == "analyze" and re.search(rf"\b{pattern('asks')}|\?$", request.text)
    if asks or any(mark.condition.field in PRICE_FIELDS[:2] and not mark.relative for mark in request.marks):
        proposed = [Rewrite(own.start, own.end, "") if _is_about_price(own) else own for own in proposed]
    # What the grammar has reported already needs no second report.
    proposed = [
        own for own in proposed if own.reading is not None or own.choices or request.is_unread(own.start, own.end)
    ]
    kept: list[Rewrite] = []
    for new in sorted(proposed, key=lambda rewrite: rewrite.reading == ""):
        if all(new.end <= old.start or old.end <= new.start for old in kept):
            kept.append(new)
    return sorted(kept, key=lambda rewrite: rewrite.start)


def _is_about_price(rewrite: Rewrite) -> bool:
    return rewrite.reading == "cheaper" or (rewrite.reading is None and any(own in _PRICES for own in rewrite.choices))


def _phrases(unparsed: str, inventory: Inventory, meanings: Meanings) -> list[_Phrase]:
    spans = sorted(_spans(unparsed, inventory), key=lambda span: span[1] - span[0])[:MAX_PHRASES]
    if not spans:
        return []
    texts = [unparsed[start:end] for start, end in spans]
    vectors = np.array(meanings.embed(texts))
    ranked = meanings.classifier().rank(vectors)
    return [_Phrase(*span, texts[at], vectors[at], ranked[at]) for at, span in enumerate(spans)]


def _spans(unparsed: str, inventory: Inventory) -> Iterator[tuple[int, int]]:
    """Every run of a few unread words that ends in a content word, and holds no feature or category's name."""
    words = list(TOKEN.finditer(unparsed))
    content = [at for at, word in enumerate(words) if stems(word[0])]
    terms = [search_term(words[at][0]) for at in content]
    spans = [*inventory.feature_phrases.spans(terms), *inventory.category_phrases.spans(terms)]
    described = {content[at] for start, end, _ in spans for at in range(start, end)}
    for last, end in enumerate(words):
        if end[0] in IGNORED and end[0] not in ("much", "anything"):
            continue
        for first in range(last, max(last - MAX_PHRASE_WORDS, -1), -1):
            if _BREAK.search(unparsed, words[first].start(), end.end()):
                break
            own = {at for at in range(first, last + 1) if words[at][0] not in IGNORED}
            opens = words[first][0] not in IGNORED or re.fullmatch(r"on|at|in|for|too|so|is", words[first][0])
            if opens and own and own.isdisjoint(described):
                yield words[first].start(), end.end()


@dataclass(frozen=True)
class _Reader:
    """Decides what to do with each of a request's phrases."""

    text: str
    phrases: Sequence[_Phrase]
    inventory: Inventory
    meanings: Meanings
    has_reference: bool

    def read(self, phrase: _Phrase) -> Rewrite | None:
        (reading, score), scores = phrase.best, self.meanings.scores
        if reading == TOPIC or score < scores.possible or self._is_overruled(phrase):
            return None
        whole = self._whole(phrase)
        if reading == ASIDE:
            return (
                Rewrite(whole.start, whole.end, "") if score >= scores.likely and not self._is_subject(phrase) else None
            )
        if reading == REQUIREMENT:
            is_unmet = score >= scores.likely and not (self.inventory.mentioning(whole.text) or self._is_subject(whole))
            return Rewrite(whole.start, whole.end, None) if is_unmet else None
        if _INDIFFERENT.search(self.text, 0, whole.end):
            return Rewrite(whole.start, whole.end, "")
        return self._wish(phrase, whole)

    def _wish(self, phrase: _Phrase, whole: _Phrase) -> Rewrite | None:
        scores, start = self.meanings.scores, whole.start
        wishes = _merged(phrase.wishes, scores.margin)
        (reading, score), is_platform = wishes[0], wishes[0].reading.startswith("on ")
        # People deny a high price or closed source in order to ask for the opposite, so the negation is in the wish.
        if not is_platform and (negation := _NEGATION_BEFORE.search(self.text, 0, start)):
            start = negation.start()
        denied = bool(_NEGATION.search(self.text, start, whole.end))
        sure = score >= (scores.likely if self.has_reference or is_platform else scores.sure)
        # A word of the catalogue, such as "bank" in one of accounting, may be all that brings it near to a wish.
        if phrase.best.score < scores.likely and any(term in self.inventory.frequency for term in stems(phrase.text)):
            sure = False
        if reading in _PRICES[1:] and not denied and " " not in whole.text:  # "Pay" is near to "pay nothing".
            sure = phrase.best.score >= scores.sure + 2 * scores.margin
            if not sure:
                return None
        if not (self.has_reference or is_platform):
            complains = phrase.best.reading == COMPLAINT and not denied
            if complains or self._is_subject(phrase):
                if not sure or " " not in whole.text:
                    return None
                sure = False
            sure = sure and not self._tells_the_problem(start, whole.end, denied)
        if sure and score - wishes[1].score > scores.margin and not (is_platform and denied):
            return Rewrite(start, whole.end, reading)
        likely = (wish.reading for wish in wishes[:3] if wish.score >= scores.possible / 2)
        return Rewrite(start, whole.end, None, tuple(own for own in likely if own not in (TOPIC, ASIDE, REQUIREMENT)))

    def _tells_the_problem(self, start: int, end: int, denied: bool) -> bool:
        """Whether it is said of others ("clients [never pay]"), or the request is much nearer to a tool with it."""
        others = re.search(r"([a-z]+[^s]s) (?:who |that )?$", self.text[:start])
        if denied and others and others[1] not in IGNORED and _NEGATED_VERB.match(self.text, start):
            return True
        vectors = np.array(self.meanings.embed([self.text, f"{self.text[:start]}{self.text[end:]}".strip() or "tool"]))
        with_it, without = (vectors @ self.inventory.vectors.T).max(axis=1)
        return bool(with_it - without > self.meanings.cosines.as_near and self.text[:start] and self.text[end:])

    def _is_overruled(self, phrase: _Phrase) -> bool:
        """The words around may change the meaning: "track the [fees]", "[price] is irrelevant"."""
        (reading, score), scores = phrase.best, self.meanings.scores
        longer = (other.best for other in self.phrases if other.holds(phrase) and other.best.reading != reading)
        return any(
            other.score > (score - scores.margin if other.reading in (TOPIC, REQUIREMENT) else scores.likely)
            for other in longer
        )

    def _whole(self, phrase: _Phrase) -> _Phrase:
        """The longest phrase around it that means the same, and takes in no word of the topic."""
        scores = self.meanings.scores

        def is_alike(longer: _Phrase) -> bool:
            if phrase.best.reading.startswith("on ") and _NEGATION.search(longer.text) and longer is not phrase:
                return False  # The grammar negates a platform.
            added = set(longer.text.split()) - set(phrase.text.split()) - IGNORED - CUES
            adds_topic = longer.best.score < min(phrase.best.score, scores.sure) and any(
                map(self.inventory.knows, added)
            )
            return (
                longer.best.reading == phrase.best.reading and longer.best.score >= scores.possible and not adds_topic
            )

        return max(
            (other for other in self.phrases if other.holds(phrase) and is_alike(other)), key=lambda own: len(own.text)
        )

    def _is_subject(self, phrase: _Phrase) -> bool:
        """Whether some tool is for this: in a catalogue with a budgeting app, "save money" may be what it should do."""
        cosines, nearest = self.meanings.cosines, float((self.inventory.vectors @ phrase.vector).max())
        return nearest >= (cosines.unrelated_words if self.inventory.mentioning(phrase.text) else cosines.step_match)


def _merged(wishes: Sequence[Wish], margin: float) -> list[Wish]:
    """The wishes about price count as one. Where two of them tie, it is the one that rules out fewer tools."""
    scores = {wish.reading: max(wish.score, 0) for wish in wishes}
    scores["cheaper"] += scores.pop(COMPLAINT)
    prices = [Wish(reading, scores.pop(reading)) for reading in _PRICES]
    best = next(wish for wish in prices if wish.score >= max(own.score for own in prices) - margin)
    merged = Wish(best.reading, sum(wish.score for wish in prices))
    return sorted([merged, *map(Wish, scores, scores.values())], key=lambda wish: -wish.score)


def _like_taught(phrases: Sequence[_Phrase], meanings: Meanings) -> Iterator[Rewrite]:
    """A phrase with the words of one that a user has explained is read alike. One that is only near to it is offered
    that reading, as embeddings hardly tell "approved" from "rejected", or one number from another.
    """
    taught = [phrase for phrase, reading in meanings.taught.items() if reading]
    if not (phrases and taught):
        return
    cosines = np.array([phrase.vector for phrase in phrases]) @ np.array(meanings.embed(taught)).T
    for at in np.argsort(-cosines.max(axis=1)).tolist():
        phrase, nearest = phrases[at], taught[cosines[at].argmax()]
        own, known, reading = set(stems(phrase.text)), set(stems(nearest)), meanings.taught[nearest]
        if cosines[at].max() >= meanings.cosines.same_task and not own < known:
            sure = own == known and _NEGATION.findall(phrase.text) == _NEGATION.findall(nearest)
            yield Rewrite(phrase.start, phrase.end, reading if sure else None, (reading,))


def _column_meant(unknown: UnknownColumn, text: str, meanings: Meanings) -> Rewrite | None:
    """The phrase with each likely column's name in place of the word that names none."""
    if not unknown.columns:
        return None
    (start, end), (word_start, word_end) = unknown.span, unknown.word
    names = [" ".join(TOKEN.findall(column.name.lower())) for column in unknown.columns]
    word, *vectors = meanings.embed([text[word_start:word_end], *names])
    ranked = sorted(
        zip((np.array(vectors) @ word).tolist(), names, unknown.columns, strict=True), key=lambda own: -own[0]
    )
    choices = [
        f"{text[start:word_start]}{name}{':' * (column.kind == 'text')}{text[word_end:end]}"
        for _, name, column in ranked
    ]
    cosines = [*(cosine for cosine, _, _ in ranked), 0.0]
    near = (
        meanings.cosines.unrelated_words if len(ranked) == 1 and ranked[0][2].kind != "text" else meanings.cosines.twin
    )
    clear = cosines[0] >= near and cosines[0] - cosines[1] >= meanings.cosines.as_near
    return Rewrite(start, end, choices[0] if clear else None, tuple(choices[:3]))
