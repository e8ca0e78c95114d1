"""One name for one thing across an API, so that what one call returns can be matched to what another needs.

`/artists/{id}`, a parameter `artistIds` and the `id` of a `SimplifiedArtistObject` are all `artist_id`.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from core.language.words import singular
from core.readers.workflows.apis.schemas import Schemas, Shape
from core.text import words

MAX_OUTPUTS = 24
MAX_VISITS = 200
"""The most schemas that are looked at in one response."""
_ID_WORDS = frozenset({"id", "uuid", "guid", "uid", "sid", "gid", "uri", "urn", "identifier"})
_KEY_WORDS = frozenset({"name", "number", "key", "slug", "code"})
"""Under `/pods/{name}`, these identify a pod. Elsewhere they are ordinary fields."""
_ENVELOPES = frozenset("data item result value record entry element content response body payload edge node".split())  # noqa: SIM905
_DECORATIONS = _ENVELOPES | frozenset(
    """object model dto vo schema resource entity base type info detail summary request input output out read view
    representation simple simplified full minimal compact partial nullable public private list page paged paging
    paginated collection api""".split()  # noqa: SIM905
)
"""Words in a schema's name that don't say what it is a schema of."""
_PAGING = frozenset("href link limit offset next previous prev cursor total page has_more next_page_token".split())  # noqa: SIM905
_VERSION = re.compile(r"v\d+\w*|\d+")


@dataclass(frozen=True)
class Parameter:
    """`collection` is the path segment before a path parameter: "artists" in `/artists/{id}`."""

    name: str
    description: str = ""
    required: bool = False
    collection: str = ""
    holds_ids: bool = False
    """Whether its value is made of objects that have an id."""


@lru_cache(maxsize=20_000)
def noun(name: str) -> str:
    """In snake case and the singular: `relatedArtists` as "related_artist"."""
    *first, last = words(re.sub(r"(?<=ID|RI)s\b", "", name)) or [""]
    return "_".join([*first, "id" if last == "ids" else "uri" if last == "uris" else singular(last)])


def is_id(name: str) -> bool:
    return noun(name) in _ID_WORDS


class Naming:
    """The resources of one API are the things that its paths and parameters identify."""

    def __init__(self, parameters: Iterable[Parameter]) -> None:
        self._resources: set[str] = set()
        self._keys: set[str] = set()
        for parameter in parameters:
            owner, _, last = noun(parameter.name).rpartition("_")
            if owner and last in _ID_WORDS:
                self._resources.add(owner)
            if parameter.collection:
                self._resources.add(noun(parameter.collection))
                self._keys.add(self.input(parameter, ""))

    def input(self, parameter: Parameter, subject: str, summary: str = "") -> str:
        """`subject` is what the call is about, such as the last fixed segment of its path."""
        name = noun(parameter.name)
        owner, _, last = name.rpartition("_")
        collection = noun(parameter.collection)
        if owner and last in _ID_WORDS:
            return f"{owner}_id"
        if collection and (name in _ID_WORDS or name == collection):
            return f"{collection}_id"
        if collection and name in _KEY_WORDS:
            return f"{collection}_{name}"
        if name in _ID_WORDS:
            named = self._known(noun(subject)) or self._first_in(parameter.description) or self._first_in(summary)
            return f"{named or noun(subject)}_id".lstrip("_")
        says_id = parameter.holds_ids or not _ID_WORDS.isdisjoint(map(noun, parameter.description.split()))
        if says_id and (resource := self._known(name)):
            return f"{resource}_id"
        return "_".join(words(parameter.name)) or parameter.name

    def inputs(self, parameters: Sequence[Parameter], subject: str, summary: str, *, writes: bool) -> list[str]:
        """The required parameters, ids first.

        A write to `/tracks` can't do without its list of track ids, though that is marked optional where it may be
        sent in either of two ways.
        """
        names = []
        for parameter in parameters:
            name = self.input(parameter, subject, summary)
            lists_subject = parameter.name.endswith("s") and name == f"{noun(subject)}_id"
            if parameter.required or (writes and lists_subject):
                names.append(name)
        return sorted(dict.fromkeys(filter(None, names)), key=lambda name: not name.endswith("_id"))

    def outputs(self, schemas: Schemas, response: Any, subject: str, summary: str) -> list[str]:
        """The ids of what the response is about, then those of what it refers to, then its other fields."""
        found = list(self._objects(schemas, response, self._known(noun(subject)) or noun(subject)))
        said = [noun(subject), *map(noun, summary.split())]
        rank = {resource: at for at, resource in reversed(list(enumerate(said)))}
        found.sort(key=lambda one: (one.depth, not one.has_id, rank.get(one.resource, len(said))))
        ids = [f"{one.resource}_id" for one in found if one.has_id]
        main = next((one for one in found if one.has_id or one.fields), None)
        keys = [key for one in found if one.depth == 0 for key in self._keys_of(one)]
        fields = [_qualified(main.resource, name) for name in main.fields if not _names_id(name)] if main else []
        names = [*ids, *keys, *fields] if ids else [*fields[:1], *keys, *fields[1:]]
        return list(dict.fromkeys(name.lstrip("_") for name in names))[:MAX_OUTPUTS]

    def _objects(self, schemas: Schemas, response: Any, subject: str) -> Iterator["_Object"]:
        """The objects in a response, through lists and envelopes, down to those that its main objects hold."""
        queue, seen = deque([(response, subject, 0)]), set()
        for _ in range(MAX_VISITS):
            if not queue:
                return
            schema, holder, depth = queue.popleft()
            shape = schemas.shape(schema)
            resource = self._resource(shape, holder)
            queue += [(variant, resource, depth) for variant in shape.variants]
            if not shape.properties or (mark := (resource, tuple(shape.properties))) in seen:
                continue
            seen.add(mark)
            inner = {name: schemas.shape(value) for name, value in shape.properties.items()}
            nested = [name for name, one in inner.items() if _holds_objects(schemas, one)]
            has_id = any(noun(name) in ("id", "uuid", "guid", "sid", "gid", f"{resource}_id") for name in inner)
            is_envelope = not has_id and any(noun(name) in _ENVELOPES for name in nested)
            if not is_envelope:
                fields = [name for name in inner if name not in nested and noun(name) not in _PAGING]
                yield _Object(resource, depth, has_id, fields)
            if depth + has_id <= 1:
                for name in nested:
                    queue.append((shape.properties[name], _holder(name, resource), depth + has_id))

    def _resource(self, shape: Shape, holder: str) -> str:
        """What an object is: by its schema's name, or else by the field or path that holds it."""
        names = [name for name in map(_undecorated, shape.names) if name]
        if known := next(filter(None, map(self._known, names)), ""):
            return known
        if names and holder not in self._resources:
            return names[0]
        return self._known(holder) or holder

    def _keys_of(self, found: "_Object") -> Iterator[str]:
        """The ids that the object refers to, and any other field by which some path finds a thing."""
        for name in found.fields:
            owner, _, last = noun(name).rpartition("_")
            if owner and last == "id":
                yield f"{owner}_id"
            else:
                spellings = (_qualified(found.resource, name), "_".join(words(name)))
                yield from (key for key in spellings if key in self._keys and key not in _KEY_WORDS | {"type"})

    def _known(self, name: str) -> str:
        """The resource that a name ends in: "artist" for "related_artist". Empty if there is none."""
        parts = name.split("_")
        return next((end for at in range(len(parts)) if (end := "_".join(parts[at:])) in self._resources), "")

    def _first_in(self, text: str) -> str:
        return next((word for word in map(noun, words(text)) if word in self._resources), "")


