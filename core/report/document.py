"""A run as one HTML file that opens offline, with its charts live."""

from collections.abc import Sequence
from importlib.resources import files

from plotly.offline import get_plotlyjs

from core.charts import theme
from core.report import markup as m
from core.report.markup import Html
from core.report.sections import Chart, Section
from core.results import Result

# Whatever a catalogue holds, the file can load nothing from anywhere.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def document(result: Result, sections: Sequence[Section], settings: str = "") -> str:
    """`settings` says in words what the run was made with."""
    own = files("core.report")
    head = m.tag(
        "head",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
        Html(f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'),
        m.tag("title", f"{result.query} · Planscope"),
        m.tag("style", Html(m.STYLE + own.joinpath("document.css").read_text(encoding="utf-8"))),
    )
    header = m.tag("header", m.tag("p.ps-eyebrow", "Planscope report"), m.tag("h1", result.query), m.note(settings))
    scripts = (m.tag("script", Html(code)) for code in (get_plotlyjs(), own.joinpath("document.js").read_text("utf-8")))
    colours = {"data-ink": theme.INK, "data-muted": theme.MUTED, "data-paper": theme.PAPER}
    body = m.tag("body", m.tag("main", header, *map(_section, sections)), *scripts, colour=None, **colours)
    return f"<!doctype html>{m.tag('html', head, body, lang='en')}"


def _section(section: Section) -> Html:
    blocks = (_chart(block) if isinstance(block, Chart) else block for block in section.blocks)
    return m.tag("section", m.tag("h2", section.title), m.note(section.caption), *blocks)


def _chart(chart: Chart) -> Html:
    return m.tag("div", colour=None, role="img", **{"aria-label": chart.alt, "data-figure": chart.figure.to_json()})
