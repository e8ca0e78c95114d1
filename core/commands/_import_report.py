"""An import's report in the terminal, with the flags that would change its outcome."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from core.commands._terminal import say, table, warn
from core.commands.schema import show_foreign_keys
from core.errors import InputError
from core.language.lists import listed
from core.readers.faults import BadRows, MissingColumn

if TYPE_CHECKING:
    from core.services.import_report import ImportReport
    from core.services.reimport import FieldChange, Policy

SHOWN = 40


@contextmanager
def flags_advised() -> Iterator[None]:
    try:
        yield
    except BadRows as error:
        keep = ", or --map 'COLUMN=keep' to keep a column as it is" if ", column " in str(error) else ""
        raise InputError(f"{error}\nMend the file, or add --skip-bad-rows to import the rest{keep}.") from None
    except MissingColumn as error:
        raise InputError(f"{error} For example: --map 'COLUMN={error.field}'.") from None


def show_report(report: "ImportReport", policy: "Policy", *, kind_given: bool) -> None:
    if report.columns and report.kind != "graph":
        meanings = {None: "(kept as it is)", "": "(left out)"}
        table(
            ("Column", "Read as", "First value"),
            ((c.name, meanings.get(c.field, c.field), _short(c.example, 40)) for c in report.columns),
        )
    if report.examples and not report.stored and not (report.replaced or report.unchanged):
        table(
            ("Id", "Title", *report.examples[0].facts),
            (
                (one.id, _short(one.title, 60), *("" if fact is None else fact for fact in one.facts.values()))
                for one in report.examples
            ),
        )
    _show_differences(report, policy)
    show_foreign_keys(report.outline)
    for note in report.notes:
        warn(f"Note: {note}")
    for skipped in report.skipped:
        warn(f"Skipped {skipped.file}: {skipped.reason}")
    say(report.summary + (f" {len(report.skipped):,} skipped." if report.skipped else ""), "bold")
    if report.assumed:
        say(report.assumed, "dim")
    if report.matches:
        first = "undo this with `planscope import --undo`, and " if report.undoable else ""
        warn(f"This looks like a new version of “{report.matches}”. To update that, {first}add -c {report.matches}.")
    if report.guessed_graph and not kind_given:
        say("Tables were read as graph entities. If they list workflows or tools, say so with --kind and --map.", "dim")
    if not report.stored:
        say("Nothing was stored. To store it, run the same command without --preview.", "dim")
    elif report.undoable and (report.replaced or report.removed):
        say(f"To go back: planscope import --undo -c {report.collection}", "dim")


def _show_differences(report: "ImportReport", policy: "Policy") -> None:
    found = report.differences
    if found.new and (report.replaced or report.unchanged):
        say(f"New: {listed((f'{one.title} ({one.id})' for one in found.new), limit=SHOWN)}.")
    _show_fields("Changes:", found.fields)
    fate = "are overwritten" if policy.overwrite_edits else "stay, unless you add --overwrite-edits"
    _show_fields(f"These edits were made in the app, and {fate}:", found.edits)
    if found.missing:
        names = [f"{one.title} ({one.id})" for one in found.missing[:SHOWN]]
        names += [f"{more:,} more"] if (more := found.missing_count - len(names)) else []
        fate = "so they go" if policy.sync else "but they stay unless you add --sync"
        say(f"The files don't have these, {fate}: {listed(names)}.")
    if found.examples:
        fate = "are withdrawn" if policy.forget_examples else "stay, unless you add --forget-examples"
        say(f"The examples of the records that change or go ({found.examples:,}) {fate}.")


def _show_fields(heading: str, changes: Sequence["FieldChange"]) -> None:
    if changes:
        say(heading)
        rows = ((one.id, one.field, one.stored, one.in_file) for one in changes[:SHOWN])
        table(("Id", "Field", "Stored", "In the file"), rows)
    if len(changes) > SHOWN:
        say(f"These are the first {SHOWN}; --json lists more.", "dim")


def _short(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1] + "…"
