"""Time and memory to open a large store and answer, in a fresh process: ten steps a workflow, synthetic vectors.

python -m benchmarks.scale
"""

import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.timing import median_ms, peak_memory_mb, report, timed_ms
from core.demos import demos
from core.engine import Engine
from core.paths import SAMPLE_DATA
from core.records.workflow import Workflow
from core.retrieval.embedders import unit
from core.retrieval.indexing import Update, apply_update
from core.text import words

SIZES, STEPS, BATCH = (10_000, 100_000), 10, 10_000


def build(home: Path, size: int) -> None:
    space, chance, noise = Engine(home=home).workspace, random.Random(0), np.random.default_rng(0)
    vocabulary = words((SAMPLE_DATA / "workflows.json").read_text(encoding="utf-8"))

    def text(length: int) -> str:
        return " ".join(chance.choices(vocabulary, k=length))

    for start in range(0, size, BATCH):
        update = Update(
            [
                replace(
                    Workflow(
                        workflow_id=f"w{start + n}",
                        title=text(5),
                        description=text(25),
                        steps=[{"thought": text(10)} for _ in range(STEPS)],
                    ).document(),
                    vector=vector,
                )
                for n, vector in enumerate(unit(noise.standard_normal((BATCH, 384), np.float32)))
            ]
        )
        apply_update(space.store, space.embedder, "workflows", "workflows", lambda _, own=update: own)  # type: ignore[misc]


def answer(home: Path) -> tuple[float, float, float]:
    engine = Engine(home=home, reasoner="local")
    first, *rest = (example.query for example in demos("plan"))
    return timed_ms(partial(engine.plan, first)), median_ms(engine.plan, rest), peak_memory_mb()


def main() -> bool:
    figures = []
    for size in SIZES:
        with (
            tempfile.TemporaryDirectory() as home,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as process,
        ):
            process.submit(build, Path(home), size).result()
            figures.append(process.submit(answer, Path(home)).result())
        print(f"\n{size:,} workflows, {size * STEPS:,} steps")
        report("open and first plan, ms", figures[-1][0])
        report("later plans, ms", figures[-1][1])
        within = report("peak memory, MB", figures[-1][2], at_most=1500)
    print("\nTen times the data")
    names = ("time to open and answer", "time of later plans", "memory")
    ratios = [report(name, large / small, at_most=10) for name, small, large in zip(names, *figures, strict=True)]
    return within and all(ratios)


if __name__ == "__main__":
    sys.exit(not main())
