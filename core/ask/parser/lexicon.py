"""Every phrase that can be understood: English, units, a collection's own names and values, and synonyms."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from core.ask import units
from core.ask.parser.tokens import phrase, spelt_out
from core.ask.query import Period
from core.ask.schema import Schema
from core.errors import InputError
from core.language.words import COURTESY_WORDS, REQUEST_WORDS, plural, singular
from core.text import STOP_WORDS, split_identifiers, stem

MAX_PHRASE = 12
Phrase = tuple[str, ...]
# Where a phrase can be read in several ways, the cheapest reading that makes a whole query wins.
SURE, LIKELY, POSSIBLE, PARTIAL, IDLE, NAMESAKE = 0, 1, 2, 3, 6, 14
PER_TYPE, PER_CAPTION = 10, -15


@dataclass(frozen=True, slots=True)
class Meaning:
    """`kind` is type, attribute, value, relation, number, period or unit, or a role from language.txt.

    An attribute is only its `words` until the rest of the question shows whose it is. A value that was named by a
    part of its text has that part in `words`.
    """

    kind: str
    type: str = ""
    attribute: str = ""
    values: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    number: float = 0
    unit: str = ""
    period: Period | None = None


@dataclass(frozen=True, slots=True)
class Sense:
    """One way to read a phrase. `canonical` is what a synonym stands for."""

    meanings: tuple[Meaning, ...]
    cost: int = SURE
    canonical: str = ""


def parse_synonyms(text: str, source: str) -> list[tuple[str, list[str]]]:
    entries = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line and not line.startswith("#"):
            name, _, rest = line.partition("=")
            others = [other.strip() for other in rest.split(",") if phrase(other)]
            if not (phrase(name) and others):
                raise InputError(f"{source}, line {number}: write it as `name = synonym, another synonym`.")
            entries.append((name.strip(), others))
    return entries


@cache
def language() -> dict[Phrase, list[str]]:
    roles = defaultdict(list)
    for role, phrases in parse_synonyms(units.vocabulary("language.txt"), "language.txt"):
        for text in phrases:
            roles[phrase(text)].append(role)
    for word in COURTESY_WORDS | REQUEST_WORDS:
        roles.setdefault((word,), ["filler"])
    return dict(roles)


def attribute_words(name: str) -> Phrase:
    """“Per rig” is one word, so that "oil rigs" doesn't name oil production per rig."""
    return tuple(
        word.replace("_", " ") for word in " ".join(map(singular, phrase(name))).replace("per ", "per_").split()
    )


def is_plain(word: str) -> bool:
    return word in STOP_WORDS or language().get((word,), ["adjective"]) != ["adjective"]


def _is_axis(key: Phrase) -> bool:
    """“Depth” is a place along a log, though its index curve may be described so."""
    return "axis" in language().get(key, ())