@dataclass(frozen=True)
class _Object:
    """`depth` counts the objects with an id that it lies within."""

    resource: str
    depth: int
    has_id: bool
    fields: list[str]


def _holds_objects(schemas: Schemas, shape: Shape) -> bool:
    inner = [schemas.shape(variant) for variant in shape.variants]
    inner += [schemas.shape(variant) for one in inner for variant in one.variants[:5]]
    return any(one.properties for one in (shape, *inner))


def _names_id(field: str) -> bool:
    return is_id(field) or noun(field).endswith("_id")


def _holder(field: str, outer: str) -> str:
    return outer if noun(field) in _ENVELOPES else noun(field)


@lru_cache(maxsize=20_000)
def _undecorated(schema_name: str) -> str:
    """`io.shop.v1.SimplifiedOrderDto` as "order"."""
    parts = [word for word in words(schema_name.rpartition(".")[2]) if not _VERSION.fullmatch(word)]
    while parts and singular(parts[-1]) in _DECORATIONS:
        parts.pop()
    while parts and parts[0] in _DECORATIONS:
        parts.pop(0)
    return noun("_".join(parts))


def _qualified(resource: str, field: str) -> str:
    name = "_".join(words(field)) or field
    return name if f"{name}_".startswith(f"{resource}_") else f"{resource.removesuffix(f'_{name}')}_{name}"
