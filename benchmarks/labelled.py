"""The labelled planning suites, and engines that hold them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from benchmarks.timing import SHARED
from core.engine import Engine
from core.retrieval.embedders import CachedEmbedder

PUBLIC = ("everyday", "assistant", "spotify", "toole", "multimedia", "sealtools", "marketplace")
CACHE = user_cache_path("planscope") / "benchmarks"
Question = dict[str, Any]


@dataclass(frozen=True)
class Suite:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def workflows(self) -> Path:
        api = self.folder / "openapi.json"
        return api if api.exists() else self.folder / "workflows.json"

    @property
    def records(self) -> list[dict[str, Any]]:
        return list(json.loads((self.folder / "workflows.json").read_bytes())["workflows"])

    @property
    def labels(self) -> Path:
        return self.folder / "questions.jsonl"

    @property
    def questions(self) -> list[Question]:
        return _lines(self.labels)

    @property
    def examples(self) -> list[Question]:
        path = self.folder / "examples.jsonl"
        return _lines(path) if path.exists() else []


def public_suites() -> dict[str, Suite]:
    """Those that are scored. Nothing is fitted on them."""
    return {name: Suite(SHARED / "bench" / "plan" / name) for name in PUBLIC}


def training_suites() -> dict[str, Suite]:
    """The model-written and model-labelled ones, on which everything is fitted."""
    return {folder.name: Suite(folder) for folder in sorted(Path(__file__).with_name("suites").iterdir())}


def engine_with(suites: dict[str, Suite]) -> Engine:
    """One collection a suite. Vectors are kept between runs, so this engine is for quality and not for timing."""
    model = Engine().workspace.embedder.name
    engine = Engine(home=CACHE / model.replace("/", "-").replace(":", "-"), reasoner="local")
    engine.workspace.embedder = CachedEmbedder(engine.workspace.embedder, engine.workspace.cache)
    for suite in suites.values():
        engine.import_files(suite.workflows, collection=suite.name)
    return engine


def _lines(path: Path) -> list[Question]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]
