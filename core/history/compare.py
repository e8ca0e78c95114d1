"""Two runs, fact by fact."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from core.evaluation.labels import in_words
from core.evaluation.metrics import edges_of
from core.evaluation.scoring import outcome
from core.results import Result

if TYPE_CHECKING:
    from core.ask.types import Answer
    from core.find.types import Found
    from core.plan.types import Plan

Facts = dict[str, dict[str, str]]
_OPTION_NAMES = {"tau": "τ_good", "epsilon": "ε"}


class Difference(NamedTuple):
    """A side is None where that run has no such fact."""

    section: str
    name: str
    left: str | None
    right: str | None

    @property
    def changed(self) -> bool:
        return self.left != self.right


def compare(left: Result, right: Result) -> list[Difference]:
    """Every fact of either run, changed or not. Times always differ, and are left to `stage_times`."""
    ours, theirs = _facts(left), _facts(right)
    return [
        Difference(section, name, ours.get(section, {}).get(name), theirs.get(section, {}).get(name))
        for section in ours | theirs
        for name in ours.get(section, {}) | theirs.get(section, {})
    ]


def _facts(result: Result) -> Facts:
    source = result.provenance
    if result.pipeline == "plan":
        own = _plan_facts(cast("Plan", result))
    elif result.pipeline == "find":
        own = _find_facts(cast("Found", result))
    else:
        own = _ask_facts(cast("Answer", result))
    return {
        "Request": {"Pipeline": result.pipeline, "Text": result.query},
        "Settings": dict(_flattened(result.model_dump(mode="json", include={"options"})["options"])),
        **own,
        "Made with": {
            "Collection": source.collection,
            "Version": f"revision {source.collection_revision} ({source.collection_version[:8]})",
            "Reasoner": source.reasoner,
            "Store": source.store,
            "Embedding model": source.embedding_model,
            "Model tokens": f"{result.usage.tokens:,}",
            **({"Notices": " ".join(result.notices)} if result.notices else {}),
        },
    }


def _plan_facts(plan: "Plan") -> Facts:
    price = plan.pricing.total_cost_tokens
    runs: dict[str, list[str]] = {}
    for node in plan.nodes:
        runs.setdefault(node.workflow_id, []).append(f"confidence {node.confidence:.2f}")
    return {
        "Outcome": {
            "Plan": plan.plan_type,
            "Score": f"{plan.overall_score:.2f}",
            "Coverage": plan.coverage,
            "Price": "unknown" if price is None else f"{price:,} {plan.pricing.unit}",
            "Left undone": "; ".join(subtask.text for subtask in plan.undone) or "nothing",
        },
        "Workflows": {id: "; ".join(confidences) for id, confidences in runs.items()},
        "Order": {f"{earlier} → {later}": "yes" for earlier, later in edges_of(plan)},
    }


def _find_facts(found: "Found") -> Facts:
    return {
        "Outcome": {
            "Result": found.outcome.replace("_", " "),
            "Confidence": f"{found.confidence:.2f}",
            "Rounds": str(len(found.rounds)),
        },
        "Understood": {chip.label: chip.kind for chip in found.intent.chips},
        "Tools": {match.id: f"rank {match.rank}" for match in found.results},
    }


def _ask_facts(answer: "Answer") -> Facts:
    items = answer.value if isinstance(answer.value, list) else []
    return {
        "Outcome": {
            "Result": answer.status.replace("_", " "),
            "Value": f"{in_words(outcome(answer))} {answer.unit or ''}".strip(),
            "Confidence": f"{answer.confidence:.2f}",
            "Understood as": answer.understood or "nothing",
            "Source rows": f"{answer.source_count:,}",
        },
        "Items": dict.fromkeys(items, "listed"),
    }


def _flattened(options: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The options that are set, nested ones too."""
    for key, value in options.items():
        name = _OPTION_NAMES.get(key, key.replace("_", " ").capitalize())
        if isinstance(value, dict):
            yield from _flattened(value)
        elif isinstance(value, list):
            if value:
                yield name, "; ".join(str(item["text"] if isinstance(item, dict) else item) for item in value)
        elif value is not None:
            yield name, str(value)
