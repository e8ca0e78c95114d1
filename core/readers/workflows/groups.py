"""Sheets that list workflows in groups: under heading rows, or with a type that is written once for each group."""

from dataclasses import replace
from itertools import pairwise

from core.language.lists import listed
from core.readers.tabular.tables import Row, Table

HEADING = "(heading)"
"""The cell in which a row gets the heading that it stands under."""
MAX_HEADING_CHARS = 60


def ungrouped(table: Table, columns: dict[str, str]) -> tuple[list[Row], list[str]]:
    """The rows, each with its group's name and without the headings; and notes on what was assumed."""
    rows, notes, type_column = table.rows, [], columns.get("task_type")
    if headings := _headings(table, columns):
        rows, name = [], ""
        for row in table.rows:
            if row.line in headings:
                name = headings[row.line]
            else:
                rows.append(replace(row, cells={HEADING: name, **row.cells}) if name else row)
        notes.append(
            f"{table.name}: {listed(map(repr, headings.values()), limit=5)} taken for headings. "
            "A workflow with no type of its own has that of the heading above it."
        )
    elif type_column and _written_once(table, type_column, columns.get("title")):
        rows, name = [], ""
        for row in table.rows:
            name = row.text(type_column) or name
            rows.append(replace(row, cells={**row.cells, type_column: name}))
        notes.append(f"{table.name}: an empty cell under {type_column!r} was taken to repeat the one above it.")
    return rows, notes


def _headings(table: Table, columns: dict[str, str]) -> dict[int, str]:
    """By line. A lone cell could also be a workflow with nothing but a title, so it must look like a heading."""
    names = [columns[name] for name in ("workflow_id", "title") if name in columns]
    places = {table.header[0], columns.get("task_type"), *names}
    lone = {}
    for row, following in pairwise(table.rows):
        if len(row.cells) == 1 and row.cells.keys() <= places and any(name in following.cells for name in names):
            lone[row.line] = str(next(iter(row.cells.values())))
    lone = {line: text for line, text in lone.items() if len(text) <= MAX_HEADING_CHARS}
    if len(table.header) < 2 or not lone or len(lone) > len(table.rows) / 2:
        return {}
    opens_with_one = table.rows[0].line in lone and "description" in columns
    numbered = {row.line for row in table.rows if any(map(str.isdigit, row.text(columns.get("workflow_id"))))}
    return {
        line: text.rstrip(": ")
        for line, text in lone.items()
        if line not in numbered
        and (text.endswith(":") or ("description" in columns and text.isupper()) or (opens_with_one and len(lone) > 1))
    }


def _written_once(table: Table, column: str, title: str | None) -> bool:
    """As in a sheet with merged cells that was saved as CSV: left of the titles, and never the same twice."""
    if not (title and table.rows and table.header.index(column) < table.header.index(title)):
        return False
    names = [row.text(column) for row in table.rows if column in row.cells]
    titles = sum(title in row.cells for row in table.rows)
    return column in table.rows[0].cells and 1 < len(set(names)) == len(names) <= titles / 2
