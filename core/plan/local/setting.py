"""The place, year and names that a text is tied to, and whether a workflow's conflict with a request's."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from core.language.lists import listed
from core.text import STOP_WORDS, fold, stem

_PLACES = tomllib.loads(files("core.plan.local").joinpath("places.toml").read_text(encoding="utf-8"))
_WITHIN = {fold(place): fold(region) for region, own in _PLACES.items() for place in own.split(", ") if place}
_NAMES = {fold(name): name for region, own in _PLACES.items() for name in (region, *own.split(", ")) if name}
_PLACE_WORDS = {word for name in _NAMES for word in name.split()}
_WORD = re.compile(r"\w+")
_YEAR = re.compile(r"(?<![\d$.,/-])(?:19|20)\d\d(?![\d/-]|[.,]\d)")
_PROPER = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]{2,}")
_QUALIFIED = re.compile(r"(?<=[a-z,] )([A-Z][a-z]+[A-Za-z]+) ([a-z]{3,})")


@dataclass(frozen=True)
class Setting:
    """`names` pairs a proper name with the stem of the word that it qualifies, as in "Stripe invoices"."""

    places: frozenset[str]
    years: frozenset[str]
    names: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, text: str) -> "Setting":
        words, places, at = _WORD.findall(fold(text)), set(), 0
        while at < len(words):
            sizes = (3, 2, 1) if words[at] in _PLACE_WORDS else ()
            if size := next((n for n in sizes if " ".join(words[at : at + n]) in _NAMES), 0):
                places.add(" ".join(words[at : at + size]))
            at += size or 1
        return cls(frozenset(places), frozenset(_YEAR.findall(text)), qualified(text))

    def within(self, wider: "Setting") -> "Setting":
        """What this text leaves open, the wider one settles."""
        return Setting(self.places or wider.places, self.years or wider.years, self.names)


def qualified(text: str) -> frozenset[tuple[str, str]]:
    pairs = ((name, thing) for name, thing in _QUALIFIED.findall(text) if fold(name) not in _PLACE_WORDS)
    return frozenset((name, stem(thing)) for name, thing in pairs if thing not in STOP_WORDS)


def proper_names(text: str) -> frozenset[str]:
    """Capitalised words that don't open a sentence."""
    return frozenset(map(fold, _PROPER.findall(text)))


def agrees(workflow: Setting, request: Setting) -> bool:
    """Whether the request names the workflow's place, one within it, or the one around it."""
    # A workflow for a city also names its state, yet is of no use in the state's other cities.
    own = workflow.places - {_WITHIN.get(place) for place in workflow.places}
    asked = request.places - {_WITHIN.get(place) for place in request.places}
    return any(a == b or _WITHIN.get(a) == b or _WITHIN.get(b) == a for a in own for b in asked)


def conflict(workflow: Setting, request: Setting) -> str | None:
    """A sentence that names the conflict, if there is one."""
    if workflow.places and request.places and not agrees(workflow, request):
        return f"It is for {_named(workflow.places)}, and the request is for {_named(request.places)}."
    if workflow.years and request.years and not workflow.years & request.years:
        return f"It is for {_named(workflow.years)}, and the request is for {_named(request.years)}."
    for name, thing in sorted(workflow.names):
        others = sorted(other for other, same in request.names if same == thing)
        if others and not any(fold(other) == fold(name) for other, _ in request.names):
            return f"It is for {name}, and the request is for {others[0]}."
    return None


def _named(names: frozenset[str]) -> str:
    return listed(_NAMES.get(name, name) for name in sorted(names))
