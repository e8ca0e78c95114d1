"""`planscope find` and `planscope ontology`."""

from typing import TYPE_CHECKING, Annotated

import typer

from core.commands._requests import (
    BatchOption,
    CollectionOption,
    JsonOption,
    ReasonerOption,
    TextArgument,
    answer_requests,
    offer_samples,
    open_engine,
)
from core.commands._terminal import say, table

if TYPE_CHECKING:
    from core.engine import Engine
    from core.find.types import Found

app = typer.Typer()


@app.command()
def find(
    text: TextArgument = None,
    collection: CollectionOption = None,
    as_json: JsonOption = False,
    batch: BatchOption = None,
    reasoner: ReasonerOption = None,
    require: Annotated[
        list[str] | None, typer.Option(help='A standing preference, such as "linux" or "under $20". May be repeated.')
    ] = None,
    top_k: Annotated[int | None, typer.Option(help="How many tools to list.")] = None,
    reranker: Annotated[
        str | None, typer.Option(help="features, cross-encoder, or model (also called claude).")
    ] = None,
    max_cycles: Annotated[int | None, typer.Option(help="The most rounds of the quality loop.")] = None,
    time_budget_ms: Annotated[int | None, typer.Option(help="No new round starts after this time.")] = None,
    quality_threshold: Annotated[float | None, typer.Option(help="The quality at which an answer is accepted.")] = None,
) -> None:
    """Find tools that meet a request's constraints."""
    engine = open_engine(reasoner)
    offer_samples(engine, collection, "tools")

    def run(engine: "Engine", request: str) -> "Found":
        return engine.find(
            request,
            collection,
            require=require,
            top_k=top_k,
            reranker=reranker and reranker.lower(),
            max_cycles=max_cycles,
            time_budget_ms=time_budget_ms,
            quality_threshold=quality_threshold,
        )

    answer_requests(engine, text, batch, as_json, run, show)


@app.command()
def ontology() -> None:
    """Check the file of words for platforms, categories and features, and print its path so that you can edit it."""
    say(open_engine().tools.start_ontology())


def show(found: "Found") -> None:
    say(found.answer, "bold")
    if chips := found.intent.chips:
        say(f"Read as: {' · '.join(chip.label for chip in chips)}", "dim")
    if found.results:
        table(
            ("#", "Tool", "Match", "Price", "Licence", "Checked"),
            (
                (m.rank, m.tool.name, f"{m.score:.2f}", m.tool.price_label, m.tool.license_label, m.tool.as_of or "")
                for m in found.results
            ),
        )
    for count in found.filters:
        if count.unknown:
            say(f"“{count.label}” removed {count.removed:,} tools, {count.unknown:,} as the record doesn't say.", "dim")
