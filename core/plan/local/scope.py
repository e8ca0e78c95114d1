"""The places, years, products and actions that a text is tied to, and where a workflow's clash with a request's."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from core.language.lists import listed
from core.language.places import Place, places_in
from core.plan.local.english import OPPOSITES, VERB_STEMS, VERBS, Action
from core.text import STOP_WORDS, fold, stem

_YEAR = re.compile(r"(?<![\d$.,/-])(?:19|20)\d\d(?![\d/-]|[.,]\d)")
_PROPER = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]{2,}")
_PRODUCT = re.compile(r"(?:(?<=[a-z,] )[A-Z][a-z]|\b[A-Z][a-z]+[A-Z])[A-Za-z]+")
_QUALIFIED = re.compile(r"(?<=[a-z,] )([A-Z][a-z]+[A-Za-z]+) ([a-z]{3,})")
_WORD = re.compile(r"[a-z0-9]+")
PARTICLES = frozenset(["on", "off", "up", "down", "in", "out"])
_NOT_BEFORE_A_VERB = frozenset(["a", "an", "the", "my", "our", "this", "that", "their", "of", "for", "in", "is", "are"])
_ARTICLES = frozenset(["a", "an", "the", "my", "our", "new"])


@dataclass(frozen=True)
class Scope:
    """`qualified` pairs a proper name with the stem of the noun after it, as in "Stripe invoices".

    `sources` and `targets` are the words that things go from and to. `actions` are the verbs, and `words` all words.
    """

    places: frozenset[Place]
    years: frozenset[str]
    qualified: frozenset[tuple[str, str]]
    sources: frozenset[str]
    targets: frozenset[str]
    actions: dict[Action, str]
    words: frozenset[str]

    @classmethod
    def of(cls, text: str) -> "Scope":
        words, places = _WORD.findall(fold(text)), places_in(text)
        nouns = [word for word in words if word not in _ARTICLES]
        around = list(zip(["", *nouns], nouns, [*nouns[1:], ""], strict=False))
        sources = frozenset(
            word for before, word, after in around if before == "from" or (after == "to" and not before)
        )
        targets = frozenset(word for before, word, _ in around if before in ("to", "into", "onto"))
        years = frozenset(_YEAR.findall(text))
        return cls(places, years, qualified_names(text), sources, targets, _actions(words), frozenset(words))

    @property
    def place_words(self) -> frozenset[str]:
        return _words_of(self.places)

    def within(self, wider: "Scope") -> "Scope":
        """The place and year that this text leaves open, the wider one settles."""
        return replace(self, places=self.places or wider.places, years=self.years or wider.years)


def proper_names(text: str) -> frozenset[str]:
    """Capitalised words that don't open a sentence, in lower case."""
    return frozenset(map(fold, _PROPER.findall(text)))


def product_names(text: str) -> dict[str, str]:
    """The proper names that are neither places nor initials, as they are written, by their lower case."""
    names = {fold(name): name for name in _PRODUCT.findall(text) if stem(name.lower()) not in VERB_STEMS}
    for word in _words_of(places_in(text)) if names else ():
        names.pop(word, None)
    return {key: name for key, name in names.items() if key not in STOP_WORDS and not re.search(rf"\b{key}\b", text)}


def qualified_names(text: str) -> frozenset[tuple[str, str]]:
    pairs = [(name, noun) for name, noun in _QUALIFIED.findall(text) if noun not in STOP_WORDS]
    return frozenset((name, stem(noun)) for name, noun in pairs if fold(name) in product_names(text))


def _words_of(places: Iterable[Place]) -> frozenset[str]:
    return frozenset(word for place in places for word in _WORD.findall(fold(place.name)))


def _actions(words: list[str]) -> dict[Action, str]:
    """The words that may be verbs, alone or with the particle that follows: "turn the fan off" has "turn_off"."""
    found: dict[Action, str] = {}
    for at, word in enumerate(words):
        if at and words[at - 1] in _NOT_BEFORE_A_VERB:
            continue
        phrasal = next((f"{word}_{other}" for other in words[at + 1 : at + 5] if other in PARTICLES), word)
        for verb in dict.fromkeys([word, phrasal]):
            found.update(dict.fromkeys(OPPOSITES.get(verb, ()), verb))
        if word.startswith(("un", "de")) and word[2:] in VERBS:
            found[word[2:], True] = word
        elif word in VERBS:
            found[word, False] = word
    return found


def same_place(workflow: Scope, request: Scope) -> bool:
    return any(own.overlaps(asked) for own in workflow.places for asked in request.places)


def place_or_year_clash(workflow: Scope, request: Scope) -> str | None:
    if workflow.places and request.places and not same_place(workflow, request):
        return _is_for((place.name for place in workflow.places), (place.name for place in request.places))
    if workflow.years and request.years and not workflow.years & request.years:
        return _is_for(workflow.years, request.years)
    return None


def product_clash(workflow: Scope, own: dict[str, str], request: Scope, others: dict[str, str]) -> str | None:
    """`own` are the products in the workflow's title. `others` are those of the catalogue that it never mentions."""
    absent, asked = own.keys() - request.words, others.keys() & request.words
    if absent and asked:
        return _is_for((own[key] for key in absent), (others[key] for key in asked))
    for name, noun in sorted(workflow.qualified):
        if fold(name) in absent and (rivals := [other for other, same in request.qualified if same == noun]):
            return _is_for([name], rivals)
    for key in sorted(own.keys() & ((workflow.sources & request.targets) | (workflow.targets & request.sources))):
        if (key in workflow.sources) != (key in workflow.targets):
            ways = ("from", "to") if key in workflow.sources else ("to", "from")
            return f"It goes {ways[0]} {own[key]}, and the request goes {ways[1]} it."
    return None


def action_clash(workflow: Scope, described: Collection[str], request: Scope) -> str | None:
    """`described` has the stems of the workflow's description, which may say that it does both."""
    for (pair, side), own in workflow.actions.items():
        asked = request.actions.get((pair, not side))
        if asked and (pair, not side) not in workflow.actions and (pair, side) not in request.actions:
            undoes_it = own.endswith(asked)  # The description of "unlock" is bound to speak of locks.
            if undoes_it or stem(asked) not in described:
                return f"It would {own}, and the request is to {asked}.".replace("_", " ")
    return None


def _is_for(own: Iterable[str], asked: Iterable[str]) -> str:
    return f"It is for {listed(sorted(own))}, and the request is for {listed(sorted(asked))}."
