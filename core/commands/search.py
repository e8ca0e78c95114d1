"""`planscope search`."""

from typing import TYPE_CHECKING, Annotated

import typer

from core.commands._requests import (
    BatchOption,
    CollectionOption,
    DenseWeightOption,
    ExcludeOption,
    JsonOption,
    RatingOption,
    StateOption,
    TagOption,
    TaskTypeOption,
    TextArgument,
    YearOption,
    answer_requests,
    offer_samples,
    open_engine,
)
from core.commands._terminal import say, table

if TYPE_CHECKING:
    from core.engine import Engine
    from core.plan.listing import Matches

app = typer.Typer()


@app.command()
def search(
    text: TextArgument = None,
    collection: CollectionOption = None,
    as_json: JsonOption = False,
    batch: BatchOption = None,
    top_k: Annotated[int | None, typer.Option("--top-k", "-k", help="How many to list; 10 by default.")] = None,
    dense_weight: DenseWeightOption = None,
    task_type: TaskTypeOption = None,
    state: StateOption = None,
    year: YearOption = None,
    tag: TagOption = None,
    min_rating: RatingOption = None,
    exclude: ExcludeOption = None,
) -> None:
    """List the workflows that match, with their scores and reasons."""
    engine = open_engine()
    offer_samples(engine, collection, "workflows")
    filters = {"task_type": task_type, "state": state, "year": year, "tags": tag or (), "min_rating": min_rating}

    def run(engine: "Engine", words: str) -> "Matches":
        return engine.search(
            words, collection, top_k=top_k, dense_weight=dense_weight, filters=filters, exclude=exclude
        )

    answer_requests(engine, text, batch, as_json, run, show)


def show(matches: "Matches") -> None:
    say(matches.answer, "bold")
    if matches.results:
        rows = ((own.rank, own.title, own.workflow_id, f"{own.score:.2f}", own.reason) for own in matches.results)
        table(["Rank", "Workflow", "Id", "Score", "Why"], rows)
