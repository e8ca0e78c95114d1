"""Workflows from JSON, JSON Lines, YAML and sheets."""

import re
from collections.abc import Collection
from dataclasses import replace

from core.errors import InputError
from core.readers.contents import Contents
from core.readers.faults import BadRows
from core.readers.files.source import Source, once
from core.readers.structured.documents import Record, is_structured, read_documents, read_records
from core.readers.structured.loose import as_text
from core.readers.tabular.cells import plain_name, slug
from core.readers.tabular.tables import is_table
from core.readers.workflows.cost_columns import is_plain_price
from core.readers.workflows.fields import REQUIRED, fields_of, make_workflow, with_plain_ids
from core.readers.workflows.patches import make_patch
from core.readers.workflows.sheets import Records, Sheet, read_sheets, sheet_records
from core.records.workflow import OLDER_NAMES

_WRAPPERS = ("workflows", "data", "items", "records")
_SAMPLE = 50
_WORKFLOW_ONLY_FIELDS = frozenset(
    {"download_cost", "execution_cost", "edge_cases", "domain_knowledge", "steps", *OLDER_NAMES}
)
_TASK_FIELDS = frozenset({"examples", "inputs", "outputs", "parent_id", "child_ids"})
_WORKFLOW_ONLY_NAMES = frozenset(
    {"workflow", "workflowid", "workflowname", "workflowtitle", "tasktype", "playbook", "runbook"}
)
_ABOUT_WORKFLOWS = re.compile(r"\b(?:workflow|playbook|runbook|procedure|automation|sop)s?\b|\bprocesses\b", re.I)
_ABOUT_TOOLS = re.compile(r"\b(?:tool|app|software|vendor|product)s?\b", re.I)


def recognises(source: Source) -> bool:
    """Whether the file has something that only workflows have, such as steps, the two costs or a workflow's id."""
    if is_structured(source) and any(
        isinstance(document.value, dict) and "workflows" in map(plain_name, document.value)
        for document in read_documents(source)[:1]
    ):
        return True
    if is_table(source) and any(map(_is_headed_workflows, read_sheets(source))):
        return True
    return any(
        (_WORKFLOW_ONLY_FIELDS & set(fields.values()) and {"workflow_id", "title"} & set(fields.values()))
        or _WORKFLOW_ONLY_NAMES & set(map(plain_name, fields))
        for _, fields in _sampled_keys(source)
    )


def resembles(source: Source) -> bool:
    """Whether it has a title and a description and mostly fields of workflows, as a list of other things may too."""
    return any(
        {"title", "description"} <= set(fields.values()) and 2 * len(fields) > len(keys)
        for keys, fields in _sampled_keys(source)
    )


def has_titles(source: Source) -> bool:
    return any("title" in fields.values() for _, fields in _sampled_keys(source))


def has_task_fields(source: Source) -> bool:
    """Whether it has fields that a list of things for sale seldom does, such as example requests or inputs."""
    return any(_TASK_FIELDS.intersection(fields.values()) for _, fields in _sampled_keys(source))


def names(source: Source) -> dict[str, bool]:
    """Each key or column, and whether it is a field of a workflow."""
    return {name: name in fields for keys, fields in _sampled_keys(source) for name in keys}


def read(source: Source) -> Contents:
    if is_structured(source):
        found = Records(_records(source))
        fields = {field for record in found.records for field in fields_of(tuple(record.fields)).values()}
        has_ids = "workflow_id" in fields
        found.partial = has_ids and "description" not in fields and bool(fields - set(REQUIRED))
        found.notes += [] if has_ids else [f"{source.name}: no ids, so they are made from the titles."]
    else:
        found = sheet_records(source)
        used = [one for one in read_sheets(source) if (one.updates_workflows if found.partial else one.lists_workflows)]
        has_ids = any("workflow_id" in sheet.columns for sheet in used)
    contents = Contents(notes=found.notes, ids="given" if has_ids else "derived")
    for record in found.records:
        try:
            values = with_plain_ids((record if has_ids else _with_id_from_title(record)).fields)
            if found.partial:
                contents.patches.append(make_patch(values, record.where, by_title=not has_ids))
            else:
                contents.records.append((record.where, make_workflow(values, record.where)))
        except InputError as error:
            found.faults.append(str(error))
    if found.faults and not (source.choices.skip_bad_rows and (contents.records or contents.patches)):
        raise BadRows(found.faults)
    if not (contents.records or contents.patches):
        raise InputError(f"{source.name}: holds no workflows.")
    contents.skipped += [(source.name, fault.removeprefix(source.name).lstrip(":, ")) for fault in found.faults]
    return replace(contents, unreadable=bool(found.faults))


def _with_id_from_title(record: Record) -> Record:
    keys = {field: key for key, field in fields_of(tuple(record.fields)).items()}
    title = as_text(record.fields.get(keys.get("title", "")))
    if not title:
        raise InputError(f"{record.where}: no title. A workflow needs a title and a description.")
    return Record(record.where, {"workflow_id": slug(title) or title} | record.fields)


@once
def _records(source: Source) -> list[Record]:
    documents = read_documents(source)
    whole = documents[0].value if len(documents) == 1 else None
    if isinstance(whole, dict) and not _has_title(whole):
        keyed = next((value for key, value in whole.items() if plain_name(key) == "workflows"), whole)
        values = list(keyed.values()) if isinstance(keyed, dict) else []
        if all(isinstance(value, dict) for value in values) and any(map(_has_title, values)):
            return [Record(source.name, _with_id(id, value)) for id, value in keyed.items()]
    own = isinstance(whole, dict) and "workflow_id" in whole
    return read_records(source, *(() if own or len(documents) > 1 else _WRAPPERS))


def _has_title(fields: dict[str, object]) -> bool:
    return "title" in fields_of(tuple(fields)).values()


def _with_id(id: str, fields: dict[str, object]) -> dict[str, object]:
    """YAML is often written as `id: {title: …}`."""
    return fields if "workflow_id" in fields_of(tuple(fields)).values() else {"workflow_id": id} | fields


@once
def _sampled_keys(source: Source) -> list[tuple[Collection[str], dict[str, str]]]:
    """For the first records or for each sheet: its keys or columns, and the field of each that is known."""
    if is_structured(source):
        objects = [record.value for record in _records(source)[:_SAMPLE] if isinstance(record.value, dict)]
        return [(record, fields_of(tuple(record))) for record in objects]
    if not is_table(source):
        return []
    return [(sheet.table.header, _telling_fields(sheet)) for sheet in read_sheets(source)]


def _telling_fields(sheet: Sheet) -> dict[str, str]:
    """Without prices that a list of anything else could have."""
    vague = {column for column in sheet.worded_costs if is_plain_price(column) or not sheet.lists_workflows}
    return {
        column: "steps" if field.startswith("step_") and sheet.has_steps else field
        for column, field in sheet.fields.items()
        if column not in vague and field != "cost_unit"
    }


def _is_headed_workflows(sheet: Sheet) -> bool:
    """Whether the sheet's tab, or the title over its table, says what it lists."""
    heading = f"{sheet.table.sheet or ''} {sheet.table.above}"
    return sheet.lists_workflows and bool(_ABOUT_WORKFLOWS.search(heading)) and not _ABOUT_TOOLS.search(heading)
