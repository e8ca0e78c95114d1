"""`planscope audit`."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from core.commands._requests import JsonOption, open_engine
from core.commands._terminal import say, table, warn
from core.commands.catalogue import NameArgument, NameOption
from core.errors import InputError

if TYPE_CHECKING:
    from core.audit.types import Audit

app = typer.Typer()


@app.command()
def audit(
    name: NameArgument = None,
    collection: NameOption = None,
    retire: Annotated[str | None, typer.Option(metavar="ID", help="Remove this twin. Needs --keep.")] = None,
    keep: Annotated[str | None, typer.Option(metavar="ID", help="The twin that takes over its examples.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most rows to print of each list.")] = 15,
    as_json: JsonOption = False,
) -> None:
    """List what to mend in a collection of workflows: twins, stubs, missing prices, and requests that nothing did."""
    if name and collection and name != collection:
        raise InputError("Name one collection. `planscope collections` lists them.")
    if (retire is None) != (keep is None):
        raise InputError("--retire and --keep go together. To remove a workflow outright, use `planscope delete --id`.")
    auditing, chosen = open_engine().auditing, name or collection or "workflows"
    if retire is not None and keep is not None:
        summary = auditing.retire(chosen, retire, keep).summary
        say(json.dumps({"retired": retire, "kept": keep}) if as_json else summary)
    elif as_json:
        print(json.dumps(auditing.audit(chosen).model_dump(mode="json")))
    else:
        _show(auditing.audit(chosen), limit)


def _show(found: "Audit", limit: int) -> None:
    def section(title: str, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        shown = f", the first {limit}" if len(rows) > limit else ""
        say(f"{title}: {len(rows):,}{shown}" if rows else f"{title}: none", "bold")
        if rows:
            table(headers, rows[:limit])

    twins = [(one.keep.workflow_id, one.other.workflow_id, f"{one.similarity:.2f}", one.reason) for one in found.twins]
    section("Duplicates and near twins", ("Keep", "Retire", "Alike", "Why"), twins)
    section("Stubs", ("Id", "Why"), [(one.workflow.workflow_id, one.reason) for one in found.stubs])
    if found.unpriced and found.nothing_is_priced:
        say(f"Missing prices: all {found.workflows:,} workflows", "bold")
    else:
        unpriced = [(one.workflow.workflow_id, one.reason, one.workflow.uses) for one in found.unpriced]
        section("Missing prices", ("Id", "It has", "Plans"), unpriced)
    gaps = [(gap.times, "\n".join(gap.wordings[:3]), gap.nearest_title or "") for gap in found.gaps]
    section(f"Gaps in the last {found.runs:,} plans" if found.runs else "Gaps", ("Times", "Asked", "Nearest"), gaps)
    for notice in found.notices:
        warn(notice)
    if found.twins:
        say(f"To retire a twin: planscope audit {found.collection} --retire ID --keep ID", "dim")
