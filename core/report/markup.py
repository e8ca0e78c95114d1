"""Small HTML building blocks. Whatever is not already `Html` is escaped, so anyone's text stays text."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

from markupsafe import Markup, escape

from core.charts import theme
from core.charts.words import count, duration
from core.results import Result

STYLE = files("core.report").joinpath("style.css").read_text(encoding="utf-8")
Html = Markup  # Safe to show as it is. Text that is added to it, or joined with it, is escaped.


def join(*children: object) -> Html:
    """The children one after another. None and False are left out."""
    return Markup().join(escape(child) for child in children if child is not None and child is not False)


def tag(name: str, *children: object, colour: str | None = None, **attributes: object) -> Html:
    """An element. `name` may carry classes, as in `div.ps-card`; `colour` is the tone that those classes use."""
    element, *classes = name.split(".")
    attributes = {"class": " ".join(classes), "style": colour and f"--tone:{colour}"} | attributes
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    return Markup(f"<{element}{written}>{join(*children)}</{element}>")


def headline(text: object) -> Html:
    return tag("p.ps-headline", text)


def paragraph(*children: object) -> Html:
    return tag("p.ps-text", *children)


def note(*children: object) -> Html:
    return tag("p.ps-note", *children)


def badge(text: object, colour: str = theme.NEUTRAL) -> Html:
    return tag("span.ps-badge", text, colour=colour)


def row(*children: object) -> Html:
    """Badges or words on a line that wraps."""
    return tag("div.ps-row", *children)


def callout(*children: object, colour: str = theme.WEAK) -> Html:
    return tag("div.ps-callout", *children, colour=colour)


def card(*children: object, colour: str | None = None) -> Html:
    """A box; with a colour, one that stands out."""
    return tag("div.ps-card.ps-lit" if colour else "div.ps-card", *children, colour=colour)


def columns(*children: object) -> Html:
    return tag("div.ps-columns", *children)


def stat(name: str, value: object, detail: object = None) -> Html:
    return tag("div.ps-stat", tag("span", name), tag("b", value), detail is not None and tag("small", detail))


def stats(*items: Html) -> Html:
    return tag("div.ps-stats", *items)


def meter(value: float, colour: str = theme.ACCENT, mark: float | None = None) -> Html:
    """A number from 0 to 1 as a bar and in figures, with a tick at `mark`."""
    fill = tag("i", style=f"width:{min(max(value, 0), 1):.1%}")
    tick = mark is not None and tag("u", style=f"left:{mark:.1%}")
    return tag("span.ps-meter", tag("span", fill, tick), tag("b", f"{value:.2f}"), colour=colour)


def bullets(items: Iterable[object], numbered: bool = False) -> Html:
    return tag("ol.ps-list" if numbered else "ul.ps-list", *(tag("li", item) for item in items))


def free_form(value: object) -> Html:
    """Any JSON value from a catalogue, as lines and lists."""
    if isinstance(value, dict):
        names = (tag("span.ps-soft", f"{key[:1].upper()}{key[1:].replace('_', ' ')}: ") for key in value)
        return join(*(tag("div", name, free_form(item)) for name, item in zip(names, value.values(), strict=True)))
    if isinstance(value, list | tuple):
        short = all(not isinstance(item, dict | list) and len(str(item)) < 30 for item in value)
        return join(", ".join(map(str, value))) if short else bullets(map(free_form, value))
    return join(str(value))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], numeric: Sequence[int] = ()) -> Html:
    """A table whose text wraps. The columns at the positions in `numeric` are set to the right."""

    def line(cell: str, values: Sequence[object]) -> Html:
        return tag("tr", *(tag(f"{cell}.ps-number" if at in numeric else cell, v) for at, v in enumerate(values)))

    body = tag("tbody", *(line("td", values) for values in rows))
    return tag("div.ps-table", tag("table", tag("thead", line("th", headers)), body))


def provenance(result: Result) -> Html:
    """What fell back or was left out, then which parts produced the result."""
    source, usage = result.provenance, result.usage
    facts = [
        f"Reasoner: {source.model}" if source.model else f"{source.reasoner.capitalize()} reasoner",
        f"{source.store} store",
        f"{source.collection}, revision {source.collection_revision}",
        source.embedding_model.rpartition("/")[2],
        duration(result.elapsed_ms),
    ]
    if source.reasoner != "local":
        facts.append(f"{count(usage.calls, 'call')}, {usage.cached_calls} cached, {count(usage.tokens, 'token')}")
    return join(*map(callout, result.notices), note(" · ".join(facts)))
