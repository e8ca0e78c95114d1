"""Many guests query a real dashboard and move its sliders, while the command line imports into their collection.

Meanwhile an agent plans over MCP, and teaches the collection by its feedback.
"""

import argparse
import asyncio
import json
import os
import random
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.request import urlopen

import psutil
from mcp import Client, StdioServerParameters
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.mcp_server import ARGUMENTS
from benchmarks.timing import report
from core.engine import Engine
from pages.widgets.common.navigation import PAGES
from tests.browser.driver import Server, serving

TENTHS = 10
LESSONS = 5  # In each tenth.


@dataclass
class Tally:
    times: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    leaks: int = 0
    taught: int = 0
    during_import: int = 0
    revisions: set[str] = field(default_factory=set)


class Guest:
    """Speaks Streamlit's protocol as a browser tab does."""

    def __init__(self, number: int, socket: ClientConnection) -> None:
        self.name = f"ref{number}x"
        self.random = random.Random(number)
        self._socket = socket
        self._widgets: dict[str, str] = {}

    async def show(self, task: str | None = None, tau: float = 0.85) -> tuple[str, list[str]]:
        """The page's text and its errors, once it has run with this request and setting."""
        message = BackMsg()
        message.rerun_script.page_name = PAGES["plan"].url_path
        if task:
            states = message.rerun_script.widget_states.widgets
            states.add(id=self._widgets["task"], string_value=task)
            states.add(id=self._widgets["tau"]).double_array_value.data.append(tau)
        await self._socket.send(message.SerializeToString())
        text: list[str] = []
        errors: list[str] = []
        while True:
            reply = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if reply.WhichOneof("type") == "script_finished":
                return "\n".join(text), errors
            element = reply.delta.new_element
            text += [element.html.body, element.plotly_chart.spec]
            errors += filter(None, [element.exception.message, element.alert.body])
            for id in filter(None, [element.slider.id, element.text_input.id]):
                self._widgets[id.rpartition("-")[2]] = id


async def browse(
    guest: Guest, titles: list[str], queries: int, importer: subprocess.Popen[bytes], tally: Tally
) -> None:
    """Each request is new and carries the guest's name, and is followed by a slider move."""
    for _ in range(queries):
        first, second = guest.random.sample(titles, 2)
        task = f"{first} for {guest.name}{guest.random.randrange(10**6)}, and then {second.lower()}"
        for tau in (0.85, guest.random.randrange(50, 100) / 100):
            started = perf_counter()
            text, errors = await guest.show(task, tau)
            tally.times.append((perf_counter() - started) * 1000)
            tally.faults += errors or ["no verdict"] * ("ps-headline" not in text)
            others = set(re.findall(r"ref\d+x", text)) - {guest.name}
            tally.leaks += bool(others) or set(re.findall(r"tick is τ_good ([\d.]+)", text)) != {f"{tau:.2f}"}
            tally.during_import += importer.poll() is None
            tally.revisions.update(re.findall(r"revision (\d+)", text))


async def teach(agent: Client, titles: list[str], tally: Tally) -> None:
    for title in random.Random(tally.taught).sample(titles, LESSONS):
        plan = await agent.call_tool("plan", {"task": f"{title} for order {tally.taught}"})
        run_id = (plan.structured_content or {}).get("run_id")
        if plan.is_error or (await agent.call_tool("feedback", {"run_id": run_id, "right": True})).is_error:
            tally.faults.append("an MCP call failed")
        tally.taught += 1


async def crowd(server: Server, home: Path, titles: list[str], sizes: argparse.Namespace) -> tuple[Tally, list[float]]:
    """What the guests met, and the server's memory in MB after each tenth of the requests."""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    sockets = [await connect(address, proxy=None, max_size=None, ping_interval=None) for _ in range(sizes.visitors)]
    guests = [Guest(number, socket) for number, socket in enumerate(sockets)]
    await asyncio.gather(*(guest.show() for guest in guests))
    tally, memory, importer = Tally(), [], start_import(home, titles, sizes.workflows)
    each = max(1, sizes.queries // (TENTHS * sizes.visitors))
    environment = dict(os.environ, PLANSCOPE_HOME=str(home))
    async with Client(StdioServerParameters(command=sys.executable, args=ARGUMENTS, env=environment)) as agent:
        for tenth in range(TENTHS):
            if tenth == TENTHS - 1 and importer.wait():
                tally.faults.append("the import failed")
            visits = (browse(guest, titles, each, importer, tally) for guest in guests)
            await asyncio.gather(*visits, teach(agent, titles, tally))
            memory.append(psutil.Process(server.pid).memory_info().rss / 2**20)
            print(f"{len(tally.times) // 2:,} requests: {memory[-1]:,.0f} MB", flush=True)
    await asyncio.gather(*(socket.close() for socket in sockets))
    return tally, memory


def start_import(home: Path, titles: list[str], count: int) -> subprocess.Popen[bytes]:
    variants = (f"{titles[number % len(titles)]}, edition {number}" for number in range(count))
    workflows = [{"workflow_id": title, "title": title, "description": title} for title in variants]
    (path := home / "more.json").write_text(json.dumps(workflows), encoding="utf-8")
    command = [str(Path(sys.executable).with_name("planscope")), "import", str(path), "--collection", "workflows"]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, env=os.environ | {"PLANSCOPE_HOME": str(home)}, stdout=quiet, stderr=quiet)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=20)
    parser.add_argument("--queries", type=int, default=5000)
    parser.add_argument("--workflows", type=int, default=2000, help="How many the import adds.")
    sizes = parser.parse_args()
    with TemporaryDirectory() as folder:
        engine = Engine(home=(home := Path(folder)))
        engine.catalogue.ensure_samples()
        titles = [workflow.title for workflow in engine.catalogue.workflows("workflows", limit=100)]
        with serving(home, Path(__file__).with_name("census_app.py"), PLANSCOPE_SHARED="1") as server:
            tally, memory = asyncio.run(crowd(server, home, titles, sizes))
            with urlopen(f"{server.url()}census") as reply:
                census = json.load(reply)
        learned = len(engine.learning.examples("workflows", "for order"))
    print(*sorted(set(tally.faults)), sep="\n")
    report("Median ms for a page, with every guest busy", statistics.median(tally.times))
    report("Entries in the memo", census["memo"])
    return all(
        [
            report("Errors", len(tally.faults), at_most=0),
            report("Pages with another guest's request or setting", tally.leaks, at_most=0),
            report("Pages drawn during the import", tally.during_import, at_least=1),
            report("Revisions of the collection seen", len(tally.revisions), at_least=2),
            report("Examples that the agent taught", learned, at_least=tally.taught),
            report("Models in memory", census["models"], at_least=1, at_most=1),
            report("Memory at the end over memory halfway", memory[-1] / memory[TENTHS // 2 - 1], at_most=1.1),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
