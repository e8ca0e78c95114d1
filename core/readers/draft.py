"""Everything that an import has read and checked, before any of it is stored."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING

from core.errors import InputError
from core.language.lists import listed
from core.readers.contents import Contents
from core.readers.exported_examples import detached, with_exported
from core.readers.files.source import AS_FOUND, Choices, Source
from core.readers.files.walk import Entry, Upload, entries
from core.readers.mapping import Column, check_mapping, columns_of, tables_of
from core.readers.registry import Format, detect, format_of
from core.readers.structured.loose import filled
from core.readers.tabular.ends import top
from core.readers.tabular.grids import read_grids
from core.readers.tabular.tables import is_table
from core.readers.tabular.workbooks import is_workbook
from core.readers.workflows.example_field import field_notes, with_field_examples
from core.readers.workflows.ids import numbered
from core.readers.workflows.merging import Merged, merged
from core.readers.workflows.n8n_versions import content_hash
from core.readers.workflows.skills import without_bundled_files
from core.records.outline import KeyChoices
from core.records.tool import Tool
from core.records.workflow import Workflow
from core.results import Frozen
from core.retrieval.indexing import Progress, Update
from core.store.base import Document, Index, Kind
from core.text import keyword

if TYPE_CHECKING:
    from core.readers.graph.building import Built
    from core.records.graph import GraphPart

Input = str | PathLike[str] | Upload
KINDS: tuple[Kind, ...] = ("workflows", "tools", "graph")
NOTE_WEIGHT = 0.4
"""What a Markdown file counts for in telling a folder's kind: two notes beside a table don't outvote it."""
GUESSED_ENCODING = "Windows-1252"


class Skipped(Frozen):
    file: str
    reason: str


@dataclass
class ParsedFile:
    """`named` is false for a file that was only found in a folder or zip. Graph data is in `part`."""

    name: str
    named: bool
    format: Format
    contents: Contents
    part: "GraphPart | None"
    columns: list[Column]
    path: str = ""
    encoding: str | None = None


@dataclass
class Draft:
    """`foreign_keys` are the user's choices for a graph's tables."""

    kind: Kind
    files: list[ParsedFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    foreign_keys: KeyChoices = field(default_factory=dict)
    choices: Choices = AS_FOUND
    unread: list[str] = field(default_factory=list)
    """The `Source.path` of each file that was skipped for a fault."""

    @property
    def partial(self) -> bool:
        """Whether a file only has some fields of its workflows."""
        return any(file.contents.patches for file in self.files)

    @property
    def encodings(self) -> list[str]:
        return sorted({file.encoding for file in self.files if file.encoding})

    @property
    def columns(self) -> list[Column]:
        return list({column.name: column for file in self.files for column in file.columns}.values())

    @property
    def notes(self) -> list[str]:
        """What holds for several whole files is said once."""
        names: dict[str, list[str]] = {}
        for file in self.files:
            for note in file.contents.notes:
                said = note.removeprefix(f"{file.name}: ")
                names.setdefault(said, []).extend([file.name] if said != note else [])
        notes = [f"{listed(files, limit=2)}: {said}" if files else said for said, files in names.items()]
        return notes + field_notes([workflow for file in self.files for workflow in file.contents.workflows])

    def graph(self, index: Index | None) -> "Built":
        from core.readers.graph.building import build

        built = build([file.part for file in self.files if file.part], index, self.foreign_keys)
        return replace(built, update=self.with_examples(built.update, index))

    def workflows(self, index: Index | None, *, sync: bool = False) -> Merged:
        return merged([file.contents for file in self.files], index, self.choices.unit, sync=sync)

    def tools(self) -> list[Document]:
        return [one.document() for file in self.files for _, one in file.contents.records if isinstance(one, Tool)]

    def update(self, index: Index | None) -> Update:
        """What the files say, as a write over this version of the collection."""
        if self.kind == "graph":
            return self.graph(index).update
        documents = self.tools() or [one.document() for one in self.workflows(index).workflows]
        return self.with_examples(Update(documents), index)

    def with_examples(self, update: Update, index: Index | None) -> Update:
        update = with_exported(update, [example for file in self.files for example in file.contents.examples], index)
        return with_field_examples(update, index) if self.kind == "workflows" else update


def read_draft(
    inputs: Iterable[Input],
    *,
    kind: Kind | None = None,
    expected: Kind | None = None,
    columns: Mapping[str, str] | None = None,
    choices: Choices = AS_FOUND,
    progress: Progress | None = None,
) -> Draft:
    """A bad file that was named fails the import; one found in a folder or zip is skipped, with the reason.

    `kind` says what every file holds. `expected` is what the collection holds, if that is known.
    """
    found, files, skipped, unread = without_bundled_files(entries(inputs)), [], [], []
    _check_sheets(found, choices)
    for done, entry in enumerate(found, 1):
        try:
            files.append(_parse(entry, kind, expected, columns or {}, choices))
        except InputError as error:
            skipped.append(_skip_or_fail(entry.name, entry.named, error))
            unread.append(entry.within)
        if progress and len(found) > 1:
            progress("Reading files", done, len(found))
    draft = Draft(kind or expected or _main_kind(files), skipped=skipped, choices=choices, unread=unread)
    first_uses: dict[str, str] = {}
    mostly_documents = 2 * sum(file.format.loose for file in files) > len(files)
    # Where two files have one id, a named file keeps it.
    for file in sorted(files, key=lambda file: not file.named):
        try:
            if not mostly_documents and _is_note(file):
                raise InputError(f"{file.name}: taken for a note, as it has no steps. To import it, name it.")
            _add(draft, file, first_uses)
        except InputError as error:
            skipped.append(_skip_or_fail(file.name, file.named, error))
            unread.append(file.path)
    if not draft.files:
        raise InputError(_nothing_to_import(skipped))
    check_mapping(columns or {}, draft.columns, draft.kind)
    return draft


def sheet_names(inputs: Iterable[Input]) -> list[str]:
    """The sheets that have cells, in the workbooks that have several."""
    return [name for names in map(_sheets_of, entries(inputs)) if len(names) > 1 for name in names]


def _sheets_of(entry: Entry) -> list[str]:
    with suppress(InputError):  # Reading the draft reports it.
        if is_table(source := entry.load()) and is_workbook(source):
            return [str(grid.sheet) for grid in read_grids(source) if grid.rows]
    return []


def _check_sheets(found: list[Entry], choices: Choices) -> None:
    names = {keyword(name): name for entry in found if choices.without_sheets for name in _sheets_of(entry)}
    if unknown := [name for name in choices.without_sheets if keyword(name) not in names]:
        known = f"The sheets are: {', '.join(names.values())}." if names else "Only workbooks have sheets."
        raise InputError(f"There is no sheet {unknown[0]!r} to leave out. {known}")


def sheet_columns(
    inputs: Iterable[Input], kind: Kind | None, expected: Kind | None, choices: Choices = AS_FOUND
) -> tuple[Kind, list[Column]]:
    """What the named sheets hold and how their columns are understood, even where their rows can't be read."""
    columns: dict[str, Column] = {}
    for entry in entries(inputs):
        with suppress(InputError):  # Reading the draft reports it.
            if entry.named and is_table(source := top(replace(entry.load(), choices=choices))):
                kind = kind or expected or detect(source).kind
                columns |= {column.name: column for column in columns_of(source, kind)}
    return kind or "workflows", list(columns.values())


