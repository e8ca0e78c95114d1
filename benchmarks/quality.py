"""Planning quality on the public suites, with default settings and the local reasoner. None of them is in the fit.

python -m benchmarks.quality            with no examples, and with the suite's own where it has any
python -m benchmarks.quality --ablate   node F1 with parts of the algorithm switched off
"""

import argparse
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any
from unittest.mock import patch

from benchmarks.labelled import Suite, engine_with, public_suites
from core.engine import Engine
from core.evaluation import scoring
from core.plan.evidence import Evidence
from core.plan.local.models import Adapter, Models
from core.readers.files.source import Source

METRICS = ("node_f1", "edge_f1", "refused", "abstains", "ndcg5", "sure_right", "ece")


def score(engine: Engine, suite: Suite, collection: str, **options: Any) -> dict[str, float | None]:
    labels = engine.lab.read_labels(Source.from_path(suite.labels), collection).labels
    rows = [scoring.score(label, engine.plan(label.query, collection, **options)) for label in labels]
    return scoring.summarise(rows).metrics


def taught(engine: Engine, suite: Suite) -> str:
    """A second collection of the suite's workflows, which has learned its examples."""
    engine.import_files(suite.workflows, collection=(name := f"{suite.name}-taught"))
    engine.learn(suite.folder / "examples.jsonl", name)
    return name


def row(name: str, values: list[float | None]) -> None:
    print(f"| {name} | " + " | ".join("" if value is None else f"{value:.3f}" for value in values) + " |", flush=True)


def header(columns: list[str]) -> None:
    print("| | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")


def ablations(models: Models) -> Iterator[tuple[str, dict[str, Any], AbstractContextManager[Any]]]:
    yield "Everything", {}, nullcontext()
    yield "One workflow only", {"max_depth": 0, "epsilon": 1}, nullcontext()
    yield "No adapter", {}, patch.object(Models, "of", return_value=replace(models, adapter=Adapter()))
    yield "No implied steps", {"implied_steps": False}, nullcontext()
    yield "No step search", {}, patch.object(Evidence, "steps", return_value=())
    yield "No refinement", {"max_depth": 0}, nullcontext()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ablate", action="store_true")
    arguments, suites = parser.parse_args(), public_suites()
    engine = engine_with(suites)
    if arguments.ablate:
        header(list(suites))
        for name, options, switch in ablations(Models.of(engine.workspace.embedder.name)):
            engine.workspace.memo.clear()
            with switch:
                row(name, [score(engine, own, own.name, **options)["node_f1"] for own in suites.values()])
        return
    header(list(METRICS))
    for name, suite in suites.items():
        row(name, list(map(score(engine, suite, name).get, METRICS)))
        if suite.examples:
            row(f"{name}, with examples", list(map(score(engine, suite, taught(engine, suite)).get, METRICS)))


if __name__ == "__main__":
    main()
