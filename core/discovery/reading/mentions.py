"""Which tools a request names, and what for: to compare, to find others like, or to rule out.

A name that is also a word (Continue, Fine, LLM) counts only where the words around it call for a name.
"""

import re
from dataclasses import dataclass, field

from core.discovery.inventory import Inventory
from core.discovery.names import MAX_WORDS, TOKEN, squash
from core.discovery.reading.prices import CHEAP, CHEAPER
from core.discovery.reading.sheet import TAKEN, Sheet
from core.discovery.reading.wording import CUES, EMPTY, GLUE, NEGATOR, word_set
from core.discovery.types import Named, UnknownName

_ALTERNATIVE = r"(?:alternative|replacement|competitor|substitute|equivalent|clone|rival|killer|analog(?:ue)?)s?"
_INSTEAD = (
    rf"{_ALTERNATIVE} (?:to|for|of)|replac(?:e|es|ing)|instead of|in place of|competes? with|(?:tired|sick) of"
    r"|(?:switch|mov|migrat)\w* (?:away )?(?:from|off(?: of)?)|ditch(?:ing)?|leaving|version of|(?:dont|do not) like"
)
_SIMILAR = r"(?:similar|comparable|akin|close|equivalent) (?:to|of|as|with)|similar|like|same as|such as|as good as"
_VERSUS = r"vs\.?|versus|v\.?|compared? (?:to|with)|against"
_COMPARE = r"compar(?:e|ing|ison)(?: of| between)?|differences? between|(?:choose|choosing|decide|pick) between"
_ASKS = (
    r"how much|tell me about|(?:what|who)(?: is|s| are| makes)|^(?:is|does|can|has)(?! there)|pric(?:e|es|ing)|details"
)
_LEADS_TO_CONTEXT = frozenset("for with in on inside into via by from to of through over across around".split())  # noqa: SIM905
_QUALITIES = word_set("qualities")
_JOINT = re.compile(r" ?(?:, ?(?:or |and |nor )?|/ ?|\+ ?|(?:or|and|nor) )(?:the |maybe )?")
_WEAK_TYPO = 0.83  # With no cue that a name is meant, one slip in six letters.


@dataclass(frozen=True)
class _Spot:
    """`named` is None for what must be a name, but is none that the catalogue has."""

    start: int
    end: int
    named: Named | None
    common: bool = False


@dataclass
class Mentions:
    compared: list[Named] = field(default_factory=list)
    asked_about: list[Named] = field(default_factory=list)
    references: list[Named] = field(default_factory=list)
    than: list[Named] = field(default_factory=list)
    excluded: list[Named] = field(default_factory=list)
    context: list[Named] = field(default_factory=list)
    unknown: list[UnknownName] = field(default_factory=list)
    versus: bool = False
    alternative: bool = False


