"""The execution DAG. It is redrawn at every slider move, so it is built from plain dicts, with no validation."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any
from unicodedata import east_asian_width

import plotly.graph_objects as go

from core.charts import theme
from core.charts.plan_layout import WIDTH, Layout, box_width, lay_out
from core.language.costs import price
from core.plan.types import Alternative, Gap, PlanNode, Subtask

CHARACTER_PX, LINE_PX, PADDING_PX = 6.9, 18, 11
UNDONE = "undone:"  # Keeps subtasks' ids apart from nodes' ids.
_PATTERN = {"fillmode": "overlay", "fgopacity": 0.2, "solidity": 0.12}
_HATCHED, _DOTTED = "/", "."
_CAUSES = {
    "no_match": "No workflow",
    "simpler": "Needs a split",
    "ruled_out": "Ruled out",
    "budget": "Over budget",
    "edit": "Left out by you",
}


@dataclass(frozen=True)
class _Box:
    id: str
    text: str
    hover: str
    colour: str
    pattern: str = ""


def dag(plan: Alternative, outlined: Container[str | None] = ()) -> go.Figure:
    """Each box's `customdata` is its node's id or, for an unmatched subtask, `UNDONE` and the subtask's id."""
    stages, edges = _stages_and_edges(plan)
    width = box_width(stages)
    characters = int((width - 2 * PADDING_PX) / CHARACTER_PX)
    boxes = [_node_box(node, characters, plan.pricing.unit) for node in plan.nodes]
    gaps = {gap.subtask_id: gap for gap in plan.gaps}
    boxes += [_undone_box(subtask, gaps.get(subtask.id), characters) for subtask in plan.undone]
    height = max(box.text.count("<br>") + 1 for box in boxes) * LINE_PX + 2 * PADDING_PX
    layout = lay_out(stages, edges, height)
    xs, ys = zip(*(layout.boxes[box.id] for box in boxes), strict=True)
    bars = {
        "type": "bar",
        "orientation": "h",
        "base": xs,
        "x": [width] * len(boxes),
        "y": ys,
        "width": height,
        "customdata": [[box.id] for box in boxes],
        "hovertext": [box.hover for box in boxes],
        "hoverinfo": "text",
        "unselected": {"marker": {"opacity": 1}},
        "marker": {
            "cornerradius": 9,
            "color": [theme.tint(box.colour, 0.05 if box.pattern else 0.13) for box in boxes],
            "line": {
                "color": [theme.ACCENT if box.id in outlined else box.colour for box in boxes],
                "width": [3 if box.id in outlined else 1.2 for box in boxes],
            },
            "pattern": _PATTERN | {"shape": [box.pattern for box in boxes], "fgcolor": [box.colour for box in boxes]},
        },
    }
    labels = _scatter(
        [(x + PADDING_PX, y) for x, y in zip(xs, ys, strict=True)] + [(x + 1, y + 9) for x, y in layout.headings],
        "text",
        text=[box.text for box in boxes] + list(map(_small, _headings(plan, len(stages)))),
        textposition="middle right",
        textfont={"size": 13.5, "color": theme.INK},
    )
    hidden = {"visible": False, "fixedrange": True, "automargin": False}
    frame = theme.layout(
        round(layout.height) + 6,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis=hidden | {"range": [0, WIDTH]},
        yaxis=hidden | {"range": [layout.height + 4, -2]},
        showlegend=False,
        barmode="overlay",
        clickmode="event+select",  # Streamlit would set these two itself, and draw the chart a second time.
        dragmode="pan",
    )
    return go.Figure([bars, *_arrows(layout), labels], frame, _validate=False)


