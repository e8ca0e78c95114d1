"""Picks the reader for a file that belongs in a graph."""

from collections.abc import Callable

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.graph import eia, entities, las, native, usgs_rdb, usgs_waterml
from core.readers.tabular.tables import is_table, read_tables
from core.records.graph import GraphPart

_FORMATS: list[tuple[Callable[[Source], bool], Callable[[Source], GraphPart]]] = [
    (native.recognises, native.read),
    (usgs_waterml.recognises, usgs_waterml.read),
    (las.recognises, las.read),
    (usgs_rdb.recognises, usgs_rdb.read),
]


def is_field_data(source: Source) -> bool:
    """Whether its first bytes mark it as a well log, a USGS download or an exported graph."""
    return any(recognises(source) for recognises, _ in _FORMATS)


def recognises(source: Source) -> bool:
    if is_field_data(source):
        return True
    if not is_table(source):
        return False
    # A text file with no telling ending is prose, unless its rows fill two or more columns.
    return source.suffix not in ("", ".txt") or any(
        table.rows and all(len(row.cells) > 1 for row in table.rows) for table in read_tables(source)
    )


def read(source: Source) -> GraphPart:
    for recognised, read_format in _FORMATS:
        if recognised(source):
            return read_format(source)
    if not is_table(source):
        raise InputError(f"{source.name}: not a LAS, USGS, CSV or Excel file, nor a graph that Planscope exported.")
    return eia.read(source) if eia.recognises(source) else entities.read(source)
