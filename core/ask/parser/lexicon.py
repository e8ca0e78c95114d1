"""Every phrase that is known by its spelling: English, units, a collection's names and values, and synonyms."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from core.ask import units
from core.ask.parser.english import Phrase, entries, is_a, is_glue, language, name_words, needed_words, root
from core.ask.parser.senses import Meaning, Sense, Trust
from core.ask.parser.tokens import phrase, spelt_out
from core.ask.query import Operand
from core.ask.schema import Attribute, EntityType, Schema
from core.language import spelling
from core.language.words import plural, singular
from core.text import split_identifiers, stem

MAX_PHRASE = 12
_ROWS = ("row", "record", "entry", "observation")
_PEOPLE = ("person", "individual", "anyone", "anybody", "someone")
_MEASURED = {"mass": "mass", "time": "duration", "area": "area"}
_TAKINGS = ("revenue", "sale", "turnover", "spend", "spent", "spending", "value")


class Lexicon:
    def __init__(self, schema: Schema, own_synonyms: list[tuple[str, list[str]]]) -> None:
        self.schema = schema
        self.in_names: dict[str, set[tuple[str, str]]] = defaultdict(set)
        """The text columns that hold each word within a longer value."""
        self._exact: dict[Phrase, list[Sense]] = defaultdict(list)
        self._by_root: dict[Phrase, list[tuple[Phrase, Meaning]]] = defaultdict(list)
        self._nouns: dict[str, str] = {}
        self._add_english()
        for type in schema.types.values():
            self._add_names(type)
            self._add_units(type)
            self._add_row_words(type)
            self._add_values(type)
        self._add_synonyms(entries("synonyms.txt"), "sure")
        self._add_synonyms(entries("near_synonyms.txt"), "guess")
        self._add_synonyms(own_synonyms, "sure", own=True)
        senses = [(key, sense) for key, some in self._exact.items() for sense in some]
        self.values = {value: s for _, s in senses if s.kind == "value" for value in s.meanings[-1].values}
        words = {word for key, s in senses if s.kind != "value" or s.canonical for word in key}
        named = {word for some in self._by_root.values() for key, _ in some for word in key}
        nouns = named | {key[-1] for key, sense in senses if sense.kind == "type"}
        self.words = sorted(word for word in words | named | set(map(plural, nouns)) if word.isalpha())
        """What a typo may be corrected to. Values are not among them: a near name is only offered."""
        self._known = {*self.words, *self.in_names, *(word for key in self._exact for word in key)}

    @cached_property
    def value_spellings(self) -> dict[str, str]:
        return {value: " ".join(phrase(value)) for value in self.values}

    def knows(self, word: str) -> bool:
        return word in self._known or singular(word) in self._known or (root(word),) in self._by_root

    def noun(self, name: str) -> str:
        """What people call a type or a series: its first synonym."""
        return self._nouns.get(name) or (name.replace("_", " ") if name in self.schema.types else name)

    def senses(self, typed: Phrase) -> list[Sense]:
        bare = tuple(map(singular, typed))
        found = list(self._exact.get(typed, ()))
        found += [s for s in self._exact.get(bare, ()) if bare != typed and s.meanings[-1].type]
        for name, meaning in self._by_root.get(tuple(map(root, typed)), ()):
            modifier = len(name) == 1 and meaning.kind == "column" and _last_word(meaning.attribute) != name[0]
            if modifier and bare != typed and typed[0] not in meaning.attribute:
                continue  # "Units" are not the unit price.
            if name == bare:  # "Orders" are told apart by an order id before they are by an order date.
                dated = bare != typed and name_words(meaning.attribute)[len(name) :] == ("date",)
                found.append(Sense((meaning,), 2.5 * dated))
            elif typed not in language() or {*language()[typed]} <= {"link", "recorded"}:
                inflected = typed[-1].endswith(("ed", "ing")) and stem(typed[-1]) == stem(name[-1])
                found.append(Sense((meaning,), 0.5, "sure" if inflected else "guess"))
        return _whole_names_first(list(dict.fromkeys(found)))

    def abbreviated(self, word: str) -> list[Sense]:
        """The columns that have the start of this word in their names, as `perf_rating` has of "performance"."""
        starts = [word[:end] for end in range(3, min(len(word) - 1, 6)) if spelling.is_rare(word[:end])]
        found = (own for start in starts for name, own in self._by_root.get((root(start),), ()) if name == (start,))
        return [Sense((meaning,), 1, "guess") for meaning in found if meaning.kind == "column"]

    def columns(self, type: EntityType) -> Iterator[tuple[str, Meaning]]:
        """Each column's name and meaning. The one that rows are called by stands for the label."""
        for name in type.attributes:
            if name != "label":
                yield name, Meaning("column", type.name, "label" if type.label_from == (name,) else name)

    def _add(self, key: Phrase, meaning: Meaning, cost: float = 0, trust: Trust = "sure") -> None:
        if 0 < len(key) <= MAX_PHRASE and (sense := Sense((meaning,), cost, trust)) not in self._exact[key]:
            self._exact[key].append(sense)

    def _add_name(self, words: Phrase, meaning: Meaning) -> None:
        if (words, meaning) not in (known := self._by_root[tuple(map(root, words))]):
            known.append((words, meaning))

    def _add_english(self) -> None:
        for key, roles in language().items():
            for role in roles:
                verb = role in ("link", "recorded")
                cost = 4 if verb else 2 * (role in ("glue", "above", "false") and role != roles[0])
                self._add(key, Meaning(role), cost, "guess" if verb else "sure")
        for spelt, readings in units.spellings().items():
            if len(spelt) > 1 and phrase(spelt) not in language() and not spelt[0].isdigit():
                self._add(phrase(spelt), Meaning("unit", unit=readings[0].symbol), 1)

    def _add_names(self, type: EntityType) -> None:
        own = name_words(type.name)
        for words in (own, tuple(map(singular, phrase(type.name))), ("".join(own),)):
            self._add_name(words, Meaning("type", type.name))
        if len(own) > 1 and type.is_table and own[-1] not in self.schema.types:
            self._add(
                own[-1:], Meaning("type", type.name), 1 + 2 * any(name_words(n) == own[-1:] for n in type.attributes)
            )
        for name, meaning in self.columns(type):
            words, needed = name_words(name), needed_words(name)
            target = name_words(type.attributes[name].refers_to)
            if words == target:  # "Department" is the table that the column refers to.
                continue
            for spelt in (tuple(map(singular, phrase(name))), ("".join(phrase(name)),)):
                self._add_name(spelt, replace(meaning, words=words))
            for short in (word for word in phrase(name) if name_words(word) != (singular(word),) and len(word) > 2):
                self._add_name((short,), replace(meaning, words=name_words(short)))
            for start, end in itertools.combinations(range(len(words) + 1), 2):
                part = words[start:end]
                telling = needed & {*part} and not (is_glue(part[-1]) or is_glue(part[0]))
                if part == words or (telling and part not in (target, own) and words[-1:] != ("id",) * bool(target)):
                    self._add_name(part, replace(meaning, words=part))
        for join in (hop.join for hop in self.schema.hops[type.name] if hop.forward):
            words = tuple(word for word in name_words(join.relation) if word != "id" and not is_glue(word))
            # A key that is named after its table, and the edges that readers make, say no more than the types do.
            if words and words != name_words(join.target.name) and not type.domain:
                self._add_name(words, Meaning("relation", type.name, join.relation))

    def _add_units(self, type: EntityType) -> None:
        """A column in kilograms may be called by its unit ("how many kilos") or by what that measures ("weight")."""
        for name, meaning in self.columns(type) if type.is_table else ():
            attribute, words = type.attributes[name], phrase(name)
            if attribute.kind != "number" or not (unit := units.of_column(attribute.unit, words)):
                continue
            meaning = replace(meaning, words=name_words(name))
            for spelt, readings in units.spellings().items():
                if len(spelt) > 1 and readings[0] == unit and phrase(spelt) not in language():
                    self._add(phrase(spelt), meaning, 2.5)
            if unit.dimension in _MEASURED:
                self._add((_MEASURED[unit.dimension],), meaning, 1.5)

    def _add_row_words(self, type: EntityType) -> None:
        """Any table has rows. One about people has people, and one with a price and a quantity has takings."""
        rows = Meaning("type", type.name)
        for word in _ROWS if not type.axes else ():
            self._add((word,), rows, 1)
        if any(is_a("personal", name) for name in (type.name, *(n for n in type.attributes if "_id" not in n))):
            for word in (word for word in _PEOPLE if (word,) not in map(name_words, type.attributes)):
                self._add((word,), rows, 1, "guess")
            for word in ("everyone", "everybody"):
                self._exact[word,].append(Sense((Meaning("all"), rows), 1, "guess"))
        quantity = next((name for name in type.attributes if name_words(name)[:1] == ("quantity",)), "")
        if not quantity or type.attributes[quantity].kind != "number":
            return
        owners = [type, *(hop.end for hop in self.schema.hops[type.name] if hop.join.by_key and hop.forward)]
        prices = [(t, n) for t in owners for n, a in t.attributes.items() if "price" in name_words(n)[-1:]]
        for owner, price in prices[:1]:
            times = Operand(op="times", attribute=price, of="" if owner is type else owner.name)
            for word in _TAKINGS:
                self._add((word,), Meaning("column", type.name, quantity, operands=(times,)), 3, "guess")

    def _add_values(self, type: EntityType) -> None:
        spelt: dict[tuple[Phrase, str], dict[str, None]] = defaultdict(dict)
        for name, attribute in type.attributes.items():
            for value in attribute.values.values() if _has_sayable_values(type, attribute) else ():
                for key in _spellings(value, type):
                    spelt[key, name][value] = None
                if 1 < len(key := phrase(value)) <= MAX_PHRASE and not (
                    type.axes or (attribute.is_code and attribute.name != "label")
                ):
                    for word in filter(str.isalpha, (*key, *spelt_out(key).split())):
                        self.in_names[word].add((type.name, name))
        for entity in type.members:
            for alias in entity.aliases:
                spelt[phrase(alias), "label"][self.schema.name(entity.id)] = None
            for described in entity.texts(type.traits.description):
                if (key := phrase(described.partition(",")[0])) not in language():
                    spelt[key, "label"][entity.label] = None
        for (key, name), values in spelt.items():
            if name == "label" or ((key, "label") not in spelt and name != type.traits.description):
                # Niobrara is one of seven regions before it is one of hundreds of counties.
                cost = 0.5 * (name != "label") + 3.1 * (bool(type.domain) and type.owned and not type.axes)
                self._add(key, Meaning("value", type.name, name, tuple(values)), cost)

    def _add_synonyms(self, lines: list[tuple[str, list[str]]], trust: Trust, *, own: bool = False) -> None:
        """A user's phrase replaces what Planscope's lists say it means, and comes before its English."""
        found = [(name, others, self._read(name)) for name, others in lines]
        if trust == "guess":  # "Spend" may mean a column of sales, but not the Sales department.
            found = [(name, others, [m for m in some if m[-1].kind != "value"]) for name, others, some in found]
        for key in (phrase(other) for _, others, senses in found if own and senses for other in others):
            self._exact[key] = [replace(s, cost=s.cost + 3) for s in self._exact[key] if not s.canonical]
        for name, others, senses in found:
            if senses and trust == "sure" and any(m.type and self.schema.types[m.type].domain for m in senses[0]):
                self._nouns.setdefault(name, others[0])
            for key in map(phrase, others):
                cost = 0 if own else 1 if trust == "guess" or key in language() else 0.25
                self._exact[key] += [Sense(meanings, cost, trust, name) for meanings in senses]

    def _can_be_renamed(self, meaning: Meaning) -> bool:
        """What is said of a price or a quantity is not said of a text that has the word in its name."""
        if meaning.kind != "column" or meaning.words == name_words(meaning.attribute):
            return True
        attribute = self.schema.types[meaning.type].attributes[meaning.attribute]
        return attribute.kind != "text" and not attribute.is_code

    def _read(self, name: str) -> list[tuple[Meaning, ...]]:
        """What the left side of a synonym stands for here: nothing, if the collection lacks a part of it."""
        attribute, _, text = name.rpartition(": ")
        words, parts = phrase(text), []
        while words:
            for length in range(len(words), 0, -1):
                senses = [s for s in self.senses(words[:length]) if not s.canonical and s.trust == "sure"]
                meanings = [s.meanings[0] for s in senses if s.kind not in ("unit", "glue")]
                meanings = [m for m in meanings if attribute in ("", m.attribute) and self._can_be_renamed(m)]
                last = length == len(words)
                for kinds in (("type",), ("value", "column")) if last else ():
                    if named := [meaning for meaning in meanings if meaning.kind in kinds]:
                        meanings = named
                        break
                else:  # Alone, English stands only for a superlative: "highest = deepest".
                    roles = [m for m in meanings if not m.type and (not last or m.kind in _ALONE)]
                    meanings = roles or ([] if last else meanings)
                if meanings:
                    parts.append(meanings)
                    words = words[length:]
                    break
            else:
                return []
        return list(itertools.product(*parts))


