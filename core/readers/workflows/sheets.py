"""Workflows from sheets: one row a workflow with its steps in a cell or in columns, or one row a step."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from core.errors import InputError
from core.language.lists import listed
from core.readers.faults import MissingColumn
from core.readers.files.source import Source, once
from core.readers.structured.documents import Record
from core.readers.tabular.cells import plain_name, slug
from core.readers.tabular.tables import Row, Table, all_names, read_tables
from core.readers.workflows.cost_columns import find_costs, read_cost, sheet_unit
from core.readers.workflows.fields import COSTS, NUMBERS, STEP_COLUMNS, WORKFLOW_COLUMNS, cell_value, plain_id
from core.readers.workflows.groups import HEADING, ungrouped
from core.text import keyword

_STEP_KEYS = {"step_title": "title", "step_text": "thought", "step_action": "action"}
_STEP_NUMBER = re.compile(r"(?:step ?|#)?\d[\d.,]*[a-z)]?", re.IGNORECASE)
_NTH_STEP = re.compile(r"step(\d{1,4})")


@dataclass(frozen=True)
class Sheet:
    """`columns` is the column of each field. `step_columns` are "Step 1", "Step 2" and so on, in order.

    `worded_costs` are the columns that were taken for costs by their words, not by a known name.
    """

    table: Table
    columns: dict[str, str]
    step_columns: list[str]
    worded_costs: list[str]

    @property
    def one_row_per_step(self) -> bool:
        return any(name in self.columns for name in _STEP_KEYS)

    @property
    def has_steps(self) -> bool:
        return self.one_row_per_step or "steps" in self.columns or bool(self.step_columns)

    @property
    def lists_workflows(self) -> bool:
        named = "workflow_id" in self.columns or "title" in self.columns
        return named and (self.has_steps or "description" in self.columns)

    @property
    def updates_workflows(self) -> bool:
        """Whether it only has some fields, such as prices, for workflows that it names."""
        keys = self.columns.keys() & {"workflow_id", "title"}
        whole = "title" in keys and self.lists_workflows
        return bool(keys) and len(self.columns) > 1 and not whole and not self.one_row_per_step

    @property
    def fields(self) -> dict[str, str]:
        """The field of each column that has one."""
        return {column: name for name, column in self.columns.items()} | dict.fromkeys(self.step_columns, "steps")


@dataclass
class _WorkflowRows:
    """The rows of one workflow. Each step is kept with its number, if it has one, and its row's other cells."""

    where: str
    sheet: Sheet
    fields: dict[str, Any]
    steps: list[tuple[tuple[int, ...], Any, dict[str, Any]]] = field(default_factory=list)
    sound: bool = True


@dataclass
class Records:
    """What a file holds, before each record is checked. With `partial`, each has only the fields to update."""

    records: list[Record] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    partial: bool = False


@once
def read_sheets(source: Source) -> list[Sheet]:
    return [_find_layout(table) for table in read_tables(source, all_names(WORKFLOW_COLUMNS | STEP_COLUMNS))]


def sheet_records(source: Source) -> Records:
    """A record for each workflow, joined over all the sheets."""
    sheets = read_sheets(source)
    used = [sheet for sheet in sheets if sheet.lists_workflows]
    used.sort(key=lambda sheet: ("description" not in sheet.columns, "title" not in sheet.columns))
    read = Records(partial=not any("title" in sheet.columns for sheet in used))
    if read.partial and not (used := [sheet for sheet in sheets if sheet.updates_workflows]):
        raise _no_columns(source, sheets)
    read.notes += [f"{sheet.table.name}: left out, as it lists no workflows." for sheet in sheets if sheet not in used]
    gathered: dict[str, _WorkflowRows] = {}
    for sheet in used:
        _gather(sheet, gathered, read)
    if not read.partial:
        read.notes += _assumptions(source, used, list(gathered.values()))
    read.records = [Record(one.where, _to_record(one, read.partial)) for one in gathered.values() if one.sound]
    return read


