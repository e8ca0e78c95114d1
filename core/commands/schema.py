"""`planscope schema`."""

from typing import TYPE_CHECKING, Annotated

import typer

from core.commands._requests import JsonOption, open_engine
from core.commands._terminal import say, table
from core.errors import InputError

if TYPE_CHECKING:
    from core.records.outline import KeyChoices, Outline

app = typer.Typer()
KeyOption = Annotated[
    list[str] | None,
    typer.Option(
        "--key",
        metavar="TABLE.COLUMN=TABLE.COLUMN",
        help="Make a column a foreign key. With =none it is none, and with =auto it is detected. May be repeated.",
    ),
]


@app.command()
def schema(
    name: Annotated[str | None, typer.Argument(help="A graph.", metavar="COLLECTION", show_default=False)] = None,
    collection: Annotated[str, typer.Option("--collection", "-c", help="The same.")] = "graph",
    keys: KeyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a graph's tables and how they are joined, or change its foreign keys."""
    joins, name = open_engine().joins, name or collection
    outline = joins.set_foreign_keys(name, key_choices(keys)) if keys else joins.outline(name)
    if as_json:
        print(outline.model_dump_json())
        return
    rows = ((one.name, f"{one.rows:,}", ", ".join(column.name for column in one.columns)) for one in outline.types)
    table(("Table", "Rows", "Columns"), rows)
    show_foreign_keys(outline)
    for join in outline.joins:
        if not join.target_column:
            say(f"Edges: {join.source} {join.relation} {join.target} ({join.matched:,})")


def key_choices(keys: list[str] | None) -> "KeyChoices":
    pairs = [[side.strip() for side in key.partition("=")] for key in keys or []]
    if not all("." in column and equals for column, equals, _ in pairs):
        raise InputError("--key takes two columns, as in --key order.ship_via=shipper.shipper_id, or =none, or =auto.")
    return {column: {"none": "", "auto": None}.get(target.lower(), target) for column, _, target in pairs}


def show_foreign_keys(outline: "Outline") -> None:
    for key in outline.foreign_keys:
        say(f"Foreign key: {key.summary}")
    for column in outline.unjoined:
        say(f"No foreign key, by your choice: {column}")
