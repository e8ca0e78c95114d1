"""`planscope import`, `export`, `collections` and `delete`."""

import json
import sys
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.commands._requests import JsonOption, open_engine
from core.commands._terminal import progress_bars, say, table, warn
from core.commands.schema import KeyOption, key_choices, show_foreign_keys
from core.errors import InputError
from core.files import write_whole

if TYPE_CHECKING:
    from core.readers.draft import Input
    from core.services.catalogue import ImportReport
    from core.store.base import Kind

app = typer.Typer()


class KindName(StrEnum):
    workflows = "workflows"
    tools = "tools"
    graph = "graph"


NameArgument = Annotated[str | None, typer.Argument(help="The collection.", metavar="COLLECTION", show_default=False)]
NameOption = Annotated[
    str | None, typer.Option("--collection", "-c", help="The collection, as other commands name it.")
]


@app.command("import")
def import_(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files, folders or zips.", readable=False, show_default=False)
    ] = None,
    collection: Annotated[
        str | None, typer.Option("--collection", "-c", help="Where to store it; by default workflows, tools or graph.")
    ] = None,
    kind: Annotated[
        KindName | None, typer.Option(case_sensitive=False, help="What the files hold, if their content misleads.")
    ] = None,
    maps: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="COLUMN=FIELD", help="Read a sheet's column as a field; COLUMN= leaves it out."),
    ] = None,
    keys: KeyOption = None,
    servers: Annotated[
        list[str] | None,
        typer.Option("--mcp", metavar="COMMAND|URL", help="Import an MCP server's tools. A command is run."),
    ] = None,
    headers: Annotated[
        list[str] | None, typer.Option("--mcp-header", metavar="NAME:VALUE", help="Send this header to an --mcp URL.")
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", "--dry-run", help="Show what was understood, and store nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Store workflows, tools or graph data in a collection, all at once or not at all."""
    if not (paths or servers):
        raise typer.BadParameter("Name a file, folder or zip, or an MCP server with --mcp.")
    inputs: list[Input] = [*(paths or []), *(_tools_of(server, headers or []) for server in servers or [])]
    catalogue, columns = open_engine().catalogue, column_mapping(maps or [])
    holds: Kind | None = kind.value if kind else None
    with progress_bars() as progress:
        if preview:
            draft = catalogue.read(inputs, collection, kind=holds, columns=columns, progress=progress)
            report = catalogue.preview(replace(draft, foreign_keys=key_choices(keys)), collection)
        else:
            report = catalogue.import_paths(
                inputs, collection, kind=holds, columns=columns, foreign_keys=key_choices(keys), progress=progress
            )
    if as_json:
        print(json.dumps(report.model_dump(mode="json")))
    else:
        _show_report(report, kind)


@app.command()
def export(
    name: NameArgument = None,
    collection: NameOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write; by default, standard output.")
    ] = None,
    format: Annotated[str | None, typer.Option(help="json, jsonl, yaml or csv; by default, the file's ending.")] = None,
) -> None:
    """Write a collection as a file that imports back to the same thing."""
    name = _one_name(name, collection)
    data = open_engine().catalogue.export(name, format or (output.suffix[1:] if output else None))
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    write_whole(output, data)
    say(f"Wrote “{name}” to {output} ({len(data):,} bytes).")


@app.command()
def collections(as_json: JsonOption = False) -> None:
    """List the collections."""
    held = open_engine().collections()
    if as_json:
        for one in held:
            print(json.dumps(asdict(one)))
    elif held:
        table(
            ("Collection", "Holds", "Records", "Steps", "Embedding model", "Changed (UTC)"),
            (
                (
                    c.name,
                    c.kind,
                    f"{c.count:,}",
                    f"{c.children:,}" if c.children else "",
                    c.embedding_model.rpartition("/")[2],
                    c.updated[:16].replace("T", " "),
                )
                for c in held
            ),
        )
    else:
        say("There are no collections yet. Make one with `planscope import FILE`, or run `planscope` for the samples.")


@app.command()
def delete(
    name: NameArgument = None,
    collection: NameOption = None,
    ids: Annotated[list[str] | None, typer.Option("--id", help="Delete only this workflow or tool.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
) -> None:
    """Delete a collection with its presets, or some of its records."""
    engine = open_engine()
    held = engine.collection(_one_name(name, collection))
    ids = list(dict.fromkeys(ids or []))
    what = (
        f"{len(ids):,} of the {held.count:,} records in “{held.name}”"
        if ids
        else f"“{held.name}” ({held.count:,} records)"
    )
    if not yes:
        if not sys.stdin.isatty():
            raise InputError(f"Add --yes to delete {what}.")
        typer.confirm(f"Delete {what}?", abort=True)
    if ids:
        engine.catalogue.remove(held.name, ids)
    else:
        engine.catalogue.delete(held.name)
    say(f"Deleted {what}.")


def _tools_of(server: str, headers: list[str]) -> "Input":
    from core.readers.workflows.apis.mcp_server import list_tools

    pairs = [header.partition(":") for header in headers]
    if not all(name.strip() and colon for name, colon, _ in pairs):
        raise InputError("--mcp-header takes NAME:VALUE, as in --mcp-header 'Authorization: Bearer TOKEN'.")
    return list_tools(server, {name.strip(): value.strip() for name, _, value in pairs})


def _one_name(name: str | None, collection: str | None) -> str:
    if len(names := {name, collection} - {None}) != 1:
        raise InputError("Name one collection. `planscope collections` lists them.")
    return str(names.pop())


def column_mapping(maps: list[str]) -> dict[str, str]:
    if bad := [one for one in maps if not one.rpartition("=")[0].strip()]:
        raise InputError(f"--map takes COLUMN=FIELD, as in --map 'What it does=description', not {bad[0]!r}.")
    return {column.strip(): field.strip() for column, _, field in (one.rpartition("=") for one in maps)}


def _show_report(report: "ImportReport", kind: KindName | None) -> None:
    if report.columns and report.kind != "graph":
        meanings = {None: "(kept as it is)", "": "(left out)"}
        table(
            ("Column", "Read as", "First value"),
            ((c.name, meanings.get(c.field, c.field), _short(c.example, 40)) for c in report.columns),
        )
    if report.examples and not report.stored:
        table(
            ("Id", "Title", *report.examples[0].facts),
            (
                (one.id, _short(one.title, 60), *("" if fact is None else fact for fact in one.facts.values()))
                for one in report.examples
            ),
        )
    show_foreign_keys(report.outline)
    for note in report.notes:
        warn(f"Note: {note}")
    for skipped in report.skipped:
        warn(f"Skipped {skipped.file}: {skipped.reason}")
    say(report.summary + (f" {len(report.skipped):,} skipped." if report.skipped else ""), "bold")
    if report.guessed_graph and kind is None:
        say("Tables were read as graph entities. If they list workflows or tools, say so with --kind and --map.", "dim")
    if not report.stored:
        say("Nothing was stored. To store it, run the same command without --preview.", "dim")


def _short(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1] + "…"
