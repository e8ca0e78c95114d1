"""A sheet's cells by column, each different text once. The middle of a long CSV file is parsed by Arrow."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.tabular.ends import END_BYTES, is_long_csv, record_end
from core.readers.tabular.grids import Cell, read_grids, tidy_cell
from core.readers.tabular.number_formats import Marked
from core.readers.tabular.summaries import SUMMARY_WORD, could_be_summary
from core.readers.tabular.tables import Table, read_tables, tables_in
from core.readers.tabular.workbooks import check_cells
from core.records.columns import Array, Mask, Positions, as_numpy, codes, matching

_UNTIDY = r"^[\s\pZ'\x{feff}\x{200b}]|[\s\pZ\x{feff}\x{200b}]$|\r"


@dataclass(frozen=True)
class Cells:
    """`at` is each row's place in `texts`, or -1. `numbers` are the cells that a workbook holds as numbers."""

    texts: Array
    at: Positions
    numbers: dict[str, int | float | Marked] = field(default_factory=dict)

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> "Cells":
        places, numbers, at = {"": -1}, {}, []
        for cell in cells:
            at.append(places.setdefault(str(cell), len(places) - 1))
            if isinstance(cell, int | float | Marked):
                numbers[str(cell)] = cell
        return cls(pa.array(list(places)[1:], pa.string()), np.array(at, np.int32), numbers)

    def text(self, row: int) -> str:
        return "" if self.at[row] < 0 else str(self.texts[self.at[row]].as_py())

    def rows_with(self, wanted: Mask) -> Mask:
        """`wanted` says which of the texts."""
        return np.append(wanted, False)[self.at]


@dataclass(frozen=True)
class Sheet:
    """`table` gives the header and the notes. Of a long file it has only the first and the last rows."""

    table: Table
    cells: dict[str, Cells]
    lines: Positions

    def where(self, row: int) -> str:
        return self.table.where(int(self.lines[row]))


def read_sheets(source: Source, known: Iterable[str]) -> list[Sheet]:
    """The same rows as `read_tables` gives, and the same errors."""
    known = list(known)
    if is_long_csv(source):
        with suppress(pa.ArrowInvalid, InputError, _Irregular):  # Reading it row by row will mend it, or name the line.
            return [_long_sheet(source, known)]
    return [_sheet(table) for table in read_tables(source, known)]


class _Irregular(Exception):
    """The middle of a file holds something other than plain records."""


def _sheet(table: Table) -> Sheet:
    cells = {name: Cells.of(row.cells.get(name, "") for row in table.rows) for name in table.header}
    return Sheet(table, cells, np.array([row.line for row in table.rows], np.int64))


def _long_sheet(source: Source, known: list[str]) -> Sheet:
    """Titles, units, totals and notes are at the two ends, which are read row by row."""
    data = _utf8(source)
    start, stop = record_end(data, END_BYTES), record_end(data, len(data) - END_BYTES)
    above, skipped = data.count(b"\n", 0, start), data.count(b"\n", start, stop)
    (grid,) = read_grids(replace(source, data=data[:start] + data[stop:]))
    grid = replace(grid, rows=[(line + skipped * (line > above), cells) for line, cells in grid.rows])
    if start >= stop or not grid.rows:
        raise _Irregular
    (table,) = tables_in([grid], source, known)
    check_cells(source, data.count(b"\n") * len(table.typed))
    middle, lines = _middle(memoryview(data)[start:stop], table, quoted=data.find(b'"', start, stop) >= 0)
    ends = _sheet(table)
    split = int(np.searchsorted(ends.lines, above, "right"))
    cells = {
        name: _spliced(ends.cells[name], split, one) for name, one in zip(table.columns, middle, strict=False) if name
    }
    return Sheet(table, cells, np.concatenate([ends.lines[:split], lines + above, ends.lines[split:]]))


def _utf8(source: Source) -> bytes:
    with suppress(pa.ArrowInvalid):
        offsets = pa.py_buffer(np.array([0, len(source.data)], np.int32))
        pa.Array.from_buffers(pa.string(), 1, [None, offsets, pa.py_buffer(source.data)]).validate(full=True)
        if b"\0" not in source.data:
            return source.data
    return source.text.encode()


