"""The answer, the ranked cards and the comparison table, as markup. A record opens in the browser's own popover."""

import re
from collections.abc import Sequence

from core.charts import theme
from core.find.answer import quoted
from core.find.types import Found, Match
from core.language.lists import listed
from core.records.tool import Tool, dollars
from core.report import markup
from core.report.markup import Html, tag

TAGS_SHOWN = 4
_OUTCOMES = {
    "blocked": ("No tool meets this", theme.WEAK),
    "unknown_tool": ("Unknown tool", theme.WEAK),
    "off_topic": ("Not about these tools", theme.NEUTRAL),
}


class Cards:
    """`key` keeps apart the popovers of two results on one page."""

    def __init__(self, found: Found, key: str) -> None:
        self._found = found
        tools = [*(m.tool for m in found.results), *found.references, *(t for o in found.offers for t in o.tools)]
        self._tools = {tool.id: tool for tool in tools}
        self._anchors = {id: f"{key}-record-{number}" for number, id in enumerate(self._tools)}

    def answer(self) -> Html:
        found = self._found
        cited = {f"[{citation.number}]": citation.tool for citation in found.citations}
        text, _, caveats = found.answer.partition("\n")
        pieces = [
            self._opener("button.ps-cite", cited[piece], piece.strip("[]")) if piece in cited else piece
            for piece in re.split(r" ?(\[\d+\])", text)
        ]
        badges = [markup.badge(*_OUTCOMES[found.outcome])] if found.outcome in _OUTCOMES else []
        if found.claims:
            held = sum(claim.supported for claim in found.claims)
            colour = theme.GOOD if held == len(found.claims) else theme.BAD
            badges.append(markup.badge(f"{held} of {len(found.claims)} claims match the records", colour))
        level, colour = theme.confidence_level(found.confidence)
        return markup.join(
            tag("p.ps-answer", *pieces),
            bool(caveats) and markup.callout(caveats),
            markup.row(*badges, markup.badge(f"{level.capitalize()} confidence, {found.confidence:.2f}", colour)),
            *map(self._record, self._tools.values()),
        )

    def results(self) -> Html:
        found = self._found
        if found.intent.about_named:
            return self._side_by_side(found.references) if found.references else markup.join()
        offered = [
            markup.join(
                tag("p.ps-eyebrow", f"Nearest without {quoted(offer.without)}"),
                tag("div.ps-tools", *(self._card(tool) for tool in offer.tools)),
            )
            for offer in found.offers
        ]
        yardsticks = [
            markup.note("Compared with ", self._opener("button.ps-name", tool, tool.name), f": {_price(tool)}")
            for tool in found.references[:1]
            if found.results
        ]
        return markup.join(*yardsticks, tag("div.ps-tools", *(self._card(m.tool, m) for m in found.results)), *offered)

    def _card(self, tool: Tool, match: Match | None = None) -> Html:
        ranked = match is not None and bool(match.signals)
        difference = match and match.difference
        gap = difference.price if difference else None
        price = tag("b", tool.price_label[0].upper() + tool.price_label[1:])
        if difference and gap is not None:
            words = f"{dollars(abs(gap))} {'less' if gap < 0 else 'more'}" if gap else "same price"
            price = markup.join(
                price, markup.badge(words, theme.GOOD if gap < 0 else theme.WEAK if gap else theme.NEUTRAL)
            )
        lists = [("Features", match.features if match else tool.tags)]
        if difference:
            lists = [("Shares", difference.shared), ("Adds", difference.extra), ("Doesn't list", difference.unlisted)]
        return markup.card(
            tag(
                "div.ps-row.ps-spread",
                tag("span", match and tag("span.ps-rank", match.rank), self._opener("button.ps-name", tool, tool.name)),
                markup.row(tag("small.ps-soft", "match"), markup.meter(match.score)) if match and ranked else None,
            ),
            markup.note(" · ".join(filter(None, [tool.category, tool.license_label, ", ".join(tool.platforms)]))),
            markup.paragraph(match.snippet if match else tool.description),
            markup.row(price, tool.as_of and tag("small.ps-soft", f"as of {tool.as_of}")),
            *(markup.note(tag("b", f"{name} "), listed(items, limit=TAGS_SHOWN)) for name, items in lists if items),
            colour=theme.ACCENT if ranked and match and match.rank == 1 else None,
        )

    def _side_by_side(self, tools: Sequence[Tool]) -> Html:
        facts = [dict(_facts(tool)) for tool in tools]
        rows: list[Sequence[object]] = [("What it is", *(tool.description for tool in tools))]
        for name in dict.fromkeys(
            name for own in facts for name in own if own[name] and name not in ("Features", "Source")
        ):
            rows.append((name, *(own.get(name) or tag("span.ps-soft", "unknown") for own in facts)))
        features = {match.id: match.features for match in self._found.results}
        held = [features.get(tool.id) or tool.tags for tool in tools]
        for name in sorted({name for own in held for name in own}, key=lambda n: (-sum(n in own for own in held), n)):
            rows.append(
                (
                    name,
                    *(
                        markup.badge("✓ yes", theme.GOOD) if name in own else tag("span.ps-soft", "not listed")
                        for own in held
                    ),
                )
            )
        headers = ["", *(self._opener("button.ps-name", tool, tool.name) for tool in tools)]
        return tag("div.ps-versus", markup.table(headers, rows))

    def _opener(self, element: str, tool: Tool, text: str) -> Html:
        return tag(element, text, popovertarget=self._anchors[tool.id], title=f"Open the record of {tool.name}")

    def _record(self, tool: Tool) -> Html:
        anchor = self._anchors[tool.id]
        close = tag("button.ps-name", "Close", popovertarget=anchor)
        heading = tag("div.ps-row.ps-spread", markup.headline(tool.name), close)
        facts = markup.table(("", ""), [fact for fact in _facts(tool) if fact[1]])
        return tag("div.ps-record", heading, markup.paragraph(tool.description), facts, id=anchor, popover="auto")


def _facts(tool: Tool) -> list[tuple[str, object]]:
    plans = [
        f"{plan.name}: {'no stated price' if plan.usd_per_month is None else dollars(plan.usd_per_month)}"
        for plan in tool.plans
    ]
    return [
        ("Price", _price(tool)),
        ("Plans, a month", " · ".join(plans)),
        ("Licence", tool.license or (tool.open_source and tool.license_label)),
        ("Platforms", ", ".join(tool.platforms)),
        ("Category", tool.category),
        ("Vendor", tool.vendor),
        ("Features", ", ".join(tool.tags)),
        *((name, str(value)) for name, value in (tool.model_extra or {}).items()),
        ("Address", tool.url),
        ("Source", tool.source),
    ]


def _price(tool: Tool) -> str:
    return tool.price_label + (f" (as of {tool.as_of})" if tool.as_of else "")
