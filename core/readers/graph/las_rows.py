"""The rows of a LAS file. lasio guesses a wrapped file's columns, and can't name the line of a short row."""

import re
import warnings

import numpy as np

from core.errors import InputError
from core.readers.files.source import Source
from core.store.graph import Numbers

USUAL_NULL = -999.25  # Many files use it whatever their NULL line says.
_RUN_ON = re.compile(r"(?<=\d)-(?=\d)")
_NO_NUMBER = re.compile(r"\*+|-|n/?a|null|none|\(null\)|-?1\.#\w+", re.IGNORECASE)


def read_rows(source: Source, text: str, first_line: int, width: int, null: str, *, wrapped: bool) -> Numbers:
    lines = text.split("\n")
    try:
        with warnings.catch_warnings(action="ignore"):  # That there are no rows.
            table = np.loadtxt([line for line in lines if line[:1] != "#"], comments=None, ndmin=2)
    except ValueError:
        table = np.empty((0, 0))
    if table.shape[1] != width:
        table = _careful_table(source, lines, first_line, width, null, wrapped=wrapped)
    table[np.isin(table, [marker for marker in (USUAL_NULL, number_in(null)) if marker is not None])] = np.nan
    table[np.isinf(table)] = np.nan
    return table


def _careful_table(
    source: Source, lines: list[str], first_line: int, width: int, null: str, *, wrapped: bool
) -> Numbers:
    values: list[float] = []
    words: dict[int, tuple[int, str]] = {}
    started, alone = first_line, False
    for number, line in enumerate(lines, first_line):
        if line.lstrip().startswith("~"):
            raise InputError(f"{source.name}, line {number}: a section follows the rows. ~A must be the last one.")
        if not (cells := _cells(line, width, wrapped=wrapped)):
            continue
        held = len(values) % width
        if not values:
            alone = len(cells) == 1  # The standard puts each depth of a wrapped file on a line of its own.
        elif wrapped and alone and not held and len(cells) > 1:
            raise InputError(f"{source.name}, line {started}: a row with too few values, for {width} curves.")
        started = started if held else number
        if held + len(cells) > width or (len(cells) < width and not wrapped):
            raise InputError(f"{source.name}, line {started}: a row of {held + len(cells)} values, for {width} curves.")
        for column, cell in enumerate(cells, held):
            if (value := number_in(cell)) is None and cell != null and not _NO_NUMBER.fullmatch(cell):
                words.setdefault(column, (number, cell))
            values.append(np.nan if value is None else value)
    if held := len(values) % width:
        raise InputError(f"{source.name}, line {started}: a row of {held} values, for {width} curves.")
    table = np.array(values).reshape(-1, width)
    for column, (number, cell) in words.items():  # A curve of words alone, such as rock names, is only listed.
        if column == 0 or np.any(table[:, column] > USUAL_NULL):
            raise InputError(f"{source.name}, line {number}: {cell[:40]!r} is neither a number nor the NULL value.")
    steps = np.sign(np.diff(table[:, 0]))
    if wrapped and steps.min(initial=0) < 0 < steps.max(initial=0):
        raise InputError(
            f"{source.name}: the wrapped rows after line {first_line} don't run in one direction of depth, "
            "so one of them lacks a value."
        )
    return table


def _cells(line: str, width: int, *, wrapped: bool) -> list[str]:
    line = line.partition("#")[0] if "#" in line and ".#" not in line else line
    cells = re.findall(r'"[^"]*"|\S+', line) if '"' in line else line.split()
    if len(cells) == width and not cells[0].endswith(","):
        return cells
    listed = line.replace(",", " ").split()
    return listed if len(listed) == width and not wrapped else _RUN_ON.sub(" -", line).split()


def number_in(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None
