"""What an import understood, what it would change, and the choices of what it may take away."""

from collections.abc import Sequence

import streamlit as st

from core.charts import theme
from core.charts.words import count
from core.exports import to_csv
from core.report.markup import Html, badge, bullets, callout, headline, join, note, row, stat, stats, table, tag
from core.services.import_report import ImportReport
from core.services.reimport import FieldChange, Named, Policy
from pages.widgets.common import draw

SHOWN = 200
UNFOLDED = 12


def bad_rows(faults: Sequence[str]) -> None:
    advice = "Mend the file, skip the rows, or set a column below to “keep as it is”."
    heading = tag("b", f"{len(faults):,} {'cell or row' if len(faults) == 1 else 'cells or rows'} can't be read. ")
    rest = faults[UNFOLDED:SHOWN] and _folded(f"{len(faults) - UNFOLDED:,} more", bullets(faults[UNFOLDED:SHOWN]))
    draw.html(callout(heading, advice, bullets(faults[:UNFOLDED]), rest or None, colour=theme.BAD))


def counts(report: ImportReport) -> None:
    numbers = {"New": report.added, "Replaced": report.replaced, "Unchanged": report.unchanged}
    numbers |= ({"Removed": report.removed} if report.removed else {}) | {"Skipped": len(report.skipped)}
    draw.html(
        row(badge("Preview: nothing is stored yet", theme.ACCENT), note(report.assumed)),
        headline(report.found),
        stats(*(stat(name, f"{n:,}") for name, n in numbers.items())),
        *map(callout, report.notes[:10]),
        report.guessed_graph
        and callout("The tables were read as graph entities. If they list workflows or tools, say so above."),
    )


def differences(report: ImportReport, key: str) -> Policy:
    found, sync, overwrite = report.differences, False, False
    if found.fields:
        draw.html(tag("p.ps-eyebrow", "What would change"), _fields(found.fields, "Stored"))
    if found.new and (report.replaced or report.unchanged):
        draw.html(tag("p.ps-eyebrow", "New"), _names(found.new, report.added))
    if found.edits:
        draw.html(tag("p.ps-eyebrow", "Edited here, and different in the file"), _fields(found.edits, "Your edit"))
        overwrite = st.checkbox("Overwrite these edits with the file's values", key=f"overwrite_{key}")
    if found.missing:
        draw.html(tag("p.ps-eyebrow", "Not in the file"), _names(found.missing, found.missing_count))
        label = f"Make the collection match the file: remove {count(found.missing_count, 'record')}"
        sync = st.checkbox(label, key=f"sync_{key}")
    return Policy(sync, overwrite)


def contents(report: ImportReport) -> None:
    if report.examples:
        rows = [
            (join(tag("b", one.title), note(one.description[:200])), one.id, *one.facts.values())
            for one in report.examples
        ]
        draw.html(tag("p.ps-eyebrow", "The first records"), table(("Title", "Id", *report.examples[0].facts), rows))
    if report.skipped:
        draw.html(
            tag("p.ps-eyebrow", "Skipped"),
            table(("File", "Why"), ((one.file, one.reason) for one in report.skipped[:SHOWN])),
        )
        skipped = to_csv(one.model_dump() for one in report.skipped)
        st.download_button(
            "All that was skipped", skipped, "skipped.csv", on_click="ignore", icon=":material/download:"
        )


def _fields(changes: Sequence[FieldChange], stored_as: str) -> Html:
    def listing(some: Sequence[FieldChange]) -> Html:
        rows = (
            (
                join(tag("b", one.title), note(one.id)),
                one.field.replace("_", " "),
                one.stored or "–",
                one.in_file or "–",
            )
            for one in some
        )
        return table(("Record", "Field", stored_as, "In the file"), rows)

    rest = changes[UNFOLDED:]
    return join(listing(changes[:UNFOLDED]), bool(rest) and _folded(f"The next {len(rest):,}", listing(rest)))


def _names(records: Sequence[Named], total: int) -> Html:
    names = [f"{one.title} ({one.id})" for one in records[:SHOWN]]
    names += [f"and {total - len(names):,} more"] if total > len(names) else []
    return bullets(names) if total <= UNFOLDED else _folded(count(total, "record"), bullets(names))


def _folded(summary: str, content: Html) -> Html:
    return tag("details", tag("summary", summary), content)
