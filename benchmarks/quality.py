"""Planning quality on every labelled suite, with default settings and the local reasoner.

python -m benchmarks.quality              in sample
python -m benchmarks.quality --held-out   each suite with weights fitted on the others
python -m benchmarks.quality --ablate     node F1 with parts of the algorithm switched off
"""

import argparse
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from typing import Any
from unittest.mock import patch

from benchmarks.labelled import Suite, engine_with_suites, suites
from core.calibration import calibration_for
from core.engine import Engine
from core.evaluation import scoring
from core.plan.evidence import Evidence
from core.plan.run import Run
from core.plan.scoring import Gate
from core.plan.search import Planner
from core.plan.types import PlanOptions
from core.readers.files.source import Source

METRICS = ("node_f1", "edge_f1", "exact", "abstains", "ndcg5", "ece")


def score(engine: Engine, suite: Suite, **options: Any) -> dict[str, float | None]:
    labels = engine.lab.read_labels(Source.from_path(suite.labels), suite.name).labels
    rows = [scoring.score(label, engine.plan(label.query, suite.name, **options)) for label in labels]
    return scoring.summarise(rows).metrics


def row(name: str, values: list[float | None]) -> None:
    print(f"| {name} | " + " | ".join("" if value is None else f"{value:.3f}" for value in values) + " |", flush=True)


def header(columns: list[str]) -> None:
    print("| | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")


def ablations() -> Iterator[tuple[str, dict[str, Any], AbstractContextManager[Any]]]:
    whole_run = Planner.run

    def no_deeper(planner: Planner, task: str, level: int = 0) -> Run:
        return Run(task, level, Gate(PlanOptions())) if level else whole_run(planner, task)

    yield "One workflow only", {"max_depth": 0, "epsilon": 1}, nullcontext()
    yield "Decomposition, no refinement", {"max_depth": 0}, nullcontext()
    yield "With step search", {}, patch.object(Planner, "run", no_deeper)
    yield "With recursive splits", {}, patch.object(Evidence, "steps", return_value=())
    yield "With both (the default)", {}, nullcontext()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--ablate", action="store_true")
    arguments, engine = parser.parse_args(), engine_with_suites()
    if arguments.ablate:
        header(list(suites()))
        for name, options, switch in ablations():
            with switch:
                row(name, [score(engine, suite, **options)["node_f1"] for suite in suites().values()])
        return
    if arguments.held_out:
        from benchmarks.fit import examples, fit_all

        data = examples(engine)
    header(list(METRICS))
    for name, suite in suites().items():
        calibration = calibration_for()
        if arguments.held_out:
            weights = fit_all([example for example in data if example.suite != name])
            calibration = calibration.model_copy(update={"plan": asdict(weights)})
        engine.workspace.memo.clear()
        with patch("core.plan.local.reasoner.calibration_for", return_value=calibration):
            row(name, list(map(score(engine, suite).get, METRICS)))


if __name__ == "__main__":
    main()
