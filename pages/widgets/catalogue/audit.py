"""The Audit tab: what to mend in a collection of workflows, and a map of it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from core.audit.types import Audit, Audited, Flaw, Twins
from core.charts import theme
from core.charts.catalogue_map import catalogue_map
from core.charts.words import count
from core.exports import to_csv
from core.report.markup import badge, join, note, paragraph, row, stat, stats, tag
from core.services.auditing import Retired
from core.store.base import Collection
from pages.widgets.catalogue.record import open_record
from pages.widgets.common import actions, draw, navigation
from pages.widgets.common.frame import tabs
from pages.widgets.common.session import engine

SHOWN = 20


def show(collection: Collection) -> None:
    if collection.kind != "workflows":
        draw.html(note("Only a collection of workflows can be audited. Choose one in the sidebar."))
        return
    with st.spinner("Looking through the collection and its history"):
        found = engine().auditing.audit(collection.name)
    draw.html(
        stats(
            stat("Twins", f"{len(found.twins):,}", "pairs that are hard to tell apart"),
            stat("Stubs", f"{len(found.stubs):,}", "too thin to be found"),
            stat("Missing prices", f"{len(found.unpriced):,}", f"of {count(found.workflows, 'workflow')}"),
            stat("Gaps", f"{len(found.gaps):,}", f"in {count(found.runs, 'plan')} so far"),
        ),
        *map(note, found.notices),
    )
    views = {
        "Map": partial(_map, found),
        "Twins": partial(_twins, found),
        "Stubs": partial(_flaws, found.stubs, "stubs", "Say what each does, in the words that people would ask in."),
        "Missing prices": partial(_flaws, found.unpriced, "unpriced", "A plan with one of these has no total price."),
        "Gaps": partial(_gaps, found),
    }
    tabs(views, key="audit")


def _map(found: Audit) -> None:
    def clicked(point: dict[str, Any]) -> None:
        if id := next(iter(point.get("customdata") or []), None):
            _open(id)

    request = st.text_input(
        "Light up a request",
        key="light",
        bind="query-params",
        placeholder="Type a request to see it and its plan on the map",
        label_visibility="collapsed",
        icon=":material/search:",
    )
    plan = engine().without_history().plan(request, found.collection, reasoner="local") if request.strip() else None
    places = engine().auditing.map(found.collection, plan, found.gaps)
    if plan:
        draw.html(paragraph(plan.answer))
    alt = "The collection's workflows, with like ones near each other"
    draw.chart(catalogue_map(places, plan), "catalogue_map", alt, clicked)
    sample = f" It shows {len(places.workflows):,} of {places.total:,}." if len(places.workflows) < places.total else ""
    draw.html(
        note(f"Workflows of like meaning lie together; long distances mean little. Click one to open it.{sample}")
    )


def _twins(found: Audit) -> None:
    actions.undo_row()
    advice = "Retire one of each pair, or reword them to say how they differ. The other takes over its examples."
    draw.html(note(advice if found.twins else "No two workflows are hard to tell apart."))
    for pair in found.twins[:SHOWN]:
        with st.container(border=True):
            colour = theme.BAD if pair.kind == "duplicate" else theme.WEAK
            draw.html(row(badge(pair.kind, colour), note(pair.reason)))
            for column, (one, other) in zip(
                st.columns(2), [(pair.keep, pair.other), (pair.other, pair.keep)], strict=True
            ):
                with column:
                    _twin(found.collection, one, other)
    _download(list(map(_twins_row, found.twins)), "twins")


def _twin(collection: str, one: Audited, other: Audited) -> None:
    def retire() -> str:
        retired.append(engine().auditing.retire(collection, one.workflow_id, other.workflow_id))
        return retired[0].summary

    def undo() -> str:
        engine().auditing.restore(retired[0])
        return f"Brought {one.workflow_id} back."

    retired: list[Retired] = []
    facts = [one.workflow_id, one.source_file, f"in {count(one.uses, 'plan')}"]
    draw.html(tag("b", one.title), paragraph(one.description[:240]), note(" · ".join(filter(None, facts))))
    key = actions.fingerprint(collection, one.workflow_id, other.workflow_id)
    with st.container(horizontal=True):
        st.button("Open", f"open_{key}", on_click=_open, args=(one.workflow_id,))
        question = f"Remove **{draw.plain(one.workflow_id)}**, and keep **{draw.plain(other.workflow_id)}**?"
        answer, icon = f"Retire {one.workflow_id[:60]}", ":material/archive:"
        actions.confirm_button("Retire", question, answer, retire, key="retire", subject=key, icon=icon, undo=undo)


def _flaws(flaws: Sequence[Flaw], name: str, advice: str) -> None:
    draw.html(note(f"{advice} The most used come first." if flaws else "There are none."))
    for flaw in flaws[:SHOWN]:
        one = flaw.workflow
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Open", f"{name}_{actions.fingerprint(one.workflow_id)}", on_click=_open, args=(one.workflow_id,))
            draw.html(tag("b", one.title), note(f"{flaw.reason.capitalize()} · in {count(one.uses, 'plan')}"))
    _download([flaw.workflow.model_dump() | {"reason": flaw.reason} for flaw in flaws], name)


def _gaps(found: Audit) -> None:
    advice = "What people asked for and nothing did, the most often first. A gap that has been filled drops out."
    draw.html(note(advice if found.gaps else "Every plan in this collection's history could be done in full."))
    for gap in found.gaps:
        with st.container(border=True, gap="xsmall"):
            others = gap.wordings[1:] and note("Also: " + "; ".join(gap.wordings[1:]))
            nearest = gap.nearest_title and f" · nearest workflow: {gap.nearest_title}"
            draw.html(
                row(badge(count(gap.times, "time"), theme.BAD), tag("b", gap.text)),
                join(others or None, note(f"Last on {gap.last_asked:%Y-%m-%d}{nearest or ''}")),
            )
            navigation.link("plan", "Plan it again", gap.text, collection=found.collection)
    _download([gap.model_dump(mode="json") for gap in found.gaps], "gaps")


def _twins_row(pair: Twins) -> dict[str, Any]:
    ids = {"keep": pair.keep.workflow_id, "other": pair.other.workflow_id}
    return ids | pair.model_dump(include={"kind", "similarity", "reason"})


def _download(rows: list[dict[str, Any]], name: str) -> None:
    if rows:
        label = f"All {len(rows):,} as CSV"
        st.download_button(label, partial(to_csv, rows), f"{name}.csv", on_click="ignore", icon=":material/download:")


def _open(id: str) -> None:
    open_record(id)
    st.session_state["catalogue_show_browse"] = True
