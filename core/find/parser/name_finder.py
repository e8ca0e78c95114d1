"""Where in a request a tool's name stands, and how sure it is to be one."""

import re
from dataclasses import dataclass

from core.find.inventory import Inventory
from core.find.names import MAX_WORDS, TOKEN, squash
from core.find.parser.request import MarkedRequest
from core.find.parser.wording import CUES, IGNORED
from core.find.types import Named
from core.language.words import singular
from core.text import stem

JOINT = re.compile(r" ?(?:, ?(?:or |and |nor )?|/ ?|\+ ?|(?<= )(?:or|and|nor|as well as|plus) )(?:the |maybe |also )?")
_JOINT_BEFORE = re.compile(JOINT.pattern + "$")
_UNCUED_TYPO = 0.83  # With no cue that a name is meant, one typo in six letters.
_REACH = 120


@dataclass(frozen=True)
class NameSpan:
    """`named` is None where a name must stand but the catalogue has none like it.

    A `common` name is also plain words (Continue); a `generic` one is a feature or a category, too (LLM Gateway).
    """

    start: int
    end: int
    named: Named | None
    common: bool = False
    generic: bool = False


def is_content(word: str) -> bool:
    """Whether a word could be part of a topic or a name."""
    return bool(word) and word not in IGNORED and word not in CUES and not re.fullmatch(r"\d+[a-z]{0,2}", word)


class NameFinder:
    def __init__(self, request: MarkedRequest, inventory: Inventory) -> None:
        self._request, self._inventory, self._names = request, inventory, inventory.names

    def after(self, at: int, *, unknown: bool = True) -> list[NameSpan]:
        """The names that follow a cue, with commas, "and" or "or" between them."""
        rest = self._request.rest
        spans: list[NameSpan] = []
        gap = re.compile(r":? ?(?:the )?").match(rest, at)
        while gap and (span := self._best(self._run(gap.end()), cued=True)):
            aside = spans and gap[0].strip() == "," and not JOINT.match(rest, span.end)
            if span.named is None and (aside or not unknown):
                break
            spans.append(span)
            gap = JOINT.match(rest, span.end)
        return spans

    def before(self, at: int, *, unknown: bool = True) -> list[NameSpan]:
        """The names that lead up to a cue."""
        rest = self._request.rest
        spans: list[NameSpan] = []
        gap = re.compile(" ?$").search(rest, max(0, at - 1), at)
        while gap and (span := self._best(self._run(gap.start(), backwards=True), cued=True)):
            if span.named is None and (not unknown or (spans and gap[0].strip() == ",")):
                break
            spans.insert(0, span)
            gap = _JOINT_BEFORE.search(rest, max(0, span.start - _REACH), span.start)
        return spans

    def anywhere(self) -> list[NameSpan]:
        """The names among the unread words, with no cue to call for one."""
        spans: list[NameSpan] = []
        for word in TOKEN.finditer(self._request.rest):
            if not spans or word.start() >= spans[-1].end:
                spans += filter(None, [self._best(self._run(word.start()), cued=False)])
        return spans

    def with_neighbours(self, spans: list[NameSpan]) -> list[NameSpan]:
        """A name that is listed beside another is as sure as one after a cue."""
        more = [s for span in spans for s in self.after(span.start, unknown=False)]
        more += [s for span in spans for s in self.before(span.end, unknown=False)]
        spans = list(spans)
        for new in more:
            if all(new.end <= old.start or old.end <= new.start for old in spans):
                spans.append(new)
        return sorted(spans, key=lambda span: span.start)

    def _best(self, run: list[re.Match[str]], *, cued: bool) -> NameSpan | None:
        """Long and exact beats short and misspelt."""
        spans = [span for size in range(1, len(run) + 1) if (span := self._name(run, size, cued))]
        if spans:
            return max(spans, key=lambda s: len(squash(s.named.typed)) * (2 * s.named.certainty - 1) if s.named else 0)
        strange: list[re.Match[str]] = []
        for word in run[:2] if cued else []:
            usual = self._inventory.knows(word[0]) if strange else self._inventory.is_common(word[0])
            if usual or not is_content(word[0]):
                break
            strange.append(word)
        return NameSpan(min(w.start() for w in strange), max(w.end() for w in strange), None) if strange else None

    def _name(self, run: list[re.Match[str]], size: int, cued: bool) -> NameSpan | None:
        inventory, words = self._inventory, [word[0] for word in run[:size]]
        start, end = min(w.start() for w in run[:size]), max(w.end() for w in run[:size])
        typed = self._request.text[start:end]
        common = all(inventory.is_common(word) or not is_content(word) for word in words)
        named = self._names.exact(typed)
        if not named and size <= 3 and all(map(is_content, words)):
            named = self._inexact(typed, words, cued, common)
            common &= not (named and self._is_proper(typed))
        if not named or typed in CUES:
            return None
        generic = common and all(word in inventory.ontology_words for word in words)
        generic &= not self._names.is_nickname(typed)
        if size > 1 and named.certainty == 1 and self._names.spelt_as_listed(typed):
            common = generic = common and inventory.describes(typed)
        # In "like LLM tracing tools" and "local LLM alternative", the word belongs to its neighbour.
        neighbour = run[size][0] if size < len(run) else ""
        if cued and common and is_content(neighbour) and (generic or run[size].start() > start):
            return None
        return NameSpan(start, end, named, common, generic) if cued or any(map(is_content, words)) else None

    def _inexact(self, typed: str, words: list[str], cued: bool, common: bool) -> Named | None:
        inventory = self._inventory
        if cued and (not common or self._is_proper(typed)) and (named := self._names.partial(typed)):
            return named
        known = all(map(inventory.knows, words)) and (len(words) == 1 or common or not cued)
        if known and (common or not cued):
            return None
        named = self._names.misspelt(typed)
        if named and known and stem(typed) != stem(squash(named.name)):  # A clipped name is known by its stem.
            return None
        return named if named and (cued or named.certainty >= _UNCUED_TYPO) else None

    def _is_proper(self, typed: str) -> bool:
        """Whether it starts a name, and is a word only to the ontology, which lists products too."""
        inventory = self._inventory
        plain = {typed, singular(typed)} & inventory.lower_case_words or inventory.category_phrases.whole(typed)
        starts = [inventory[id].name for id in self._names.sharing(typed)]
        return not plain and len(starts) < 3 and any(squash(name).startswith(squash(typed)) for name in starts)

    def parts_of_names(self) -> list[NameSpan]:
        """Unread words that are the first or last part of a name, and that the catalogue has no other use for."""
        words = (word for word in TOKEN.finditer(self._request.rest) if is_content(word[0]))
        proper = (w for w in words if not self._inventory.is_common(w[0]) or self._is_proper(w[0]))
        return [NameSpan(*word.span(), named) for word in proper if (named := self._names.partial(word[0]))]

    def _run(self, at: int, *, backwards: bool = False) -> list[re.Match[str]]:
        """The unread words next to a position, nearest first, up to any punctuation that no name has."""
        rest = self._request.rest
        words = list(TOKEN.finditer(rest, *((max(0, at - _REACH), at) if backwards else (at, at + _REACH))))
        run: list[re.Match[str]] = []
        for word in (words[::-1] if backwards else words)[: MAX_WORDS + 1]:
            gap = rest[word.end() : at] if backwards else rest[at : word.start()]
            if gap not in ((" ", ".", "-", "/", "_", " (", " / ") if run else ("",)):
                break
            run.append(word)
            at = word.start() if backwards else word.end()
        return run
