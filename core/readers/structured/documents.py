"""JSON, JSON Lines and YAML become plain values, and records that know their place in the file."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.readers.files.source import Source, once
from core.readers.structured.values import TOO_DEEP, checked_value, unique_keys

JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
YAML_SUFFIXES = frozenset({".yaml", ".yml"})
UNTYPED_SUFFIXES = frozenset({"", ".txt"})
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])')
_YAML_START = re.compile(
    r"\s*(?:---[ \t]*\r?\n|(?:\w+:[ \t]*\r?\n\s*)?- +\w+: )|(?:[^{\[].{0,5000}?\n)?(?:openapi|swagger|jobs):\s",
    re.DOTALL,
)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1a]*")


@dataclass(frozen=True)
class Record:
    """`where` starts a message: "a.json, record 3" or "a.jsonl, line 7"."""

    where: str
    value: Any

    @property
    def fields(self) -> dict[str, Any]:
        if not isinstance(self.value, dict):
            raise InputError(f"{self.where}: expected an object with named fields, not {json.dumps(self.value)[:40]}.")
        return self.value


def is_structured(source: Source) -> bool:
    if source.suffix in UNTYPED_SUFFIXES and not source.data.startswith(b"PK\x03\x04"):
        return bool(_JSON_START.match(source.text) or _YAML_START.match(source.text))
    return source.suffix in JSON_SUFFIXES | YAML_SUFFIXES


@once
def read_documents(source: Source) -> list[Record]:
    """The file's top-level values: one for JSON, one a line for JSON Lines. They are shared, so don't change them."""
    if source.suffix in YAML_SUFFIXES or (source.suffix not in JSON_SUFFIXES and _YAML_START.match(source.text)):
        from core.readers.structured.yaml_values import yaml_values

        values = list(yaml_values(source))
    else:
        values = list(_json_values(source))
    return [Record(source.name if len(values) == 1 else f"{source.name}, line {line}", value) for line, value in values]


def read_records(source: Source, *wrappers: str) -> list[Record]:
    """The items of a bare list or of a list under one of `wrappers` (`{"tools": [...]}`), or else each document."""
    records = []
    for document in read_documents(source):
        items = document.value
        if isinstance(items, dict):
            wrapped = (value for key, value in items.items() if key.strip().lower() in wrappers)
            items = next((value for value in wrapped if isinstance(value, list)), items)
        if isinstance(items, list):
            records += [Record(f"{document.where}, record {n}", item) for n, item in enumerate(items, 1)]
        else:
            records.append(document)
    return [record for record in records if record.value not in (None, {})]


def _json_values(source: Source) -> Iterator[tuple[int, Any]]:
    text, decoder = source.text, json.JSONDecoder(strict=False, object_pairs_hook=unique_keys)
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
            yield line, checked_value(value)
        except json.JSONDecodeError as error:
            cause = _json_fault(error)
            raise InputError(f"{source.name}, line {error.lineno}, column {error.colno}: {cause}.") from None
        except (ValueError, RecursionError) as error:
            cause = TOO_DEEP if isinstance(error, RecursionError) else str(error).partition(";")[0]
            raise InputError(f"{source.name}, in the value that starts on line {line}: {cause}.") from None


def _json_fault(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 2]
    if not rest or error.msg.startswith("Unterminated"):
        return "the JSON stops short; the file may be cut off"
    if rest[0] in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        return "JSON allows no comma before a closing bracket"
    if rest in ("//", "/*") or rest[0] == "#":
        return "JSON allows no comments"
    if rest == "``":
        return "a Markdown fence (```) is not JSON; take it out"
    if rest[0] in "'“”‘’":
        return 'JSON needs straight double quotes (")'
    return f"not valid JSON ({error.msg.lower()})"
