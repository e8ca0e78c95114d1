"""`planscope learn` and `planscope examples`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from core.commands._generating import generate_examples
from core.commands._requests import CollectionOption, JsonOption, open_engine
from core.commands._terminal import json_option, progress_bars, say, table, warn
from core.commands.catalogue import column_mapping
from core.errors import InputError

app = typer.Typer()
examples = typer.Typer(help="List or withdraw a collection's examples.")
app.add_typer(examples, name="examples")


@app.command()
def learn(
    file: Annotated[
        Path | None, typer.Argument(help="Labelled requests: JSON Lines, CSV or Excel.", readable=False)
    ] = None,
    collection: CollectionOption = None,
    feedback: Annotated[bool, typer.Option("--feedback", help="Learn the verdicts that are not learned yet.")] = False,
    maps: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="COLUMN=FIELD", help="Read a column as a field; COLUMN= leaves it out."),
    ] = None,
    generate: Annotated[bool, typer.Option("--generate", help="Have a model write examples of workflows.")] = False,
    max_calls: Annotated[int | None, typer.Option(min=0, help="With --generate: allow up to this many calls.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Store labelled requests as a collection's examples, all at once or not at all."""
    from core.readers.files.source import Source

    if (file is not None) + feedback + generate != 1:
        raise InputError("Give just one of these: a file of labelled requests, --feedback or --generate.")
    if max_calls is not None and not generate:
        raise InputError("--max-calls goes with --generate.")
    engine = open_engine()
    if generate:
        generate_examples(engine, collection, max_calls, as_json)
        return
    with progress_bars() as progress:
        if file:
            learned = engine.learning.learn(Source.from_path(file), collection, progress, column_mapping(maps or []))
        else:
            learned = engine.lab.learn_feedback(engine.lab.collection(collection).name)
    for notice in learned.notices:
        warn(notice)
    if as_json:
        print(json.dumps(asdict(learned)))
    else:
        say(learned.summary, "bold")


@examples.callback(invoke_without_command=True)
def list_examples(
    context: typer.Context,
    collection: CollectionOption = None,
    search: Annotated[str, typer.Option(help="Only those with this text in the request or in an id.")] = "",
    as_json: Annotated[bool, json_option("Print a label file, which `learn` takes back.")] = False,
) -> None:
    from core.readers.examples import label_line
    from core.records.example import SOURCES

    if context.invoked_subcommand:
        if collection:
            raise InputError(f"Put --collection after `{context.invoked_subcommand}`.")
        return
    engine = open_engine()
    held = engine.lab.collection(collection)
    found = engine.learning.examples(held.name, search)
    aside = engine.learning.set_aside(held.name, found)
    if as_json:
        for example in found:
            if example not in aside:
                print(json.dumps(label_line(example, held.kind)))
        if aside:
            warn(f"{len(aside):,} examples name a record that has been removed, and were left out.")
        return
    if found:
        rows = ((e.query, e.in_words + " (set aside: removed)" * (e in aside), SOURCES[e.source]) for e in found)
        table(("Request", "Teaches", "From"), rows)
    say(f"{len(found):,} of the {held.examples:,} examples of “{held.name}”.")
    if waiting := len(engine.lab.unlearned_feedback(held.name)):
        say(f"Verdicts not learned yet: {waiting:,}. `planscope learn --feedback -c {held.name}` learns them.")


@examples.command()
def withdraw(
    requests: Annotated[list[str] | None, typer.Argument(help="The examples' requests, each in quotes.")] = None,
    collection: CollectionOption = None,
    source: Annotated[
        str | None, typer.Option(help="Withdraw all from one source: field, file, feedback, suggestion or model.")
    ] = None,
) -> None:
    """Remove examples from a collection."""
    from core.records.example import SOURCES, example_id

    if bool(requests) == bool(source):
        raise InputError("Give the requests whose examples should go, or --source, but not both.")
    if source and source.lower() not in SOURCES:
        raise InputError(f"There is no source {source!r}. The sources are: {', '.join(SOURCES)}.")
    engine = open_engine()
    name = engine.lab.collection(collection).name
    held = engine.learning.of(name, requests or [])
    if unknown := [request for request in requests or [] if example_id(request) not in held]:
        raise InputError(f"“{name}” has no example {unknown[0][:80]!r}. `planscope examples` lists them.")
    if source:
        requests = [example.query for example in engine.learning.examples(name) if example.source == source.lower()]
    say(f"Examples withdrawn from “{name}”: {len(engine.learning.withdraw(name, requests or [])):,}.")
