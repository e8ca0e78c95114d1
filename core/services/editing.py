"""A workflow as an editor shows it: plain fields, a table of steps, and YAML for what is free-form."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.errors import InputError
from core.readers.files.source import Source
from core.readers.structured.documents import read_documents
from core.readers.structured.yaml_values import to_yaml
from core.readers.workflows.fields import FREE_FORM
from core.records.workflow import Workflow

_TEXT_KEYS = ("thought", "text", "description", "title", "name")


def step_rows(workflow: Workflow) -> list[dict[str, Any]] | None:
    """A row for each step, or None if the steps are not a list. `was` is the step's place, to keep its other keys."""
    steps = workflow.steps or []
    if not isinstance(steps, list) or not all(isinstance(step, str | dict) for step in steps):
        return None
    rows = []
    for at, step in enumerate(steps):
        text, action = (step, "") if isinstance(step, str) else (step.get(_text_key(step), ""), step.get("action", ""))
        if not (isinstance(text, str) and isinstance(action, str)):
            return None
        rows.append({"was": at, "number": at + 1, "text": text, "action": action})
    return rows


def free_form_yaml(workflow: Workflow) -> str:
    rest = _free_form(workflow)
    return to_yaml(rest) if rest else ""


def edited(
    workflow: Workflow, fields: Mapping[str, Any], rows: Sequence[Mapping[str, Any]] | None, yaml: str
) -> dict[str, Any]:
    """The workflow's record with the editor's changes. What the editor doesn't show stays as it was."""
    documents = read_documents(Source("other fields.yaml", yaml.encode(errors="replace")))
    if len(documents) > 1 or (documents and not isinstance(documents[0].value, dict)):
        raise InputError("The other fields must be YAML of the form `name: value`.")
    shown = _free_form(workflow)
    record = {name: value for name, value in workflow.document().payload.items() if name not in shown}
    record |= documents[0].value if documents else {}
    if rows is not None and list(rows) != step_rows(workflow):
        record["steps"] = _steps(workflow.steps or [], rows) or None
    return record | dict(fields) | {"workflow_id": workflow.workflow_id}


def _free_form(workflow: Workflow) -> dict[str, Any]:
    names = {*FREE_FORM, "trigger", "credential_types", *(workflow.model_extra or {})}
    names -= set() if step_rows(workflow) is None else {"steps"}
    return {name: value for name, value in workflow.document().payload.items() if name in names}


def _steps(old: list[Any], rows: Sequence[Mapping[str, Any]]) -> list[Any]:
    """In the order of the rows' numbers; a row with none goes last."""
    steps: list[Any] = []
    for row in sorted(rows, key=lambda row: (row.get("number") is None, row.get("number") or 0)):
        was = None if row.get("was") is None else old[int(row["was"])]
        text, action = ((row.get(key) or "").strip() for key in ("text", "action"))
        if isinstance(was, dict) or action:
            step = dict(was) if isinstance(was, dict) else {}
            step |= {_text_key(step): text, "action": action}
            step |= {"step": len(steps) + 1} if isinstance(step.get("step"), int) else {}
            steps.append({key: value for key, value in step.items() if value != ""})
        elif text:
            steps.append(text)
    return steps


def _text_key(step: Mapping[str, Any]) -> str:
    return next((key for key in _TEXT_KEYS if key in step), "thought")
