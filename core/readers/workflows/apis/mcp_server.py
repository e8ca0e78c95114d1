"""Asks a running MCP server for its tools. No tool is called.

A command is run as typed, so only the command line offers this: it is not among the file formats.
"""

import asyncio
import json
import os
import shlex
import tempfile
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import Any, TextIO
from urllib.parse import urlsplit

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from core import limits
from core.errors import InputError
from core.readers.files.walk import Upload
from core.readers.tabular.cells import slug
from core.readers.workflows.masking import masked

TIMEOUT_SECONDS = 120  # `npx` and `uvx` download the server before they start it.
MAX_PAGES = 1_000
_OUR_SETTINGS = ("PLANSCOPE_", "ANTHROPIC_", "OPENAI_", "JINA_", "ELASTICSEARCH_")


def list_tools(server: str, headers: Mapping[str, str] | None = None) -> Upload:
    """All pages of `tools/list` as one file to import. `server` is a URL or a command; `headers` are for a URL."""
    server = server.strip()
    is_url = server.lower().startswith(("http://", "https://"))
    try:
        # A command's arguments and a URL's login or query may hold a key, so neither is shown or stored.
        shown = _without_secrets(server) if is_url else "".join(shlex.split(server)[:1])
    except ValueError as error:
        raise InputError(f"The MCP server's command or URL can't be read: {error}.") from None
    if not shown:
        raise InputError("Name the MCP server: the command that starts it, or its URL.")
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            reply = asyncio.run(asyncio.wait_for(_ask(server, is_url, headers or {}, log), TIMEOUT_SECONDS))
        except Exception as error:  # The client raises whatever its transport does, often within groups.
            log.seek(0)
            said = " ".join(log.read().split())[-300:]
            cause = _cause(error).replace(server, shown)
            raise InputError(
                f"{shown}: no list of MCP tools came back: {cause}.{said and ' It wrote: '}{said}"
            ) from None
    if not reply["tools"]:
        raise InputError(f"{shown}: the MCP server has no tools.")
    info = {"name": reply.pop("name") or shown} | ({"address": shown} if is_url else {})
    return f"{slug(info['name'])}.mcp.json", json.dumps({"serverInfo": info} | reply).encode()


async def _ask(server: str, is_url: bool, headers: Mapping[str, str], log: TextIO) -> dict[str, Any]:
    async with AsyncExitStack() as stack:
        if not is_url:
            command, *arguments = shlex.split(server)
            environment = {name: value for name, value in os.environ.items() if not name.startswith(_OUR_SETTINGS)}
            transport = stdio_client(StdioServerParameters(command=command, args=arguments, env=environment), log)
        elif urlsplit(server).path.rstrip("/").endswith("/sse"):
            transport = sse_client(server, dict(headers))
        else:
            http = await stack.enter_async_context(httpx2.AsyncClient(headers=dict(headers), timeout=TIMEOUT_SECONDS))
            transport = streamable_http_client(server, http_client=http)
        client = await stack.enter_async_context(Client(transport))
        tools: list[dict[str, Any]] = []
        cursors: list[str | None] = [None]
        while True:
            page = await client.list_tools(cursor=cursors[-1])
            tools += [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in page.tools]
            if not page.next_cursor:
                return {"name": client.server_info and client.server_info.name, "tools": tools}
            if page.next_cursor in cursors or len(cursors) >= MAX_PAGES or len(tools) > limits.MAX_FILES:
                raise ValueError("its pages don't end")
            cursors.append(page.next_cursor)


def _without_secrets(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{masked(parts.path)}"


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return f"it did not answer within {TIMEOUT_SECONDS} s"
    if isinstance(error, FileNotFoundError):
        return "there is no such command"
    return str(error).partition("\n")[0].rstrip(".")[:300] or type(error).__name__
