"""A 20 × 20 sweep of τ_good and ε on gathered evidence, against one uncached evaluation of the same queries.

python -m benchmarks.sweep [SUITE]
"""

import sys
from tempfile import TemporaryDirectory

from benchmarks.timing import SHARED, report, timed_ms
from core.engine import Engine
from core.readers.files.source import Source


def main(suite: str = "sealtools") -> bool:
    folder = SHARED / "bench" / "plan" / suite
    with TemporaryDirectory() as home:
        engine = Engine(home=home, reasoner="local")
        engine.import_files(folder / "workflows.json", collection=suite)
        lab = engine.lab
        labels = lab.read_labels(Source.from_path(folder / "questions.jsonl"), suite)
        options = lab.options(suite)
        engine.plan("Load the model and the index", suite)

        study = lab.study(labels, suite)
        uncached = timed_ms(lambda: study.evaluate(options))
        report(f"one uncached evaluation of {len(labels.labels)} queries, s", uncached / 1000)
        report(
            "first sweep, gathering the other branches / uncached", timed_ms(lambda: study.sweep(options)) / uncached
        )
        report("memo entries", len(engine.workspace.memo))
        # A study keeps its sweep, so this one is new: only the evidence carries over.
        sweep = timed_ms(lambda: lab.study(labels, suite).sweep(options))
        met = report("20 × 20 sweep / uncached", sweep / uncached, at_most=1)
        report("τ_good moved by 0.1 / uncached", timed_ms(lambda: study.evaluate(options | {"tau": 0.75})) / uncached)
        report("apply best / uncached", timed_ms(lambda: print(study.tune(options).summary)) / uncached)
    return met


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
