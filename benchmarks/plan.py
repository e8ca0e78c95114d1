"""Import, a plan, a replay, a decision map and learning on `sealtools`, each against the work that it can't avoid.

python -m benchmarks.plan
"""

import statistics
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.labelled import CACHE, public_suites
from benchmarks.timing import report, timed_ms
from core.engine import Engine
from core.records.example import Example
from core.retrieval.embedders import CachedEmbedder, Embedder, Mode
from core.store.base import Vectors
from core.store.cache import DiskCache

QUERIES = 300
LESSONS = 30
# `sealtools` has no examples. Made-up ones take the same time to search, though they teach nothing new.
WORDINGS = ("{}", "Please help: {}", "What I need: {}", "{} Can you do that?", "Next on my list: {}")


class Stopwatch:
    """Times an embedder from within the work that calls it, so that both meet the same load."""

    def __init__(self, inner: Embedder) -> None:
        self.name, self.load, self._inner = inner.name, inner.load, inner
        self.ms = 0.0

    def embed(self, texts: Sequence[str], mode: Mode) -> Vectors:
        started = perf_counter()
        vectors = self._inner.embed(texts, mode)
        self.ms += (perf_counter() - started) * 1000
        return vectors

    def lap(self) -> float:
        spent, self.ms = self.ms, 0.0
        return spent


def measure(home: Path) -> bool:
    engine, suite = Engine(home=home, reasoner="local"), public_suites()["sealtools"]
    engine.workspace.embedder = watch = Stopwatch(engine.workspace.embedder)
    watch.load()
    importing = partial(engine.import_files, suite.workflows)
    first, embedding, again = timed_ms(importing), watch.lap(), timed_ms(importing)
    report("import, s", first / 1000)
    met = [report("import / embedding alone", first / embedding, at_most=1.3)]
    met.append(report("unchanged import / first import", again / first, at_most=0.1))

    engine.plan("Load the index before the clock starts")
    rows = []
    queries = list(dict.fromkeys(question["query"] for question in suite.questions))[:QUERIES]
    for query in queries:
        watch.lap()
        uncached, embedding = timed_ms(partial(engine.plan, query)), watch.lap()
        replay = timed_ms(partial(engine.plan, query, tau=0.7, epsilon=0.2))
        engine.plans.decision_map(query)  # This gathers the evidence of the branches not yet taken.
        rows.append((uncached, embedding, replay, timed_ms(partial(engine.plans.decision_map, query))))
    uncached, embedding, replay, mapping = map(statistics.median, zip(*rows, strict=True))
    report("uncached plan, ms", uncached)
    report("replay, ms", replay)
    met.append(report("uncached plan / embedding its texts", uncached / embedding, at_most=2))
    met.append(report("replay / uncached plan", replay / uncached, at_most=0.1))
    met.append(report("decision map / uncached plan", mapping / uncached, at_most=1))

    # A catalogue's words are embedded once, when first met. In a new process only the requests' own texts are left.
    engine = Engine(home=home, reasoner="local")
    engine.workspace.embedder = watch
    engine.plan("Load the index before the clock starts")
    watch.lap()
    pairs = [(timed_ms(partial(engine.plan, query)), watch.lap()) for query in queries]
    uncached, embedding = map(statistics.median, zip(*pairs, strict=True))
    report("with the words' vectors on disk: uncached plan, ms", uncached)
    met.append(report("with the words' vectors on disk: plan / embedding its texts", uncached / embedding, at_most=2))
    return all([*met, measure_with_examples(home, watch, queries)])


def measure_with_examples(home: Path, watch: Stopwatch, queries: Sequence[str]) -> bool:
    engine = Engine(home=home, reasoner="local")
    engine.workspace.embedder = CachedEmbedder(watch, DiskCache(CACHE))  # Only the first run embeds the examples.
    workflows = engine.catalogue.workflows("workflows", limit=sys.maxsize)
    examples = [Example(form.format(one.description), (one.workflow_id,)) for one in workflows for form in WORDINGS]
    report("examples", engine.learning.teach("workflows", examples).total)
    engine.workspace.embedder = watch
    engine.plan("Load the index before the clock starts")

    def learn_and_plan(taught: str, planned: str) -> None:
        engine.learning.teach("workflows", [Example(f"{taught} Thanks!", examples[0].records, source="feedback")])
        engine.plan(planned)

    rows = []
    for query in queries[LESSONS:]:
        watch.lap()
        uncached, embedding = timed_ms(partial(engine.plan, query)), watch.lap()
        rows.append((uncached, embedding, timed_ms(partial(engine.plan, query, tau=0.7, epsilon=0.2))))
    uncached, embedding, replay = map(statistics.median, zip(*rows, strict=True))
    lessons = zip(queries[-LESSONS:], queries[:LESSONS], strict=True)
    learning = statistics.median(timed_ms(partial(learn_and_plan, *pair)) for pair in lessons)
    report("with examples: uncached plan, ms", uncached)
    met = [report("with examples: uncached plan / embedding its texts", uncached / embedding, at_most=1.5)]
    met.append(report("with examples: replay / uncached plan", replay / uncached, at_most=0.1))
    met.append(report("with examples: one more and the next plan / uncached plan", learning / uncached, at_most=5))
    return all(met)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(Path(scratch)))
