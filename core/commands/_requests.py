"""What plan, find, ask and query share: their options, batches and JSON output."""

import json
from collections.abc import Callable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, get_args

import typer

from core.commands._terminal import json_option, progress_bars, say, warn
from core.errors import InputError
from core.settings import ReasonerName

if TYPE_CHECKING:
    from core.engine import Engine
    from core.plan.listing import Matches
    from core.results import Result
    from core.store.base import Kind

R = TypeVar("R", bound="Result | Matches")


Reasoner = StrEnum("Reasoner", get_args(ReasonerName))  # type: ignore[misc]
TextArgument = Annotated[str | None, typer.Argument(help="The request, in plain words.", show_default=False)]
CollectionOption = Annotated[str | None, typer.Option("--collection", "-c", help="The collection to use.")]
JsonOption = Annotated[bool, json_option("Print one JSON object a line, and nothing else.")]
BatchOption = Annotated[Path | None, typer.Option(help='A file with one {"id", "query"} a line.')]
TaskTypeOption = Annotated[str | None, typer.Option(help="Only workflows of this type.")]
StateOption = Annotated[str | None, typer.Option(help="Only workflows for this state.")]
YearOption = Annotated[int | None, typer.Option(help="Only workflows for this year.")]
TagOption = Annotated[list[str] | None, typer.Option(help="Only workflows with this tag. May be repeated.")]
RatingOption = Annotated[float | None, typer.Option(help="Only workflows rated this or higher.")]
ExcludeOption = Annotated[
    list[str] | None, typer.Option(metavar="WORKFLOW_ID", help="Never this workflow. May be repeated.")
]
DenseWeightOption = Annotated[float | None, typer.Option(help="The dense leg's share of a search score.")]
ReasonerOption = Annotated[
    Reasoner | None, typer.Option(case_sensitive=False, help="auto is the model, when one is set up.")
]


def open_engine(reasoner: Reasoner | None = None) -> "Engine":
    """Whoever can run the command can also read the data folder, and so is the owner."""
    from core.engine import Engine
    from core.history.visitor import OWNER

    engine = Engine(reasoner=reasoner.value) if reasoner else Engine()
    return engine.for_visitor(OWNER, "command line")


def offer_samples(engine: "Engine", collection: str | None, kind: "Kind | None") -> None:
    """A request that names no collection, and has none of its kind to go to, is answered from the sample data."""

    def has_one() -> bool:
        return any(kind in (None, own.kind) for own in engine.collections())

    if collection is None and not has_one():
        with progress_bars() as progress:
            engine.catalogue.ensure_samples(progress, kind)
        if has_one():
            warn("There was nothing to search, so the sample data was imported. `planscope import FILE` adds yours.")


def read_requests(text: str | None, batch: Path | None) -> list[tuple[dict[str, Any], str]]:
    """Each request, after the label that its result gets in a batch."""
    if batch is not None and text is None:
        from core.readers.batch import read_batch

        return [({"id": id}, query) for id, query in read_batch(batch)]
    if text is not None and batch is None:
        return [({}, text)]
    raise InputError("Give a request in quotes, or --batch FILE, but not both.")


def answer_requests(
    engine: "Engine",
    text: str | None,
    batch: Path | None,
    as_json: bool,
    run: Callable[["Engine", str], R],
    show: Callable[[R], None],
    extra: Mapping[str, object] | None = None,
) -> None:
    """Answer `text` or each line of `batch`. A single request goes into history; a batch would flood it.

    `extra` is read after each run, and added to the JSON.
    """
    engine = engine.without_history() if batch else engine
    for label, query in read_requests(text, batch):
        result = run(engine, query)
        if as_json:
            print(json.dumps({**label, **(extra or {}), **result.model_dump(mode="json")}), flush=True)
        else:
            if label:
                say(f"\n[{label['id']}] {query}", "bold underline")
            show(result)
            _show_footer(result)


def _show_footer(result: "Result | Matches") -> None:
    for notice in result.notices:
        warn(notice)
    source, tokens = result.provenance, f" · {result.usage.tokens:,} model tokens" if result.usage.tokens else ""
    say(
        f"{result.elapsed_ms:.0f} ms · {source.reasoner} reasoner · {source.store} store · {source.collection}{tokens}",
        "dim",
    )
