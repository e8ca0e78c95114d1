"""A call to a warm MCP server against `Engine.plan`, on `sealtools`; and 20 clients at once.

python -m benchmarks.mcp_server
"""

import asyncio
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import perf_counter

from mcp import Client, StdioServerParameters

from benchmarks.labelled import public_suites
from benchmarks.timing import report, timed_ms
from core.engine import Engine

QUERIES, WARM_UP, CLIENTS, CALLS_EACH = 100, 5, 20, 5
ARGUMENTS = ["-c", "from core.cli import main; main()", "mcp", "--reasoner", "local"]


async def ratio(server: str | StdioServerParameters, engine: Engine, queries: Sequence[str]) -> float:
    """Each query is new to both, and they take turns, so that they meet the same load."""
    rows = []
    async with Client(server) as client:
        for query in queries:
            direct, started = timed_ms(partial(engine.plan, query)), perf_counter()
            result = await client.call_tool("plan", {"task": query})
            rows.append((direct, (perf_counter() - started) * 1000))
            if result.is_error:
                raise RuntimeError(result.content)
    direct, served = map(statistics.median, zip(*rows[WARM_UP:], strict=True))
    report("Engine.plan, ms", direct)
    report("MCP call, ms", served)
    return float(served / direct)


async def errors(url: str, queries: Sequence[str]) -> int:
    async def client(own: Sequence[str]) -> int:
        async with Client(url) as session:
            return sum([(await session.call_tool("plan", {"task": query})).is_error for query in own])

    outcomes = await asyncio.gather(*(client(queries[n::CLIENTS]) for n in range(CLIENTS)), return_exceptions=True)
    return sum(own if isinstance(own, int) else 1 for own in outcomes)


def measure(home: Path, scratch: Path) -> bool:
    """`home` holds the catalogue. The server works on a copy, so that neither side warms the other's disk cache."""
    engine = Engine(home=home, reasoner="local")
    environment = dict(os.environ, PLANSCOPE_HOME=str(shutil.copytree(home, scratch / "served")))
    queries = list(dict.fromkeys(question["query"] for question in public_suites()["sealtools"].questions))
    stdio = StdioServerParameters(command=sys.executable, args=ARGUMENTS, env=environment)
    met = [report("stdio call / Engine.plan", asyncio.run(ratio(stdio, engine, queries[:QUERIES])), at_most=1.3)]
    command = [sys.executable, *ARGUMENTS, "--http", "--port", "0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stderr or () if "http://" in line)
            engine, rest = Engine(home=home, reasoner="local"), queries[2 * QUERIES :]
            over_http = asyncio.run(ratio(url, engine, queries[QUERIES : 2 * QUERIES]))
            met.append(report("HTTP call / Engine.plan", over_http, at_most=1.3))
            failed = asyncio.run(errors(url, rest[: CLIENTS * CALLS_EACH]))
            met.append(report(f"errors with {CLIENTS} clients at once", failed, at_most=0))
        finally:
            process.terminate()
    return all(met)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Engine(home=Path(folder, "home")).import_files(public_suites()["sealtools"].workflows)
        sys.exit(not measure(Path(folder, "home"), Path(folder)))
