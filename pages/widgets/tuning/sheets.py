"""The label files uploaded for a collection: add one, choose one, map its columns, or remove it."""

from functools import partial

import streamlit as st

from core.history.label_sheets import LabelSheet
from core.readers.files.source import Source
from core.readers.label_columns import fields_of, remapped
from core.store.base import Collection
from pages.widgets.common import actions, draw
from pages.widgets.common.session import engine, page_state

MAX_UPLOAD_MB = 50
MAX_COLUMNS = 60
NO_SHEET, NOT_READ = "No file", "(not read)"
NEEDED_COLUMNS = {
    "workflows": "query, expected workflows (ids or titles; blank for no plan) and, if you like, edges",
    "tools": "query, relevant (ids or names; blank if no tool qualifies) and, if you like, allowed",
    "graph": "query and value (blank if the data can't answer)",
}


def uploader(collection: Collection) -> None:
    """The file goes to history.db at once, so that it outlasts a restart, and the widget is emptied."""
    key = f"labels_file_{collection.name}_{page_state().get('uploads', 0)}"

    def keep() -> str | None:
        if not (file := st.session_state[key]):
            return None
        name = engine().history.label_sheets.add(collection.name, file.name, file.getvalue())
        page_state().update(uploads=page_state().get("uploads", 0) + 1, uploaded=name)
        return f"{name} is kept for the collection {collection.name}."

    st.file_uploader(
        "Your own labelled queries: CSV, Excel or JSON Lines",
        key=key,
        on_change=actions.perform,
        args=(keep,),
        max_upload_size=MAX_UPLOAD_MB,
        help=f"A sheet needs the columns {NEEDED_COLUMNS[collection.kind]}.",
    )


def picker(collection: Collection) -> LabelSheet | None:
    """The chosen file; at first, the newest."""
    sheets = engine().history.label_sheets
    if not (names := sheets.names(collection.name)):
        return None
    if uploaded := page_state().pop("uploaded", None):
        st.session_state["labels"] = uploaded
    name = st.selectbox(
        "Label file", [*names, NO_SHEET], key="labels", label_visibility="collapsed", width=220, bind="query-params"
    )
    if name == NO_SHEET:
        return None

    def remove() -> str:
        sheets.delete(collection.name, name)
        return f"Removed {name}."

    question = f"Remove **{draw.plain(name)}** from Planscope? Your own copy is not touched."
    subject = collection.name, name
    actions.confirm_button(
        "Remove", question, "Remove it", remove, key="remove_sheet", subject=subject, type="tertiary"
    )
    return sheets.open(collection.name, name)


def column_mapper(collection: Collection, sheet: LabelSheet, *, failed: bool) -> None:
    """Which columns were read, and a way to change that. It opens by itself when the file could not be read."""
    columns = engine().lab.label_columns(Source(sheet.name, sheet.data), collection.name, sheet.columns)

    def remap(column: str, key: str) -> None:
        field = "" if st.session_state[key] == NOT_READ else st.session_state[key]
        engine().history.label_sheets.set_columns(collection.name, sheet.name, remapped(columns, column, field))

    used = " · ".join(f"{column} → {field}" for column, field in columns.items() if field) or "none"
    options = [*fields_of(collection.kind), NOT_READ]
    opened = failed or bool(sheet.columns)
    with st.expander(draw.plain(f"Columns read: {used}"), expanded=opened), st.container(horizontal=True):
        for column, field in list(columns.items())[:MAX_COLUMNS]:
            key = f"label_column_{actions.fingerprint(collection.name, sheet.name, columns)}_{column}"
            change = partial(actions.perform, partial(remap, column, key))
            st.selectbox(
                draw.plain(column), options, options.index(field or NOT_READ), key=key, on_change=change, width=200
            )
