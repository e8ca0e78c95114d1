"""`planscope query`: one search box for all three pipelines."""

from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.commands import ask, find, plan, search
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
from core.commands._terminal import say
from core.errors import InputError, StoreError

if TYPE_CHECKING:
    from core.engine import Engine
    from core.plan.listing import Matches
    from core.results import Result

app = typer.Typer()


class Target(StrEnum):
    PLAN = "plan"
    FIND = "find"
    ASK = "ask"


@app.command()
def query(
    text: TextArgument = None,
    collection: CollectionOption = None,
    as_json: JsonOption = False,
    batch: BatchOption = None,
    reasoner: ReasonerOption = None,
    pipeline: Annotated[
        Target | None, typer.Option(case_sensitive=False, help="Override the router, which learns from it.")
    ] = None,
) -> None:
    """Send a request to plan, find or ask, and say why."""
    engine, routed = open_engine(reasoner), dict[str, Any]()
    offer_samples(engine, collection, None)

    def run(engine: "Engine", request: str) -> "Result | Matches":
        route = engine.route(request, collection)
        chosen, reason = (pipeline.value, "You chose it.") if pipeline else (route.pipeline, route.reason)
        if chosen not in route.alternatives:
            raise InputError(f"No collection here serves {chosen}. The choices are: {', '.join(route.alternatives)}.")
        if pipeline and not (batch or collection):
            with suppress(StoreError):  # A history that can't be written must not hide the answer.
                engine.router.override(request, pipeline.value)
        routed["routed_because"] = reason
        if route.search and not pipeline:
            return engine.search(request, route.collection)
        result: Result = getattr(engine, chosen)(request, route.alternatives[chosen])
        return result

    def show(result: Any) -> None:
        say(f"Sent to {result.pipeline}. {routed['routed_because']}", "dim")
        {"plan": plan, "find": find, "ask": ask, "search": search}[result.pipeline].show(result)

    answer_requests(engine, text, batch, as_json, run, show, extra=routed)
