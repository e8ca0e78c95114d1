"""`planscope learn`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from core.commands._requests import CollectionOption, JsonOption, open_engine
from core.commands._terminal import progress_bars, say, warn

app = typer.Typer()


@app.command()
def learn(
    file: Annotated[Path, typer.Argument(help="Labelled requests: JSON Lines, CSV or Excel.", readable=False)],
    collection: CollectionOption = None,
    as_json: JsonOption = False,
) -> None:
    """Store labelled requests as a collection's examples, all at once or not at all."""
    with progress_bars() as progress:
        learned = open_engine().learn(file, collection, progress=progress)
    for notice in learned.notices:
        warn(notice)
    if as_json:
        print(json.dumps(asdict(learned)))
    else:
        say(learned.summary, "bold")
