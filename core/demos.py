"""Requests to click, which run on the sample data."""

import json
from dataclasses import dataclass
from functools import cache

from core.paths import SAMPLE_DATA
from core.results import Pipeline


@dataclass(frozen=True)
class Demo:
    query: str
    shows: str


@cache
def demos(pipeline: Pipeline) -> list[Demo]:
    return [Demo(**entry) for entry in json.loads((SAMPLE_DATA / "demos.json").read_bytes())[pipeline]]