def _parse(
    entry: Entry, kind: Kind | None, expected: Kind | None, columns: Mapping[str, str], choices: Choices
) -> ParsedFile:
    source = replace(entry.load(), renames=columns, within=entry.within, choices=choices)
    format = format_of(top(source), kind) if kind else detect(top(source), expected)
    # Any table passes for graph data. Reading it as the collection's kind instead tells the user what it lacks.
    if not kind and format.kind == "graph" and expected and source.named and columns_of(top(source), "graph"):
        format = format_of(top(source), expected)
    read = _read(format, source)
    if isinstance(read, Contents):
        tables = [table for table, _ in tables_of(source, format.kind)]
        read.notes += [note for table in tables for note in table.notes]
        read.unreadable |= any(table.skips_rows for table in tables)
        contents, part, understood = _sourced(detached(read), source), None, columns_of(source, format.kind)
    else:
        contents, part = Contents(notes=read.notes, examples=read.examples), read
        understood = columns_of(top(source), "graph")
    if (encoding := source.encoding or top(source).encoding) == GUESSED_ENCODING:
        contents.notes.append(f"{source.name}: read as {encoding}. If its letters look wrong, save it as UTF-8.")
    return ParsedFile(source.name, source.named, format, contents, part, understood, source.path, encoding)


