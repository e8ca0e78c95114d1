"""Every schema that a model is sent, against the services' documented limits."""

import json
from datetime import date
from importlib import import_module
from typing import Literal

import anthropic
import jsonschema
import pytest
from pydantic import BaseModel, Field

from core.llm.schema import field_guide, parse, sketch, strict_schema
from core.services.doctor import reply_shapes

# Claude's structured outputs allow 16 unions and 24 optional fields. They name no size, but have refused 7,770 bytes.
MAX_UNIONS, MAX_BYTES = 16, 4_400
MAX_DEPTH = 10  # OpenAI's strict mode, which also wants every field required and no others allowed.
CLAUDE_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum", "anyOf", "description"}


def parts(schema, depth=1):
    yield schema, depth
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from parts(inner, depth + 1)
    for option in schema.get("anyOf", ()):
        yield from parts(option, depth)


@pytest.mark.parametrize("job", reply_shapes())
def test_a_schema_is_within_the_limits(job):
    schema = strict_schema(reply_shapes()[job])
    jsonschema.Draft202012Validator.check_schema(schema)
    for_claude = anthropic.transform_schema(schema)
    assert len(json.dumps(for_claude, separators=(",", ":"))) <= MAX_BYTES
    assert sum("anyOf" in part for part, _ in parts(for_claude)) <= MAX_UNIONS
    assert max(depth for _, depth in parts(schema)) <= MAX_DEPTH
    for part, _ in parts(for_claude):
        assert set(part) - {"minItems"} <= CLAUDE_KEYWORDS
        assert part.get("minItems", 0) <= 1
        if part.get("type") == "object":
            assert (part["required"], part["additionalProperties"]) == (list(part["properties"]), False)
            assert part["properties"]


@pytest.mark.parametrize(
    "module", ["plan.model_reasoner", "plan.example_writer", "find.model_reasoner", "ask.model_reply"]
)
def test_no_reply_is_missing_from_those_checked(module):
    own = vars(import_module(f"core.{module}"))
    shapes = {v for k, v in own.items() if isinstance(v, type) and issubclass(v, BaseModel) and k[0] != "_"}
    shapes = {shape for shape in shapes if shape.__module__ == f"core.{module}"}
    assert shapes and shapes <= set(reply_shapes().values())


class Inner(BaseModel):
    """A part."""

    order: Literal["highest", "lowest"] | None = Field(description="Which end.")
    since: date | None = None
    attribute: str = "label"
    limit: int | None = None


class Outer(BaseModel):
    parts: list[Inner]


def test_only_numbers_and_objects_stay_unions_and_empty_text_reads_as_left_out():
    assert sum("anyOf" in part for part, _ in parts(strict_schema(Outer))) == 1
    empty = {"order": "", "since": "", "attribute": "", "limit": None}
    reply = {"parts": [empty, empty | {"order": "highest", "since": "2024-02-29"}]}
    jsonschema.validate(reply, strict_schema(Outer))
    assert parse(json.dumps(reply), Outer).parts == [Inner(order=None), Inner(order="highest", since=date(2024, 2, 29))]


def test_a_sketch_names_every_field_and_choice():
    fields = '"order": ""|"highest"|"lowest", "since": string, "attribute": string, "limit": integer|null'
    assert sketch(strict_schema(Outer)) == '{"parts": [{' + fields + "}]}"


def test_a_choice_is_read_in_any_letter_case():
    assert parse('{"parts": [{"order": "Highest"}]}', Outer).parts[0].order == "highest"


@pytest.mark.parametrize(
    "text", [pytest.param("[" * 100_000, id="deep"), '{"parts": [{"order": "", "attribute": "\\ud800"}]}', "[]", "1"]
)
def test_text_that_is_no_reply(text):
    with pytest.raises(ValueError):
        parse(text, Outer)


def test_descriptions_go_to_the_prompt_and_not_the_schema():
    assert field_guide(Outer) == "\nInner. A part.\n- `order`: Which end.\n"
    assert "Which end" not in json.dumps(strict_schema(Outer))
