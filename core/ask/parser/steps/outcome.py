"""The order, the limit and the kind of a measured answer."""

from typing import Any

from core.ask.parser.frame import Frame
from core.ask.parser.terms import (
    LOW,
    Term,
    misfit,
)


def outcome(frame: Frame, group: Term | None, by: str | None, amount: Term, combine: str | None) -> dict[str, Any]:
    rank, head = frame.rank, frame.head
    if frame.asks == "all" or (
        frame.asks == "closed" and rank and rank.role not in ("more", "fewer") and not frame.having
    ):
        raise misfit(rank or amount)
    if rank and rank.role in ("first", "last") and amount.kind == "series":
        output = "one" if frame.asks == "when" or head else "value"
        return {"order": "earliest" if rank.role == "first" else "latest", "limit": 1, "output": output}
    if not by or combine:
        if (rank and (rank.skip or rank.number or frame.rival or rank.role in ("more", "fewer", "top", "sorted"))) or (
            frame.asks == "closed" and not frame.having
        ):
            raise misfit(rank or amount)
        if frame.having and frame.asks != "closed":
            raise misfit(amount)
        return {"output": "exists" if frame.asks == "closed" else "value"}
    counts = frame.asks == "count" and bool(head and head.follows in ("count", "distinct", "filter", "value"))
    if not rank or (frame.key and not head):
        if rank and (rank.number or rank.skip or frame.aggregates):
            raise misfit(rank)
        return {
            "output": "table"
            if frame.key or frame.asks == "spread"
            else "exists"
            if frame.asks == "closed"
            else "count"
            if counts
            else "list"
        }
    order = {"order": "lowest" if rank.role in LOW else "highest"}
    if frame.rival:
        if len(frame.rival.values) != 1 or not group or frame.rival.column != (group.type, group.attribute or "label"):
            raise misfit(frame.rival)
        return order | {"beyond": frame.rival.values[0], "output": "count" if counts else "list"}
    if rank.role == "sorted" and not rank.number:
        return order | {"output": "table"}
    limit = int(rank.number or (head.number if head else 0) or 1)
    compared = any(t.items and (t.periods or not group or t.type == group.type) for t in frame.rest)
    if (rank.role in ("more", "fewer") and not compared) or rank.text.lower().startswith("how "):
        raise misfit(rank)
    output = "count" if counts else "list" if limit > 1 or (head and head.plural) else "one"
    return order | {"limit": limit, "skip": rank.skip, "output": output}
