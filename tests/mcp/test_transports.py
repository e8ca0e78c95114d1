"""Standard input and streamable HTTP, with the Python and TypeScript SDKs' clients."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
import uvicorn
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from core.errors import InputError
from core.mcp.http import http_app, listen
from tests.conftest import ROOT
from tests.mcp.helpers import call, content, error

TYPESCRIPT_SDK = "@modelcontextprotocol/client@2.6.0"
COMMAND = [sys.executable, "-c", "from core.cli import main; main()", "mcp"]
TOKENS = {"mcp_token": "owner-0123456789ab", "mcp_guest_token": "guest-0123456789ab"}
PLAN, CONFIRM = ("plan", {"task": "Plan a family holiday"}), ("feedback", {"run_id": 1, "right": True})
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def environment():
    return dict(os.environ, PYTHONPATH=str(ROOT))


@contextmanager
def served(engine, **options):
    server = uvicorn.Server(uvicorn.Config(http_app(engine, "127.0.0.1", **options), log_level="critical"))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def with_headers(url, headers):
    return streamable_http_client(url, http_client=httpx2.AsyncClient(headers=headers, timeout=120))


def status(url, headers):
    return httpx2.post(url, json=LIST, headers={"Accept": "application/json, text/event-stream"} | headers).status_code


def test_over_standard_input(stocked_home):
    server = StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=environment())
    plan, confirmed = map(content, call(server, PLAN, CONFIRM))
    assert (plan["steps"][0]["workflow_id"], confirmed["message"]) == ("trip", "Run 1 is marked right.")


def test_over_http_with_20_clients_at_once(engine):
    async def one(url, number):
        async with Client(url) as client:
            return content(await client.call_tool("plan", {"task": f"Plan a family holiday for {number}"}))

    async def twenty(url):
        return await asyncio.gather(*(one(url, number) for number in range(20)))

    with served(engine) as url:
        assert len({plan["run_id"] for plan in asyncio.run(twenty(url))}) == 20
        assert content(*call(url, CONFIRM))


def test_host_and_origin_are_checked(engine):
    with served(engine) as url:
        assert status(url, {}) == status(url, {"Origin": "http://localhost:6274"}) == 200
        assert (status(url, {"Host": "other.example"}), status(url, {"Origin": "http://other.example"})) == (421, 403)


def test_a_token_decides_who_the_caller_is(make_engine, stocked_home):
    owner, guest = ({"Authorization": f"Bearer {token}"} for token in TOKENS.values())
    with served(make_engine(home=stocked_home, **TOKENS), allowed_hosts=["team.example"]) as url:
        assert [status(url, headers) for headers in ({}, {"Authorization": b"Bearer n\xf8"})] == [401, 401]
        assert status(url, owner | {"Host": "team.example:8765"}) == 200
        assert all(map(content, call(with_headers(url, owner), PLAN, CONFIRM)))
        plan, refused = call(with_headers(url, guest), PLAN, CONFIRM)
    assert content(plan)["steps"] and "can't give feedback" in error(refused)


@pytest.mark.parametrize(
    ("settings", "options", "headers"),
    [({"shared": True}, {}, {}), ({}, {"guest": True}, {}), ({}, {}, {"X-Forwarded-Host": "team.example"})],
)
def test_without_a_token_a_shared_or_proxied_caller_is_a_guest(make_engine, stocked_home, settings, options, headers):
    with served(make_engine(home=stocked_home, **settings), **options) as url:
        assert "can't give feedback" in error(*call(with_headers(url, headers), CONFIRM))


def test_beyond_this_machine_it_needs_a_good_token(engine, make_engine):
    for host, names in (("0.0.0.0", []), ("127.0.0.1", ["team.example"])):
        with pytest.raises(InputError, match="needs a token"):
            http_app(engine, host, names)
    with pytest.raises(InputError, match="at least 16"):
        http_app(make_engine(mcp_token="short"), "127.0.0.1")


def test_the_command_refuses_plainly(planscope):
    assert "go with --http" in planscope("mcp", "--port", 1).err
    with listen("127.0.0.1", 0) as taken:
        ran = planscope("mcp", "--http", "--port", taken.getsockname()[1])
    assert (ran.code, ran.out, "Try another --port" in ran.err) == (1, "", True)


@pytest.mark.install
def test_with_the_typescript_sdks_client(engine, tmp_path):
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", tmp_path, TYPESCRIPT_SDK], check=True)
    script = shutil.copy(Path(__file__).with_name("client.mjs"), tmp_path)
    with served(engine) as url:
        ran = subprocess.run(["node", script, url, *COMMAND], env=environment(), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == [{"tools": 7, "workflow": "trip", "refused": True, "faults": []}] * 2