def _stages_and_edges(plan: Alternative) -> tuple[list[list[str]], list[tuple[str, str]]]:
    """The plan's stages, with each unmatched subtask placed after what it waits for."""
    stage = {id: at for at, ids in enumerate(plan.stages) for id in ids}
    edges = [(parent, node.id) for node in plan.nodes for parent in node.depends_on]
    owner = {subtask: node.id for node in plan.nodes for subtask in node.subtask_ids}
    for subtask in plan.undone:
        id = UNDONE + subtask.id
        parents = list(dict.fromkeys(owner[earlier] for earlier in subtask.depends_on if earlier in owner))
        stage[id] = 1 + max((stage[parent] for parent in parents), default=-1)
        edges += [(parent, id) for parent in parents]
        owner[subtask.id] = id
    return [[id for id in stage if stage[id] == at] for at in range(max(stage.values()) + 1)], edges


def _headings(plan: Alternative, count: int) -> list[str]:
    staged = [
        f"Stage {number}" + (f" · {len(ids)} in parallel" if len(ids) > 1 else "")
        for number, ids in enumerate(plan.stages, 1)
    ]
    return staged + ["Left undone"] * (count - len(staged))


def _node_box(node: PlanNode, characters: int, unit: str) -> _Box:
    level, colour = theme.confidence_level(node.confidence)
    lines = (
        node.implied and _small("<i>Implied step</i>", theme.INK),
        f"<b>{_wrapped(node.title, characters, 3)}</b>",
        node.subtask.casefold() != node.title.casefold() and _small(_wrapped(node.subtask, characters * 1.15, 2)),
        _small(f"<b>{node.confidence:.2f}</b> {level}{' confidence' if characters > 20 else ''}", theme.INK),
    )
    runs_for = price(node.execution_cost, unit)
    hover = theme.hover(
        node.title, f"{'Implied' if node.implied else 'For'}: {node.subtask}", node.reason, f"One run: {runs_for}"
    )
    return _Box(node.id, "<br>".join(line for line in lines if line), hover, colour, _DOTTED if node.implied else "")


def _undone_box(subtask: Subtask, gap: Gap | None, characters: int) -> _Box:
    """A run stored by an earlier release has no gaps."""
    why = _CAUSES[gap.cause] if gap else "Left undone"
    text = f"<b>✕ {why}</b><br>{_small(_wrapped(subtask.text, characters * 1.15, 3), theme.INK)}"
    hover = theme.hover("Left undone", subtask.text, gap and gap.reason)
    return _Box(UNDONE + subtask.id, text, hover, theme.BAD, _HATCHED)


def _wrapped(text: str, characters: float, lines: int) -> str:
    """Wrapped to the room for so many average characters. Capitals and East Asian scripts take more."""
    widths = [2 if east_asian_width(c) in "WF" else 1.5 if c.isupper() else 0.98 for c in text]
    return theme.label(text, int(characters / fmean(widths or [1])), lines)


def _small(text: str, colour: str = theme.MUTED) -> str:
    return f'<span style="font-size:12.5px;color:{colour}">{text}</span>'


def _arrows(layout: Layout) -> list[dict[str, Any]]:
    traces = []
    for dash, undone in (("solid", False), ("dot", True)):
        routes = [route for (_, target), route in layout.routes.items() if target.startswith(UNDONE) == undone]
        if points := [point for route in routes for point in (*route, (None, None))]:
            traces.append(_scatter(points, "lines", line={"color": theme.NEUTRAL, "width": 1.6, "dash": dash}))
    if tips := list(dict.fromkeys(route[-1] for route in layout.routes.values())):
        head = {"symbol": "arrow-right", "size": 9, "color": theme.NEUTRAL, "line": {"width": 0}}
        traces.append(_scatter(tips, "markers", marker=head))
    return traces


def _scatter(points: Sequence[tuple[float | None, float | None]], mode: str, **style: Any) -> dict[str, Any]:
    xs, ys = ([value and round(value, 1) for value in axis] for axis in zip(*points, strict=True))
    steady = {"unselected": {"marker": {"opacity": 1}}, "hoverinfo": "skip", "cliponaxis": False}
    return {"type": "scatter", "mode": mode, "x": xs, "y": ys} | steady | style
