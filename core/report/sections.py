"""A part of a run's story. The page, the presentation and the report all draw the same sections."""

from dataclasses import dataclass

import plotly.graph_objects as go

from core.charts.waterfall import waterfall
from core.charts.words import count, duration
from core.report.markup import Html
from core.results import Result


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


def with_blocks(*sections: Section) -> list[Section]:
    return [section for section in sections if section.blocks]


def timings(result: Result) -> Section:
    return Section("Timings", timings_caption(result), [Chart(waterfall(result.trace), "The time of each stage")])


def timings_caption(result: Result) -> str:
    cached = sum(span.cached for span in result.trace)
    return f"{count(len(result.trace), 'stage')} took {duration(result.elapsed_ms)}; {cached} came from the cache."
