"""CSV, TSV and Excel as people save them: a header found under any title, and rows that know their line."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import inf
from statistics import multimode

from core.errors import InputError
from core.language.dates import day_comes_first
from core.readers.faults import BadRows
from core.readers.files.source import Source
from core.readers.structured.documents import UNTYPED_SUFFIXES, is_structured
from core.readers.tabular.cells import match_names, number_readings, parse_date, parse_number, plain_name
from core.readers.tabular.grids import Cell, Grid, read_grids
from core.readers.tabular.number_formats import Marked
from core.readers.tabular.summaries import Summaries, find_summaries
from core.readers.tabular.workbooks import WORKBOOK_SUFFIXES
from core.text import fold

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".psv", ".xls"}) | WORKBOOK_SUFFIXES | UNTYPED_SUFFIXES
HEADER_WITHIN = 30
KEEP = "keep"
"""Mapped to this, a column is read as no field. It is stored as "Rating as written", which no reader takes for one."""
AS_WRITTEN = " as written"
_UNIT = re.compile(r"[(\[].*[)\]]|\D{1,12}")


@dataclass(frozen=True, slots=True)
class Row:
    """`cells` holds only the filled cells, by column. `where` starts a message: "a.csv, line 7"."""

    where: str
    line: int
    cells: Mapping[str, Cell]

    def text(self, column: str | None) -> str:
        """Empty for an empty cell, and for a column that the table lacks."""
        return str(self.cells.get(column, "")) if column else ""


class Table:
    """`header` has a distinct name for each column, after the user's renames. `name` is the file and the sheet.

    For each position in a row, `typed` is the header's own cell, and `columns` its name or "" if it is left out.
    `above` is the text over the header.
    """

    def __init__(self, grid: Grid, header_at: int, renames: Mapping[str, str], skip_bad_rows: bool = False) -> None:
        self.name, self.sheet, self.delimiter, self.where = grid.name, grid.sheet, grid.delimiter, grid.where
        self.above = " ".join(str(cell) for _, cells in grid.rows[:header_at] for cell in cells if cell != "")
        self.open_ended, self._skip_bad_rows = grid.open_ended, skip_bad_rows
        self._body = _unmerged(grid, header_at)
        self._units_line = self._body.pop(0)[0] if _starts_with_units(self._body) else None
        self.typed = grid.rows[header_at][1]
        self.columns = _column_names(self.typed, self._body, renames)
        self.header = tuple(filter(None, self.columns))
        self._day_first: dict[str, bool | None] = {}
        self._marks: dict[str, set[str]] = {}

    @property
    def notes(self) -> list[str]:
        """The rows that were left out or nearly so, for the user to check."""
        footer_line = self._body[self._end][0] if self._end < len(self._body) else None
        left_out = {self._units_line: "a row of units", footer_line: "a note or total under the table"}
        left_out |= {self._body[at][0]: "a summary of other rows" for at in self._summaries.found}
        said = {line: f"taken for {what}, and left out" for line, what in left_out.items() if line}
        said |= {line: f"{fault.partition('. ')[0]}, so it was skipped" for line, fault in self._misshapen.items()}
        for at in self._summaries.doubtful:
            said[self._body[at][0]] = "named like a total or an average, but kept, as it looks like a record"
        return [f"{self.where(line)}: {said[line]}." for line in sorted(said)]

    @property
    def skips_rows(self) -> bool:
        return bool(self._misshapen)

    @cached_property
    def rows(self) -> list[Row]:
        """Without empty rows, repeats of the header, summaries of other rows, and notes under the table."""
        if self._misshapen and not self._skip_bad_rows:
            raise BadRows([f"{self.where(line)}: {fault}" for line, fault in self._misshapen.items()])
        rows = []
        for at, (line, cells) in enumerate(self._body[: self._end]):
            if cells != self.typed and at not in self._summaries.found and line not in self._misshapen:
                filled = {name: cell for name, cell in zip(self.columns, cells, strict=False) if name and cell != ""}
                rows.append(Row(self.where(line), line, filled))
        return rows

    def outline(self) -> list[tuple[str, str, str]]:
        """For each column: its header as typed, its name in `header` ("" if it is left out), and its first value."""
        outline = []
        for at, name in enumerate(self.columns):
            typed = " ".join(str(self.typed[at]).split()) if at < len(self.typed) else ""
            values = (str(cells[at]) for _, cells in self._body if at < len(cells) and cells[at] != "")
            if (example := next(values, "")) or typed:
                outline.append((typed or f"column {at + 1}", name, example[:120]))
        return outline

    def as_typed(self, column: str) -> str:
        """The column's own header, whatever it has been mapped to."""
        at = self.columns.index(column)
        return str(self.typed[at]) if at < len(self.typed) else column

    def match(self, aliases: Mapping[str, Sequence[str]]) -> dict[str, str]:
        """The column of each field that the table has, whatever its case, accents, spacing or unit in brackets."""
        return match_names(self.header, aliases)

    def number(self, row: Row, column: str | None, *, whole: bool = False) -> int | float | None:
        """None for a blank or "n/a". The table's other numbers settle "1,234"; `whole` says that it is a count."""
        cell = row.cells.get(column or "", "")
        if isinstance(cell, Marked):
            return cell.number
        if column is None or not isinstance(cell, str):
            return None if isinstance(cell, str) else cell
        try:
            unsure = len(set(number_readings(cell).values())) > 1
            return parse_number(cell, self._decimal_mark(cell, column, whole) if unsure else None)
        except ValueError as error:
            raise InputError(f"{row.where}, column {column!r}: {error}.") from None

    def date(self, row: Row, column: str | None) -> date | None:
        """None for a blank or "n/a". The column's other dates settle 01/02/2024."""
        if column is None:
            return None
        if column not in self._day_first:
            self._day_first[column] = day_comes_first(other.text(column) for other in self.rows)
        try:
            return parse_date(row.text(column), self._day_first[column])
        except ValueError as error:
            raise InputError(f"{row.where}, column {column!r}: {error}.") from None

    def _decimal_mark(self, cell: str, column: str, whole: bool) -> str | None:
        if whole and len(self._marks_in(column)) != 1:
            return "," if "." in cell else "."
        return decimal_mark(
            cell, self._marks_in(column), lambda: set().union(*map(self._marks_in, self.header)), self.delimiter
        )

    def _marks_in(self, column: str) -> set[str]:
        """The decimal marks of the numbers that can be read only one way."""
        if column not in self._marks:
            cells = (row.cells.get(column) for row in self.rows)
            texts = {cell for cell in cells if isinstance(cell, str) and not isinstance(cell, Marked)}
            self._marks[column] = {mark for found in map(number_readings, texts) if len(found) == 1 for mark in found}
        return self._marks[column]

    @cached_property
    def _misshapen(self) -> dict[int, str]:
        """What is wrong with each line of a CSV file that has too many cells or, as the last one, too few."""
        body, width = self._body[: self._end] if self.sheet is None else [], len(self.typed)
        advice = f"Put quotes around any cell that holds {self.delimiter!r}."
        faults = {
            line: f"{len(cells)} cells under a header of {width}. {advice}"
            for line, cells in body
            if any(cell != "" for cell in cells[width:])
        }
        # Some programs leave out empty cells at the end of a row, but then other rows are short too.
        short = [at for at, (_, cells) in enumerate(body) if len(cells) < width]
        if self.open_ended and len(body) > 1 and short == [len(self._body) - 1]:
            line, cells = body[-1]
            faults[line] = (
                f"the file stops after {len(cells)} of this row's {width} cells, as if it were cut short. "
                "Save or download it again or, if the row is whole, add a line break after it."
            )
        return faults

    @cached_property
    def _summaries(self) -> Summaries:
        return find_summaries([cells if cells != self.typed else [] for _, cells in self._body])

    @cached_property
    def _end(self) -> int:
        """Where the footer starts: at a row of totals, or at lone first cells that follow an empty row."""
        end = len(self._body)
        for at in range(end - 1, 0, -1):
            line, cells = self._body[at]
            previous_line, previous = self._body[at - 1]
            spans = 1 if self.sheet else 1 + sum(str(cell).count("\n") for cell in previous)
            total = at in self._summaries.found
            if not (total or (cells[0] != "" and cells.count("") == len(cells) - 1 and len(self.header) > 1)):
                break
            if total or line > previous_line + spans:
                end = at
        return end


