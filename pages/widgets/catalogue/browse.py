"""A searchable list of a collection's records, beside the one that is open."""

from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

import streamlit as st

from core.charts.words import count
from core.errors import InputError
from core.limits import MAX_QUERY_CHARS
from core.plan.listing import Match
from core.plan.types import PlanFilters
from core.services.browsing import GROUPS, Listing, RecordSummary
from core.store.base import Collection
from pages.widgets.catalogue import editor, record
from pages.widgets.catalogue.sidebar import NOUNS
from pages.widgets.common import address, controls, draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, visitor

STYLE = Path(__file__).with_name("style.css")
PAGE = 9


def show(collection: Collection) -> None:
    edited_in, id = st.session_state.get("catalogue_editing", (None, None))
    if edited_in == collection.name and id == st.query_params.get("record") and visitor().trusted:
        editor.show(collection.name, id)
        return
    editor.forget()
    left, right = st.columns([2, 3], gap="large")
    with left:
        search, group = _search_controls(collection)
        page, listing = _page(collection, search, group, _filters(collection))
        opened = _opened(collection) or next((one.id for one in listing.records), None)
        found = count(listing.total, NOUNS[collection.kind])
        st.caption(f"{found} for “{draw.plain(search)}”, best first" if search.strip() and listing.total else found)
        with st.container(key="catalogue_list", gap="xsmall"):
            for at, summary in enumerate(listing.records):
                key = f"record_{at}{'_open' if summary.id == opened else ''}"
                _list_item(summary, listing.matches.get(summary.id), key)
        if listing.total > PAGE:
            st.session_state["list_page"] = page
            st.pagination(ceil(listing.total / PAGE), key="list_page", max_visible_pages=5, on_change=_turn_page)
    with right, errors_shown():
        if opened:
            record.show(collection, opened)
        else:
            st.info("Nothing matches. Try other words or filters." if collection.count else "This collection is empty.")


def _page(collection: Collection, search: str, group: str | None, filters: dict[str, Any]) -> tuple[int, Listing]:
    """The page that the address names or, if the list is not that long, the first."""
    asked = "".join(address.read("page", (collection.name, search, group, repr(filters))))
    page = max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1
    browse = partial(engine().catalogue.browse, collection.name, search, group, PAGE, filters=filters)
    listing = browse((page - 1) * PAGE)
    return (page, listing) if listing.records or page == 1 else (1, browse())


def _filters(collection: Collection) -> dict[str, Any]:
    if collection.kind != "workflows":
        return {}
    with st.expander("More filters", expanded=any(name in st.query_params for name in PlanFilters.model_fields)):
        return controls.workflow_filters(collection.name, by_type=False)


def _turn_page() -> None:
    address.write("page", [str(st.session_state["list_page"])])


def _search_controls(collection: Collection) -> tuple[str, str | None]:
    search = st.text_input(
        "Search",
        key="search",
        max_chars=MAX_QUERY_CHARS,
        placeholder="Search by meaning, words or id",
        icon=":material/search:",
        label_visibility="collapsed",
        bind="query-params",
        persist_state="page",
        on_change=record.open_record,
    )
    groups = engine().catalogue.facets(collection.name, GROUPS[collection.kind])
    if len(groups) < 2:
        return search, None
    return search, st.selectbox(
        "Type",
        list(groups),
        index=None,
        key="group",
        bind="query-params",
        placeholder="All types",
        persist_state="page",
        label_visibility="collapsed",
        on_change=record.open_record,
    )


def _opened(collection: Collection) -> str | None:
    """The record that the URL names, if it is still there."""
    try:
        return engine().catalogue.record(collection.name, st.query_params["record"]).id
    except (KeyError, InputError):
        return None


def _list_item(summary: RecordSummary, match: Match | None, key: str) -> None:
    about = f"{match.score:.2f} · {match.reason}" if match else summary.description[:160] or summary.id
    label = f"{draw.plain(summary.title[:200])} :gray[:small[{draw.plain(about)}]]"
    st.button(label, key=key, on_click=record.open_record, args=(summary.id,), width="stretch")
