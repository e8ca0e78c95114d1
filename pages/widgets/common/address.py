"""The page's address: parameters that belong to one request, such as what-ifs, and those that Back restores."""

from collections.abc import Hashable, Sequence
from urllib.parse import parse_qs

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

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


def restore_after_back() -> None:
    """Coming back from another page, Streamlit drops each parameter that a control there also used, such as `tau`."""
    context = get_script_run_ctx()
    if context and context.is_history_navigation:
        wanted = parse_qs(context.query_string)
        if lost := {name: values for name, values in wanted.items() if name not in st.query_params}:
            st.query_params.update(lost)
            st.rerun()


def _owners() -> dict[tuple[str, ...], set[Hashable]]:
    """The requests that each value has been set for, since this page was opened."""
    owners: dict[tuple[str, ...], set[Hashable]] = page_state().setdefault("owners", {})
    return owners
