"""Found tools on the page. Nothing here calls the engine, so a stored run is drawn exactly as it was."""

from functools import partial

from core.find.types import Found
from core.report import find_sections as sections
from core.report.find_cards import Cards
from pages.widgets.common import draw
from pages.widgets.common.frame import View, result_tabs


def show(result: Found, key: str) -> None:
    draw.html(sections.chips(result))
    answer(result, key)
    details(result, key)


def answer(result: Found, key: str) -> None:
    draw.html(Cards(result, key).answer())


def details(result: Found, key: str, presentable: bool = False) -> None:
    first = "Comparison" if result.intent.goal == "compare" else "Tools"
    views: list[View] = [
        (first, result.rounds, lambda: draw.html(Cards(result, key).results())),
        ("Ranking", sections.is_ranked(result), lambda: draw.section(sections.ranking(result), key)),
        ("Filters", result.filters, lambda: draw.section(sections.filters(result), key)),
        ("Checked claims", result.claims, lambda: draw.section(sections.claims(result), key)),
        ("Quality loop", result.rounds, lambda: draw.section(sections.rounds(result), key)),
    ]
    result_tabs(result, views, key, partial(sections.everything, result), presentable)