def _read(format: Format, source: Source) -> "Contents | GraphPart":
    try:
        return format.reader.read(source)
    except InputError as error:
        if format.kind != "graph" or not source.choices.skip_bad_rows:
            raise
        raise InputError(
            f"{error} Skipping bad rows doesn't apply to graph data, but for CSV rows with too many or too few cells."
        ) from None


def _sourced(contents: Contents, source: Source) -> Contents:
    """Each workflow with its source, unless it comes from an export, which names the first one."""
    if not (workflows := contents.workflows):
        return contents
    origin = filled({"source_file": source.path, "source_name": contents.source_name})
    workflows = numbered(workflows) if contents.ids == "derived" else workflows
    workflows = [one if one.source_file else one.model_copy(update=origin) for one in workflows]
    return replace(
        contents, records=[(where, one) for (where, _), one in zip(contents.records, workflows, strict=True)]
    )


def _main_kind(files: list[ParsedFile]) -> Kind:
    """That of the first named file, or else of the most files. As any table passes for graph data, it loses a tie."""
    counts = dict.fromkeys(KINDS, 0.0)
    for file in files:
        counts[file.format.kind] += NOTE_WEIGHT if file.format.loose else 1
    return next((file.format.kind for file in files if file.named), max(KINDS, key=counts.__getitem__))


def _add(draft: Draft, file: ParsedFile, first_uses: dict[str, str]) -> None:
    """Add the file, or none of it if one of its ids is taken. `first_uses` is the place of each id so far."""
    if file.format.kind != draft.kind:
        raise InputError(
            f"{file.name}: holds {_noun(file.format.kind)}, not {_noun(draft.kind)}. Import it into another collection."
        )
    own: dict[str, str] = {}
    contents, kept, left_out = file.contents, [], []
    draft.skipped += [Skipped(file=where, reason=reason) for where, reason in contents.skipped]
    if contents.patches:
        draft.files.append(file)
        return
    if contents.ids == "derived":  # Namesakes are all kept, so only a copy of the whole file is left out.
        whole = "".join(one.model_dump_json(exclude={"source_file"}) for one in contents.workflows)
        if first := first_uses.get(key := hashlib.blake2b(whole.encode()).hexdigest()):
            draft.skipped.append(Skipped(file=file.name, reason=f"a copy of {first}."))
        else:
            first_uses[key] = file.name
            draft.files.append(file)
        return
    for where, record in contents.records:
        key = _unique_key(record, contents)
        if not (first := first_uses.get(key) or own.get(key)):
            own[key] = where
            kept.append((where, record))
        elif contents.ids == "given":
            raise InputError(f"{where}: duplicate id {key!r}. It is first used at {first}.")
        else:
            left_out.append((where, f"a copy of {first}."))
    first_uses |= own
    draft.skipped += [Skipped(file=where, reason=reason) for where, reason in left_out]
    if kept or file.part:
        draft.files.append(replace(file, contents=replace(contents, records=kept)))


def _unique_key(record: Workflow | Tool, contents: Contents) -> str:
    """What no two records of an import may share."""
    if isinstance(record, Tool):
        return record.id
    return content_hash(record) if contents.ids == "hashed" else record.workflow_id


def _is_note(file: ParsedFile) -> bool:
    return file.format.loose and not file.named and not any(one.steps for one in file.contents.workflows)


def _noun(kind: Kind) -> str:
    return "graph data" if kind == "graph" else kind


def _skip_or_fail(name: str, named: bool, error: InputError) -> Skipped:
    if named:
        raise error
    return Skipped(file=name, reason=str(error).removeprefix(name).lstrip(":, "))


def _nothing_to_import(skipped: list[Skipped]) -> str:
    lines = [f"There is nothing to import: {'every file was skipped' if skipped else 'no files were found'}."]
    lines += [f"  {one.file}: {one.reason}" for one in skipped[:10]]
    return "\n".join([*lines, f"  and {len(skipped) - 10:,} more"] if len(skipped) > 10 else lines)
