"""What importing a folder of 2,000 files costs, over what embedding their text does.

python -m benchmarks.many_files [COUNT]
"""

import json
import random
import sys
import tempfile
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from time import perf_counter

from benchmarks.timing import report, timed_ms
from core.engine import Engine
from core.paths import SAMPLE_DATA
from core.text import words

NODES = 15
TYPES = ["webhook", "set", "if", "code", "httpRequest", "slack", "gmail", "googleSheets", "notion", "merge"]
_chance = random.Random(0)
_VOCABULARY = words((SAMPLE_DATA / "workflows.json").read_text(encoding="utf-8"))


def text(length: int) -> str:
    return " ".join(_chance.choices(_VOCABULARY, k=length)).capitalize()


def n8n_export() -> str:
    """About 12 KB, with three sticky notes."""
    names = [f"{text(3)} {n}" for n in range(NODES)]
    nodes = [(name, _chance.choice(TYPES), {"operation": "create", "text": text(60)}) for name in names]
    nodes += [(f"Note {n}", "stickyNote", {"content": f"## {text(4)}\n{text(45)}."}) for n in range(3)]
    return json.dumps(
        {
            "name": text(5),
            "nodes": [
                {"name": name, "type": f"n8n-nodes-base.{kind}", "position": [at, 0], "parameters": parameters}
                for at, (name, kind, parameters) in enumerate(nodes)
            ],
            "connections": {source: {"main": [[{"node": target}]]} for source, target in pairwise(names)},
        }
    )


def runbook() -> str:
    steps = "\n".join(f"{n}. {text(12)}" for n in range(1, 7))
    return f"# {text(4)}\n\n{text(50)}.\n\n## Impact\n\n{text(40)}.\n\n## Steps\n\n{steps}\n"


def measure(name: str, suffix: str, make: Callable[[], str], count: int) -> bool:
    embedding: list[float] = []

    def progress(work: str, done: int, total: int) -> None:
        if work == "Embedding":
            embedding.append(perf_counter())

    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        for n in range(count):
            Path(folder, f"{n}{suffix}").write_text(make(), encoding="utf-8")
        engine = Engine(home=home)
        engine.workspace.embedder.load()
        whole_ms = timed_ms(lambda: engine.import_files(folder, progress=progress))
    report(f"{count:,} {name}, s", whole_ms / 1000)
    return report("  over their embedding", whole_ms / 1000 / (embedding[-1] - embedding[0]), at_most=1.3)


def main(count: int = 2_000) -> bool:
    return all([measure("n8n exports", ".json", n8n_export, count), measure("runbooks", ".md", runbook, count)])


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
