"""Found tools on the page. Nothing here calls the engine, so a stored run is drawn exactly as it was."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core.charts import theme
from core.charts.find import filter_funnel, rank_flow, source_name
from core.discovery.types import Claim, Found
from core.report import markup
from pages.widgets import draw
from pages.widgets.find_cards import Cards
from pages.widgets.frame import result_tabs

_STYLE = f"<style>{Path(__file__).with_name('find.css').read_text(encoding='utf-8')}</style>"


def show(result: Found, key: str) -> None:
    draw.html(markup.row(*(markup.badge(chip.label, theme.ACCENT) for chip in result.intent.chips)))
    answer(result, key)
    details(result, key)


def answer(result: Found, key: str) -> None:
    st.html(_STYLE)
    draw.html(Cards(result, key).answer())


def details(result: Found, key: str) -> None:
    cards = Cards(result, key)
    ranked = any(match.signals for match in result.results)
    views: list[tuple[str, object, Callable[[], None]]] = [
        (
            "Comparison" if result.intent.goal == "compare" else "Tools",
            result.rounds,
            lambda: draw.html(cards.results()),
        ),
        ("Ranking", ranked, lambda: _ranking(result, key)),
        ("Filters", result.filters, lambda: _filters(result, key)),
        ("Checked claims", result.claims, lambda: _claims(result)),
        ("Quality loop", result.rounds, lambda: _rounds(result)),
    ]
    result_tabs(result, views, key)


def _ranking(found: Found, key: str) -> None:
    plan = next(round.plan for round in found.rounds if round.kept)
    draw.html(
        markup.note(
            "Each source ranks the tools that passed the filters. Reciprocal rank fusion joins those ranks, and the "
            f"reranker ({found.options.reranker}) gives the final order. Point at a line to see its ranks."
        )
    )
    draw.chart(rank_flow(found.results), f"{key}_ranks", "Each result's rank in each source, fused and reranked")
    draw.html(
        markup.table(
            (f"Source ({plan.strategy})", "Searched for"), [(source_name(s.kind), s.query) for s in plan.sources]
        )
    )


def _filters(found: Found, key: str) -> None:
    draw.html(markup.note("Filters apply in turn, before the search. An unknown value never satisfies one."))
    draw.chart(filter_funnel(found.filters), f"{key}_filters", "How many tools each filter kept and removed")
    rows = [(count.label, f"{count.removed:,}", f"{count.unknown:,}", f"{count.left:,}") for count in found.filters]
    draw.html(markup.table(("Filter", "Removed", "Of those, only as unknown", "Left"), rows, numeric=(1, 2, 3)))


def _claims(found: Found) -> None:
    def row(claim: Claim) -> tuple[object, ...]:
        verdict = markup.badge("✓ matches", theme.GOOD) if claim.supported else markup.badge("✗ wrong", theme.BAD)
        return claim.subject, claim.kind, claim.stated, claim.recorded, verdict

    headers = ("Tool", "About", "The answer says", "The record says", "Check")
    caught = [claim for round in found.rounds for claim in round.failed_claims if claim not in found.claims]
    draw.html(
        markup.note("The answer is read back into claims, and each is held against its tool's record."),
        markup.table(headers, map(row, found.claims)),
        bool(caught)
        and markup.join(
            markup.tag("p.ps-eyebrow", "Caught in earlier drafts"), markup.table(headers, map(row, caught))
        ),
    )


def _rounds(found: Found) -> None:
    cards, earlier = [], None
    for round in found.rounds:
        quality, threshold = round.quality, found.options.quality_threshold
        new = "" if earlier is None else f", {len(set(round.result_ids) - earlier)} of them new"
        earlier = set(round.result_ids)
        title = markup.tag("p.ps-title", f"Round {round.number}: {round.change}")
        cards.append(
            markup.card(
                markup.row(title, round.kept and markup.badge("shown", theme.ACCENT)),
                markup.meter(quality.score, theme.GOOD if quality.score >= threshold else theme.WEAK, threshold),
                markup.stats(
                    *(markup.stat(name.capitalize(), f"{value:.2f}") for name, value in quality if name != "score")
                ),
                markup.paragraph(round.decision),
                markup.note(f"Tools found: {len(round.result_ids)}{new}."),
                colour=theme.ACCENT if round.kept else None,
            )
        )
    caption = "Quality is factuality × (¾ relevance + ¼ coverage), and the tick is the threshold."
    draw.html(markup.note(f"{caption} No round loosens a hard constraint."), *cards)
