"""Which columns refer to another table's rows. A column's name suggests a table, and its values decide."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.ask.schema.attributes import Attribute, number_text
from core.ask.schema.types import EntityType
from core.language.words import singular
from core.records import columns
from core.records.columns import Positions
from core.results import Frozen

SAMPLE = 60
# The share of a column's values that must be found. With a telling name, half will do: extracts have orphans.
NAMED, UNNAMED = 0.5, 0.95
_ID_WORDS = {"id", "key", "code", "no", "nr", "num", "number", "ref", "fk", "uuid"}
_SUPERIORS = {"parent", "manager", "supervisor", "boss", "report", "mentor"}
_ROLES = _SUPERIORS - {"parent"} | {"by", "owner", "author", "assignee", "assigned", "rep", "sender", "recipient"}
_PEOPLE = {"user", "employee", "person", "staff", "member", "worker", "agent"}


class ForeignKey(Frozen):
    """`why` says how it was found."""

    table: str
    column: str
    target: str
    target_column: str
    why: str


def find_foreign_keys(types: Mapping[str, EntityType]) -> list[ForeignKey]:
    """The user's choices stand. Of the rest, a column that could refer to two tables equally refers to neither."""
    targets = [(type, key) for type in types.values() if not type.axes for key in type.attributes.values()]
    chosen, found = [], []
    for type in (type for type in types.values() if type.is_table):
        for name in type.table.attributes:
            if (choice := type.table.foreign_keys.get(name)) is not None:
                named = [
                    (t, key) for t, key in targets if f"{t.name}.{key.name}" == choice and can_be_referred_to(t, key)
                ]
                chosen += [_key(type, name, *one, "your choice") for one in named if can_refer(type.attributes[name])]
            elif can_refer(type.attributes[name]):
                options = sorted(_Column(type, type.attributes[name]).options(targets), key=lambda one: one[0])
                best = [option for option in options if option[0] == options[0][0]]
                found += best[:1] if len({key.target for _, key in best}) == 1 else []
    for rank, key in sorted(found, key=lambda one: one[0]):
        others = [other for other in chosen if {other.table, other.target} == {key.table, key.target}]
        mirrored = any(
            (o.table, o.column, o.target_column) == (key.target, key.target_column, key.column) for o in others
        )
        # An order's "ship name" repeats its customer's name. It is no second link to the customer.
        repeats = others and rank[1] and (rank[0] > 1 or any(_same_rows(types, key, other) for other in others))
        if not (mirrored or repeats):
            chosen.append(key)
    return sorted(chosen, key=lambda key: (key.table, key.column))


def can_refer(column: Attribute) -> bool:
    return not column.many and (column.kind == "text" or (column.whole and not column.unit))


def can_be_referred_to(type: EntityType, column: Attribute) -> bool:
    """Whether it is text that tells all the rows apart."""
    if type.axes or (column.name == "label" and "label" not in type.table.columns and len(type.label_from) < 2):
        return False
    return column.kind == "text" and not column.many and column.distinct == type.count - column.empty


def target_rows(column: Attribute, key: Attribute) -> Positions:
    """For each row of the column, the row that it refers to, or -1."""
    found = column.column if column.kind == "text" else pc.dictionary_encode(column.column)
    texts = found.dictionary if column.kind == "text" else found.dictionary.cast(pa.int64()).cast(pa.string())
    places = columns.as_numpy(pc.index_in(texts, key.texts.dictionary).fill_null(-1)).copy()
    missed = np.flatnonzero(places < 0)
    for at, text in zip(missed.tolist(), texts.take(missed).to_pylist(), strict=True):
        if (spelt := _spelling(key, text)) is not None:
            places[at] = key.place(spelt)
    return key.first_rows.take(np.append(places, -1)).take(columns.codes(found))


def _spelling(key: Attribute, text: str) -> str | None:
    """A spreadsheet may have dropped the leading zeros at one end."""
    tried = [text]
    if text.isdecimal():
        tried += [text.lstrip("0"), text.zfill(len(key.texts.dictionary[0].as_py()))]
    return next((found[0] for one in dict.fromkeys(tried) if len(found := key.spellings(one)) == 1), None)


def _key(type: EntityType, name: str, target: EntityType, key: Attribute, why: str) -> ForeignKey:
    return ForeignKey(table=type.name, column=name, target=target.name, target_column=key.name, why=why)


def _same_rows(types: Mapping[str, EntityType], *keys: ForeignKey) -> bool:
    one, other = (
        target_rows(types[key.table].attributes[key.column], types[key.target].attributes[key.target_column])
        for key in keys
    )
    return keys[0].table == keys[1].table and bool(((one == other) | (one < 0)).mean() >= UNNAMED)


def _words(name: str) -> list[str]:
    return [singular(word) for word in name.lower().split("_")]


