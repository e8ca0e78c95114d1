"""Terminal output. Users' text is never read as markup, and can't carry an escape sequence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text


def plain(value: object, style: str = "") -> Text:
    return Text("".join(c if c.isprintable() or c == "\n" else " " for c in str(value)), style)


def say(value: object = "", style: str = "") -> None:
    Console().print(plain(value, style), soft_wrap=True)


def warn(message: str) -> None:
    Console(stderr=True).print(plain(message, "yellow"), soft_wrap=True)


def fail(message: str) -> None:
    Console(stderr=True).print(plain(f"Error: {message}", "red"), soft_wrap=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    grid = Table(box=SIMPLE_HEAD, pad_edge=False)
    for header in headers:
        grid.add_column(plain(header), overflow="fold")
    for row in rows:
        grid.add_row(*map(plain, row))
    Console().print(grid)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A progress callback that draws one bar for each kind of work, on standard error."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bars = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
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
