"""A reply's pydantic model as a JSON schema that every service accepts, and the reading of a reply to that schema.

Services compile a schema into a grammar, and refuse one with many optional fields, many unions or much text. So every
field is required, a text or choice that may be null is sent as one that may be empty, and descriptions stay behind.
"""

import json
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel

Reply = TypeVar("Reply", bound=BaseModel)
Schema = dict[str, Any]
_KEPT = ("type", "enum", "minimum", "maximum", "minItems", "maxItems")


@cache
def strict_schema(reply: type[BaseModel]) -> Schema:
    return _strict(_expanded(reply))


def parse(text: str, reply: type[Reply]) -> Reply:
    """Raises ValueError if the text doesn't fit."""
    try:
        return reply.model_validate(_restored(json.loads(text), _expanded(reply)))
    except RecursionError:
        raise ValueError("nested too deeply") from None


@cache
def field_guide(reply: type[BaseModel]) -> str:
    """The descriptions of the reply's parts and of their fields, to put in a prompt."""
    lines = []
    for name, part in reply.model_json_schema().get("$defs", {}).items():
        fields = [f"- `{key}`: {own['description']}" for key, own in part["properties"].items() if "description" in own]
        if fields or "description" in part:
            lines += ["", f"{name.lstrip('_')}. {' '.join(part.get('description', '').split())}".strip(), *fields]
    return "\n".join(lines) + "\n"


def sketch(schema: Schema) -> str:
    """A strict schema in a third of the tokens, such as `{"tags": [string], "limit": integer|null}`."""
    if "anyOf" in schema:
        return "|".join(map(sketch, schema["anyOf"]))
    if "enum" in schema:
        return "|".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"[{sketch(schema['items'])}]"
    if "properties" in schema:
        return "{" + ", ".join(f'"{name}": {sketch(own)}' for name, own in schema["properties"].items()) + "}"
    return str(schema["type"])


@cache
def _expanded(reply: type[BaseModel]) -> Schema:
    import jsonref

    expanded: Schema = jsonref.replace_refs(reply.model_json_schema(), proxies=False)
    return expanded


def _without_null(schema: Schema) -> tuple[Schema, bool]:
    if "anyOf" not in schema:
        return schema, False
    (inner,) = (option for option in schema["anyOf"] if option.get("type") != "null")  # Other unions are not used.
    return inner, True


def _strict(schema: Schema) -> Schema:
    schema, nullable = _without_null(schema)
    strict = {key: schema[key] for key in _KEPT if key in schema}
    if "items" in schema:
        strict["items"] = _strict(schema["items"])
    if "properties" in schema:
        fields = {name: _strict(own) for name, own in schema["properties"].items()}
        strict |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    if nullable and "enum" in strict:
        return strict | {"enum": ["", *strict["enum"]]}
    return {"anyOf": [strict, {"type": "null"}]} if nullable and strict["type"] != "string" else strict


def _restored(value: Any, schema: Schema) -> Any:
    schema, nullable = _without_null(schema)
    if isinstance(value, dict) and (fields := schema.get("properties")):
        # A text left empty takes its default. Nothing else can be left out of a strict reply.
        given = {key: own for key, own in value.items() if own != "" or "default" not in fields.get(key, {})}
        return {key: _restored(own, fields.get(key, {})) for key, own in given.items()}
    if isinstance(value, list):
        return [_restored(item, schema.get("items", {})) for item in value]
    if isinstance(value, str):
        if nullable and not value:
            return None
        value.encode()  # JSON can spell half of a surrogate pair, which can be neither stored nor embedded.
        # Claude's docs warn that a choice may come back in another case.
        return next((choice for choice in schema.get("enum", ()) if choice.lower() == value.lower()), value)
    return value
