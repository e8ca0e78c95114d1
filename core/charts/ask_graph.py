"""A subgraph as a radial tree: seeds in the middle, and each hop a ring further out."""

import math
from collections.abc import Iterator

import networkx as nx
import plotly.graph_objects as go

from core.ask.types import Node, Subgraph
from core.charts import theme

RADIUS = 170  # Pixels
MAX_LABEL_CHARS = 18
_Place = tuple[float, float]
"""An angle, and a distance from the middle."""


def subgraph_figure(subgraph: Subgraph) -> go.Figure:
    """A point's `customdata` is its position in `subgraph.nodes`."""
    places = _layout(subgraph)
    xy = {id: (radius * math.cos(angle), radius * math.sin(angle)) for id, (angle, radius) in places.items()}
    ends = [point for source, _, target in subgraph.edges for point in (xy[source], xy[target], (None, None))]
    edges = go.Scatter(
        x=[x for x, _ in ends],
        y=[y for _, y in ends],
        mode="lines",
        line={"color": theme.tint(theme.NEUTRAL, 0.4), "width": 1},
        hoverinfo="skip",
        showlegend=False,
    )
    crowded = len(subgraph.nodes) > 12
    labels = [_label(node, places[node.id], xy[node.id], rotated=crowded) for node in subgraph.nodes]
    longest = min(MAX_LABEL_CHARS, max((len(node.label) for node in subgraph.nodes), default=0))
    half = RADIUS + 20 + 7 * longest if crowded else max((radius for _, radius in places.values()), default=0) + 60
    hidden = {"visible": False, "range": [-half, half]}
    return theme.figure(
        [edges, *_nodes(subgraph, xy)],
        int(2 * half + 40),
        annotations=labels,
        showlegend=True,
        xaxis=hidden | {"scaleanchor": "y"},
        yaxis=hidden,
    )


def _layout(subgraph: Subgraph) -> dict[str, _Place]:
    """Every leaf gets the same angle, so that labels that point outwards can't meet."""
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(node.id for node in subgraph.nodes)
    graph.add_edges_from((source, target) for source, _, target in subgraph.edges)
    seeds = [node.id for node in subgraph.nodes if node.hop == 0]
    graph.add_edges_from(("", id) for id in seeds)
    graph.add_edges_from(("", min(part)) for part in list(nx.connected_components(graph)) if "" not in part)
    if len(graph) < 2:
        return {}
    root = seeds[0] if len(seeds) == 1 and graph.degree("") == 1 else ""
    tree = nx.bfs_tree(graph.subgraph(set(graph) - {""}) if root else graph, root)
    depths = nx.shortest_path_length(tree, root)
    leaves = [id for id in nx.dfs_preorder_nodes(tree, root) if not tree.out_degree(id)]
    angles = {id: -2 * math.pi * n / len(leaves) for n, id in enumerate(leaves)}
    for id in nx.dfs_postorder_nodes(tree, root):
        if children := [angles[child] for child in tree.successors(id)]:
            angles[id] = (children[0] + children[-1]) / 2
    outer = RADIUS if subgraph.edges or len(leaves) > 12 else 0.6 * RADIUS
    deepest = max(depths.values()) or 1
    return {
        id: (angles[id], outer * (depths[id] / deepest if tree.out_degree(id) or id == root else 1))
        for id in tree
        if id
    }


def _nodes(subgraph: Subgraph, xy: dict[str, _Place]) -> Iterator[go.Scatter]:
    types = list(dict.fromkeys(node.noun for node in subgraph.nodes))
    for noun, seed in dict.fromkeys((node.noun, node.hop == 0) for node in subgraph.nodes):
        own = {n: node for n, node in enumerate(subgraph.nodes) if (node.noun, node.hop == 0) == (noun, seed)}
        yield go.Scatter(
            x=[xy[node.id][0] for node in own.values()],
            y=[xy[node.id][1] for node in own.values()],
            customdata=list(own),
            mode="markers",
            name=theme.label(f"{noun} ({'seed' if seed else 'expanded'})", 40),
            marker={
                "color": theme.SERIES[types.index(noun) % len(theme.SERIES)],
                "symbol": "diamond" if seed else "circle",
                "size": 18 if seed else 12,
                "opacity": 1,
                "line": {"color": theme.PAPER, "width": 1.5},
            },
            unselected={"marker": {"opacity": 1}},
            hovertext=[theme.hover(f"{node.noun} {node.label}", node.summary) for node in own.values()],
            hoverinfo="text",
        )


def _label(node: Node, place: _Place, at: _Place, *, rotated: bool) -> dict[str, object]:
    angle, radius = place
    text = node.label if len(node.label) <= MAX_LABEL_CHARS else f"{node.label[:7]}…{node.label[8 - MAX_LABEL_CHARS :]}"
    label = {"x": at[0], "y": at[1], "text": theme.label(text), "showarrow": False, "font": {"size": 12}}
    if radius < 0.99 * RADIUS:
        return label | {"yshift": -20, "bgcolor": theme.PAPER, "borderpad": 1}
    reach = 14 + 3.5 * len(text)
    shift = {"xshift": reach * math.cos(angle), "yshift": (reach if rotated else 20) * math.sin(angle)}
    degrees = (90 - math.degrees(angle)) % 180 - 90
    return label | shift | {"xanchor": "center", "yanchor": "middle", "textangle": degrees if rotated else 0}
