"""Everything that an import has read and checked, before any of it is stored."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os import PathLike

from core.errors import InputError
from core.readers.files.walk import Entry, Upload, entries
from core.readers.kinds import FIELDS, Column, Reading, columns_of, read_as, recognise
from core.readers.tabular.cells import plain_name
from core.readers.tabular.tables import is_table
from core.readers.workflows import n8n
from core.records.workflow import Workflow
from core.results import Frozen
from core.retrieval.indexing import Progress, Update
from core.store.base import Index, Kind

Input = str | PathLike[str] | Upload
KINDS: tuple[Kind, ...] = ("workflows", "tools", "graph")


class Skipped(Frozen):
    file: str
    reason: str


@dataclass
class Draft:
    kind: Kind
    readings: list[Reading] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def columns(self) -> list[Column]:
        return list({column.name: column for reading in self.readings for column in reading.columns}.values())

    def update(self, index: Index | None) -> Update:
        """What to write over this version of the collection."""
        if self.kind == "graph":
            from core.readers.graph.building import update

            return update([reading.part for reading in self.readings if reading.part], index)
        own = [record for reading in self.readings if not reading.from_n8n for _, record in reading.records]
        exported = [w for r in self.readings if r.from_n8n for _, w in r.records if isinstance(w, Workflow)]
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
    found, readings, skipped = entries(inputs), [], []
    for done, entry in enumerate(found, 1):
        try:
            readings.append(_read(entry, kind, expected, columns or {}))
        except InputError as error:
            skipped.append(_skip(entry.name, entry.named, str(error)))
        if progress and len(found) > 1:
            progress("Reading files", done, len(found))
    draft = Draft(kind or expected or _main_kind(readings), skipped=skipped)
    places: dict[str, str] = {}
    # A named file has the first claim on an id.
    for reading in sorted(readings, key=lambda reading: not reading.named):
        try:
            _admit(draft, reading, places)
        except InputError as error:
            skipped.append(_skip(reading.name, reading.named, str(error)))
    if not draft.readings:
        raise InputError(_nothing(skipped))
    _check_mapping(draft, columns or {})
    return draft


def sheet_columns(inputs: Iterable[Input], kind: Kind | None, expected: Kind | None) -> tuple[Kind, list[Column]]:
    """What the named sheets hold and how their columns are understood, even where their rows can't be read."""
    columns: dict[str, Column] = {}
    for entry in entries(inputs):
        with suppress(InputError):  # Reading the draft reports it.
            if entry.named and is_table(source := entry.load()):
                kind = kind or expected or recognise(source)
                columns |= {column.name: column for column in columns_of(source, kind)}
    return kind or "workflows", list(columns.values())


def _check_mapping(draft: Draft, mapping: Mapping[str, str]) -> None:
    columns = {plain_name(column.name): column for column in draft.columns}
    for name, wanted in mapping.items():
        if (column := columns.get(plain_name(name))) is None:
            known = f"The columns are: {', '.join(column.name for column in draft.columns)}."
            raise InputError(f"There is no column {name!r} to map. {known if columns else 'Only sheets have columns.'}")
        if column.field is None and draft.kind != "graph":
            raise InputError(
                f"The column {name!r} can't be read as {wanted!r}. Each field takes one column, "
                f"and the fields are: {', '.join(FIELDS[draft.kind])}."
            )


def _read(entry: Entry, kind: Kind | None, expected: Kind | None, columns: Mapping[str, str]) -> Reading:
    source = replace(entry.load(), renames=columns)
    if kind is None:
        kind = recognise(source, expected)
        # Any table passes for graph data, so say what it lacks to be what the collection holds.
        if kind == "graph" and expected and source.named and columns_of(source, kind):
            kind = expected
    return read_as(source, kind)


def _main_kind(readings: list[Reading]) -> Kind:
    """That of the first named file, or else of the most files. As any table passes for graph data, it loses a tie."""
    counts = Counter(reading.kind for reading in readings)
    return next((reading.kind for reading in readings if reading.named), max(KINDS, key=counts.__getitem__))


def _admit(draft: Draft, reading: Reading, places: dict[str, str]) -> None:
    if reading.kind != draft.kind:
        raise InputError(
            f"{reading.name}: holds {_noun(reading.kind)}, not {_noun(draft.kind)}. Import it into another collection."
        )
    own: dict[str, str] = {}
    kept, copies = [], []
    for where, record in reading.records:
        id = record.workflow_id if isinstance(record, Workflow) else record.id
        if not (first := places.get(id) or own.get(id)):
            own[id] = where
            kept.append((where, record))
        elif reading.from_n8n:  # Its id comes from its content.
            copies.append(Skipped(file=where, reason=f"an exact copy of {first}."))
        else:
            raise InputError(f"{where}: duplicate id {id!r}. It is first used at {first}.")
    places |= own
    draft.skipped += copies
    if kept or reading.part:
        draft.readings.append(replace(reading, records=kept))


def _noun(kind: Kind) -> str:
    return "graph data" if kind == "graph" else kind


def _skip(name: str, named: bool, message: str) -> Skipped:
    if named:
        raise InputError(message) from None
    return Skipped(file=name, reason=message.removeprefix(name).lstrip(":, "))


def _nothing(skipped: list[Skipped]) -> str:
    lines = [f"There is nothing to import: {'every file was skipped' if skipped else 'no files were found'}."]
    lines += [f"  {one.file}: {one.reason}" for one in skipped[:10]]
    return "\n".join([*lines, f"  and {len(skipped) - 10:,} more"] if len(skipped) > 10 else lines)
