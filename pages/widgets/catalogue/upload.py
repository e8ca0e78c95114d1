"""Upload files, see what was understood, map columns, and only then store."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import streamlit as st

from core.errors import InputError
from core.readers.draft import Draft
from core.readers.faults import BadRows
from core.readers.files.source import Choices
from core.readers.files.walk import Upload
from core.readers.mapping import FIELDS, Column
from core.readers.tabular import tables
from core.report.markup import note, tag
from core.services.reimport import KEEP_ALL
from core.store.base import Collection, Kind
from pages.widgets.catalogue import import_preview, schema
from pages.widgets.catalogue.sidebar import open_collection
from pages.widgets.common import actions, draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine

T = TypeVar("T")
KINDS: dict[str, Kind | None] = {"Detect": None, "Workflows": "workflows", "Tools": "tools", "Graph": "graph"}
KEEP, LEAVE_OUT = "(keep as it is)", "(leave out)"
UNITS = ["tokens", "USD", "EUR", "GBP", "credits"]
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
    uploads, ids = [(file.name, file.getvalue()) for file in files], tuple(file.file_id for file in files)
    catalogue, (left, right) = engine().catalogue, st.columns(2)
    match = _cached("match", ids, lambda: catalogue.matching(uploads))
    names = [collection.name for collection in engine().collections()]
    offered = [*([match] if match in names else []), catalogue.suggest_name(files[0].name), *names]
    name = left.selectbox(
        "Into the collection",
        list(dict.fromkeys(filter(None, offered))),
        format_func=lambda name: name if name in names else f"{name} (new)",
        key=f"target_{files[0].file_id}",
        accept_new_options=True,
        help="Type a new name, or choose a collection to add to. Records with the same id are replaced.",
    )
    if match in names:
        left.caption(f"This looks like a new version of “{draw.plain(match)}”.")
    label = right.segmented_control(
        "The files hold", list(KINDS), default="Detect", required=True, key=f"kind_{upload_number}"
    )
    if active and name:
        _prepare(uploads, ids, name, KINDS[label or "Detect"])


def undo_row(collection: Collection) -> None:
    if last := engine().catalogue.last_import(collection.name):
        with st.container(horizontal=True, vertical_alignment="center"):
            question = f"Put back what this import changed in **{draw.plain(collection.name)}**?"
            undo = partial(engine().catalogue.undo_import, last)
            actions.confirm_button(
                "Undo the last import",
                question,
                "Undo it",
                undo,
                key="undo_import",
                subject=last,
                icon=":material/undo:",
            )
            st.caption(draw.plain(last.summary))


def _prepare(uploads: list[Upload], files: Hashable, name: str, kind: Kind | None) -> None:
    catalogue, own = engine().catalogue, actions.fingerprint(files)
    choices, settings, outcome = Choices(), st.container(horizontal=True), st.container()
    if sheets := _cached("sheets", files, lambda: catalogue.sheets(uploads)):
        without = settings.multiselect("Sheets to leave out", sheets, key=f"sheets_{own}", placeholder="None")
        choices = Choices(tuple(without))
    mapping: dict[str, str] = {}
    sheet_kind, columns = _cached(
        "columns", (files, name, kind, choices), lambda: catalogue.columns(uploads, name, kind, choices)
    )
    if columns and sheet_kind != "graph":
        mapping = _map_columns(columns, FIELDS[sheet_kind], f"{own}_{sheet_kind}")
        kind = sheet_kind if mapping else kind
    if columns and sheet_kind == "workflows":
        unit = settings.selectbox(
            "Costs are in",
            UNITS,
            index=None,
            key=f"unit_{own}",
            placeholder="What the file or the collection says",
            accept_new_options=True,
            help="Nothing is converted.",
        )
        choices = replace(choices, unit=unit)

    def read(choices: Choices) -> Draft | BadRows:
        try:
            with draw.progress() as progress:
                return catalogue.read(uploads, name, kind=kind, columns=mapping, choices=choices, progress=progress)
        except BadRows as error:
            return error

    with outcome, errors_shown():
        key: Hashable = files, name, kind, tuple(mapping.items()), choices
        draft = _cached("draft", key, lambda: read(choices))
        if isinstance(draft, BadRows):
            import_preview.bad_rows(draft.faults)
            if not st.checkbox("Skip these rows, and import the rest", key=f"skip_{own}"):
                return
            draft = _cached("lenient", key, lambda: read(replace(choices, skip_bad_rows=True)))
        if isinstance(draft, BadRows):
            raise InputError("No row can be read, so there is nothing to import.")
        _review(draft, name, actions.fingerprint(key))


def _review(draft: Draft, name: str, key: str) -> None:
    catalogue, versions = engine().catalogue, tuple(collection.version for collection in engine().collections())
    draft = schema.with_chosen_keys(draft, f"keys_{key}")
    state = key, versions, draft.foreign_keys
    report = _cached("preview", state, lambda: catalogue.preview(draft, name))
    counts = st.container()
    policy = import_preview.differences(report, key)
    if policy != KEEP_ALL:
        report = _cached("chosen", (state, policy), lambda: catalogue.preview(draft, name, policy))
    with counts:
        import_preview.counts(report)
    if report.differences.examples:
        label = f"Forget the examples of the records that change or go ({report.differences.examples:,})"
        policy = replace(policy, forget_examples=st.checkbox(label, key=f"forget_{key}"))
    label = f"Import into “{draw.plain(report.collection)}”"
    if st.button(label, key="import", type="primary", icon=":material/upload:"):
        with draw.progress() as progress:
            done = catalogue.store(draft, name, policy, progress=progress)
            actions.announce(done.summary)
            st.session_state["catalogue_round"] += 1
            st.session_state["catalogue_show_browse"] = True
            open_collection(done.collection)
        st.rerun()
    schema.preview(report.outline, draft, name, f"keys_{key}")
    import_preview.contents(report)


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
            options = [KEEP, *fields, LEAVE_OUT]
            understood = column.field or KEEP
            with st.container(width=205, gap=None):
                choice = st.selectbox(
                    draw.plain(column.name), options, options.index(understood), key=f"map_{key}_{column.name}"
                )
                st.caption(draw.plain(column.example or "empty"))
            if choice != understood:
                mapping[column.name] = {LEAVE_OUT: "", KEEP: tables.KEEP}.get(choice, choice)
    return mapping
