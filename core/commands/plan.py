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
from core.commands._terminal import say, table, warn
from core.errors import InputError

if TYPE_CHECKING:
    from core.engine import Engine
    from core.plan.types import Edits, Plan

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
    implied_steps: Annotated[
        bool | None, typer.Option(help="Add the steps that a goal implies. On unless turned off.", show_default=False)
    ] = None,
    pick: Annotated[
        str | None, typer.Option(metavar="WORKFLOW_ID", help="Plan with a suggested workflow, and learn it.")
    ] = None,
) -> None:
    """Plan a task as a priced DAG of workflows."""
    if pick and batch:
        raise InputError("--pick goes with one request, not with --batch.")
    engine = open_engine(reasoner)
    offer_samples(engine, collection, "workflows")

    def run(engine: "Engine", task: str) -> "Plan":
        if not pick:
            return plan_with(engine, task)
        picked = engine.teaching.pick(plan_with(engine.without_history(), task), pick)
        warn(f"Learned: this request means {pick}." if picked.taught else "Under a filter or flag, nothing is learned.")
        return plan_with(engine, task, picked.edits)

    def plan_with(engine: "Engine", task: str, edits: "Edits | None" = None) -> "Plan":
        return engine.plan(
            task,
            collection,
            preset=preset,
            tau=tau,
            epsilon=epsilon,
            min_match=min_match,
            max_depth=max_depth,
            dense_weight=dense_weight,
            implied_steps=implied_steps,
            edits=edits,
            filters={"task_type": task_type, "state": state, "year": year, "tags": tag or (), "min_rating": min_rating},
        )

    answer_requests(engine, text, batch, as_json, run, show)


def show(plan: "Plan") -> None:
    say(plan.answer, "bold")
    if plan.nodes:
        stage = {id: number for number, ids in enumerate(plan.stages, 1) for id in ids}
        rows = (
            (
                stage[n.id],
                n.id,
                n.title,
                "(implied) " * n.implied + n.subtask,
                ", ".join(n.depends_on),
                f"{n.confidence:.2f}",
            )
            for n in plan.nodes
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
    elif plan.nearest_misses and not plan.suggestions:
        table(["Nearest miss", "Score", "Why"], ((c.title, f"{c.score:.2f}", c.reason) for c in plan.nearest_misses))
    if plan.suggestions:
        likely = ((s.title, s.workflow_id, f"{s.score:.2f}", s.reason) for s in plan.suggestions)
        table(["Did you mean", "Id", "Score", "Why"], likely)
        say("To plan with one and have it learned, run `planscope plan` on this request with --pick ID.")
    if plan.below_threshold:
        say(f"The score is below τ_good ({plan.options.tau:.2f}).", "yellow")
    if plan.margin:
        say(plan.margin)
