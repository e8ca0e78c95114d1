"""Download once for each distinct workflow; execute once for each node."""

from collections.abc import Iterable, Sequence

from core.language.cost_units import TOKENS
from core.plan.types import Cost, PlanNode, Pricing


def price(nodes: Sequence[PlanNode], unit: str = TOKENS) -> Pricing:
    first = {node.workflow_id: node for node in reversed(nodes)}
    download = total(node.download_cost for node in first.values())
    execution = total(node.execution_cost for node in nodes)
    return Pricing(
        total_download_cost=download,
        total_execution_cost=execution,
        total_cost_tokens=total([download, execution]),
        saved_download_cost=total(node.download_cost for node in nodes if node is not first[node.workflow_id]),
        unit=unit,
    )


def total(costs: Iterable[Cost]) -> Cost:
    amount: int | float = 0
    for cost in costs:
        if cost is None:
            return None
        amount += cost
    return round(amount, 9)
