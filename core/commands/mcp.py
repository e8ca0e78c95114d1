"""`planscope mcp`: the MCP server."""

from typing import Annotated

import typer

from core.commands._requests import ReasonerOption, open_engine
from core.commands._terminal import warn
from core.errors import InputError

DEFAULT_PORT = 8765
app = typer.Typer()


@app.command()
def mcp(
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP, and not standard input.")] = False,
    host: Annotated[str | None, typer.Option(help="The default is 127.0.0.1. Any other needs a token.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help=f"{DEFAULT_PORT}, or 0 for any free one.")] = None,
    allowed_hosts: Annotated[
        list[str] | None, typer.Option("--allowed-host", help="A name by which callers reach the server.")
    ] = None,
    guest: Annotated[bool, typer.Option("--guest", help="Let callers only query, with the local reasoner.")] = False,
    reasoner: ReasonerOption = None,
) -> None:
    """Serve plan, search, find and ask to agents, over the Model Context Protocol."""
    from core.history.visitor import OWNER
    from core.mcp import http as web
    from core.mcp.server import GUEST, Server

    engine = open_engine(reasoner)
    if not http:
        if host is not None or port is not None or allowed_hosts:
            raise InputError("--host, --port and --allowed-host go with --http.")
        Server(engine, GUEST if guest else OWNER).run("stdio")
        return
    host = host or "127.0.0.1"
    served = web.http_app(engine, host, allowed_hosts or (), guest)
    with web.listen(host, DEFAULT_PORT if port is None else port) as listener:
        warn(f"The MCP server is at http://{web.bracketed(host)}:{listener.getsockname()[1]}/mcp")
        if host in ("0.0.0.0", "::") and not allowed_hosts:
            warn("Callers on other machines are refused until --allowed-host gives the name or address that they use.")
        web.serve(served, listener)
