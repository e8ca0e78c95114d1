"""`planscope copy`."""

from enum import StrEnum
from typing import Annotated

import typer

from core.commands._terminal import progress_bars, say

app = typer.Typer()


class StoreName(StrEnum):
    elasticsearch = "elasticsearch"
    embedded = "embedded"


@app.command()
def copy(
    to: Annotated[StoreName, typer.Option(case_sensitive=False, help="The store to copy into, from the other one.")],
    names: Annotated[list[str] | None, typer.Argument(help="The collections. With none, all are copied.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Write over a collection of the same name.")] = False,
) -> None:
    """Copy collections between the embedded store and Elasticsearch, without embedding again."""
    from core.services.copying import copy_collections
    from core.settings import load_settings

    with progress_bars() as progress:
        for new in copy_collections(load_settings(), names or [], to=to, replace=replace, progress=progress):
            say(f"Copied {new.name} ({new.kind}, {new.count:,} records) to the {to} store.")