@dataclass
class _Column:
    type: EntityType
    attribute: Attribute

    def options(self, targets: list[tuple[EntityType, Attribute]]) -> Iterator[tuple[tuple[int, bool], ForeignKey]]:
        """What it could refer to, each with a rank: the lower, the surer. An id is surer than a name."""
        for target, key in targets:
            if key is self.attribute or not self._is_candidate(target, key):
                continue
            rank = self._rank(target, key)
            if (
                rank is not None
                and self._found_in(key, NAMED if rank < 2 else UNNAMED)
                and can_be_referred_to(target, key)
            ):
                by_name = key.name == "label" or key.name in target.label_from
                why = "by name and values" if rank < 2 else "by values"
                yield (rank, by_name and not key.is_key), _key(self.type, self.attribute.name, target, key, why)

    def _is_candidate(self, target: EntityType, key: Attribute) -> bool:
        """A table is known by its id, its name, its first column, or a column that is named like this one."""
        if key.name == "label":
            return ("label" in target.table.columns or len(target.label_from) > 1) and target is not self.type
        if target is self.type and (self.attribute.is_key or self.attribute.name in target.label_from):
            return False
        same_name = key.name == self.attribute.name and (key.is_code or "email" in self._words)
        known_by = key.is_key or (key.name,) == target.label_from or key.name == target.table.attributes[0]
        return key.kind == "text" and not key.many and (known_by or same_name)

    def _rank(self, target: EntityType, key: Attribute) -> int | None:
        """0 if its name says the table, 1 if it says the column, and 2 or 3 if little but its values speak for it."""
        name, stem, theirs = self.attribute.name, self._stem, _words(target.name)
        own = target is self.type
        if self._numeric and not self._id_like and singular(name) != name:  # "Employees: 5" is a count.
            return None
        if stem and not own and "".join(stem) == "".join(theirs):
            return 0
        if stem and not own and (stem[-len(theirs) :] == theirs or (self._id_like and set(stem) <= set(theirs))):
            return 1 if self._id_like or not self._numeric else None
        if name == key.name and (stem or not self._numeric) and name not in ("id", "name", "title", "label"):
            return 1
        if self.attribute.is_key or name in self.type.label_from or not stem:
            return None
        if not self._numeric:
            return None if self.attribute.is_flag or (len(self._sample) < 2 and not self._id_like) else 3 - key.is_key
        return self._rank_of_numbers(target, key)

    def _rank_of_numbers(self, target: EntityType, key: Attribute) -> int | None:
        """Small numbers are among the ids of any table, so they need a hint from the name."""
        stem, theirs, own = set(self._stem), _words(target.name), target is self.type
        if not key.is_code:
            return None
        if own:
            return 2 if stem & _SUPERIORS else None
        if stem & _ROLES and _PEOPLE.intersection(theirs) and (self._id_like or stem & {"by", "to"} or len(stem) == 1):
            return 3
        shortened = any(len(word) > 2 and theirs[-1].startswith(word) for word in stem)
        if shortened and (self._id_like or (stem & {"via", "by", "to", "from"})):
            return 2
        only_ids = len(self.type.table.attributes) == 2 and all(n.endswith("_id") for n in self.type.table.attributes)
        distinctive = min(map(len, self._sample)) > 3
        return 3 if self._id_like and (only_ids or distinctive) else None

    def _found_in(self, key: Attribute, share: float) -> bool:
        allowed = (1 - share) * len(self._sample)
        for text in self._sample:
            allowed -= _spelling(key, text) is None
            if allowed < 0:
                return False
        return True

    @cached_property
    def _words(self) -> list[str]:
        return _words(self.attribute.name)

    @cached_property
    def _id_like(self) -> bool:
        return not _ID_WORDS.isdisjoint((self._words[0], self._words[-1])) or self.attribute.is_code

    @cached_property
    def _stem(self) -> list[str]:
        """Its name without "id" or "name", also where they are written as one word."""
        words = [word for word in self._words if word not in _ID_WORDS and word != "name"]
        return [singular(words[0][:-2])] if len(self._words) == 1 and words and self._is_glued(words[0]) else words

    def _is_glued(self, word: str) -> bool:
        return word.endswith("id") and len(word) > 5

    @cached_property
    def _sample(self) -> list[str]:
        """The values of rows that are spread evenly over the table."""
        filled = self.attribute.column.drop_null()
        cells = filled.take(np.unique(np.linspace(0, len(filled) - 1, 4 * SAMPLE).astype(int))).to_pylist()
        texts = list(dict.fromkeys(cell if isinstance(cell, str) else number_text(cell) for cell in cells))
        return texts[:: -(-len(texts) // SAMPLE)]

    @cached_property
    def _numeric(self) -> bool:
        return all(text.lstrip("-").isdecimal() for text in self._sample)
