"""An entity of a graph, the document that indexes it, and what a reader makes of one file."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from core.records.example import Example
from core.store.base import Document
from core.store.graph import Edge, Series
from core.text import keyword, split_identifiers, terms

if TYPE_CHECKING:
    from core.records.table import Table

Value = int | float | str | tuple[str, ...]
Name = Annotated[str, Field(pattern=r"^\w{1,100}$")]
Text = Annotated[str, Field(min_length=1)]
MOMENT = re.compile(r"([12]\d{3})-(0\d|1[0-2])(?:-([0-3]\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?)?")
_EMBEDDED_CHARS = 600
UNNAMED = ":#"
"""In the id of a row that has none of its own, before its number."""
BY_LABEL = ":="
"""In an edge's end at such a row, before its label: the row's number can change with the next import."""
_CODE = re.compile(r"(^|_)(id|code|zip|zipcode|postcode|phone|isbn|sku|no)$")


def moment(text: str) -> float | None:
    """An ISO month, day or local time as the number YYYYMMDDhhmmss, or None.

    Parts that are unknown stay 0, so 1881-00-00 keeps its year, and a calendar period is a plain range of numbers.
    """
    found = MOMENT.fullmatch(text)
    return float("".join(found.groups("00"))) if found else None


def moment_text(number: float) -> str:
    """The reverse of `moment`, without the parts that are 0."""
    d = f"{int(number):014}"
    if int(d[8:]):
        return f"{d[:4]}-{d[4:6]}-{d[6:8]} {d[8:10]}:{d[10:12]}" + (f":{d[12:]}" if int(d[12:]) else "")
    return "-".join(part for part in (d[:4], d[4:6], d[6:8]) if int(part))


def is_code_name(name: str) -> bool:
    """Whether an attribute of this name identifies things, even with digits alone."""
    return bool(_CODE.search(name))


def attribute_field(name: str) -> str:
    """The document field that holds an attribute, apart from the fields that every entity has."""
    return name if name in ("label", "id") else f"a_{name}"


def value_key(text: str) -> str:
    """The keyword of a text value. Elasticsearch limits their size, so a long one ends in a digest."""
    key = keyword(text)
    return key if len(key) <= 200 else f"{key[:160]}{hashlib.blake2b(key.encode(), digest_size=8).hexdigest()}"


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Origin(_Record):
    """Where an entity was read. For a series, `first` and `last` bound the rows that this file gave."""

    file: str
    line: int | None = None
    first: float | None = None
    last: float | None = None


class Entity(_Record):
    """`label` is what an answer calls it, and need not be unique: every well's gamma ray curve is "GR".

    An entity with an `axis` has a series, whose unit is the attribute `unit`; `units["axis"]` is the depth's.
    `about` is embedded in place of the attributes, so that entities which say the same share one vector.
    """

    id: Text
    type: Name
    label: Text
    domain: str = ""
    aliases: tuple[str, ...] = ()
    about: str = ""
    attributes: dict[Name, Value] = {}
    units: dict[str, str] = {}
    axis: Literal["depth", "time", "index"] | None = None
    origins: tuple[Origin, ...] = ()

    @classmethod
    def from_document(cls, document: Document) -> "Entity":
        return cls.model_validate(document.payload)

    def texts(self, name: str) -> tuple[str, ...]:
        """An attribute's values as text."""
        value = self.label if name == "label" else self.attributes.get(name, ())
        return value if isinstance(value, tuple) else (str(value),)

    def document(self) -> Document:
        keywords = {"entity_type": [keyword(self.type)], "domain": [keyword(self.domain)]}
        numbers, said = {}, list[str]()
        for name, value in {**self.attributes, "label": self.label}.items():
            if isinstance(value, int | float):
                numbers[attribute_field(name)] = float(value)
                continue
            keywords[attribute_field(name)] = [value_key(text) for text in self.texts(name)]
            said += self.texts(name)
            if isinstance(value, str) and (when := moment(value)) is not None:
                numbers[attribute_field(name)] = when
        whole = f"{split_identifiers(self.type)} {', '.join(reversed(said))}"
        searched = terms(f"{whole} {self.about} {' '.join(self.aliases)}")
        payload = self.model_dump(mode="json", exclude_defaults=True)
        return Document(self.id, self.about or whole[:_EMBEDDED_CHARS], tuple(searched), payload, keywords, numbers)


@dataclass(frozen=True)
class NamedEdge:
    """A row of an edge table. Its ends are ids or labels, to be looked up once all the entities are known."""

    source: str
    type: str
    target: str
    place: str
    source_type: str = ""
    target_type: str = ""


@dataclass
class GraphPart:
    """What one file holds. With `complete`, its entities replace stored ones; otherwise they add to them."""

    entities: list[Entity] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    named_edges: list[NamedEdge] = field(default_factory=list)
    complete: bool = False
    tables: "list[Table]" = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)

    def summary(self) -> dict[str, int]:
        """How many of each thing it holds, for a preview."""
        counts = Counter({entity.id: entity.type for entity in self.entities}.values())
        counts.update({table.name: len(table) for table in self.tables})
        counts["edges"] = len(self.edges) + len(self.named_edges)
        counts["series rows"] = sum(len(series.at) for series in self.series)
        return dict(+counts)
