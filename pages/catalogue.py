"""Catalogue: browse, search, edit, import, export and delete collections."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import catalogue_browse, catalogue_collections, catalogue_upload, draw
from pages.widgets.frame import errors_shown, page
from pages.widgets.session import engine, visitor

with page("Catalogue", "What Planscope searches: your workflows, tools and graphs."):
    st.html(catalogue_browse.STYLE)
    with st.sidebar:
        collection = catalogue_collections.picker(engine().collections())
    if message := st.session_state.pop("catalogue_done", None):
        st.toast(draw.plain(message), icon=":material/check_circle:")
    browse: DeltaGenerator
    if visitor().trusted:
        if st.session_state.pop("catalogue_show_browse", False):
            st.session_state["catalogue_tab"] = "Browse"
        browse, upload = st.tabs(
            ["Browse", "Import files"],
            key="catalogue_tab",
            default=None if collection else "Import files",
            on_change="rerun",
        )
        with upload, errors_shown():
            catalogue_upload.show(active=bool(upload.open))
    else:
        browse = st.container()
    with browse:
        if collection:
            catalogue_browse.show(collection)
        else:
            st.info("There are no collections yet.", icon=":material/inventory_2:")
