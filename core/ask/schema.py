"""What a collection can be asked about: its types, their attributes and values, and how they are joined."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from core.ask.parser.tokens import phrase, spelt_out
from core.ask.units import convert, is_rate
from core.records.graph import Entity, moment, value_key
from core.store.graph import Edge


@dataclass
class Attribute:
    """`values` maps each text's keyword to its spelling. With `mixed`, some entities are not in the usual `unit`."""

    name: str
    kind: Literal["text", "number", "date"]
    values: dict[str, str]
    unit: str | None = None
    mixed: bool = False
    many: bool = False

    @property
    def grain(self) -> Literal["month", "day"]:
        return "month" if all(text[7:] in ("", "-01") for text in self.values.values()) else "day"

    @property
    def is_flag(self) -> bool:
        return bool(self.values) and self.values.keys() <= {"yes", "no", "true", "false", "y", "n"}

    def flag_values(self, *, yes: bool) -> tuple[str, ...]:
        found = tuple(text for key, text in self.values.items() if (key[0] in "yt") == yes)
        return found or ("yes" if yes else "no",)

    def holding(self, words: tuple[str, ...]) -> list[str]:
        """The values that hold these words in a row, in full or in short."""
        wanted = f" {spelt_out(words)} "
        return [text for text, spelt in self._spelt_out if wanted in spelt]

    @cached_property
    def _spelt_out(self) -> list[tuple[str, str]]:
        return [(text, f" {spelt_out(phrase(key))} ") for key, text in self.values.items()]


@dataclass
class EntityType:
    name: str
    domain: str
    ids: list[str]
    attributes: dict[str, Attribute]
    axes: set[str]
    joins: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The relations to each other type."""
    owned: bool = False
    """Whether edges lead to it, as they do from a well to its files."""

    @property
    def dates(self) -> list[str]:
        return [name for name, attribute in self.attributes.items() if attribute.kind == "date"]

    def is_level(self, name: str) -> bool:
        """A rate, or a count taken at each date: it adds up across places, but not across times."""
        return bool(self.dates) and (is_rate(self.attributes[name].unit or "") or name.endswith("_count"))


class Neighbour(NamedTuple):
    id: str
    relation: str
    outgoing: bool


class Schema:
    def __init__(self, entities: Iterable[Entity], edges: Iterable[Edge]) -> None:
        self.entities = {entity.id: entity for entity in entities}
        by_type = defaultdict(list)
        for entity in self.entities.values():
            by_type[entity.type].append(entity)
        self.types = {name: _entity_type(name, members) for name, members in sorted(by_type.items())}
        self._neighbours: dict[str, dict[str, list[Neighbour]]] = {}
        self._many: set[tuple[str, str]] = set()
        for source, relation, target in edges:
            if source in self.entities and target in self.entities:
                self._join(source, Neighbour(target, relation, True))
                self._join(target, Neighbour(source, relation, False))

    @cached_property
    def namesakes(self) -> dict[str, str]:
        """For each entity that shares its label with one that has another id, a name of its own: "Ann Lee (P5)"."""
        by_label = defaultdict(list)
        for entity in self.entities.values():
            if entity.aliases and not entity.axis:
                by_label[entity.type, value_key(entity.label)].append(entity)
        shared = (some for some in by_label.values() if len({entity.aliases[0] for entity in some}) > 1)
        return {entity.id: f"{entity.label} ({entity.aliases[0]})" for some in shared for entity in some}

    def name(self, id: str) -> str:
        return self.namesakes.get(id) or self.entities[id].label

    def keys(self, id: str, attribute: str) -> tuple[str, ...]:
        """An entity's values of an attribute, as they tell it from others."""
        return (self.name(id),) if attribute == "label" else self.entities[id].texts(attribute)

    def has_value(self, id: str, attribute: str, values: Iterable[str]) -> bool:
        return not {*self.entities[id].texts(attribute), *self.keys(id, attribute)}.isdisjoint(values)

    def neighbours(self, id: str, type: str | None = None) -> list[Neighbour]:
        by_type = self._neighbours.get(id, {})
        return by_type.get(type, []) if type else [one for some in by_type.values() for one in some]

    def paths(self, start: str, end: str) -> list[tuple[str, ...]]:
        """The shortest ways from one type to another, of one or two hops, each without its start."""
        joins = self.types[start].joins
        return [(end,)] if end in joins else [(middle, end) for middle in joins if end in self.types[middle].joins]

    def distance(self, start: str, end: str) -> int | None:
        return 0 if start == end else min(map(len, self.paths(start, end)), default=None)

    def has_many(self, start: str, end: str) -> bool:
        """Whether one entity can be joined to several of the other type."""
        hops = (pair for path in self.paths(start, end) for pair in zip((start, *path), path, strict=False))
        return any(pair in self._many for pair in hops)

    def owner(self, type: str) -> str:
        """Whose a series is: the well's, rather than that of the file which lists it."""
        return min(self.types[type].joins, key=lambda other: (self.types[other].owned, other), default=type)

    def reach(
        self, ids: Iterable[str], start: str, end: str, relation: str | None = None, outgoing: bool | None = None
    ) -> set[str]:
        """The entities of the type `end` that are joined to any of `ids`, which are of the type `start`."""
        ids, reached = list(ids), set()
        for path in self.paths(start, end):
            frontier = set(ids)
            for type in path:
                frontier = {
                    other.id
                    for id in frontier
                    for other in self.neighbours(id, type)
                    if relation in (None, other.relation) and outgoing in (None, other.outgoing)
                }
            reached |= frontier
        return reached

    def number(self, id: str, name: str) -> float | None:
        """An entity's number, in the attribute's usual unit."""
        entity = self.entities[id]
        value, usual = entity.attributes.get(name), self.types[entity.type].attributes[name].unit
        if not isinstance(value, int | float):
            return None
        return convert(value, entity.units[name], usual) if usual and name in entity.units else value

    def _join(self, id: str, other: Neighbour) -> None:
        own, theirs = self.entities[id].type, self.entities[other.id].type
        known = self._neighbours.setdefault(id, {}).setdefault(theirs, [])
        known.append(other)
        self.types[own].joins[theirs].add(other.relation)
        self.types[own].owned |= not other.outgoing
        if len(known) > 1:
            self._many.add((own, theirs))


def _entity_type(name: str, members: list[Entity]) -> EntityType:
    holders: dict[str, list[Entity]] = defaultdict(list, label=members)
    for entity in members:
        for key in entity.attributes.keys() - {"label"}:
            holders[key].append(entity)
    attributes = {key: _attribute(key, some) for key, some in sorted(holders.items())}
    axes = {str(entity.axis) for entity in members if entity.axis}
    return EntityType(name, members[0].domain, [entity.id for entity in members], attributes, axes)


def _attribute(name: str, holders: list[Entity]) -> Attribute:
    values = [entity.label if name == "label" else entity.attributes[name] for entity in holders]
    if all(isinstance(value, int | float) for value in values):
        units = Counter(entity.units[name] for entity in holders if name in entity.units)
        usual = max(units, key=units.__getitem__, default=None)
        return Attribute(name, "number", {}, usual, any(convert(1, unit, usual or "") != 1 for unit in units))
    texts = dict.fromkeys(text for entity in holders for text in entity.texts(name))
    dated = name != "label" and all(moment(text) is not None for text in texts)
    spellings = {value_key(text): text for text in reversed(texts)}
    return Attribute(name, "date" if dated else "text", spellings, many=any(isinstance(v, tuple) for v in values))