class MentionReader:
    def __init__(self, sheet: Sheet, inventory: Inventory) -> None:
        self._sheet, self._inventory, self._names = sheet, inventory, inventory.names
        self._found = Mentions()

    def read(self) -> Mentions:
        sheet, found = self._sheet, self._found
        for cue in sheet.find(rf"(?<!dont )(?<!do ){NEGATOR}(?: like| including| {GLUE})*"):
            if not re.match(r"(?:away from|hate|dont like|cant afford)", cue[0]):
                self._fill(found.excluded, cue, self._listed(cue.end(), unknown=False), strict=True)
        self._read_comparison()
        for cue in sheet.find(rf"(?P<instead>{_INSTEAD})|{_SIMILAR}"):
            if self._fill(found.references, cue, self._listed(cue.end())):
                found.alternative |= bool(cue["instead"])
        for cue in sheet.find(rf"(?P<instead>{_ALTERNATIVE})|like|style|esque|ish"):
            if not found.references and (cue["instead"] or not sheet.rest[: cue.start()].endswith("s ")):
                spots = self._listed(cue.start(), backwards=True, unknown=bool(cue["instead"]))
                self._fill(found.references, cue, spots)
                found.alternative |= bool(cue["instead"])
        for cue in sheet.find(r"(?<!other )(?<!rather )th[ae]n|(?<=price )(?:of|as)|(?<=cost )(?:of|as)"):
            priced = re.search(rf"(?:{CHEAPER}|less|more|expensive|pricier|price|cost) $", sheet.text[: cue.start()])
            if cue[0] != "then" or priced:
                self._fill(
                    found.than if priced else found.references, None, self._listed(cue.end(), unknown=bool(priced))
                )
        self._read_uncued()
        return found

    def _read_comparison(self) -> None:
        sheet, found = self._sheet, self._found
        spots: dict[int, _Spot] = {}
        cues = []
        for cue in sheet.find(rf"(?P<sure>{_VERSUS})|(?:is )?(?:better|worse|faster|{CHEAPER}|more \w+) than"):
            before = self._listed(cue.start(), backwards=True, unknown=bool(cue["sure"]))
            after = self._listed(cue.end())
            asked = cue["sure"] or re.match(r"(?:is|are|why|which)\b", sheet.text)
            if asked and (before or spots) and after and not re.search(rf"\b(?:{_SIMILAR}|{_INSTEAD}) ", sheet.text):
                spots |= {spot.start: spot for spot in before + after}
                cues.append(cue)
        for cue in sheet.find(_COMPARE):
            if listed := self._listed(cue.end()):
                if joint := re.compile(r" (?:with|to)\b").match(sheet.rest, listed[-1].end):
                    listed += self._listed(joint.end())
                spots |= {spot.start: spot for spot in listed}
                cues.append(cue)
        if any(spot.named and not spot.common for spot in spots.values()) or len(spots) > 1:
            found.versus = True
            self._fill(found.compared, None, [spots[start] for start in sorted(spots)])
            for cue in cues:
                sheet.take(*cue.span())

    def _read_uncued(self) -> None:
        """ "cheaper X" and "X for Linux" ask for tools like X. "GUI for X" and "X plugin" only mention it."""
        sheet, found = self._sheet, self._found
        spots: list[_Spot] = []
        for word in TOKEN.finditer(sheet.rest):
            spot = None if spots and word.start() < spots[-1].end else self._spot(word.start(), cued=False)
            spots += [spot] if spot else []
        others = [
            word[0]
            for word in TOKEN.finditer(sheet.rest)
            if self._tells(word[0]) and not any(spot.start <= word.start() < spot.end for spot in spots)
        ]
        on_topic = sum(map(self._inventory.knows, others)) * 2 >= len(others)
        joined = [_JOINT.fullmatch(sheet.text[a.end : b.start]) for a, b in zip(spots, spots[1:], strict=False)]
        if not (joined and all(joined) and not all(spot.common for spot in spots)):
            spots = [s for s in spots if not s.common or not (others or self._in_ontology(s) or len(spots) > 1)]
        if not spots or not on_topic:
            return
        wants_other = re.search(
            rf"\b(?:{CHEAPER}|{CHEAP}|{_ALTERNATIVE}|similar|something|else|like (?:it|that))\b", sheet.rest
        )
        free = not (found.references or found.compared)
        alone = self._stands_alone(spots[0].start, spots[-1].end)
        chosen = re.search(r"\b(?:which|should i)\b", sheet.text)
        plain = not others and not re.search(rf"\b(?:{'|'.join(CUES)})\b|\d|\b(?:for|on|but)\b", self._without(spots))
        if free and len(spots) > 1 and all(joined) and (alone or chosen) and (chosen or not wants_other):
            found.versus = True
            self._fill(found.compared, None, spots)
        elif (
            free
            and not wants_other
            and not found.than
            and (
                plain
                or (
                    len(others) < 3
                    and re.search(rf"\b(?:{_ASKS})\b", sheet.text)
                    and not spots[0].common
                    and self._asked(spots[0])
                )
            )
        ):
            self._fill(found.asked_about, None, spots)
        else:
            for spot in spots:
                if free and (
                    self._stands_alone(spot.start, spot.end) or (wants_other and not found.than and self._is_used(spot))
                ):
                    self._fill(found.references, None, [spot])
                elif spot.named:
                    found.context.append(spot.named)
                    sheet.take(spot.start, spot.end, keep=True)

    def _asked(self, spot: _Spot) -> bool:
        before = TOKEN.findall(self._sheet.text[: spot.start])
        return not any(map(self._tells, before)) and before[-1:] not in (["for"], ["with"], ["in"])

    def _is_used(self, spot: _Spot) -> bool:
        """As in "I pay for X and want something cheaper", but not "something that works with X"."""
        before, after = self._sheet.text[: spot.start], TOKEN.findall(self._sheet.text[spot.end :])
        context = re.search(r"(?<!pay )(?<!paying )\b(?:for|with|in|inside|supports?|runs?|to) $", before)
        return not context and not (after and self._tells(after[0]))

    def _without(self, spots: list[_Spot]) -> str:
        return self._sheet.rest[: spots[0].start] + self._sheet.rest[spots[-1].end :]

    def _stands_alone(self, start: int, end: int) -> bool:
        before = re.search(r"(\w+) $", self._sheet.rest[:start])
        after = re.match(r" (\w+)", self._sheet.rest[end:])
        led = before and (before[1] in _LEADS_TO_CONTEXT or (self._tells(before[1]) and before[1] not in _QUALITIES))
        return not led and not (after and self._tells(after[1]))

    def _fill(self, role: list[Named], cue: re.Match[str] | None, spots: list[_Spot], *, strict: bool = False) -> bool:
        spots = [spot for spot in spots if not (strict and self._in_ontology(spot))]
        for spot in spots:
            typed = self._sheet.text[spot.start : spot.end]
            if spot.named is None:
                self._found.unknown.append(UnknownName(typed=typed, suggestions=self._names.suggestions(typed)))
            elif spot.named.id not in [named.id for named in role]:
                role.append(spot.named)
            # A name that only descriptions mention can still be searched for.
            self._sheet.take(spot.start, spot.end, keep=spot.named is None and self._inventory.knows(typed))
        if spots and cue:
            self._sheet.take(*cue.span())
        return bool(spots)

    def _listed(self, at: int, *, backwards: bool = False, unknown: bool = True) -> list[_Spot]:
        """The names that follow a position, or lead up to it, with commas or "or" between them."""
        rest = self._sheet.rest
        spots: list[_Spot] = []
        gap = re.search(r" ?$", rest[:at]) if backwards else re.compile(r":? ?(?:the )?").match(rest, at)
        while gap and (spot := self._spot(gap.start() if backwards else gap.end(), cued=True, backwards=backwards)):
            if spot.named is None and (not unknown or (spots and gap[0].strip() == "," and not self._more(spot))):
                break
            spots.append(spot)
            gap = re.search(rf"{_JOINT.pattern}$", rest[: spot.start]) if backwards else _JOINT.match(rest, spot.end)
        return spots[::-1] if backwards else spots

    def _more(self, spot: _Spot) -> bool:
        return bool(_JOINT.match(self._sheet.rest, spot.end))

    def _spot(self, at: int, *, cued: bool, backwards: bool = False) -> _Spot | None:
        """The best name that starts, or ends, at a position: long and exact beats short and misspelt."""
        words = self._run(at, backwards)
        spots = []
        for size in range(1, len(words) + 1):
            own = sorted(words[:size], key=lambda word: word.start())
            start, end = own[0].start(), own[-1].end()
            typed, texts = self._sheet.text[start:end], [word[0] for word in own]
            common = all(text in self._inventory.common_words or not self._tells(text) for text in texts)
            named = self._names.exact(typed)
            if named and size > 1 and common and self._names.spelt_as_listed(typed):
                common = bool(
                    self._inventory.feature_phrases.find(typed) or self._inventory.category_phrases.find(typed)
                )
            if not named and not common and size < 4 and all(map(self._tells, texts)):
                named = self._inexact(typed, texts, cued)
            beyond = words[size][0] if size < len(words) else ""
            if named and not (
                common
                and (self._tells(beyond) and beyond not in _QUALITIES)
                and cued
                and (self._in_ontology(_Spot(start, end, named)) or not backwards)
            ):
                if (
                    any(map(self._tells, texts))
                    or (cued and not beyond and typed not in CUES)
                    or (cued and beyond in CUES | {"but"} and typed not in CUES)
                ):
                    spots.append(_Spot(start, end, named, common))
        if spots:
            return max(spots, key=lambda s: len(squash(s.named.typed)) * (2 * s.named.certainty - 1) if s.named else 0)
        strange = []
        for word in words[:2] if cued else []:
            if (
                not self._tells(word[0])
                or word[0] in self._inventory.common_words
                or (strange and self._inventory.knows(word[0]))
            ):
                break
            strange.append(word)
        return _Spot(min(w.start() for w in strange), max(w.end() for w in strange), None) if strange else None

    def _inexact(self, typed: str, words: list[str], cued: bool) -> Named | None:
        if cued and (named := self._names.partial(typed)):
            return named
        if len(words) == 1 and self._inventory.knows(typed):
            return None
        named = self._names.misspelt(typed) if cued or not all(map(self._inventory.knows, words)) else None
        return named if named and (cued or named.certainty >= _WEAK_TYPO) else None

    def _run(self, at: int, backwards: bool) -> list[re.Match[str]]:
        """The unread words next to a position, nearest first, up to any punctuation that no name has."""
        rest = self._sheet.rest
        words = (
            list(TOKEN.finditer(rest, max(0, at - 120), at))[::-1]
            if backwards
            else list(TOKEN.finditer(rest, at, at + 120))
        )
        run, edge = [], at
        for word in words[: MAX_WORDS + 1]:
            gap = rest[word.end() : edge] if backwards else rest[edge : word.start()]
            if gap not in ((" ", ".", "-", "/", "_") if run else ("",)) or TAKEN in gap:
                break
            run.append(word)
            edge = word.start() if backwards else word.end()
        return run

    def _in_ontology(self, spot: _Spot) -> bool:
        return all(
            word in self._inventory.ontology_words for word in TOKEN.findall(self._sheet.text[spot.start : spot.end])
        )

    @staticmethod
    def _tells(word: str) -> bool:
        return bool(word) and word not in EMPTY and word not in CUES and not word.isdigit()
