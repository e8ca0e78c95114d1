"""The page's address: parameters that belong to one request, such as what-ifs, and those that Back restores."""

from collections.abc import Hashable, Sequence
from urllib.parse import parse_qs

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.common.navigation import LINK_MARK
from pages.widgets.common.session import page_state


def read(name: str, request: Hashable) -> list[str]:
    """The parameter's values, unless they were set for another request: then they leave the address.

    `request` is what they belong to, such as the task and its collection. Values that come by a link, or that the Back
    button brings back with their request, hold.
    """
    page_state().setdefault("requests", {})[name] = request
    values = st.query_params.get_all(name)
    if values and request not in _owners().setdefault((name, *values), {request}):
        del st.query_params[name]
        return []
    return values


def write(name: str, values: Sequence[str]) -> None:
    """Set the parameter for the request that it was last read for. With no values, it leaves the address."""
    if not values:
        st.query_params.pop(name, None)
        return
    if name in page_state().get("requests", {}):
        _owners().setdefault((name, *values), set()).add(page_state()["requests"][name])
    st.query_params[name] = list(values)


def restore() -> None:
    """On the way to another page, Streamlit drops each parameter that a control on the last page used, such as `tau`.

    That suits the menu, but not Back, or a link that sets them.
    """
    if not (context := get_script_run_ctx()):
        return
    sent = context.query_string
    wanted = parse_qs(sent if context.is_history_navigation else sent.partition(f"{LINK_MARK}=1&")[2])
    st.query_params.pop(LINK_MARK, None)
    if lost := {name: values for name, values in wanted.items() if name not in st.query_params}:
        st.query_params.update(lost)
        st.rerun()


def _owners() -> dict[tuple[str, ...], set[Hashable]]:
    """The requests that each value has been set for, since this page was opened."""
    owners: dict[tuple[str, ...], set[Hashable]] = page_state().setdefault("owners", {})
    return owners
