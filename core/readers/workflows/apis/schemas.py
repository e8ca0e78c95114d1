"""JSON Schemas whose `$ref`s point within their own document. No other reference is ever followed."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from core.readers.structured.loose import as_dict, as_list, as_text

MAX_HOPS = 20
MAX_PARTS = 50
"""The most schemas that one `allOf` or `oneOf` is followed through."""
COPIED_VALUES = 400
"""How much of a schema a workflow keeps. Written out in full, the schemas of a large API run to megabytes each."""
COPIED_LEVELS = 16
_NAME_MAPS = ("properties", "patternProperties")
_NOT_COPIED = ("example", "examples", "xml", "externalDocs", "$defs", "definitions", "$schema")


@dataclass
class Shape:
    """A schema with its `allOf` parts merged. `names` are those of the schemas that it was made of, its own first."""

    names: list[str] = field(default_factory=list)
    properties: dict[str, Any] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    variants: list[Any] = field(default_factory=list)
    """The schemas of its `items`, and its `oneOf` and `anyOf` alternatives."""


class Schemas:
    def __init__(self, document: dict[str, Any]) -> None:
        self._document = document
        self._shapes: dict[int, tuple[Any, Shape]] = {}
        self.unresolved: dict[str, None] = {}
        """The references that were met and lead out of the document, or nowhere."""

    def resolve(self, value: Any) -> dict[str, Any]:
        """The object, or the one that it refers to. Empty if that can't be had."""
        found = as_dict(value)
        for _ in range(MAX_HOPS):
            if not isinstance(reference := found.get("$ref"), str):
                return found
            found = self._target(reference) | {key: item for key, item in found.items() if key != "$ref"}
        return {}

    def shape(self, schema: Any) -> Shape:
        if id(schema) not in self._shapes:
            self._shapes[id(schema)] = schema, self._merged(schema)  # Holding the schema keeps its id from reuse.
        return self._shapes[id(schema)][1]

    def copy(self, schema: Any) -> dict[str, Any]:
        """The schema with its references written out, level by level, until the copy is large or would repeat.

        A reference that is left out becomes `{"title": NAME}`, which any value satisfies.
        """
        root: dict[str, Any] = {}
        queue: deque[tuple[Any, dict[str, Any], tuple[str, ...], int]] = deque([(schema, root, (), 0)])
        room = COPIED_VALUES
        while queue:
            original, copied, ancestors, level = queue.popleft()
            reference = as_text(as_dict(original).get("$ref"))
            if level > COPIED_LEVELS or (level > 1 and room <= 0) or reference in ancestors:
                copied.update({"title": _name(reference)} if reference else {})
                continue
            ancestors += (reference,) if reference else ()
            for child, place in _copy_level(self.resolve(original), copied):
                queue.append((child, place, ancestors, level + 1))
                room -= 1
            room -= len(copied)
        return root

    def _merged(self, schema: Any) -> Shape:
        shape, parts = Shape(), deque([schema])
        for _ in range(MAX_PARTS):
            if not parts:
                break
            part = as_dict(parts.popleft())
            shape.names += [_name(reference)] if (reference := as_text(part.get("$ref"))) else []
            part = self.resolve(part)
            shape.properties |= as_dict(part.get("properties"))
            shape.required += [name for name in as_list(part.get("required")) if isinstance(name, str)]
            shape.variants += [*as_list(part.get("oneOf")), *as_list(part.get("anyOf"))][:MAX_PARTS]
            shape.variants += [part["items"]] if isinstance(part.get("items"), dict) else []
            parts += as_list(part.get("allOf"))
        return shape

    def _target(self, reference: str) -> dict[str, Any]:
        found: Any = self._document if reference.startswith("#") else None
        for step in reference.split("/")[1:]:
            key = unquote(step).replace("~1", "/").replace("~0", "~")
            items = {str(at): item for at, item in enumerate(found)} if isinstance(found, list) else as_dict(found)
            found = items.get(key)
        if not isinstance(found, dict):
            self.unresolved[reference] = None
        return as_dict(found)


def _copy_level(schema: dict[str, Any], copied: dict[str, Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Copy the schema's own keywords. Yields each schema within it, with the empty object that its copy goes in."""
    for key, value in schema.items():
        if key in _NAME_MAPS:
            copied[key] = {name: {} for name in as_dict(value)}
            yield from zip(as_dict(value).values(), copied[key].values(), strict=True)
        elif key in ("allOf", "anyOf", "oneOf", "prefixItems"):
            copied[key] = [{} for _ in as_list(value)]
            yield from zip(as_list(value), copied[key], strict=True)
        elif key in ("items", "additionalProperties", "not") and isinstance(value, dict):
            copied[key] = {}
            yield value, copied[key]
        elif key not in _NOT_COPIED and not key.startswith("x-"):
            copied[key] = value


def _name(reference: str) -> str:
    return unquote(reference.rpartition("/")[2])