def _whole_names_first(senses: list[Sense]) -> list[Sense]:
    """“Sites” is a table before it is half of `site_type`, and Acme a customer before it is an order's addressee."""

    def is_loose(sense: Sense) -> bool:
        meaning = sense.meanings[0]
        part = (
            meaning.kind == "column"
            and meaning.attribute != "label"
            and needed_words(meaning.attribute) - {*meaning.words}
        )
        named = (
            meaning.kind == "column"
            and not sense.canonical
            and not sense.cost
            and meaning.words != name_words(meaning.attribute)
        )
        return (
            not sense.canonical
            and meaning.kind in ("column", "relation")
            and bool(part or sense.trust == "guess" or (named and tabled))
        )

    tabled = any(
        sense.kind == "type" and (sense.cost < 0.5 or sense.canonical) and len(sense.meanings) == 1 for sense in senses
    )
    whole = {s.kind for s in senses if not is_loose(s) and s.trust == "sure" and s.meanings[-1].type}
    labels = {s.meanings[0].type for s in senses if s.kind == "value" and s.meanings[0].attribute == "label"}
    kept = []
    for sense in senses:
        meaning = sense.meanings[0]
        copied = (
            meaning.kind == "value"
            and meaning.attribute != "label"
            and labels - {meaning.type}
            and len(meaning.values[0]) > 3
        )
        if not (tabled and is_loose(sense)):
            kept.append(replace(sense, cost=sense.cost + (3.6 if copied else 2.5 * bool(whole and is_loose(sense)))))
    return kept


_ALONE = ("max", "min", "more", "fewer", "commonest", "id", "axis")


def _last_word(name: str) -> str:
    """Of those that a question must say: "rig" in `rig_count`, and "price" in `unit_price`."""
    return [word for word in name_words(name) if word in needed_words(name)][-1]


def _has_sayable_values(type: EntityType, attribute: Attribute) -> bool:
    if attribute.name == "label":
        return not type.numbered
    return attribute.kind == "text" and not attribute.is_flag and type.label_from != (attribute.name,)


def _spellings(value: str, type: EntityType) -> Iterator[Phrase]:
    key = phrase(value)
    if value.isdigit() and (len(value) < 5 or (type.is_table and value[0] != "0")):
        return  # It is read as a number, and looked up once the question says of what: "order 17".
    if len(key) > 2 and key[0].isalpha() and len(key[-2]) == 4 and "".join(key[-2:]).isdigit() and type.domain:
        return  # "Permian 2020-03" is a name and a month, not one name.
    yield key
    yield phrase(split_identifiers(value))
    if value.isdigit() and len(value) > 6:
        yield (value.lstrip("0"),)
    elif value.isalpha() and not type.domain:
        yield tuple(map(singular, key))
