"""One workflow's fields, from JSON, a sheet or the editor, become a `Workflow`."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any

from pydantic import ValidationError

from core.errors import InputError, explain
from core.language.cost_units import unit_in
from core.readers.tabular.cells import embedded_value, match_names, parse_number, split_list
from core.records.workflow import OLDER_NAMES, Workflow

_NAMES = json.loads(files(__package__).joinpath("columns.json").read_text(encoding="utf-8"))
WORKFLOW_COLUMNS: dict[str, list[str]] = _NAMES["workflow"]
STEP_COLUMNS: dict[str, list[str]] = _NAMES["step"]
REQUIRED = ("workflow_id", "title", "description")
COSTS = ("download_cost", "execution_cost")
NUMBERS = (*COSTS, "year", "rating", "depth")
LISTS = ("tags", "requirements", "inputs", "outputs", "child_ids")
FREE_FORM = ("steps", "edge_cases", "domain_knowledge")
FROM_SOURCE = ("cost_unit", "call", "trigger", "credential_types", "source_name", "source_file")
"""Fields that readers fill in. In a user's own file they are taken as they come, like any unknown key."""
# Outside a sheet, a key such as "category" is the user's own and is kept; only the required ones have aliases.
_KEYS = {
    field: WORKFLOW_COLUMNS[field] if field in REQUIRED else []
    for field in [*Workflow.model_fields, *OLDER_NAMES]
    if field not in FROM_SOURCE
}
_FREE = frozenset({"free", "no charge", "no cost", "gratis", "zero", "nil"})
_WHOLE_ID = re.compile(r"(\d+)\.0+")
_ARROW = re.compile(r"--?>|=>|→")
_NUMBERED = re.compile(r"(?:^|(?<=\s))(?:step\s*)?(\d{1,3})[.):]\s", re.IGNORECASE)


@lru_cache(maxsize=256)
def fields_of(keys: tuple[str, ...]) -> dict[str, str]:
    """The field that each known key holds."""
    return {key: field for field, key in match_names(keys, _KEYS).items()}


def make_workflow(record: Mapping[str, Any], where: str) -> Workflow:
    """Keys may be in any case, numbers may be text, and a list may be one text."""
    known = fields_of(tuple(record))
    fields = {known.get(key, key): value for key, value in record.items()}
    if isinstance(fields.get("workflow_id"), str | int):
        where += f" ({str(fields['workflow_id'])[:60]!r})"
    costs = (fields.get(name) for name in (*COSTS, *OLDER_NAMES))
    if len(units := {unit_in(cost) for cost in costs if isinstance(cost, str)} - {None}) > 1:
        raise InputError(f"{where}: its two costs are in different units.")
    fields |= {"cost_unit": units.pop()} if units else {}
    for name in [name for name in fields if name in _KEYS]:
        try:
            fields[name] = _typed(OLDER_NAMES.get(name, name), fields[name])
        except ValueError as error:
            raise InputError(f"{where}: {name}: {error}.") from None
    if missing := [name for name in REQUIRED if fields.get(name) is None]:
        raise InputError(f"{where}: no {' or '.join(missing)}. A workflow needs workflow_id, title and description.")
    try:
        return Workflow.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{where}: {explain(error)}.") from None


def plain_id(id: Any) -> Any:
    """A spreadsheet or pandas writes the id 1001 as 1001.0."""
    whole = _WHOLE_ID.fullmatch(str(id).strip()) if isinstance(id, str | float) else None
    return whole[1] if whole else id


def with_plain_ids(record: Mapping[str, Any]) -> dict[str, Any]:
    keys = [
        key for key, field in fields_of(tuple(record)).items() if field in ("workflow_id", "parent_id", "child_ids")
    ]
    return dict(record) | {
        key: list(map(plain_id, record[key])) if isinstance(record[key], list) else plain_id(record[key])
        for key in keys
    }


def is_free(text: str) -> bool:
    return text.strip(" .!").lower() in _FREE


def cell_value(field: str, text: str) -> Any:
    """What a sheet's cell holds for a field other than a number. A column of the user's own may hold JSON."""
    if field in LISTS:
        listed = embedded_value(text)
        return (
            listed if isinstance(listed, list) else split_list(text, commas=field != "requirements" or "." not in text)
        )
    if field in Workflow.model_fields and field not in FREE_FORM + FROM_SOURCE:
        return text
    if (value := embedded_value(text)) is not None:
        return value
    if field in FREE_FORM:
        return split_steps(text) if field == "steps" else split_list(text, commas=False)
    return text


def split_steps(text: str) -> list[str]:
    """Steps one a line, numbered "1. … 2. …", or between arrows, semicolons or bars."""
    starts: list[re.Match[str]] = []
    for mark in _NUMBERED.finditer(text):
        if int(mark[1]) == len(starts) + 1:
            starts.append(mark)
    if len(starts) > 1 and starts[0].start() == 0:
        ends = [mark.start() for mark in starts[1:]] + [len(text)]
        steps = [text[mark.end() : end] for mark, end in zip(starts, ends, strict=True)]
    elif "\n" not in text and _ARROW.search(text):
        steps = _ARROW.split(text)
    else:
        return split_list(text, commas=False)
    return [tidy for step in steps if (tidy := " ".join(step.split()).strip(" ;,|"))]


def _typed(field: str, value: Any) -> Any:
    if isinstance(value, str):
        if field in NUMBERS:
            value = 0 if field in COSTS and is_free(value) else parse_number(value, ".")
        elif not value.strip():
            return None
        elif field in LISTS or field == "steps":
            value = cell_value(field, value.strip())
        elif field not in FREE_FORM:
            return value.strip()
    if field in NUMBERS and value is not None:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise ValueError(f"{json.dumps(value)[:40]} is not a number")
        if value < 0 and field.endswith("_cost"):
            raise ValueError(f"a cost can't be negative, and this one is {value}")
        return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
    if field in LISTS and value is not None:
        # Inputs and outputs are often listed with their types: {"file": "pdf"}, or [{"name": "file", "type": "pdf"}].
        items = value if isinstance(value, list | tuple | dict) else [value]
        names = (item.get("name", item) if isinstance(item, dict) else item for item in items)
        tidy = (name.strip() if isinstance(name, str) else name for name in names)
        return [name for name in tidy if name not in (None, "")]
    return value