def _assumptions(source: Source, used: list[Sheet], workflows: list[_WorkflowRows]) -> list[str]:
    notes = []
    for sheet in used:
        table, costs = sheet.table, {name: sheet.columns[name] for name in COSTS if name in sheet.columns}
        if "workflow_id" not in sheet.columns:
            notes.append(f"{table.name}: no id column, so ids are made from the titles.")
        if len(costs) == 1:
            ((name, column),) = costs.items()
            paid = "once, and each run" if name == "download_cost" else "for each run, and the download"
            notes.append(f"{table.name}: {column!r} is its one cost, so that is paid {paid} costs 0.")
        if table.open_ended and table.header[-1] in costs.values():
            notes.append(f"{table.name}: it ends with no line break. Check that the last cost is whole.")
    if undescribed := [one for one in workflows if "description" not in one.sheet.columns]:
        notes.append(f"{undescribed[0].sheet.table.name}: no description column, so the steps serve as one.")
    if len(sizes := Counter(one.sheet.table.sheet for one in workflows)) > 1:
        each = listed(f"{title!r} ({size:,})" for title, size in sizes.items())
        notes.append(f"{source.name}: the workflows come from the sheets {each}. A sheet can be left out.")
    return notes


def _find_layout(table: Table) -> Sheet:
    columns = table.match(WORKFLOW_COLUMNS | STEP_COLUMNS)
    # "Step" and "Steps" hold the text in some sheets, and a number in others.
    for name in ("step", "steps"):
        if name in columns and _all_numbers(row.text(columns[name]) for row in table.rows):
            columns.setdefault("step_number", columns.pop(name))
    if "step" in columns:
        columns.setdefault("step_title" if "step_text" in columns else "step_text", columns.pop("step"))
    names_steps = any(
        plain_name(columns[name]).startswith(("step", "thought")) for name in columns.keys() & STEP_COLUMNS
    )
    if not names_steps or "steps" in columns:  # "Action" or "Order" alone is a column of the user's own.
        columns = {name: column for name, column in columns.items() if name not in STEP_COLUMNS}
    elif "description" in columns and "step_text" not in columns and _differs_by_step(table, columns):
        columns["step_text"] = columns.pop("description")
    numbered = {column: int(nth[1]) for column in table.header if (nth := _NTH_STEP.fullmatch(plain_name(column)))}
    free = [column for column in table.header if column not in columns.values()]
    costs = {name: column for name, column in find_costs(free).items() if name not in columns}
    return Sheet(table, columns | costs, sorted(numbered, key=numbered.__getitem__), list(costs.values()))


def _all_numbers(texts: Iterable[str]) -> bool:
    filled = set(texts) - {""}
    return bool(filled) and all(map(_STEP_NUMBER.fullmatch, filled))


def _differs_by_step(table: Table, columns: dict[str, str]) -> bool:
    """Whether the description column describes each step rather than the workflow."""
    key, owner, described = columns.get("workflow_id") or columns.get("title"), "", dict[str, str]()
    for row in table.rows:
        owner = row.text(key) or owner
        if (text := row.text(columns["description"])) and described.setdefault(owner, text) != text:
            return True
    return False


def _gather(sheet: Sheet, gathered: dict[str, _WorkflowRows], read: Records) -> None:
    by_title = {one.fields.get("title"): one for one in gathered.values()}
    (rows, notes), unit = ungrouped(sheet.table, sheet.columns), sheet_unit(sheet.table, sheet.columns)
    read.notes += notes
    current = None
    for row in rows:
        faults: list[str] = []
        fields, own, steps = _read_row(sheet, row, unit, faults)
        title, id = fields.get("title"), fields.get("workflow_id")
        if title and "workflow_id" not in sheet.columns:
            id = by_title[title].fields["workflow_id"] if title in by_title else slug(title) or title
        # Unrepeated cells leave a workflow's later rows blank but for the step.
        continued = (
            current if id is None and steps and current and title in (None, current.fields.get("title")) else None
        )
        read.faults += faults
        try:
            if current := continued or gathered.get(id or ""):
                _join(current, sheet, row, fields, steps)
            elif id is None:
                raise InputError(f"{row.where}: no {'workflow_id' if 'workflow_id' in sheet.columns else 'title'}.")
            else:
                current = gathered[id] = _WorkflowRows(row.where, sheet, fields | {"workflow_id": id})
        except InputError as error:
            read.faults.append(str(error))
            current = None
            continue
        current.sound &= not faults
        number = tuple(map(int, re.findall(r"\d{1,9}", row.text(sheet.columns.get("step_number")))))
        current.steps += [(number, step, own if sheet.one_row_per_step else {}) for step in steps]
        if not (sheet.one_row_per_step and steps):
            current.fields = own | current.fields


