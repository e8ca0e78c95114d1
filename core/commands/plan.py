"""`planscope plan`."""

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
    from core.plan.types import Plan

app = typer.Typer()


@app.command()
def plan(
    text: TextArgument = None,
    collection: CollectionOption = None,
    as_json: JsonOption = False,
    batch: BatchOption = None,
    reasoner: ReasonerOption = None,
    preset: Annotated[str | None, typer.Option(help="A saved preset, in place of the active one.")] = None,
    tau: Annotated[float | None, typer.Option(help="τ_good: the score that is good enough.")] = None,
    epsilon: Annotated[float | None, typer.Option(help="ε: what a composite must gain over one workflow.")] = None,
    min_match: Annotated[float | None, typer.Option(help="The score at which a subtask is matched.")] = None,
    max_depth: Annotated[int | None, typer.Option(help="Rounds of refinement.")] = None,
    dense_weight: Annotated[float | None, typer.Option(help="The dense leg's share of a search score.")] = None,
    task_type: Annotated[str | None, typer.Option(help="Only workflows of this type.")] = None,
    state: Annotated[str | None, typer.Option(help="Only workflows for this state.")] = None,
    year: Annotated[int | None, typer.Option(help="Only workflows for this year.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Only workflows with this tag. May be repeated.")] = None,
    min_rating: Annotated[float | None, typer.Option(help="Only workflows rated this or higher.")] = None,
) -> None:
    """Plan a task as a priced DAG of workflows."""
    engine = open_engine(reasoner)
    offer_samples(engine, collection, "workflows")

    def run(engine: "Engine", task: str) -> "Plan":
        return engine.plan(
            task,
            collection,
            preset=preset,
            tau=tau,
            epsilon=epsilon,
            min_match=min_match,
            max_depth=max_depth,
            dense_weight=dense_weight,
            filters={"task_type": task_type, "state": state, "year": year, "tags": tag or (), "min_rating": min_rating},
        )

    answer_requests(engine, text, batch, as_json, run, show)


def show(plan: "Plan") -> None:
    say(plan.answer, "bold")
    if plan.nodes:
        stage = {id: number for number, ids in enumerate(plan.stages, 1) for id in ids}
        rows = (
            (stage[n.id], n.id, n.title, n.subtask, ", ".join(n.depends_on), f"{n.confidence:.2f}") for n in plan.nodes
        )
        table(["Stage", "Node", "Workflow", "For", "After", "Confidence"], rows)
        for subtask in plan.undone:
            say(f"Left undone: {subtask.text}", "yellow")
        price = plan.pricing
        total, download, execution = (
            "unknown" if cost is None else f"{cost:,}"
            for cost in (price.total_cost_tokens, price.total_download_cost, price.total_execution_cost)
        )
        say(f"Coverage {plan.coverage} · price in tokens {total} (download {download}, execution {execution})")
    elif plan.nearest_misses:
        table(["Nearest miss", "Score", "Why"], ((c.title, f"{c.score:.2f}", c.reason) for c in plan.nearest_misses))
    if plan.below_threshold:
        say(f"The score is below τ_good ({plan.options.tau:.2f}).", "yellow")
    if plan.margin:
        say(plan.margin)
