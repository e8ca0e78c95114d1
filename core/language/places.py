"""Towns, states and countries in a text, and which lies within which. `benchmarks.gazetteer` makes places.json."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.text import fold

FILE = Path(__file__).with_name("places.json")
MAX_WORDS = 4
_WORD = re.compile(r"\w+")
_WITHIN = frozenset(["in", "near", "around", "outside"])
_ADDRESSING = frozenset(["email", "tell", "ask", "call", "text", "message", "send", "remind", "invite", "thank", "pay"])
_TOWARDS = _WITHIN | {"to", "from", "for", "at", "visit", "visiting"}


@dataclass(frozen=True)
class Place:
    """`within` names the regions around it, and around its namesakes of a like size."""

    name: str
    within: frozenset[str]

    def overlaps(self, other: "Place") -> bool:
        return self.name == other.name or self.name in other.within or other.name in self.within


class _Gazetteer:
    def __init__(self) -> None:
        data = json.loads(FILE.read_bytes())
        self.entries: dict[str, tuple[str, list[str], str]] = {}
        for size in ("regions", "cities", "towns", "villages"):
            for around, names in data[size].items():
                for name in names.split("|"):
                    self.entries.setdefault(_key(name), (name, [], size))[1].append(around)
        for alias, name in data["aliases"].items():
            self.entries[_key(alias)] = self.entries[_key(name)]
        self.first_words = frozenset(key.partition(" ")[0] for key in self.entries)
        self.everyday_words = frozenset(map(fold, data["everyday_words"].split("|")))
        self.state_codes: dict[str, str] = data["state_codes"]

    def place(self, key: str) -> Place:
        name, around, _ = self.entries[key]
        regions = [self.place(_key(region)) for region in around if region and _key(region) != key]
        return Place(name, frozenset(name for region in regions for name in (region.name, *region.within)))

    def is_meant(self, key: str, before: str, capitalised: bool) -> bool:
        """The smaller a place, the likelier that its name is a person's or a plain word, so the more signs it needs."""
        size, everyday = self.entries[key][2], key in self.everyday_words
        if size in ("regions", "cities"):
            is_object = before in _ADDRESSING and size == "cities"  # "Email Charlotte"
            return not is_object and (not everyday or (capitalised and bool(before)) or before in _WITHIN)
        if size == "towns":
            return before in _TOWARDS and (capitalised or not everyday)
        return before in _WITHIN and capitalised


_gazetteer = cache(_Gazetteer)


def places_in(text: str) -> frozenset[Place]:
    """The narrowest places that the text names: "Columbus, Ohio" is one place."""
    named = set(_mentions(text))
    return frozenset(place for place in named if not any(place.name in other.within for other in named))


def with_state_name(state: str) -> str:
    """A field that holds a US state's two letters, spelt out."""
    return _gazetteer().state_codes.get(state.strip().upper(), state)


def _mentions(text: str) -> Iterator[Place]:
    gazetteer, matches = _gazetteer(), list(_WORD.finditer(text))
    words, at = [fold(match[0]) for match in matches], 0
    while at < len(words):
        key = _name_at(words, at)
        end = at + max(len(key.split()), 1)
        comma = end < len(words) and text[matches[end - 1].end() : matches[end].start()] == ", "
        region = (gazetteer.state_codes.get(matches[end][0]) or _name_at(words, end)) if key and comma else ""
        if key and gazetteer.is_meant(key, words[at - 1] if at else "", matches[at][0][0].isupper()):
            yield _in_region(key, _key(region))
        at = end


def _in_region(key: str, region: str) -> Place:
    """The gazetteer has only the largest towns of each name. "Portland, Maine" is another one."""
    gazetteer = _gazetteer()
    place = gazetteer.place(key)
    if not region or gazetteer.entries[region][2] != "regions" or gazetteer.entries[key][2] == "regions":
        return place
    around = gazetteer.place(region)
    return place if place.overlaps(around) else Place(f"{place.name}, {around.name}", around.within | {around.name})


def _name_at(words: list[str], at: int) -> str:
    longest = MAX_WORDS if at < len(words) and words[at] in _gazetteer().first_words else 0
    names = (" ".join(words[at : at + size]) for size in range(longest, 0, -1))
    return next((name for name in names if name in _gazetteer().entries), "")


def _key(name: str) -> str:
    return " ".join(_WORD.findall(fold(name)))
