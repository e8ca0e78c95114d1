"""Find's quality and speed: `python -m benchmarks.find [--cross-encoder]`."""

import json
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import SHARED, report, timed_ms
from core.engine import Engine
from core.evaluation.labels import FindLabel
from core.evaluation.metrics import find_shares
from core.find.ontology import load_ontology
from core.paths import SAMPLE_DATA
from core.services.tools import ToolService

SETS = {
    "bench": (SHARED / "bench/find/tools.jsonl", SHARED / "bench/find/questions.jsonl"),
    "sample": (SAMPLE_DATA / "tools.jsonl", SAMPLE_DATA / "labelled_finds.jsonl"),
}
Question = dict[str, Any]


@contextmanager
def catalogues() -> Iterator[Engine]:
    with TemporaryDirectory() as home:
        engine = Engine(home=home, reasoner="local", reranker="features")
        for collection, (tools, _) in SETS.items():
            engine.import_files(tools, collection=collection)
        yield engine


def questions(collection: str) -> list[Question]:
    return [json.loads(line) for line in SETS[collection][1].read_text(encoding="utf-8").splitlines()]


def quality(service: ToolService, collection: str, asked: Sequence[Question], **options: Any) -> dict[str, float]:
    sums: dict[str, list[float]] = defaultdict(lambda: [0, 0])
    for question in asked:
        ranking = [match.id for match in service.find(question["query"], collection, **options).results]
        label = FindLabel(**{name: value for name, value in question.items() if name in FindLabel.model_fields})
        for name, (part, whole) in find_shares(label, ranking).items():
            sums[name] = [sums[name][0] + part, sums[name][1] + whole]
    return {name: part / whole for name, (part, whole) in sums.items() if whole}


def embeddings_a_request(engine: Engine, **options: Any) -> float:
    """No request has been seen before. Each is timed beside its own embedding, so that both meet the same load."""
    engine.workspace.memo.clear()
    engine.find("a first request reads the catalogue", "bench", **options)
    embeddings, requests = [], []
    for query in (question["query"] for question in questions("bench")):
        embeddings.append(timed_ms(lambda query=query: engine.workspace.embedder.embed([query], "query")))  # type: ignore[misc]
        requests.append(engine.find(query, "bench", **options).elapsed_ms)
    report("  median ms", statistics.median(requests))
    return statistics.median(requests) / statistics.median(embeddings)


def show_quality(engine: Engine, **options: Any) -> None:
    for collection in SETS:
        for name, value in quality(engine.tools, collection, questions(collection), **options).items():
            report(f"  {collection} {name}", value)


def main() -> None:
    settings: dict[str, dict[str, Any]] = {"features": {}, "features, no quality loop": {"max_cycles": 1}}
    if "--cross-encoder" in sys.argv:
        settings["cross-encoder"] = {"reranker": "cross-encoder"}
    met = True
    with catalogues() as engine:
        for name, options in settings.items():
            print(name)
            met &= report(
                "  query embeddings", embeddings_a_request(engine, **options), at_most=None if options else 10
            )
            show_quality(engine, **options)
        # What is left for wordings that the ontology has never met.
        unworded = {name: {"means": feature.means} for name, feature in load_ontology().features.items()}
        engine.tools.ontology_path.write_text(json.dumps({"features": unworded}), encoding="utf-8")
        for cycles in (3, 1):
            print(f"features, no synonyms in the ontology, at most {cycles} rounds")
            show_quality(engine, max_cycles=cycles)
    sys.exit(not met)


if __name__ == "__main__":
    main()
