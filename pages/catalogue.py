"""Catalogue: browse, search, edit, import, audit, export and delete collections."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.catalogue import audit, browse, schema, sidebar, upload
from pages.widgets.common.frame import errors_shown, page
from pages.widgets.common.session import engine, visitor

with page("Catalogue", "What Planscope searches: your workflows, tools and graphs."):
    st.html(browse.STYLE)
    with st.sidebar:
        collection = sidebar.picker(engine().collections())
    browse_tab: DeltaGenerator
    if visitor().trusted:
        if st.session_state.pop("catalogue_show_browse", False):
            st.session_state["catalogue_tab"] = "Browse"
        browse_tab, upload_tab, schema_tab, audit_tab = st.tabs(
            ["Browse", "Import files", "Schema", "Audit"],
            key="catalogue_tab",
            default=None if collection else "Import files",
            on_change="rerun",
            bind="query-params",
        )
        with upload_tab, errors_shown():
            if collection:
                upload.undo_row(collection)
            upload.show(active=bool(upload_tab.open))
        if collection and schema_tab.open:
            with schema_tab, errors_shown():
                schema.show(collection)
        if collection and audit_tab.open:
            with audit_tab, errors_shown():
                audit.show(collection)
    else:
        browse_tab = st.container()
    with browse_tab:
        if collection:
            browse.show(collection)
        else:
            st.info("There are no collections yet.", icon=":material/inventory_2:")
