"""Found tools on the page. Nothing here calls the engine, so a stored run is drawn exactly as it was."""

from functools import partial

from core.discovery.types import Found
from core.report import find_sections as sections
from core.report.find_cards import Cards
from pages.widgets import draw
from pages.widgets.frame import View, result_tabs


def show(result: Found, key: str) -> None:
    draw.html(sections.chips(result))
    answer(result, key)
    details(result, key)


def answer(result: Found, key: str) -> None:
    draw.html(Cards(result, key).answer())


def details(result: Found, key: str, presentable: bool = False) -> None:
    first = "Comparison" if result.intent.goal == "compare" else "Tools"
    views: list[View] = [(first, result.rounds, lambda: draw.html(Cards(result, key).results()))]
    for make in (sections.ranking, sections.filters, sections.claims, sections.rounds):
        section = make(result)
        views.append((section.title, section.blocks, partial(draw.section, section, key)))
    result_tabs(result, views, key, partial(sections.everything, result), presentable)
