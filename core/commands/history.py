"""`planscope history`: list, reopen, compare, time, export and delete runs."""

import sys
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from core.commands._requests import CollectionOption, JsonOption, open_engine
from core.commands._terminal import say, table
from core.errors import InputError

if TYPE_CHECKING:
    from core.history.runs import Selection

app = typer.Typer()
history = typer.Typer(help="List, reopen, compare, export or delete past runs.", no_args_is_help=True)
app.add_typer(history, name="history")

Words = Annotated[str, typer.Argument(help="Words that the request or its answer holds.", show_default=False)]


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    training = "training"


@history.command("list")
def list_runs(
    words: Words = "",
    collection: CollectionOption = None,
    review: Annotated[bool, typer.Option("--review", help="Only those that wait for review.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000)] = 20,
    as_json: JsonOption = False,
) -> None:
    """List runs, newest first."""
    service, selection = open_engine().history, _selection(words, collection)
    if review:
        selection = replace(service.review_queue(), text=selection.text, collection=selection.collection)
    runs = service.runs.search(selection, limit=limit)
    if as_json:
        for run in runs:
            print(run.model_dump_json())
    elif runs:
        table(
            ("Run", "When", "Pipeline", "Request", "Confidence"),
            (
                (r.id, f"{r.created.astimezone():%Y-%m-%d %H:%M}", r.pipeline, r.query, f"{r.confidence:.2f}")
                for r in runs
            ),
        )
    else:
        say("No runs match.")


@history.command()
def show(run: int, as_json: JsonOption = False) -> None:
    """Print a run as it was."""
    service = open_engine().history
    result = service.runs.open(run)
    if as_json:
        print(result.model_dump_json())
    else:
        say(result.answer, "bold")
        table(("", "Fact", "Value"), (fact[:3] for fact in service.compare(result, result)))


@history.command()
def compare(first: int, second: int) -> None:
    """Print what differs between two runs."""
    service = open_engine().history
    facts = service.compare(service.runs.open(first), service.runs.open(second))
    if rows := [(fact.section, fact.name, fact.left or "–", fact.right or "–") for fact in facts if fact.changed]:
        table(("", "Fact", f"Run {first}", f"Run {second}"), rows)
    else:
        say("The runs differ in nothing but their timings.")


@history.command()
def timings(words: Words = "", collection: CollectionOption = None) -> None:
    """Print each stage's median and 95th-percentile time."""
    rows = open_engine().history.percentiles(_selection(words, collection))
    headers = ("Pipeline", "Stage", "Runs", "Median, ms", "95th percentile, ms")
    table(headers, ((*row[:3], f"{row.median_ms:,.1f}", f"{row.p95_ms:,.1f}") for row in rows))


@history.command()
def export(
    collection: CollectionOption = None,
    format: Annotated[Format, typer.Option(help="`training` gives the feedback as examples.")] = Format.jsonl,
) -> None:
    """Write the runs, or the feedback, to standard output."""
    service, selection = open_engine().history, _selection("", collection)
    if format == Format.training:
        sys.stdout.buffer.write(service.training_examples(selection.collection))
    else:
        sys.stdout.buffer.write(service.export(selection, "csv" if format == Format.csv else "jsonl"))


@history.command()
def delete(
    runs: Annotated[list[int] | None, typer.Argument(help="The runs' numbers.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete every run.")] = False,
) -> None:
    """Delete runs. Their feedback stays."""
    from core.history.runs import Selection

    if bool(runs) == everything:
        raise InputError("Give the runs' numbers, or --all, but not both.")
    deleted = open_engine().history.runs.delete(Selection(ids=tuple(runs) if runs else None))
    say(f"Deleted {deleted:,} run{'' if deleted == 1 else 's'}.")


def _selection(words: str, collection: str | None) -> "Selection":
    from core.history.runs import Selection
    from core.store.base import collection_name

    return Selection(words, collection=collection and collection_name(collection))
