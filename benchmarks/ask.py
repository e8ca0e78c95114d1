"""The time of a question against one query embedding, and of a large import against lasio's own reading."""

import json
import multiprocessing
import statistics
import sys
import tempfile
from pathlib import Path

import lasio
import numpy as np

from benchmarks.timing import SHARED, median_ms, peak_memory_mb, report, timed_ms
from core.engine import Engine

WELLS, ROWS, CURVES = 120, 20_000, 20


def questions(home: Path) -> bool:
    """Each question is new to the engine, so nothing is answered from its memo."""
    lines = (SHARED / "bench" / "ask" / "questions.jsonl").read_text().splitlines()
    texts = [json.loads(line)["query"] for line in lines]
    engine = Engine(home=home, reasoner="local")
    engine.import_files(SHARED / "data" / "energy", collection="energy")
    engine.ask("how many regions", "energy")
    embedding = median_ms(lambda text: engine.workspace.embedder.embed([text], "query"), texts)
    asking = statistics.median(timed_ms(lambda text=text: engine.ask(text, "energy")) for text in texts)  # type: ignore[misc]
    report("one query embedding, median ms", embedding)
    report("one question, median ms", asking)
    return report("question / embedding", asking / embedding, at_most=5)


def write_wells(folder: Path) -> None:
    random = np.random.default_rng(0)
    curves = "".join(f"C{n}.API : curve {n}\n" for n in range(1, CURVES))
    for well in range(WELLS):
        table = random.uniform(0, 200, (ROWS, CURVES))
        table[random.random(table.shape) < 0.1] = -999.25
        table[:, 0] = well + 0.1524 * np.arange(ROWS)
        header = (
            f"~Version\nVERS. 2.0 :\nWRAP. NO :\n~Well\nSTRT.M {table[0, 0]} :\nSTOP.M {table[-1, 0]} :\n"
            f"STEP.M 0.1524 :\nNULL. -999.25 :\nWELL. 40/1-{well + 1} :\n~Curve\nDEPT.M : depth\n{curves}~A"
        )
        np.savetxt(folder / f"{well}.las", table, "%12.4f", header=header, comments="")


def import_wells(folder: Path, home: Path) -> tuple[float, float, float]:
    """Run in a process of its own, for its peak memory. Gives that, the import's time, and the embedding's."""
    engine = Engine(home=home, reasoner="local")
    engine.workspace.embedder.load()
    importing = timed_ms(lambda: engine.import_files(folder, collection="wells"))
    memory = peak_memory_mb()
    assert engine.ask("how many curves are there", "wells").value == WELLS * CURVES
    texts = list({document.text for document in engine.workspace.index("wells").scan()})
    return memory, importing, timed_ms(lambda: engine.workspace.embedder.embed(texts, "document"))


def large_import(scratch: Path) -> bool:
    (folder := scratch / "wells").mkdir()
    write_wells(folder)
    reading = sum(timed_ms(lambda path=path: lasio.read(path)) for path in folder.iterdir())  # type: ignore[misc]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        memory, importing, embedding = pool.apply(import_wells, (folder, scratch / "large"))
    report("lasio's reading, s", reading / 1000)
    report("embedding, s", embedding / 1000)
    report("import, s", importing / 1000)
    quick = report("import / (lasio + embedding)", importing / (reading + embedding), at_most=1.5)
    return report("import's peak memory, MB", memory, at_most=1500) and quick


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        met = [questions(Path(scratch, "home")), large_import(Path(scratch))]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