def _read_row(
    sheet: Sheet, row: Row, unit: str | None, faults: list[str]
) -> tuple[dict[str, Any], dict[str, Any], list[Any]]:
    """The row's workflow fields, the cells in columns of the user's own, and its steps. Bad cells go to `faults`."""
    fields: dict[str, Any] = {}
    for name, column in sheet.columns.items():
        try:
            if name in COSTS:
                fields[name] = read_cost(sheet.table, row, column, unit)
            elif name in NUMBERS:
                fields[name] = sheet.table.number(row, column, whole=name != "rating")
            elif name not in STEP_COLUMNS and column in row.cells:
                fields[name] = cell_value(name, row.text(column))
        except InputError as error:
            faults.append(str(error))
    fields["workflow_id"] = plain_id(fields.get("workflow_id"))
    fields["task_type"] = fields.get("task_type") or row.cells.get(HEADING)
    if any(fields.get(name) is not None for name in COSTS):
        fields.setdefault("cost_unit", unit)
    known = {*sheet.fields, HEADING}
    own = {column: cell_value(column, row.text(column)) for column in row.cells if column not in known}
    steps: list[Any] = [row.text(column) for column in sheet.step_columns if column in row.cells]
    if step := {key: text for name, key in _STEP_KEYS.items() if (text := row.text(sheet.columns.get(name)))}:
        steps.append(step)
    in_cell = fields.pop("steps") if fields.get("steps") and isinstance(fields["steps"], list) else []
    return {name: value for name, value in fields.items() if value is not None}, own, in_cell + steps


def _join(earlier: _WorkflowRows, sheet: Sheet, row: Row, fields: dict[str, Any], steps: list[Any]) -> None:
    """A second row for an id is a further step only if it brings one and agrees on all else."""
    id = earlier.fields["workflow_id"]
    clash = next(
        (name for name, value in fields.items() if not _same_value(earlier.fields.get(name, value), value)), None
    )
    new_step = len(steps) == 1 and (sheet.one_row_per_step or all(step != steps[0] for _, step, _ in earlier.steps))
    if clash or not new_step:
        if not fields.keys() & {"workflow_id", "title"}:
            why = f"it has another {clash}" if clash else "it doesn't bring one new step"
            raise InputError(f"{row.where}: no title. It is no further row of {id!r} either, as {why}.")
        differs = f", with another {clash}" if clash else ""
        raise InputError(f"{row.where}: duplicate id {id!r}{differs}. It is first used at {earlier.where}.")
    earlier.fields = fields | earlier.fields


def _same_value(one: object, other: object) -> bool:
    """A cell that is typed again on each row may differ in case or spacing."""
    return one == other or keyword(one) == keyword(other)


def _to_record(one: _WorkflowRows, partial: bool) -> dict[str, Any]:
    fields, steps = one.fields, one.steps
    if all(number for number, _, _ in steps):
        steps = sorted(steps, key=lambda step: step[0])
    # A column of the user's own belongs to the workflow if no step has another value in it.
    values: dict[str, list[Any]] = {}
    for _, _, own in steps:
        for column, value in own.items():
            values.setdefault(column, []).append(value)
    shared = {column: seen[0] for column, seen in values.items() if seen.count(seen[0]) == len(seen)}
    shared = {column: value for column, value in shared.items() if column in steps[0][2]}
    in_order = []
    for _, step, own in steps:
        if isinstance(step, dict):
            step = step | {column: value for column, value in own.items() if column not in shared}
        in_order.append(step)
    if in_order:
        fields["steps"] = in_order
    if len(costs := one.sheet.columns.keys() & COSTS) == 1 and costs <= fields.keys() and not partial:
        fields |= {name: 0 for name in COSTS if name not in fields}
    if "description" not in one.sheet.columns and not partial:
        texts = [
            step.get("thought") or next(iter(step.values()), "") if isinstance(step, dict) else step
            for step in in_order
        ]
        fields["description"] = " ".join(f"{str(text).rstrip('.')}." for text in texts) or None
    others = fields.pop("other_fields", {})
    if not isinstance(others, dict):
        raise InputError(f"{one.where}: other_fields must hold a JSON object.")
    return shared | fields | others


def _no_columns(source: Source, sheets: list[Sheet]) -> InputError:
    if not sheets:
        return InputError(f"{source.name}: the file is empty, or all its sheets are left out.")
    sheet = max(sheets, key=lambda sheet: len(sheet.columns))
    missing = [name for name in ("title", "description") if name not in sheet.columns] or ["title"]
    return MissingColumn(
        f"{sheet.table.name}: no column for the {' or the '.join(missing)}. The columns are: "
        f"{', '.join(sheet.table.header)[:300]}. Say which one holds it.",
        missing[0],
    )
