"""`planscope plan`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.commands._requests import (
    BatchOption,
    CollectionOption,
    DenseWeightOption,
    ExcludeOption,
    JsonOption,
    RatingOption,
    ReasonerOption,
    StateOption,
    TagOption,
    TaskTypeOption,
    TextArgument,
    YearOption,
    answer_requests,
    offer_samples,
    open_engine,
    read_requests,
)
from core.commands._terminal import say, table, warn
from core.errors import InputError
from core.files import write_whole
from core.language.costs import cost

if TYPE_CHECKING:
    from core.engine import Engine
    from core.plan.types import Edits, Plan

app = typer.Typer()


class Preference(StrEnum):
    BEST = "best"
    CHEAPEST = "cheapest"


class Format(StrEnum):
    BUNDLE = "bundle"
    MARKDOWN = "markdown"
    MERMAID = "mermaid"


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
    dense_weight: DenseWeightOption = None,
    task_type: TaskTypeOption = None,
    state: StateOption = None,
    year: YearOption = None,
    tag: TagOption = None,
    min_rating: RatingOption = None,
    budget: Annotated[
        float | None, typer.Option(help="The most that the plan may cost, in the collection's unit.")
    ] = None,
    prefer: Annotated[Preference | None, typer.Option(case_sensitive=False, help="Among good enough plans.")] = None,
    pin: Annotated[
        list[str] | None, typer.Option(metavar="WORKFLOW_ID", help="Always this workflow. May be repeated.")
    ] = None,
    exclude: ExcludeOption = None,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="Print the plan for someone else to carry out.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the HTML report there.")] = None,
    implied_steps: Annotated[
        bool | None, typer.Option(help="Add the steps that a goal implies. On unless turned off.", show_default=False)
    ] = None,
    pick: Annotated[
        str | None, typer.Option(metavar="WORKFLOW_ID", help="Plan with a suggested workflow, and learn it.")
    ] = None,
) -> None:
    """Plan a task as a priced DAG of workflows."""
    if batch and (pick or report):
        raise InputError(f"--{'pick' if pick else 'report'} goes with one request, not with --batch.")
    if format and format != Format.BUNDLE and (as_json or batch):
        raise InputError(f"--format {format} goes with neither --json nor --batch. --format bundle does.")
    engine = open_engine(reasoner)
    offer_samples(engine, collection, "workflows")

    def run(engine: "Engine", task: str) -> "Plan":
        result = plan_with(engine, task, learn(engine, task, pick) if pick else None)
        if report:
            write_whole(report, engine.export_plan(result, "report").encode())
            warn(f"Wrote {report}.")
        return result

    def learn(engine: "Engine", task: str, pick: str) -> "Edits":
        picked = engine.teaching.pick(plan_with(engine.without_history(), task), pick)
        warn(f"Learned: this request means {pick}." if picked.taught else "Under a filter or flag, nothing is learned.")
        return picked.edits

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
            budget=budget,
            prefer=prefer and prefer.value,
            pin=pin,
            exclude=exclude,
            edits=edits,
            filters={"task_type": task_type, "state": state, "year": year, "tags": tag or (), "min_rating": min_rating},
        )

    if format is None:
        answer_requests(engine, text, batch, as_json, run, show)
        return
    for label, task in read_requests(text, batch):
        result = run(engine.without_history() if batch else engine, task)
        if as_json or batch:
            print(json.dumps(label | engine.bundle(result).model_dump(mode="json")), flush=True)
        else:  # It is a file's content, so it is UTF-8 whatever the terminal takes.
            typer.echo(engine.export_plan(result, format).encode(), nl=False)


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
        reasons = {gap.subtask_id: gap.reason for gap in plan.gaps}
        for subtask in plan.undone:
            say(f"Left undone: {subtask.text}. {reasons.get(subtask.id, '')}", "yellow")
        price = plan.pricing
        total, download, execution = map(
            cost, (price.total_cost_tokens, price.total_download_cost, price.total_execution_cost)
        )
        say(f"Coverage {plan.coverage} · price in {price.unit} {total} (download {download}, execution {execution})")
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
