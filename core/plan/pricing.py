"""Download once for each distinct workflow; execute once for each node."""

from collections.abc import Iterable, Sequence

from core.language.cost_units import TOKENS
from core.plan.types import PlanNode, Pricing

Cost = int | float | None


def price(nodes: Sequence[PlanNode], unit: str = TOKENS) -> Pricing:
    first = {node.workflow_id: node for node in reversed(nodes)}
    download = _total(node.download_cost for node in first.values())
    execution = _total(node.execution_cost for node in nodes)
    return Pricing(
        total_download_cost=download,
        total_execution_cost=execution,
        total_cost_tokens=_total([download, execution]),
        saved_download_cost=_total(node.download_cost for node in nodes if node is not first[node.workflow_id]),
        unit=unit,
    )


def _total(costs: Iterable[Cost]) -> Cost:
    total: int | float = 0
    for cost in costs:
        if cost is None:
            return None
        total += cost
    return round(total, 9)
