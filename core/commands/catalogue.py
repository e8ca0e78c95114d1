"""`planscope import`, `export`, `collections` and `delete`."""

import json
import sys
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.commands._import_report import flags_advised, show_report
from core.commands._requests import JsonOption, open_engine
from core.commands._terminal import progress_bars, say, table
from core.commands.schema import KeyOption, key_choices
from core.errors import InputError
from core.files import write_whole

if TYPE_CHECKING:
    from core.readers.draft import Input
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
        typer.Option(
            "--map", metavar="COLUMN=FIELD", help="Read a column as a field; =keep keeps it, = leaves it out."
        ),
    ] = None,
    keys: KeyOption = None,
    servers: Annotated[
        list[str] | None,
        typer.Option("--mcp", metavar="COMMAND|URL", help="Import an MCP server's tools. A command is run."),
    ] = None,
    headers: Annotated[
        list[str] | None, typer.Option("--mcp-header", metavar="NAME:VALUE", help="Send this header to an --mcp URL.")
    ] = None,
    without_sheets: Annotated[
        list[str] | None, typer.Option("--skip-sheet", metavar="NAME", help="Leave out a workbook's sheet.")
    ] = None,
    skip_bad_rows: Annotated[bool, typer.Option("--skip-bad-rows", help="Import the rows that can be read.")] = False,
    unit: Annotated[str | None, typer.Option(help="What the costs are in, such as tokens, USD or credits.")] = None,
    sync: Annotated[bool, typer.Option("--sync", help="Remove the records that the files don't have.")] = False,
    overwrite_edits: Annotated[
        bool, typer.Option("--overwrite-edits", help="Let the files replace what was edited in the app.")
    ] = False,
    forget_examples: Annotated[
        bool, typer.Option("--forget-examples", help="Withdraw the examples of records that change or go.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Undo the last import, or the last into --collection.")] = False,
    preview: Annotated[
        bool, typer.Option("--preview", "--dry-run", help="Show what was understood, and store nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Store workflows, tools or graph data in a collection, all at once or not at all."""
    if undo and (paths or servers or preview):
        raise typer.BadParameter("--undo takes no files, and has no preview.")
    if undo:
        _undo(collection, as_json)
        return
    if not (paths or servers):
        raise typer.BadParameter("Name a file, folder or zip, or an MCP server with --mcp.")
    inputs: list[Input] = [*(paths or []), *(_tools_of(server, headers or []) for server in servers or [])]
    catalogue, columns = open_engine().catalogue, column_mapping(maps or [])
    holds: Kind | None = kind.value if kind else None
    from core.readers.files.source import Choices
    from core.services.reimport import Policy

    choices = Choices(tuple(without_sheets or ()), skip_bad_rows, unit)
    policy = Policy(sync, overwrite_edits, forget_examples)
    with progress_bars() as progress, flags_advised():
        if preview:
            draft = catalogue.read(inputs, collection, kind=holds, columns=columns, choices=choices, progress=progress)
            report = catalogue.preview(replace(draft, foreign_keys=key_choices(keys)), collection, policy)
        else:
            report = catalogue.import_paths(
                inputs,
                collection,
                kind=holds,
                columns=columns,
                choices=choices,
                foreign_keys=key_choices(keys),
                policy=policy,
                progress=progress,
            )
    if as_json:
        print(json.dumps(report.model_dump(mode="json")))
    else:
        show_report(report, policy, kind_given=kind is not None)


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


def _undo(collection: str | None, as_json: bool) -> None:
    catalogue = open_engine().catalogue
    if (last := catalogue.last_import(collection, strict=True)) is None:
        raise InputError("There is no import to undo. Only the last one into each collection can be undone.")
    done = catalogue.undo_import(last)
    if as_json:
        print(json.dumps({"collection": last.collection, "undone": last.summary}))
    else:
        say(f"{done} It was: {last.summary}")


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
