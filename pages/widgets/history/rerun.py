"""The link that runs a stored request again, with every control as it was."""

from typing import Any

from core.ask.types import Answer
from core.find.types import Found
from core.plan.types import Edits, Plan
from core.results import Result
from pages.widgets.ask import choices
from pages.widgets.common.navigation import link
from pages.widgets.common.request import forget_last_run
from pages.widgets.common.session import engine
from pages.widgets.find import changes
from pages.widgets.plan.sidebar import FUSIONS


def rerun_link(result: Result) -> None:
    forget_last_run()  # Or the run that this visitor made last would not be stored again.
    link(result.pipeline, "Run it again now", result.query, **controls(result))


def controls(result: Result) -> dict[str, Any]:
    """The address parameters of the result's own page. A choice is spelt as that page shows it."""
    source, options = result.provenance, result.model_dump(include={"options"})["options"]
    values: dict[str, Any] = {name: value for name, value in options.items() if type(value) in (int, float)}
    if models := engine().models():
        values["reasoner"] = models.get(source.reasoner, "Local")
    if isinstance(result, Plan):
        values |= options["filters"] | ({"prefer": "cheapest"} if result.options.prefer == "cheapest" else {})
        values["implied_steps"] = str(result.options.implied_steps).lower()
        if result.options.edits != Edits():
            values["edits"] = result.options.edits.model_dump_json(exclude_defaults=True)
        if result.options.fusion != engine().plans.options(source.collection).fusion:
            values["fusion"] = FUSIONS[result.options.fusion]
    elif isinstance(result, Found):
        values["seconds"] = values.pop("time_budget_ms") / 1000
        values |= {"reranker": options["reranker"].capitalize(), "require": options["require"]}
        values |= changes.parameters(result)
    elif isinstance(result, Answer):
        values |= choices.parameters(result) | {"types": _types(result)}
    return values | {"collection": source.collection}


def _types(answer: Answer) -> list[str]:
    """The page has no filter on domains, so a domain is given as its types."""
    types, domains = answer.options.entity_types, answer.options.domains
    kinds = engine().graph.contents(answer.provenance.collection) if types or domains else []
    return [kind["called"] for kind in kinds if (kind["type"] in types if types else kind["domain"] in domains)]