def decimal_mark(cell: str, own: set[str], of_table: Callable[[], set[str]], delimiter: str | None) -> str | None:
    """For a cell such as "1,234": the mark of its column's other numbers, or else that of its table's."""
    if len(marks := own if len(own) == 1 else of_table()) == 1:
        return next(iter(marks))
    # Where the decimal mark is a comma, spreadsheets put semicolons between the cells.
    return "." if not marks and (delimiter == "," or (delimiter != ";" and "." in cell)) else None


def is_table(source: Source) -> bool:
    return source.suffix in TABLE_SUFFIXES and not is_structured(source)


def read_tables(source: Source, known: Iterable[str] = ()) -> list[Table]:
    """A table for each sheet that has cells. `known` column names help to tell the header from a title above it."""
    return tables_in(read_grids(source), source, known)


def tables_in(grids: Iterable[Grid], source: Source, known: Iterable[str]) -> list[Table]:
    names, skip = set(map(plain_name, [*known, *source.renames])), source.choices.skip_bad_rows
    return [Table(grid, _header_at(grid, names), source.renames, skip) for grid in grids if grid.rows]


def columns_named(name: str, headers: Iterable[str]) -> list[str]:
    """The headers that the user may mean: "Cost" may be "Cost (USD)", but "Cost (EUR)" may not."""
    alike = [header for header in headers if plain_name(header) == plain_name(name)]
    whole = [header for header in alike if re.sub(r"[\s_]", "", fold(header)) == re.sub(r"[\s_]", "", fold(name))]
    return whole or ([] if re.search(r"[(\[]", name) else alike)


