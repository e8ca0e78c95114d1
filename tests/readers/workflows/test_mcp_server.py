import shlex
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from core.errors import InputError
from core.readers.workflows.apis.mcp_server import list_tools
from tests.readers.files import by_id, stored

PAGED = shlex.join([sys.executable, str(Path(__file__).with_name("paged_mcp_server.py"))])
FILESYSTEM_SERVER = "@modelcontextprotocol/server-filesystem@2026.8.31"


def test_every_page_is_read_and_the_server_gets_the_environment_but_for_our_settings(monkeypatch):
    monkeypatch.setenv("DESK_TOKEN", "x")
    found = by_id(*list_tools(f"{PAGED} --key=SECRET"))
    assert list(found) == ["first", "second", "DESK_TOKEN"]
    assert found["first"]["call"]["server"] == "paged"
    assert "SECRET" not in str(found)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{PAGED} endless", "its pages don't end"),
        ("planscope-no-such-server --now", "there is no such command"),
        (shlex.join([sys.executable, "-c", "raise SystemExit('Set the token')"]), "It wrote: Set the token"),
        ("serve 'unclosed", "can't be read"),
        (" ", "Name the MCP server"),
    ],
    ids=["endless", "missing", "exits", "quote", "empty"],
)
def test_a_server_that_fails_gives_the_cause(command, message):
    with pytest.raises(InputError, match=message):
        list_tools(command)


@pytest.mark.parametrize(("app", "path"), [("streamable_http_app", "/mcp"), ("sse_app", "/sse")])
def test_a_server_is_reached_by_url_with_headers(app, path):
    import uvicorn
    from mcp.server import MCPServer

    desk, heard = MCPServer("desk"), set()
    desk.tool(name="close_ticket", description="Close a ticket.")(lambda ticket_id: ticket_id)
    inner = getattr(desk, app)()

    async def listening(scope, receive, send):
        heard.update(scope.get("headers", ()))
        await inner(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(listening, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}{path}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            found = by_id(*list_tools(f"{url}?key=SECRET", {"X-Key": "SECRET"}))
        finally:
            server.should_exit = True
            thread.join()
    assert (found["close_ticket"]["inputs"], found["close_ticket"]["call"]["server"]) == (["ticket_id"], url)
    assert (b"x-key", b"SECRET") in heard
    assert "SECRET" not in str(found)


@pytest.mark.install
def test_the_real_filesystem_server(planscope, engine, tmp_path):
    subprocess.run(
        ["npm", "install", "--silent", "--ignore-scripts", "--prefix", tmp_path, FILESYSTEM_SERVER], check=True
    )
    command = shlex.join([str(tmp_path / "node_modules" / ".bin" / "mcp-server-filesystem"), str(tmp_path)])
    assert planscope("import", "--mcp", command, "-c", "files").code == 0
    found = stored(engine, "files")
    assert found["read_text_file"]["call"]["read_only"]
    assert (found["write_file"]["call"]["destructive"], found["write_file"]["inputs"]) == (True, ["path", "content"])
    assert f"{len(found)} unchanged" in planscope("import", "--mcp", command, "-c", "files").out
    assert "move_file" in planscope("plan", "rename a file", "-c", "files", "--json").out.partition('"roots"')[0]
