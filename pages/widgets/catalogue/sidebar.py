"""The Catalogue page's sidebar: choose, export or delete a collection."""

from functools import partial

import streamlit as st

from core.charts.words import count
from core.services.exporting import FORMATS
from core.store.base import Collection
from pages.widgets.common import actions, draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, visitor

NOUNS = {"workflows": "workflow", "tools": "tool", "graph": "graph record"}


def picker(collections: list[Collection]) -> Collection | None:
    if not collections:
        return None
    ordered = sorted(collections, key=lambda one: (list(NOUNS).index(one.kind), one.name != one.kind, one.name))
    by_name = {one.name: one for one in ordered}
    if wanted := st.session_state.pop("catalogue_open", None):
        st.session_state["collection"] = wanted if wanted in by_name else ordered[0].name
    name = st.selectbox("Collection", by_name, key="collection", bind="query-params", on_change=_close_record)
    chosen = by_name[name]
    st.caption(
        f"{size(chosen)}  \nRevision {chosen.revision}, {chosen.updated[:16].replace('T', ' ')} UTC  \n"
        + draw.plain(chosen.embedding_model.rpartition("/")[2])
    )
    if visitor().trusted:
        with st.container(horizontal=True):
            _export(chosen)
            _delete(chosen)
    if others := [one for one in ordered if one is not chosen]:
        st.caption("Other collections")
        with st.container(key="catalogue_others", gap="xsmall"):
            for one in others:
                label = f"{draw.plain(one.name)} :gray[:small[{size(one)}]]"
                st.button(label, key=f"open_{one.name}", on_click=open_collection, args=(one.name,), width="stretch")
    return chosen


def size(collection: Collection) -> str:
    steps = f", {count(collection.children, 'step')}" if collection.children else ""
    return count(collection.count, NOUNS[collection.kind]) + steps


def open_collection(name: str) -> None:
    """Show this collection on the next run."""
    st.session_state["catalogue_open"] = name
    _close_record()


def _close_record() -> None:
    st.query_params.pop("record", None)
    st.session_state.pop("catalogue_editing", None)


def _export(collection: Collection) -> None:
    with st.popover("Export", icon=":material/download:"):
        st.caption("Each file imports back to the same collection.")
        for format in FORMATS[collection.kind]:
            file = f"{collection.name}.{format}"
            write = partial(engine().catalogue.export, collection.name, format)
            st.download_button(
                draw.plain(file), write, file, key=f"export_{format}", on_click="ignore", width="stretch"
            )


def _delete(collection: Collection) -> None:
    def delete() -> None:
        with errors_shown():
            engine().catalogue.delete(collection.name)
            actions.announce(f"Deleted “{collection.name}”.")
            open_collection(collection.name)

    with st.popover("Delete", icon=":material/delete:", key=f"deleting_{collection.version}"):
        st.markdown(f"Delete **{draw.plain(collection.name)}** ({size(collection)}) and its presets? There is no undo.")
        st.button("Delete the collection", key=f"delete_{collection.name}", on_click=delete, type="primary")
