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
from core.readers.files.source import Source
from core.readers.files.walk import Entry, Upload, entries
from core.readers.mapping import Column, check_mapping, columns_of, tables_of
from core.readers.registry import Format, detect, format_of
from core.readers.structured.loose import filled
from core.readers.tabular.ends import top
from core.readers.tabular.tables import is_table
from core.readers.workflows.example_field import field_notes, with_field_examples
from core.readers.workflows.ids import numbered
from core.readers.workflows.merging import merged
from core.readers.workflows.n8n_versions import content_hash
from core.readers.workflows.skills import without_bundled_files
from core.records.outline import KeyChoices
from core.records.tool import Tool
from core.records.workflow import Workflow
from core.results import Frozen
from core.retrieval.indexing import Progress, Update
from core.store.base import Index, Kind

if TYPE_CHECKING:
    from core.readers.graph.building import Built
    from core.records.graph import GraphPart

Input = str | PathLike[str] | Upload
KINDS: tuple[Kind, ...] = ("workflows", "tools", "graph")
NOTE_WEIGHT = 0.4
"""What a Markdown file counts for in telling a folder's kind: two notes beside a table don't outvote it."""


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


@dataclass
class Draft:
    """`foreign_keys` are the user's choices for a graph's tables."""

    kind: Kind
    files: list[ParsedFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    foreign_keys: KeyChoices = field(default_factory=dict)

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
        return replace(built, update=self._with_examples(built.update, index))

    def update(self, index: Index | None) -> Update:
        """What to write over this version of the collection."""
        if self.kind == "graph":
            return self.graph(index).update
        if self.kind == "tools":
            tools = [record.document() for file in self.files for _, record in file.contents.records]
            return self._with_examples(Update(tools), index)
        workflows = [one.document() for one in merged([file.contents for file in self.files], index)]
        return with_field_examples(self._with_examples(Update(workflows), index), index)

    def _with_examples(self, update: Update, index: Index | None) -> Update:
        return with_exported(update, [example for file in self.files for example in file.contents.examples], index)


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
    found, files, skipped = without_bundled_files(entries(inputs)), [], []
    for done, entry in enumerate(found, 1):
        try:
            files.append(_parse(entry, kind, expected, columns or {}))
        except InputError as error:
            skipped.append(_skip_or_fail(entry.name, entry.named, str(error)))
        if progress and len(found) > 1:
            progress("Reading files", done, len(found))
    draft = Draft(kind or expected or _main_kind(files), skipped=skipped)
    first_uses: dict[str, str] = {}
    mostly_documents = 2 * sum(file.format.loose for file in files) > len(files)
    # Where two files have one id, a named file keeps it.
    for file in sorted(files, key=lambda file: not file.named):
        try:
            if not mostly_documents and _is_note(file):
                raise InputError(f"{file.name}: taken for a note, as it has no steps. To import it, name it.")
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
            if entry.named and is_table(source := top(entry.load())):
                kind = kind or expected or detect(source).kind
                columns |= {column.name: column for column in columns_of(source, kind)}
    return kind or "workflows", list(columns.values())


def _parse(entry: Entry, kind: Kind | None, expected: Kind | None, columns: Mapping[str, str]) -> ParsedFile:
    source = replace(entry.load(), renames=columns, within=entry.within)
    format = format_of(top(source), kind) if kind else detect(top(source), expected)
    # Any table passes for graph data. Reading it as the collection's kind instead tells the user what it lacks.
    if not kind and format.kind == "graph" and expected and source.named and columns_of(top(source), "graph"):
        format = format_of(top(source), expected)
    read = format.reader.read(source)
    if not isinstance(read, Contents):
        return ParsedFile(
            source.name,
            source.named,
            format,
            Contents(notes=read.notes, examples=read.examples),
            read,
            columns_of(top(source), "graph"),
        )
    read.notes += [note for table, _ in tables_of(source, format.kind) for note in table.notes]
    return ParsedFile(
        source.name, source.named, format, _sourced(detached(read), source), None, columns_of(source, format.kind)
    )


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
    contents, kept, left_out = file.contents, [], list(file.contents.skipped)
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


def _skip_or_fail(name: str, named: bool, message: str) -> Skipped:
    if named:
        raise InputError(message) from None
    return Skipped(file=name, reason=message.removeprefix(name).lstrip(":, "))


def _nothing_to_import(skipped: list[Skipped]) -> str:
    lines = [f"There is nothing to import: {'every file was skipped' if skipped else 'no files were found'}."]
    lines += [f"  {one.file}: {one.reason}" for one in skipped[:10]]
    return "\n".join([*lines, f"  and {len(skipped) - 10:,} more"] if len(skipped) > 10 else lines)
