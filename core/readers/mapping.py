"""Which field each column of a sheet is read as, for the preview to show and the user to change."""

from collections.abc import Mapping, Sequence

from core.errors import InputError
from core.language.lists import listed
from core.readers.files.source import Source
from core.readers.registry import by_signature
from core.readers.tabular.tables import KEEP, Table, all_names, columns_named, is_table, read_tables
from core.readers.tools import records as tools
from core.readers.workflows.fields import STEP_COLUMNS, WORKFLOW_COLUMNS
from core.readers.workflows.sheets import read_sheets
from core.results import Frozen
from core.store.base import Kind

FIELDS: dict[Kind, list[str]] = {"workflows": [*WORKFLOW_COLUMNS, *STEP_COLUMNS], "tools": list(tools.ALIASES)}
"""What a sheet's column can be mapped to."""


class Column(Frozen):
    """A sheet's column as it was typed, and the field that it was read as. None: kept as it is; "": left out."""

    name: str
    field: str | None
    example: str


def columns_of(source: Source, kind: Kind) -> list[Column]:
    """How a sheet's columns are understood as this kind; nothing for a file that is no sheet."""
    found = {
        typed: Column(name=typed, field=fields.get(name) if name else "", example=example)
        for table, fields in tables_of(source, kind)
        for typed, name, example in table.outline()
    }
    return list(found.values())


def tables_of(source: Source, kind: Kind) -> list[tuple[Table, dict[str, str]]]:
    """Each table, with the field of each column that has one."""
    if not is_table(source) or by_signature(source):
        return []
    if kind == "workflows":
        sheets = read_sheets(source)
        return [(sheet.table, sheet.fields) for sheet in [one for one in sheets if one.lists_workflows] or sheets]
    aliases = tools.ALIASES if kind == "tools" else {}
    tables = read_tables(source, all_names(aliases))
    return [(table, {column: name for name, column in table.match(aliases).items()}) for table in tables]


def check_mapping(mapping: Mapping[str, str], columns: Sequence[Column], kind: Kind) -> None:
    """Refuse a mapping that names a column which isn't there, or a field that the column didn't become."""
    by_name = {column.name: column for column in columns}
    for name, wanted in mapping.items():
        if not (meant := columns_named(name, by_name)):
            known = f"The columns are: {', '.join(column.name for column in columns)}."
            raise InputError(f"There is no column {name!r} to map. {known if columns else 'Only sheets have columns.'}")
        if (
            len(meant) > 1
            and wanted.lower() not in ("", KEEP)
            and all(by_name[one].field != wanted for one in meant[1:])
        ):
            raise InputError(f"{name!r} could be {listed(map(repr, meant), 'or')}. Name the column in full.")
        if by_name[meant[0]].field is None and kind != "graph" and wanted.lower() != KEEP:
            raise InputError(
                f"The column {name!r} can't be read as {wanted!r}. Each field takes one column, "
                f"and the fields are: {', '.join(FIELDS[kind])}."
            )