def _middle(data: memoryview, table: Table, *, quoted: bool) -> tuple[list[Cells], Positions]:
    """The cells at each position of the header, and each row's line."""
    names = [str(at) for at in range(len(table.typed))]
    parsed = csv.read_csv(
        pa.BufferReader(pa.py_buffer(data)),
        csv.ReadOptions(column_names=names),
        csv.ParseOptions(delimiter=table.delimiter, newlines_in_values=quoted),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))),
    ).columns
    middle = []
    while parsed:  # Each column is let go as soon as its blocks are joined.
        middle.append(_tidied(parsed.pop(0).combine_chunks()))
    lines = _record_lines(np.frombuffer(data, np.uint8), len(middle[0].at))
    unnamed = any(
        len(one.texts) and not (own or typed)
        for one, own, typed in zip(middle, table.columns, table.typed, strict=False)
    )
    if unnamed or any(_may_sum_up(middle)):
        raise _Irregular
    repeats_header = np.ones(len(lines), bool)
    for one, typed in zip(middle, table.typed, strict=True):
        repeats_header &= one.rows_with(as_numpy(pc.equal(one.texts, str(typed)))) if typed else one.at < 0
    kept = np.any([one.at >= 0 for one in middle], axis=0) & ~repeats_header
    return (middle, lines) if kept.all() else ([replace(one, at=one.at[kept]) for one in middle], lines[kept])


def _tidied(column: Array) -> Cells:
    texts = column.dictionary
    if matching(texts, '^ +"').any():  # A quoted cell after a space, which Arrow takes for plain text.
        raise _Irregular
    if (untidy := matching(texts, _UNTIDY)).any():
        tidy = [tidy_cell(text.replace("\r\n", "\n")) for text in texts.filter(untidy).to_pylist()]
        texts = pc.replace_with_mask(texts, untidy, pa.array(tidy, pa.string()))
    filled = as_numpy(pc.not_equal(texts, ""))
    places = np.where(filled, np.cumsum(filled, dtype=np.int32) - 1, np.int32(-1))
    return Cells(texts.filter(filled), places[codes(column)])


def _record_lines(data: np.typing.NDArray[np.uint8], count: int) -> Positions:
    """A record starts after each line end that is outside quotes. Arrow has passed over the empty ones."""
    ends = _positions(data, "\n")
    if len(ends) == count:
        return np.arange(1, count + 1)
    closing = np.flatnonzero(np.searchsorted(_positions(data, '"'), ends) % 2 == 0)
    lengths = np.diff(ends[closing], prepend=-1) - 1 - (data[ends[closing] - 1] == ord("\r"))
    lines: Positions = np.append(1, closing[:-1] + 2)[lengths > 0]
    if len(lines) != count:
        raise _Irregular
    return lines


def _positions(data: np.typing.NDArray[np.uint8], character: str) -> Positions:
    step = 1 << 22
    return np.concatenate(
        [np.flatnonzero(data[at : at + step] == ord(character)) + at for at in range(0, len(data), step)]
    )


def _may_sum_up(middle: list[Cells]) -> Iterator[bool]:
    """For each row whose first cell of its own has a word such as "total": whether the rest could be a summary."""
    repeating = np.ones(len(middle[0].at), bool)
    for one in middle:
        if not repeating.any():
            return
        if (worded := matching(one.texts, SUMMARY_WORD.pattern, ignore_case=True)).any():
            for row in np.flatnonzero(repeating & one.rows_with(worded)).tolist():
                yield could_be_summary([cells.text(row) for cells in middle], [cells.text(row - 1) for cells in middle])
        repeating[1:] &= (one.at[1:] == one.at[:-1]) | (one.at[1:] < 0)


def _spliced(ends: Cells, split: int, middle: Cells) -> Cells:
    """In the order of the file, so that the first spelling of a value is the same however the file is read."""
    head = ends.at[:split].max(initial=-1) + 1
    found = pc.dictionary_encode(pa.concat_arrays([ends.texts[:head], middle.texts, ends.texts[head:]]))
    places = codes(found)
    own = np.concatenate([places[:head], places[head + len(middle.texts) :], [-1]], dtype=np.int32)[ends.at]
    theirs = np.append(places[head : head + len(middle.texts)], np.int32(-1))[middle.at]
    return Cells(found.dictionary, np.concatenate([own[:split], theirs, own[split:]]))