def all_names(aliases: Mapping[str, Sequence[str]]) -> list[str]:
    """Fields and their aliases, as `read_tables` takes them."""
    return [name for field, others in aliases.items() for name in (field, *others)]


def _header_at(grid: Grid, known: set[str]) -> int:
    """The row with the most known names or, with fewer than two, the first that is about as wide as the table."""
    top = [cells for _, cells in grid.rows[:HEADER_WITHIN]]
    widths = [len(cells) - cells[1:].count("") for cells in top]  # An index column has no name.
    # In a CSV file, a row that is longer than most has a stray delimiter, and doesn't set the table's width.
    lengths = [len(cells) for cells in top if len(cells) > 1]
    usual = max(multimode(lengths)) if grid.delimiter and lengths else inf
    full = max(width for width, cells in zip(widths, top, strict=True) if len(cells) <= usual)
    wide = next(at for at, width in enumerate(widths) if width >= 0.75 * full)
    hits = [len({plain_name(str(cell)[:100]) for cell in cells} & known) for cells in top]
    # Further down, a few known names are only values, such as "Process" in a column of types.
    hits = [count if at <= wide or 2 * count > widths[at] else 0 for at, count in enumerate(hits)]
    return hits.index(max(hits)) if max(hits) > 1 or (any(hits[:wide]) and full < 3) else wide


def _unmerged(grid: Grid, header_at: int) -> list[tuple[int, list[Cell]]]:
    """The rows under the header, with the value of a merged cell in each row that it spans."""
    body = grid.rows[header_at + 1 :]
    if not grid.merges:
        return body
    rows = {line: list(cells) for line, cells in body}
    lines = list(rows)
    for merge in grid.merges:
        if value := rows.get(merge.first_line, [])[merge.column : merge.column + 1]:
            for line in lines[bisect_right(lines, merge.first_line) : bisect_right(lines, merge.last_line)]:
                rows[line] += [""] * (merge.column + 1 - len(rows[line]))
                rows[line][merge.column] = value[0]
    return list(rows.items())


def _starts_with_units(body: list[tuple[int, list[Cell]]]) -> bool:
    """Whether the first row has no first cell, and only words such as "$" or "(ft)", each above a number."""
    if len(body) < 2 or body[0][1][0] != "":
        return False
    below = dict(enumerate(body[1][1]))
    filled = [(str(cell), str(below.get(at, ""))) for at, cell in enumerate(body[0][1]) if cell != ""]
    return all(_UNIT.fullmatch(cell) and number_readings(under) for cell, under in filled)


def _column_names(typed: list[Cell], body: list[tuple[int, list[Cell]]], renames: Mapping[str, str]) -> list[str]:
    """A distinct name for each position: "" for a column that is empty and unnamed, or that the user leaves out."""
    names = dict(enumerate(" ".join(str(cell).split()) for cell in typed))
    for at in {at for _, cells in body for at, cell in enumerate(cells) if cell != "" and not names.get(at)}:
        names[at] = f"column {at + 1}"
    distinct, taken = [""] * (max(names) + 1), Counter[str]()
    mapped = {
        header: header + AS_WRITTEN if field.lower() == KEEP else field
        for name, field in renames.items()
        for header in columns_named(name, names.values())
    }
    # Of two columns with one name, the one that the user mapped keeps it.
    for at in sorted(names, key=lambda at: (names[at] not in mapped, at)):
        if name := names[at] and mapped.get(names[at], names[at]):
            distinct[at] = name
            while distinct[at] in taken:
                taken[name] += 1
                distinct[at] = f"{name} {taken[name]}"
            taken[distinct[at]] += 1
    return distinct
