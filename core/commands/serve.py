"""`planscope serve`: the dashboard."""

import os
from typing import Annotated

import typer

from core.commands._requests import open_engine
from core.commands._terminal import progress_bars, warn
from core.history.visitor import is_loopback
from core.paths import APP

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on. The default is 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The default is the first free from 8501.")] = None,
) -> None:
    """Open the dashboard. On any address but loopback it is shared, and visitors are guests until they sign in."""
    shared = _prepare()
    options = {"server.address": host, "server.port": port}
    if shared or (host is not None and not is_loopback(host)):
        warn("The dashboard is shared: only signed-in people in PLANSCOPE_ALLOWED_USERS can change anything.")
        # Guests come by names that only the operator knows, and a host name gives nobody any rights.
        if "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
            options["server.allowedHosts"] = "*"
    if host in ("0.0.0.0", "::") and "STREAMLIT_BROWSER_SERVER_ADDRESS" not in os.environ:
        options["browser.serverAddress"] = "localhost"  # Or Streamlit asks a web service for this machine's address.
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]

    from streamlit.web.cli import main

    main(["run", str(APP), *flags], prog_name="streamlit")


def _prepare() -> bool:
    """Index the sample data on the first run, and say whether the settings share the dashboard."""
    engine = open_engine()
    with progress_bars() as progress:
        engine.catalogue.ensure_samples(progress)
    return engine.settings.shared
