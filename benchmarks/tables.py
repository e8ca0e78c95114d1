"""A million orders beside pandas: the import, grouped sums, a first question, peak memory, and routing past them.

Each measure is taken in a new process, so that none profits from another's caches or pays for its memory.
"""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from benchmarks.timing import peak_memory_mb, report, timed_ms

T = TypeVar("T")
ROWS = 1_000_000
REPEATS = 9
QUESTIONS = {"region": "total amount by region", "customer": "top 5 customers by total amount"}
TASK = "File my Ohio taxes and plan a family trip to Tokyo"


def write_orders(path: Path) -> None:
    import pandas as pd

    random = np.random.default_rng(0)
    days = pd.date_range("2020-01-01", "2024-12-31").strftime("%Y-%m-%d")
    columns = {
        "order_id": [f"O{n}" for n in range(ROWS)],
        "customer": random.choice([f"Customer {n}" for n in range(20_000)], ROWS),
        "product": random.choice([f"Product {n}" for n in range(500)], ROWS),
        "region": random.choice(["North", "South", "East", "West", "Central"], ROWS),
        "status": random.choice(["shipped", "pending", "cancelled"], ROWS),
        "order_date": random.choice(days, ROWS),
        "quantity": random.integers(1, 20, ROWS),
        "amount": random.uniform(1, 2_000, ROWS).round(2),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def with_pandas(path: Path) -> dict[str, Any]:
    import pandas as pd

    orders = pd.read_csv(path)
    work: dict[str, Callable[[], Any]] = {
        "region": lambda: orders.groupby("region").amount.sum(),
        "customer": lambda: orders.groupby("customer").amount.sum().nlargest(5),
    }
    times = {name: statistics.median(timed_ms(one) for _ in range(REPEATS)) for name, one in work.items()}
    memory = peak_memory_mb()
    reading = statistics.median(timed_ms(lambda: pd.read_csv(path)) for _ in range(3))
    return {"read": reading, "memory": memory, "sums": {n: one().to_dict() for n, one in work.items()}} | times


def import_orders(path: Path, home: Path) -> tuple[float, float]:
    from core.engine import Engine

    engine = Engine(home=home, reasoner="local")
    return timed_ms(lambda: engine.import_files(path, collection="orders")), peak_memory_mb()


def ask_orders(home: Path) -> dict[str, Any]:
    """Whole questions, from their words to their sources. Results are forgotten between them."""
    from core.engine import Engine
    from core.services.schemas import load_schema

    engine = Engine(home=home, reasoner="local")
    sums = {name: {g.key: g.value for g in engine.ask(text, "orders").groups} for name, text in QUESTIONS.items()}
    memo = load_schema(engine.workspace.index("orders")).memo

    def asked(question: str) -> float:
        memo.clear()
        engine.graph.contents("orders")  # The vocabulary was forgotten too.
        return timed_ms(lambda: engine.ask(question, "orders"))

    times = {name: statistics.median(asked(text) for _ in range(REPEATS)) for name, text in QUESTIONS.items()}
    return {"memory": peak_memory_mb(), "sums": sums} | times


def in_new_process(work: Callable[..., T], *arguments: object) -> T:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, arguments)


def command_ms(home: Path, *arguments: str) -> float:
    """The median wall time of the `planscope` command, from the start of Python."""
    command = [str(Path(sys.executable).with_name("planscope")), *arguments, "--json"]
    settings = os.environ | {"PLANSCOPE_HOME": str(home), "PLANSCOPE_REASONER": "local"}
    return statistics.median(
        timed_ms(lambda: subprocess.run(command, env=settings, check=True, capture_output=True)) for _ in range(3)
    )


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        path, home = Path(scratch, "orders.csv"), Path(scratch, "home")
        in_new_process(write_orders, path)
        theirs = in_new_process(with_pandas, path)
        importing, import_memory = in_new_process(import_orders, path, home)
        ours = in_new_process(ask_orders, home)
        first = command_ms(home, "ask", QUESTIONS["region"], "--collection", "orders")
        planning, routed = command_ms(home, "plan", TASK), command_ms(home, "query", TASK)
    for name, sums in theirs["sums"].items():
        assert np.allclose([ours["sums"][name][key] for key in sums], list(sums.values()), rtol=1e-12)
    report("read_csv, ms", theirs["read"])
    report("pandas' peak memory, MB", theirs["memory"])
    met = [report("import / read_csv", importing / theirs["read"], at_most=10)]
    for name, question in QUESTIONS.items():
        report(f"“{question}”, ms", ours[name])
        met.append(report(f"“{question}” / groupby", ours[name] / theirs[name], at_most=2))
    met.append(report("first question in a new process / read_csv", first / theirs["read"], at_most=3))
    met.append(report("import's peak memory / pandas'", import_memory / theirs["memory"], at_most=2))
    met.append(report("questions' peak memory / pandas'", ours["memory"] / theirs["memory"], at_most=2))
    met.append(report("`planscope query` / `planscope plan`, on a task", routed / planning, at_most=1.5))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
