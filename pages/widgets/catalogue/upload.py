"""Upload files, see what was understood, map columns, and only then store."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from core.charts import theme
from core.exports import to_csv
from core.readers.files.walk import Upload
from core.readers.mapping import FIELDS, Column
from core.report.markup import badge, callout, headline, join, note, row, stat, stats, table, tag
from core.services.catalogue import ImportReport
from core.store.base import Kind
from pages.widgets.catalogue import schema
from pages.widgets.catalogue.sidebar import open_collection
from pages.widgets.common import draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine

T = TypeVar("T")
KINDS: dict[str, Kind | None] = {"Detect": None, "Workflows": "workflows", "Tools": "tools", "Graph": "graph"}
KEEP, LEAVE_OUT = "(keep as it is)", "(leave out)"
SHOWN = 200


def show(*, active: bool) -> None:
    """The controls are drawn on the other tab too, so that they keep their files."""
    upload_number = st.session_state.setdefault("catalogue_round", 0)
    files = st.file_uploader(
        "Sheets, JSON or YAML; OpenAPI, MCP tools, skills, runbooks, BPMN, GitHub Actions or n8n exports; "
        "LAS or USGS files; or a zip of them",
        accept_multiple_files=True,
        key=f"upload_{upload_number}",
    )
    if not files:
        st.session_state.pop("catalogue_read", None)
        draw.html(note("You will see what was understood before anything is stored."))
        return
    left, right = st.columns(2)
    names = [collection.name for collection in engine().collections()]
    suggested = engine().catalogue.suggest_name(files[0].name)
    name = left.selectbox(
        "Into the collection",
        list(dict.fromkeys([suggested, *names])),
        key=f"target_{files[0].file_id}",
        accept_new_options=True,
        help="Type a new name, or choose a collection to add to. Records with the same id are replaced.",
    )
    label = right.segmented_control(
        "The files hold", list(KINDS), default="Detect", required=True, key=f"kind_{upload_number}"
    )
    if active:
        uploads = [(file.name, file.getvalue()) for file in files]
        _prepare(uploads, tuple(file.file_id for file in files), name or suggested, KINDS[label or "Detect"])


def _prepare(uploads: list[Upload], files: Hashable, name: str, kind: Kind | None) -> None:
    catalogue, outcome = engine().catalogue, st.container()
    mapping: dict[str, str] = {}
    sheet_kind, columns = _cached("columns", (files, name, kind), lambda: catalogue.columns(uploads, name, kind))
    if columns and sheet_kind != "graph":
        mapping = _map_columns(columns, FIELDS[sheet_kind], f"{files}_{sheet_kind}")
        kind = sheet_kind if mapping else kind
    with outcome, errors_shown():
        with draw.progress() as progress:
            key = files, name, kind, tuple(mapping.items())
            draft = _cached(
                "draft", key, lambda: catalogue.read(uploads, name, kind=kind, columns=mapping, progress=progress)
            )
        versions = tuple(collection.version for collection in engine().collections())
        draft = schema.with_chosen_keys(draft, schema_key := f"keys_{hash(key)}")
        report = _cached("preview", (key, versions, draft.foreign_keys), lambda: catalogue.preview(draft, name))
        _show_counts(report)
        if st.button(
            f"Import into “{draw.plain(report.collection)}”", key="import", type="primary", icon=":material/upload:"
        ):
            with draw.progress() as progress:
                done = catalogue.store(draft, name, progress=progress)
            st.session_state["catalogue_done"] = done.summary
            st.session_state["catalogue_round"] += 1
            st.session_state["catalogue_show_browse"] = True
            open_collection(done.collection)
            st.rerun()
        schema.preview(report.outline, draft, name, schema_key)
        _show_contents(report)


def _cached(slot: str, key: object, make: Callable[[], T]) -> T:
    """This visitor's last result, while its inputs stay the same."""
    kept = st.session_state.setdefault("catalogue_read", {})
    if slot not in kept or kept[slot][0] != key:
        kept.pop(slot, None)
        kept[slot] = key, make()
    result: T = kept[slot][1]
    return result


def _map_columns(columns: list[Column], fields: list[str], key: str) -> dict[str, str]:
    """The columns that the visitor gave another meaning."""
    draw.html(tag("p.ps-eyebrow", "Columns"), note("What each column is read as. Change any that is wrong."))
    mapping = {}
    with st.container(horizontal=True, key="catalogue_columns"):
        for column in columns[:SHOWN]:
            options = [*([] if column.field else [KEEP]), *fields, LEAVE_OUT]
            understood = column.field or KEEP
            with st.container(width=205, gap=None):
                choice = st.selectbox(
                    draw.plain(column.name), options, options.index(understood), key=f"map_{key}_{column.name}"
                )
                st.caption(draw.plain(column.example or "empty"))
            if choice != understood:
                mapping[column.name] = "" if choice == LEAVE_OUT else choice
    return mapping


def _show_counts(report: ImportReport) -> None:
    changes = {"New": report.added, "Replaced": report.replaced, "Unchanged": report.unchanged}
    draw.html(
        row(badge("Preview: nothing is stored yet", theme.ACCENT)),
        headline(report.found),
        stats(*(stat(name, f"{n:,}") for name, n in (changes | {"Skipped": len(report.skipped)}).items())),
        *map(callout, report.notes[:10]),
        report.guessed_graph
        and callout("The tables were read as graph entities. If they list workflows or tools, say so above."),
    )


def _show_contents(report: ImportReport) -> None:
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
        st.download_button("All skipped files", skipped, "skipped.csv", on_click="ignore", icon=":material/download:")
