"""Terminal output. Users' text is never read as markup, and can't carry an escape sequence."""

import io
import os
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import typer
from rich.console import Console
from rich.text import Text


def plain(value: object, style: str = "") -> Text:
    return Text("".join(c if _is_harmless(c) else " " for c in str(value)), style)


def _is_harmless(character: str) -> bool:
    """Joiners and tags shape emoji, Persian and Indic words. What Python knows no name for may be a newer emoji."""
    shapes = character in "\n\u200c\u200d" or "\U000e0020" <= character <= "\U000e007f"
    return character.isprintable() or shapes or unicodedata.category(character) == "Cn"


def json_option(help: str) -> Any:
    """The `--json` flag. JSON is UTF-8, whatever the console's code page is."""

    def switch(as_json: bool) -> bool:
        if as_json and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        return as_json

    return typer.Option("--json", help=help, callback=switch)


def discard(stream: IO[str]) -> None:
    """Send the rest nowhere, once its reader has gone, as `head` does."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """The command still finishes its work."""
        discard(self.file)


def say(value: object = "", style: str = "") -> None:
    _Console().print(plain(value, style), soft_wrap=True)


def warn(message: str) -> None:
    _Console(stderr=True).print(plain(message, "yellow"), soft_wrap=True)


def fail(message: str) -> None:
    _Console(stderr=True).print(plain(f"Error: {message}", "red"), soft_wrap=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    grid = Table(box=SIMPLE_HEAD, pad_edge=False)
    for header in headers:
        grid.add_column(plain(header), overflow="fold")
    for row in rows:
        grid.add_row(*map(plain, row))
    _Console().print(grid)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A progress callback that draws one bar for each kind of work, on standard error."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bars = Progress(*columns, console=_Console(stderr=True), redirect_stdout=False)
    tasks: dict[str, TaskID] = {}

    def report(work: str, done: int, total: int) -> None:
        if work not in tasks:
            bars.start()
            tasks[work] = bars.add_task(plain(work).plain)
        bars.update(tasks[work], completed=done, total=total)

    try:
        yield report
    finally:
        if tasks:
            bars.stop()
