"""Requests to click, which run on the sample data."""

import json
from dataclasses import dataclass
from functools import cache

from core.paths import SAMPLE_DATA
from core.results import Pipeline


@dataclass(frozen=True)
class Example:
    query: str
    shows: str


@cache
def examples(pipeline: Pipeline) -> list[Example]:
    return [Example(**entry) for entry in json.loads((SAMPLE_DATA / "examples.json").read_bytes())[pipeline]]
