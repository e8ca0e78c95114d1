"""The options that change what was asked, such as a filter, a what-if or a removed chip.

A verdict given under conditions says nothing about the bare request, so it never stands in for that request's label.
"""

import json
from collections.abc import Mapping
from typing import Any

from core.results import Result

# These only tune how a request is answered. Any other option counts as a condition, which is the safe mistake.
TUNING_OPTIONS = frozenset(
    {"tau", "epsilon", "max_depth", "min_match", "max_subtasks", "dense_weight", "fusion", "top_k"}
    | {"max_cycles", "time_budget_ms", "quality_threshold", "reranker", "hops"}
)
_NAMES = {
    "subtasks": "edited subtasks",
    "min_rating": "lowest rating",
    "require": "requiring",
    "drop": "ignoring",
    "entity_types": "only about",
}


def conditions_of(result: Result) -> dict[str, Any]:
    options = result.model_dump(mode="json", include={"options"}, exclude_defaults=True).get("options", {})
    return {name: value for name, value in options.items() if name not in TUNING_OPTIONS}


def conditions_key(result: Result) -> str:
    """The conditions as they are stored and compared."""
    return json.dumps(conditions_of(result), sort_keys=True)


def describe_conditions(conditions: Mapping[str, Any]) -> str:
    """Such as "state: Ohio · banned: clean_csv"; empty if there are none."""
    parts = []
    for name, value in conditions.items():
        if isinstance(value, dict):
            parts.append(describe_conditions(value))
            continue
        items = value if isinstance(value, list) else [value]
        shown = "; ".join(str(item.get("text", item) if isinstance(item, dict) else item) for item in items)
        parts.append(f"{_NAMES.get(name, name.replace('_', ' '))}: {shown}")
    return " · ".join(filter(None, parts))
