"""The labelled planning suites, and engines that hold them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from benchmarks.timing import SHARED
from core.engine import Engine
from core.paths import SAMPLE_DATA
from core.retrieval.embedders import CachedEmbedder

PUBLIC = ("multimedia", "sealtools", "toole", "marketplace")
OWN = ("errands", "geodata", "civic", "agency")
CACHE = user_cache_path("planscope") / "benchmarks"


@dataclass(frozen=True)
class Suite:
    name: str
    workflows: Path
    labels: Path

    @property
    def questions(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.labels.read_bytes().splitlines()]


def suites() -> dict[str, Suite]:
    folders = [SHARED / "bench" / "plan" / name for name in PUBLIC]
    folders += [Path(__file__).with_name("suites") / name for name in OWN]
    found = {own.name: Suite(own.name, own / "workflows.json", own / "questions.jsonl") for own in folders}
    return found | {"sample": Suite("sample", SAMPLE_DATA / "workflows.json", SAMPLE_DATA / "labelled_plans.jsonl")}


def engine_with_suites() -> Engine:
    """One collection a suite. Vectors are kept between runs, so this engine is for quality and not for timing."""
    engine = Engine(home=CACHE / "suites", reasoner="local")
    engine.workspace.embedder = CachedEmbedder(engine.workspace.embedder, engine.workspace.cache)
    for suite in suites().values():
        engine.import_files(suite.workflows, collection=suite.name)
    return engine