class Lexicon:
    def __init__(self, schema: Schema, own_synonyms: list[tuple[str, list[str]]]) -> None:
        self.schema = schema
        self.senses: dict[Phrase, list[Sense]] = defaultdict(list)
        self.stems: dict[str, list[Sense]] = defaultdict(list)
        self.in_names: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.attributes = [
            (type.name, name, frozenset(attribute_words(name)))
            for type in schema.types.values()
            for name in type.attributes
            if name != "label"
        ]
        self._nouns: dict[str, str] = {}
        self._add_english()
        self._add_structure()
        self._add_values()
        self._add_synonyms(parse_synonyms(units.vocabulary("synonyms.txt"), "synonyms.txt"), own=False)
        self._add_synonyms(own_synonyms, own=True)
        for key, senses in self.senses.items():  # "Log" is a curve, and not half of "log date".
            if any(sense.meanings[0].kind == "type" for sense in senses):
                self.stems.pop(stem(" ".join(key)), None)
                senses[:] = [s for s in senses if s.canonical or s.meanings[0].kind != "attribute" or s.cost < POSSIBLE]
        self.starts = {key[:length] for key in self.senses for length in range(1, len(key) + 1)}
        self._words = {word for key in self.senses for word in key if word.isalpha()} | set(self.in_names)
        nouns = (key[-1] for key, senses in self.senses.items() if senses[0].meanings[-1].kind in ("type", "attribute"))
        self.words = sorted(self._words | {plural(noun) for noun in nouns if noun.isalpha()})
        named = (sense.meanings[0] for senses in self.senses.values() for sense in senses)
        self.names = sorted({value for meaning in named for value in meaning.values})

    def knows(self, word: str) -> bool:
        return word in self._words

    def noun(self, name: str) -> str:
        """What people call a type or a series: its first synonym."""
        return self._nouns.get(name) or (name.replace("_", " ") if name in self.schema.types else name)

    def _add(self, key: Phrase, meaning: Meaning, cost: int) -> None:
        if key and len(key) <= MAX_PHRASE and (sense := Sense((meaning,), cost)) not in self.senses[key]:
            self.senses[key].append(sense)

    def _add_english(self) -> None:
        for key, roles in language().items():
            for role in roles:
                self._add(
                    key, Meaning(role), IDLE if role == "filler" else LIKELY * (role != "gaps" and len(roles) > 1)
                )
        for spelling, readings in units.spellings().items():
            if len(spelling) > 1 and phrase(spelling) not in language() and not spelling[0].isdigit():
                self._add(phrase(spelling), Meaning("unit", unit=readings[0].symbol), SURE)

    def _add_structure(self) -> None:
        for type in self.schema.types.values():
            self._add(phrase(type.name), Meaning("type", type.name), SURE)
            for relation in {relation for some in type.joins.values() for relation in some}:
                words, meaning = phrase(relation), Meaning("relation", attribute=relation)
                if words[:1] != ("has",) and singular("".join(words)) not in ("list", "measure"):
                    self._add(words, meaning, SURE)
                    self._add_stem(next((w for w in words if w not in STOP_WORDS), ""), meaning)
        for _, name, _ in self.attributes:
            words = attribute_words(name)
            if name != "name":
                self._add(tuple(map(singular, phrase(name))), Meaning("attribute", words=words), LIKELY)
            if (key := (name, "of")) in language() and name in (
                "amount",
                "quantity",
            ):  # The column, before the English.
                self.senses[key] = [
                    Sense((Meaning("attribute", words=words),)),
                    Sense((Meaning(language()[key][0]),), IDLE),
                ]
            for word in words:
                if not is_plain(word) and not word.isdigit():
                    self._add(phrase(word), Meaning("attribute", words=(word,)), POSSIBLE)
                    self._add_stem(word, Meaning("attribute", words=(word,)))

    def _add_stem(self, word: str, meaning: Meaning) -> None:
        if word and (sense := Sense((meaning,), POSSIBLE)) not in self.stems[stem(word)]:
            self.stems[stem(word)].append(sense)

    def _add_values(self) -> None:
        spelt: dict[tuple[Phrase, str, str], dict[str, None]] = defaultdict(dict)
        for key, type, name, value in self._spellings():
            spelt[key, type, name][value] = None
        labelled = set()
        # Niobrara is one of seven regions before it is one of hundreds of counties.
        for key, type, name in sorted(spelt, key=lambda entry: len(self.schema.types[entry[1]].ids)):
            repeats = key in labelled if name == "label" else (key, type, "label") in spelt
            cost = NAMESAKE if repeats else LIKELY if name == "label" else POSSIBLE
            self._add(key, Meaning("value", type, name, tuple(spelt[key, type, name])), cost)
            labelled |= {key} if name == "label" else set()

    def _spellings(self) -> Iterator[tuple[Phrase, str, str, str]]:
        for type in self.schema.types.values():
            for name, attribute in type.attributes.items():
                for value in attribute.values.values() if attribute.kind == "text" else ():
                    key = phrase(value)
                    # "Permian 2020-03" is a name and a month, not one name.
                    if len(key) > 2 and key[0].isalpha() and len(key[-2]) == 4 and "".join(key[-2:]).isdigit():
                        continue
                    if type.axes and name == "description" and _is_axis(key):
                        continue
                    yield key, type.name, name, value
                    yield phrase(split_identifiers(value)), type.name, name, value
                    if value.isdigit() and len(value) > 6:
                        yield (value.lstrip("0"),), type.name, name, value
                    if len(key) > 1 and not (type.axes and name != "description"):
                        for word in (*key, *spelt_out(key).split()):
                            if word.isalpha():
                                self.in_names[word].add((type.name, name))
        for entity in self.schema.entities.values():
            for alias in entity.aliases:
                yield phrase(alias), entity.type, "label", self.schema.name(entity.id)
            if entity.axis and isinstance(described := entity.attributes.get("description"), str):
                key = phrase(described.partition(",")[0])
                if not _is_axis(key):
                    yield key, entity.type, "label", entity.label

    def _add_synonyms(self, entries: list[tuple[str, list[str]]], *, own: bool) -> None:
        """A user's phrase replaces what Planscope's own list says it means, and comes before its English."""
        found = [(name, others, self._read(name)) for name, others in entries]
        for key in (phrase(other) for _, others, senses in found if own and senses for other in others):
            kept = (sense for sense in self.senses[key] if not sense.canonical)
            self.senses[key] = [replace(s, cost=max(s.cost, PARTIAL * (key in language()))) for s in kept]
        for name, others, senses in found:
            if senses:
                self._nouns.setdefault(name, others[0])
            for key in map(phrase, others):
                cost = POSSIBLE if key in language() and not own else SURE
                self.senses[key] += [Sense(meanings, cost, name) for meanings in senses]
        self.senses = defaultdict(list, {key: senses for key, senses in self.senses.items() if senses})

    def _read(self, name: str) -> list[tuple[Meaning, ...]]:
        """What the left side of a synonym stands for here: nothing, if the collection lacks a part of it."""
        attribute, _, text = name.rpartition(": ")
        words, parts = phrase(text), []
        while words:
            for length in range(len(words), 0, -1):
                known = self.senses.get(words[:length]) or self.senses.get(tuple(map(singular, words[:length]))) or []
                senses = [
                    s for s in known if not s.canonical and s.meanings[0].kind not in ("unit", "unit_of", "filler")
                ]
                senses = [s for s in senses if s.meanings[0].attribute == attribute or not attribute]
                if senses:
                    parts.append([s.meanings[0] for s in senses if s.cost == min(s.cost for s in senses)])
                    words = words[length:]
                    break
            else:
                return []
        return list(itertools.product(*parts))
