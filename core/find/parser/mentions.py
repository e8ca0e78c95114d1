"""Which tools a request names, and what for: to compare, to ask about, to find others like, or to rule out.

A name that is also a word (Continue, Fine, LLM) counts only where the words around it call for a name.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from core.find.inventory import Inventory
from core.find.names import TOKEN
from core.find.parser.sheet import Sheet
from core.find.parser.spotting import JOINT, Spot, Spotter, tells
from core.find.parser.wording import CUES, GLUE, NEGATOR, pattern, word_set
from core.find.types import Named, UnknownName

_ALTERNATIVE, _SIMILAR, _CHEAPER = pattern("alternative"), pattern("similar"), pattern("cheaper")
_INSTEAD = rf"{_ALTERNATIVE} (?:to|for|of)|{pattern('instead')}"
_WANTS_ANOTHER = re.compile(
    rf"\b(?:{_CHEAPER}|{pattern('cheap')}|{pattern('grumbles')}|{_ALTERNATIVE}|{pattern('another')})\b"
)
_ALTERNATIVES = re.compile(rf"\b(?:{_ALTERNATIVE}|else|others?|something|anything)\b")
_PRICED = re.compile(rf"\b(?:{_CHEAPER}|less|more|expensive|pricier|dearer|price|cost) $")
_CONTEXT = re.compile(rf"(?<!pay )(?<!paying )\b{pattern('leads_to_context')} $")
_CLAUSE_END = re.compile(r"[,;.!?()]| but ")
_QUALITIES, _FOLLOWERS = word_set("qualities"), word_set("followers")


@dataclass
class Mentions:
    """`than` are the tools that a price is set against."""

    compared: list[Named] = field(default_factory=list)
    asked_about: list[Named] = field(default_factory=list)
    references: list[Named] = field(default_factory=list)
    than: list[Named] = field(default_factory=list)
    excluded: list[Named] = field(default_factory=list)
    unknown: list[UnknownName] = field(default_factory=list)
    versus: bool = False
    alternative: bool = False


class MentionReader:
    def __init__(self, sheet: Sheet, inventory: Inventory) -> None:
        self._sheet, self._inventory = sheet, inventory
        self._spotter = Spotter(sheet, inventory)
        self._found = Mentions()

    def read(self) -> Mentions:
        self._read_references()
        self._read_exclusions()
        if not self._found.references:
            self._read_comparison()
        if not (self._found.references or self._found.versus):
            self._read_loose_comparison()
        self._read_than()
        self._read_uncued()
        return self._found

    def _read_references(self) -> None:
        sheet, found = self._sheet, self._found
        for cue in sheet.find(rf"(?P<instead>{_INSTEAD})|(?<!not ){_SIMILAR}"):
            if self._fill(found.references, self._spotter.after(cue.end()), cue):
                found.alternative |= bool(cue["instead"])
        for cue in sheet.find(rf"(?P<instead>{_ALTERNATIVE})|like|style|type|esque|ish"):
            if not (found.references or found.unknown):
                self._fill(found.references, self._spotter.before(cue.start(), unknown=bool(cue["instead"])), cue)
                found.alternative |= bool(cue["instead"])

    def _read_exclusions(self) -> None:
        """Longest cue first, as a name may start with a word that is otherwise glue."""
        for lead in (rf"(?: like| including| {GLUE})*", ""):
            for cue in self._sheet.find(rf"(?!cant afford|cant justify)(?:{NEGATOR}|but not){lead}"):
                self._rule_out(self._spotter.after(cue.end(), unknown=False), cue)
        for cue in self._sheet.find(pattern("tried_before")):
            self._set_aside(self._spotter.after(cue.end(), unknown=False), cue)
        for cue in self._sheet.find(pattern("refuses_after")):
            self._set_aside(self._spotter.before(cue.start(), unknown=False), cue)

    def _rule_out(self, spots: list[Spot], cue: re.Match[str]) -> None:
        self._fill(self._found.excluded, [spot for spot in spots if not spot.generic], cue)

    def _set_aside(self, spots: list[Spot], cue: re.Match[str]) -> None:
        """Tools that were tried are ruled out. Where nothing else says what is wanted, it is one like them."""
        rest = self._sheet.rest
        if not spots:
            return
        if self._found.references or self._inventory.describes(f"{rest[: spots[0].start]}, {rest[spots[-1].end :]}"):
            self._rule_out(spots, cue)
        else:
            self._fill(self._found.references, spots, cue)

    def _read_comparison(self) -> None:
        sheet, spotter = self._sheet, self._spotter
        spots: set[Spot] = set()
        cues = []
        asked = re.match(r"(?:is|are|why|which|does)\b", sheet.text)
        for cue in sheet.find(pattern("versus") + (r"|(?:\w+er|worse|(?:more|less) \w+) than" if asked else "")):
            before, after = spotter.before(cue.start()), spotter.after(cue.end())
            if (before or spots) and after:
                spots |= {*before, *after}
                cues.append(cue)
        for cue in sheet.find(pattern("compare")):
            if listed := spotter.after(cue.end()):
                joint = re.compile(r" (?:with|to)\b").match(sheet.rest, listed[-1].end)
                spots |= {*listed, *(spotter.after(joint.end()) if joint else ())}
                cues.append(cue)
        if len(spots) > 1 or any(spot.named and not spot.common for spot in spots):
            self._compare(sorted(spots, key=lambda spot: spot.start))
            for cue in cues:
                sheet.take(*cue.span())

    def _read_loose_comparison(self) -> None:
        """The cue need not touch the names: "how do X and Y differ"."""
        cues = list(self._sheet.find(pattern("weighs")))
        spots = self._spotter.with_neighbours(self._spotter.anywhere()) if cues else []
        spots = [spot for spot in spots if not spot.generic]
        if len(spots) > 1 and not all(spot.common for spot in spots) and not _ALTERNATIVES.search(self._sheet.rest):
            self._compare(spots)
            for cue in cues:
                self._sheet.take(*cue.span())

    def _read_than(self) -> None:
        sheet, found = self._sheet, self._found
        for cue in sheet.find(r"th[ae]n|(?:(?<=price )|(?<=cost ))(?:of|as)"):
            if _PRICED.search(sheet.text, 0, cue.start()):
                self._fill(found.than, self._spotter.after(cue.end()))
            elif cue[0] == "than":
                self._fill(found.references, self._spotter.after(cue.end(), unknown=False))

    def _read_uncued(self) -> None:
        """A name with no cue. "Cheaper X" and "X for Linux" ask for tools like X; "GUI for X" only mentions it."""
        sheet, found = self._sheet, self._found
        spots = self._spotter.anywhere() or self._lone_name()
        if any(not spot.common for spot in spots):
            spots = self._spotter.with_neighbours(spots)
        outside = [w[0] for w in TOKEN.finditer(sheet.rest) if not any(s.start <= w.start() < s.end for s in spots)]
        others = [word for word in outside if tells(word) and word not in _QUALITIES]
        listed = len(spots) > 1 and all(JOINT.fullmatch(sheet.text, a.end, b.start) for a, b in pairwise(spots))
        wants_another = _WANTS_ANOTHER.search(sheet.rest)
        if not listed or all(spot.generic for spot in spots):
            spots = [spot for spot in spots if not spot.common or not (others or spot.generic or len(spots) > 1)]
        if not (listed or wants_another) and 2 * sum(map(self._inventory.knows, others)) < len(others):
            spots = [spot for spot in spots if self._is_famous(spot)]  # "roast goose with plums"
        if not spots:
            return
        vacant = not (found.references or found.compared or found.unknown)
        described = self._inventory.describes(" ".join(others))
        choosing = re.search(r"\b(?:which|should (?:i|we))\b", sheet.text)
        alone = self._ends_phrase(spots[-1]) and self._starts_phrase(spots[0], described)
        if vacant and listed and len(spots) > 1 and (choosing or (alone and not wants_another)):
            self._compare(spots)
        elif vacant and not (wants_another or found.than or found.excluded) and self._is_asked_about(spots[0], outside):
            self._fill(found.asked_about, spots)
        else:
            for spot in spots:
                in_use = wants_another and not described and "work" not in sheet.text  # "We're on X; anything cheaper?"
                starts = in_use or self._starts_phrase(spot, described and not wants_another)
                ends = self._ends_phrase(spot) or (in_use and not _CONTEXT.search(sheet.text, 0, spot.start))
                if vacant and starts and ends:
                    self._fill(found.references, [spot])
                    continue
                # X is neither a tool for X nor another than X.
                if spot.named and (
                    wants_another or _CONTEXT.search(sheet.text, 0, spot.start) or self._is_denied(spot)
                ):
                    found.excluded.append(spot.named)
                sheet.take(spot.start, spot.end, keep=True)

    def _lone_name(self) -> list[Spot]:
        """Where constraints are all else that a request holds, part of a name will do: "cheaper bolt"."""
        words = [word for word in TOKEN.finditer(self._sheet.rest) if tells(word[0]) and word[0] not in _QUALITIES]
        constrained = not CUES.isdisjoint(TOKEN.findall(self._sheet.rest))
        return self._spotter.after(words[0].start(), unknown=False) if constrained and len(words) == 1 else []

    def _is_denied(self, spot: Spot) -> bool:
        """Whether its clause has a negation: "X never worked for us"."""
        text = self._sheet.text
        clause = _CLAUSE_END.split(text[: spot.start])[-1] + _CLAUSE_END.split(text[spot.end :])[0]
        return bool(re.search(rf"\b(?:{NEGATOR}|didnt|wasnt)\b", clause))

    def _is_asked_about(self, spot: Spot, outside: list[str]) -> bool:
        text = self._sheet.text
        if not any(tells(word) or word in CUES or word.isdigit() for word in outside):
            return not _CONTEXT.search(text, 0, spot.start) or bool(re.search(r"\b(?:about|on) $", text[: spot.start]))
        led_up = TOKEN.findall(text[: spot.start])
        plain = not any(map(tells, led_up)) and led_up[-1:] not in (["with"], ["in"]) and "there" not in led_up
        return plain and sum(map(tells, outside)) < 3 and bool(re.search(rf"\b{pattern('asks')}\b", text))

    def _starts_phrase(self, spot: Spot, described: bool) -> bool:
        """Where the other words describe no tool, any of them may stand before the name: "a poor man's X"."""
        previous = re.search(r"(\w+) $", self._sheet.rest[: spot.start])
        if not previous or previous[1] in _QUALITIES:
            return True
        return not (_CONTEXT.search(self._sheet.text, 0, spot.start) or (described and tells(previous[1])))

    def _ends_phrase(self, spot: Spot) -> bool:
        following = re.compile(r" (\w+)").match(self._sheet.rest, spot.end)
        return not following or following[1] in CUES | _FOLLOWERS or following[1].isdigit()

    def _is_famous(self, spot: Spot) -> bool:
        return spot.named is not None and (" " in spot.named.typed or self._inventory.names.fame[spot.named.id] > 1)

    def _compare(self, spots: list[Spot]) -> None:
        self._found.versus = True
        self._fill(self._found.compared, spots)

    def _fill(self, role: list[Named], spots: list[Spot], cue: re.Match[str] | None = None) -> bool:
        sheet = self._sheet
        for spot in spots:
            typed = sheet.text[spot.start : spot.end]
            if spot.named is None:
                self._found.unknown.append(
                    UnknownName(typed=typed, suggestions=self._inventory.names.suggestions(typed))
                )
            elif spot.named.id not in [named.id for named in role]:
                role.append(spot.named)
            # A name that only descriptions mention can still be searched for.
            sheet.take(spot.start, spot.end, keep=spot.named is None and self._inventory.knows(typed))
        if spots and cue:
            sheet.take(*cue.span())
        return bool(spots)
