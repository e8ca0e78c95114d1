"""Everything that an import has read and checked, before any of it is stored."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING

from core.errors import InputError
from core.readers.contents import Contents
from core.readers.files.walk import Entry, Upload, entries
from core.readers.mapping import Column, check_mapping, columns_of, tables_of
from core.readers.registry import detect, format_of
from core.readers.tabular.tables import is_table
from core.readers.workflows import n8n
from core.records.workflow import Workflow
from core.results import Frozen
from core.retrieval.indexing import Progress, Update
from core.store.base import Index, Kind

if TYPE_CHECKING:
    from core.records.graph import GraphPart

Input = str | PathLike[str] | Upload
KINDS: tuple[Kind, ...] = ("workflows", "tools", "graph")


class Skipped(Frozen):
    file: str
    reason: str


@dataclass
class ParsedFile:
    """`named` is false for a file that was only found in a folder or zip. Graph data is in `part`."""

    name: str
    named: bool
    kind: Kind
    contents: Contents
    part: "GraphPart | None"
    columns: list[Column]


@dataclass
class Draft:
    kind: Kind
    files: list[ParsedFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def columns(self) -> list[Column]:
        return list({column.name: column for file in self.files for column in file.columns}.values())

    @property
    def notes(self) -> list[str]:
        return [note for file in self.files for note in file.contents.notes]

    def update(self, index: Index | None) -> Update:
        """What to write over this version of the collection."""
        if self.kind == "graph":
            from core.readers.graph.building import update

            return update([file.part for file in self.files if file.part], index)
        held = [file.contents for file in self.files]
        own = [record for one in held if not one.hashed_ids for _, record in one.records]
        exported = [w for one in held if one.hashed_ids for _, w in one.records if isinstance(w, Workflow)]
        if index and exported:
            exported = n8n.keep_ids(exported, index)
        return Update([record.document() for record in (*own, *exported)])


def read_draft(
    inputs: Iterable[Input],
    *,
    kind: Kind | None = None,
    expected: Kind | None = None,
    columns: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> Draft:
    """A bad file that was named fails the import; one found in a folder or zip is skipped, with the reason.

    `kind` says what every file holds. `expected` is what the collection holds, if that is known.
    """
    found, files, skipped = entries(inputs), [], []
    for done, entry in enumerate(found, 1):
        try:
            files.append(_parse(entry, kind, expected, columns or {}))
        except InputError as error:
            skipped.append(_skip_or_fail(entry.name, entry.named, str(error)))
        if progress and len(found) > 1:
            progress("Reading files", done, len(found))
    draft = Draft(kind or expected or _main_kind(files), skipped=skipped)
    first_uses: dict[str, str] = {}
    # Where two files have one id, a named file keeps it.
    for file in sorted(files, key=lambda file: not file.named):
        try:
            _add(draft, file, first_uses)
        except InputError as error:
            skipped.append(_skip_or_fail(file.name, file.named, str(error)))
    if not draft.files:
        raise InputError(_nothing_to_import(skipped))
    check_mapping(columns or {}, draft.columns, draft.kind)
    return draft


def sheet_columns(inputs: Iterable[Input], kind: Kind | None, expected: Kind | None) -> tuple[Kind, list[Column]]:
    """What the named sheets hold and how their columns are understood, even where their rows can't be read."""
    columns: dict[str, Column] = {}
    for entry in entries(inputs):
        with suppress(InputError):  # Reading the draft reports it.
            if entry.named and is_table(source := entry.load()):
                kind = kind or expected or detect(source).kind
                columns |= {column.name: column for column in columns_of(source, kind)}
    return kind or "workflows", list(columns.values())


def _parse(entry: Entry, kind: Kind | None, expected: Kind | None, columns: Mapping[str, str]) -> ParsedFile:
    source = replace(entry.load(), renames=columns)
    format = format_of(source, kind) if kind else detect(source, expected)
    # Any table passes for graph data. Reading it as the collection's kind instead tells the user what it lacks.
    if not kind and format.kind == "graph" and expected and source.named and columns_of(source, "graph"):
        format = format_of(source, expected)
    read = format.reader.read(source)
    contents, part = (read, None) if isinstance(read, Contents) else (Contents(), read)
    contents.notes += [note for table, _ in tables_of(source, format.kind) for note in table.notes]
    return ParsedFile(source.name, source.named, format.kind, contents, part, columns_of(source, format.kind))


def _main_kind(files: list[ParsedFile]) -> Kind:
    """That of the first named file, or else of the most files. As any table passes for graph data, it loses a tie."""
    counts = Counter(file.kind for file in files)
    return next((file.kind for file in files if file.named), max(KINDS, key=counts.__getitem__))


def _add(draft: Draft, file: ParsedFile, first_uses: dict[str, str]) -> None:
    """Add the file, or none of it if one of its ids is taken. `first_uses` is the place of each id so far."""
    if file.kind != draft.kind:
        raise InputError(
            f"{file.name}: holds {_noun(file.kind)}, not {_noun(draft.kind)}. Import it into another collection."
        )
    own: dict[str, str] = {}
    kept, copies = [], []
    for where, record in file.contents.records:
        id = record.workflow_id if isinstance(record, Workflow) else record.id
        if not (first := first_uses.get(id) or own.get(id)):
            own[id] = where
            kept.append((where, record))
        elif file.contents.hashed_ids:
            copies.append(Skipped(file=where, reason=f"an exact copy of {first}."))
        else:
            raise InputError(f"{where}: duplicate id {id!r}. It is first used at {first}.")
    first_uses |= own
    draft.skipped += copies
    if kept or file.part:
        draft.files.append(replace(file, contents=replace(file.contents, records=kept)))


def _noun(kind: Kind) -> str:
    return "graph data" if kind == "graph" else kind


def _skip_or_fail(name: str, named: bool, message: str) -> Skipped:
    if named:
        raise InputError(message) from None
    return Skipped(file=name, reason=message.removeprefix(name).lstrip(":, "))


def _nothing_to_import(skipped: list[Skipped]) -> str:
    lines = [f"There is nothing to import: {'every file was skipped' if skipped else 'no files were found'}."]
    lines += [f"  {one.file}: {one.reason}" for one in skipped[:10]]
    return "\n".join([*lines, f"  and {len(skipped) - 10:,} more"] if len(skipped) > 10 else lines)
