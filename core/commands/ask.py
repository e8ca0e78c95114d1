"""`planscope ask`."""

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
    from core.ask.types import Answer
    from core.engine import Engine

app = typer.Typer()
SHOWN_GROUPS = 15


@app.command()
def ask(
    text: TextArgument = None,
    collection: CollectionOption = None,
    as_json: JsonOption = False,
    batch: BatchOption = None,
    reasoner: ReasonerOption = None,
    entity_type: Annotated[list[str] | None, typer.Option(help="Only about this type. May be repeated.")] = None,
    domain: Annotated[list[str] | None, typer.Option(help="Only about this domain. May be repeated.")] = None,
    hops: Annotated[int | None, typer.Option(help="How far the subgraph is walked, 0 to 2.")] = None,
    top_k: Annotated[int | None, typer.Option(help="How many search hits to keep.")] = None,
    pick: Annotated[int | None, typer.Option(help="Take this one of the question's choices, and remember it.")] = None,
) -> None:
    """Answer a question exactly from a graph, or say why it can't be answered."""
    engine = open_engine(reasoner)
    offer_samples(engine, collection, "graph")

    def run(engine: "Engine", question: str) -> "Answer":
        first = engine if pick is None else engine.without_history()
        answer = first.ask(question, collection, entity_types=entity_type, domains=domain, hops=hops, top_k=top_k)
        return answer if pick is None else engine.pick(answer, pick)

    answer_requests(engine, text, batch, as_json, run, show)


def show(answer: "Answer") -> None:
    from core.ask.answer.wording import number
    from core.language.lists import listed

    say(answer.answer, "bold")
    if answer.understood:
        say(f"Read as: {answer.understood}", "dim")
    if answer.guesses:
        say(f"This rests on a guess: {'; '.join(answer.guesses)}.", "yellow")
    for at, choice in enumerate(answer.choices, 1):
        say(f"--pick {at}  {choice.understood}")
    if answer.groups and answer.typed_query and answer.typed_query.output == "table":
        table(("Group", "Value"), ((g.key, number(g.value, answer.group_unit)) for g in answer.groups[:SHOWN_GROUPS]))
    if files := dict.fromkeys(str(row["file"]) for row in answer.sources if row.get("file")):
        say(
            f"From {answer.source_count:,} source row{'s' * (answer.source_count != 1)}: {listed(files, limit=4)}",
            "dim",
        )
