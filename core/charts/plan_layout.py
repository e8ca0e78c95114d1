"""Where a DAG's boxes and arrows go: left to right by stage, in pixels of a chart `WIDTH` wide.

An edge that skips stages gets a thin lane of its own through each, so that it crosses no box. Stages that don't fit
across the chart wrap onto a band below.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from statistics import fmean

import networkx as nx

WIDTH = 880
MAX_COLUMNS = 5
GAP_X, GAP_Y, LANE, HEADING, RETURN_STEP = 40, 14, 8, 26, 6
Point = tuple[float, float]


@dataclass(frozen=True)
class Layout:
    """`boxes` holds the middle of each box's left side, and `headings` each stage's top left. y grows downward."""

    boxes: dict[Hashable, Point]
    routes: dict[tuple[str, str], list[Point]]
    headings: list[Point]
    height: float


def box_width(stages: Sequence[Sequence[str]]) -> float:
    columns = _columns(stages)
    gap = GAP_Y if len(stages) == 1 else 64 if columns == 3 else GAP_X
    return min((WIDTH - _margin(stages) + gap) / columns - gap, 440 if columns == 1 or len(stages) == 1 else 383)


def lay_out(stages: Sequence[Sequence[str]], edges: Sequence[tuple[str, str]], box_height: float) -> Layout:
    """Every edge must lead to a later stage."""
    width, columns = box_width(stages), _columns(stages)
    gap = (WIDTH - _margin(stages) - columns * width) / (columns - 1) if columns > 1 else 0
    left = (WIDTH - columns * (width + gap) + gap) / 2
    if len(stages) == 1:
        grid: dict[Hashable, Point] = {
            id: (left + at % columns * (width + gap), HEADING + at // columns * (box_height + GAP_Y) + box_height / 2)
            for at, id in enumerate(stages[0])
        }
        return Layout(grid, {}, [(left, 0)], max(y for _, y in grid.values()) + box_height / 2)

    graph, chains = _with_lanes(stages, edges)
    layers = _ordered_layers(graph, len(stages))
    places: dict[Hashable, Point] = {}
    turns: dict[Hashable, tuple[float, float]] = {}
    headings: list[Point] = []
    top = 0.0
    for start in range(0, len(layers), columns):
        band = layers[start : start + columns]
        heights = [{node: box_height if isinstance(node, str) else LANE for node in layer} for layer in band]
        room = max(sum(layer.values()) + GAP_Y * (len(layer) - 1) for layer in heights)
        for column, layer in enumerate(heights):
            x = left + column * (width + gap)
            headings.append((x, top))
            places |= {node: (x, y) for node, y in _stack(layer, top + HEADING + room / 2).items()}
        top += HEADING + room
        if start + columns < len(layers):
            leaving = [node for node in reversed(band[-1]) if graph.out_degree(node)]
            for lane, node in enumerate(leaving):
                turns[node] = (12 + lane * RETURN_STEP % 26, top + GAP_Y + lane * RETURN_STEP)
            top += 2 * GAP_Y + len(leaving) * RETURN_STEP
    routes = {edge: _route(chain, places, turns, width) for edge, chain in chains.items()}
    return Layout({id: places[id] for stage in stages for id in stage}, routes, headings, top)


def _margin(stages: Sequence[Sequence[str]]) -> int:
    """The space at the sides, in which edges turn on their way to the next band."""
    return 2 * GAP_X if len(stages) > MAX_COLUMNS else 4


def _columns(stages: Sequence[Sequence[str]]) -> int:
    if len(stages) == 1:
        return 1 if len(stages[0]) <= 3 else 2 if len(stages[0]) == 4 else 3
    return ceil(len(stages) / ceil(len(stages) / MAX_COLUMNS))


def _with_lanes(
    stages: Sequence[Sequence[str]], edges: Sequence[tuple[str, str]]
) -> tuple["nx.DiGraph[Hashable]", dict[tuple[str, str], list[Hashable]]]:
    """The graph in which every edge joins neighbouring stages, and the chain of nodes that stands for each edge."""
    stage = {id: at for at, ids in enumerate(stages) for id in ids}
    graph: nx.DiGraph[Hashable] = nx.DiGraph()
    graph.add_nodes_from((id, {"stage": at}) for id, at in stage.items())
    chains: dict[tuple[str, str], list[Hashable]] = {}
    for source, target in edges:
        lanes = [(source, at) for at in range(stage[source] + 1, stage[target])]
        graph.add_nodes_from((lane, {"stage": lane[1]}) for lane in lanes)
        chains[source, target] = [source, *lanes, target]
        nx.add_path(graph, chains[source, target])
    return graph, chains


def _ordered_layers(graph: "nx.DiGraph[Hashable]", count: int) -> list[list[Hashable]]:
    """Each stage's nodes from the top, moved near their neighbours so that few edges cross (Sugiyama's sweeps)."""
    layers = [[node for node in graph if graph.nodes[node]["stage"] == at] for at in range(count)]
    row = {node: at - (len(layer) - 1) / 2 for layer in layers for at, node in enumerate(layer)}
    for neighbours, sweep in ((graph.pred, layers[1:]), (graph.succ, layers[-2::-1]), (graph.pred, layers[1:])):
        for layer in sweep:
            barycentre = {node: fmean([row[other] for other in neighbours[node]] or [row[node]]) for node in layer}
            layer.sort(key=barycentre.__getitem__)
            row |= {node: at - (len(layer) - 1) / 2 for at, node in enumerate(layer)}
    return layers


def _stack(heights: Mapping[Hashable, float], middle: float) -> dict[Hashable, float]:
    y, middles = middle - (sum(heights.values()) + GAP_Y * (len(heights) - 1)) / 2, {}
    for node, height in heights.items():
        middles[node] = y + height / 2
        y += height + GAP_Y
    return middles


def _route(
    chain: Sequence[Hashable], places: Mapping[Hashable, Point], turns: Mapping[Hashable, Point], width: float
) -> list[Point]:
    points: list[Point] = []
    for source, target in pairwise(chain):
        (x0, y0), (x1, y1) = places[source], places[target]
        x0 += width
        if source in turns:
            out, y = turns[source]
            points += [(x0, y0), (x0 + out, y0), (x0 + out, y), (x1 - out, y), (x1 - out, y1)]
        else:
            steps = (step / 12 for step in range(13))
            points += [(x0 + (x1 - 10 - x0) * t, y0 + (y1 - y0) * t * t * (3 - 2 * t)) for t in steps]
        points.append((x1, y1))
    return points
