"""A 20 × 20 sweep of τ_good and ε on gathered evidence, against one uncached evaluation of the same queries.

python -m benchmarks.sweep [SUITE]
"""

import sys
from tempfile import TemporaryDirectory

from benchmarks.timing import SHARED, report, timed_ms
from core.engine import Engine
from core.readers.source import Source


def main(suite: str = "sealtools") -> bool:
    folder = SHARED / "bench" / "plan" / suite
    with TemporaryDirectory() as home:
        engine = Engine(home=home, reasoner="local")
        engine.import_files(folder / "workflows.json", collection=suite)
        lab = engine.lab
        labels = lab.read_labels(Source.from_path(folder / "questions.jsonl"), suite)
        options = lab.options(suite)
        engine.plan("Load the model and the index", suite)

        # A study keeps its results, so each timing gets a new one: only the evidence carries over.
        uncached = timed_ms(lambda: lab.study(labels, suite).evaluate(options))
        gathering = timed_ms(lambda: lab.study(labels, suite).sweep(options))
        sweep = timed_ms(lambda: lab.study(labels, suite).sweep(options))
        replay = timed_ms(lambda: lab.study(labels, suite).evaluate(options | {"tau": 0.7}))
        entries = len(engine.workspace.memo)
        search = timed_ms(lambda: print(lab.study(labels, suite).tune(options).summary))

    report(f"one uncached evaluation of {len(labels.labels)} queries, s", uncached / 1000)
    report("memo entries after a sweep", entries)
    report("first sweep, which gathers the other branches / uncached", gathering / uncached)
    report("evaluation after a slider move / uncached", replay / uncached)
    report("apply best / uncached", search / uncached)
    return report("20 × 20 sweep / uncached", sweep / uncached, at_most=1)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
