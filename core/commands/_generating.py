"""`planscope learn --generate`."""

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from core.commands._terminal import progress_bars, say, warn
from core.errors import InputError

if TYPE_CHECKING:
    from core.engine import Engine


def generate_examples(engine: "Engine", collection: str | None, max_calls: int | None, as_json: bool) -> None:
    """`max_calls` is the consent. Without it a terminal is asked, and a script is told what to pass."""
    estimate = engine.lab.generating.estimate(collection)
    if max_calls is not None or not estimate.calls:
        warn(estimate.summary)
    elif sys.stdin.isatty():
        typer.confirm(f"{estimate.summary} Go ahead?", abort=True, err=True)
    else:
        raise InputError(f"{estimate.summary} Allow them with --max-calls {estimate.calls}.")
    with progress_bars() as progress:
        cap = estimate.calls if max_calls is None else max_calls
        done = engine.lab.generating.generate(collection, cap, progress=progress)
    if as_json:
        print(json.dumps(asdict(done)))
    else:
        say(done.summary, "bold")
    if done.left and done.calls and not done.requests:  # The model failed throughout.
        raise typer.Exit(1)
