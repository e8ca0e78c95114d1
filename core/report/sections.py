"""A part of a run's story. The page, the presentation and the report all draw the same sections."""

from dataclasses import dataclass

import plotly.graph_objects as go

from core.report.markup import Html


@dataclass(frozen=True)
class Chart:
    """`alt` says what the figure shows, for a screen reader."""

    figure: go.Figure
    alt: str


@dataclass(frozen=True)
class Section:
    """`caption` tells a newcomer, in a plain sentence or two, what happened at this stage."""

    title: str
    caption: str
    blocks: list[Html | Chart]
