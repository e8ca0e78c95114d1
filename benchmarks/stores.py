"""The public benchmarks on both stores: do the answers agree, and how many round trips does a request make?

Needs ELASTICSEARCH_URL. Each catalogue is imported once, copied to the cluster, and removed from it at the end.
"""

import json
import logging
import statistics
import sys
import tempfile
import uuid
from functools import partial
from pathlib import Path

from benchmarks.timing import SHARED, report, timed_ms
from core.engine import Engine
from core.results import Result
from core.services.copying import copy_collections

SETS = {
    "plan": ("bench/plan/toole/workflows.json", "bench/plan/toole/questions.jsonl"),
    "find": ("bench/find/tools.jsonl", "bench/find/questions.jsonl"),
    "ask": ("data/energy", "bench/ask/questions.jsonl"),
}
MAX_QUESTIONS = 150


class RoundTrips(logging.Handler):
    """The client logs one line for each request."""

    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1


def compare(pipeline: str, embedded: Engine, elastic: Engine, trips: RoundTrips) -> bool:
    data, questions = (SHARED / path for path in SETS[pipeline])
    queries = [json.loads(line)["query"] for line in questions.read_bytes().splitlines()]
    queries = queries[:: -(-len(queries) // MAX_QUESTIONS)]
    name = f"benchmark-{uuid.uuid4().hex[:8]}"
    embedded.import_files(data, collection=name)
    try:
        copying = timed_ms(lambda: list(copy_collections(elastic.settings, [name], to="elasticsearch")))
        report(f"{pipeline}: seconds to copy", copying / 1000)
        expected: list[Result] = [getattr(embedded, pipeline)(query, name) for query in queries]
        ask = partial(getattr(elastic, pipeline), collection=name)
        passes: dict[str, list[Result]] = {}
        for label in ("new", "repeated"):
            trips.count = 0
            passes[label] = list(map(ask, queries))
            report(f"{pipeline}: round trips for a {label} request", trips.count / len(queries))
    finally:
        elastic.workspace.store.delete(name)
    own, clustered = (statistics.median(r.elapsed_ms for r in results) for results in (expected, passes["new"]))
    report(f"{pipeline}: time of a new request, cluster / embedded", clustered / own)
    same = [
        a.answer == b.answer and abs(a.confidence - b.confidence) < 1e-3
        for a, b in zip(expected, passes["new"], strict=True)
    ]
    return report(f"{pipeline}: share of {len(queries)} answers that agree", statistics.mean(same), at_least=0.99)


def main() -> int:
    trips, log = RoundTrips(), logging.getLogger("elastic_transport.transport")
    log.addHandler(trips)
    log.setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        embedded = Engine(home=Path(folder), reasoner="local", elasticsearch_url=None)
        elastic = Engine(home=Path(folder), reasoner="local")
        met = [compare(pipeline, embedded, elastic, trips) for pipeline in sys.argv[1:] or SETS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
