"""The stages of a search for tools, each as a section. One that the run didn't go through has no blocks."""

from core.charts import theme
from core.charts.find import filter_funnel, rank_flow, source_name
from core.find.types import Claim, Found, Round
from core.report import markup as m
from core.report.find_cards import Cards
from core.report.markup import Html
from core.report.sections import Chart, Section, timings, with_blocks

_CLAIM_HEADERS = ("Tool", "About", "The answer says", "The record says", "Check")


def story(found: Found) -> list[Section]:
    """In the order in which they happened."""
    return with_blocks(intent(found), filters(found), ranking(found), claims(found), rounds(found), answer(found))


def everything(found: Found) -> list[Section]:
    *stages, last = story(found)
    return [last, *stages, timings(found)]


def chips(found: Found) -> Html:
    return m.row(*(m.badge(chip.label, theme.ACCENT) for chip in found.intent.chips))


def intent(found: Found) -> Section:
    caption = "The request was read into the tools that it names, its hard constraints and its wishes."
    rows = [(chip.kind.capitalize(), m.badge(chip.label, theme.ACCENT)) for chip in found.intent.chips]
    return Section("Intent", caption, [m.table(("Kind", "Read as"), rows)] if rows else [])


def answer(found: Found) -> Section:
    cards = Cards(found, "answer")
    caption = "Click a name or a number to open its record."
    return Section("The answer", caption, [cards.answer(), cards.results(), m.provenance(found)])


def is_ranked(found: Found) -> bool:
    return any(match.signals for match in found.results)


def ranking(found: Found) -> Section:
    caption = (
        "Each source ranks the tools that passed the filters. Reciprocal rank fusion joins those ranks, and the "
        f"reranker ({found.options.reranker}) gives the final order. Point at a line to see its ranks."
    )
    if not is_ranked(found):
        return Section("Ranking", caption, [])
    plan = next(round.plan for round in found.rounds if round.kept)
    chart = Chart(rank_flow(found.results), "Each result's rank in each source, fused and reranked")
    sources = [(source_name(source.kind), source.query) for source in plan.sources]
    return Section("Ranking", caption, [chart, m.table((f"Source ({plan.strategy})", "Searched for"), sources)])


def filters(found: Found) -> Section:
    caption = "Filters apply in turn, before the search. An unknown value never satisfies one."
    if not found.filters:
        return Section("Filters", caption, [])
    chart = Chart(filter_funnel(found.filters), "How many tools each filter kept and removed")
    rows = [(count.label, f"{count.removed:,}", f"{count.unknown:,}", f"{count.left:,}") for count in found.filters]
    table = m.table(("Filter", "Removed", "Of those, only as unknown", "Left"), rows, numeric=(1, 2, 3))
    return Section("Filters", caption, [chart, table])


def claims(found: Found) -> Section:
    caption = "The answer is read back into claims, and each is held against its tool's record."
    blocks: list[Html | Chart] = [m.table(_CLAIM_HEADERS, map(_claim, found.claims))] if found.claims else []
    if caught := [claim for round in found.rounds for claim in round.failed_claims if claim not in found.claims]:
        blocks.append(
            m.join(m.tag("p.ps-eyebrow", "Caught in earlier drafts"), m.table(_CLAIM_HEADERS, map(_claim, caught)))
        )
    return Section("Checked claims", caption, blocks)


def rounds(found: Found) -> Section:
    caption = (
        "Quality is factuality × (¾ relevance + ¼ coverage), and the tick is the threshold. "
        "No round loosens a hard constraint."
    )
    pairs = zip(found.rounds, (None, *found.rounds), strict=False)
    cards = [_round(round, earlier, found.options.quality_threshold) for round, earlier in pairs]
    return Section("Quality loop", caption, [m.join(*cards)] if cards else [])


def _claim(claim: Claim) -> tuple[object, ...]:
    verdict = m.badge("✓ matches", theme.GOOD) if claim.supported else m.badge("✗ wrong", theme.BAD)
    return claim.subject, claim.kind, claim.stated, claim.recorded, verdict


def _round(round: Round, earlier: Round | None, threshold: float) -> Html:
    quality = round.quality
    new = f", {len(set(round.result_ids) - set(earlier.result_ids))} of them new" if earlier else ""
    return m.card(
        m.row(
            m.tag("p.ps-title", f"Round {round.number}: {round.change}"), round.kept and m.badge("shown", theme.ACCENT)
        ),
        m.meter(quality.score, theme.GOOD if quality.score >= threshold else theme.WEAK, threshold),
        m.stats(*(m.stat(name.capitalize(), f"{value:.2f}") for name, value in quality if name != "score")),
        m.paragraph(round.decision),
        m.note(f"Tools found: {len(round.result_ids)}{new}."),
        colour=theme.ACCENT if round.kept else None,
    )
