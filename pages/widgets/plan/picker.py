"""Choosing one workflow from a collection of any size."""

import streamlit as st

from core.plan.types import Plan
from pages.widgets.common import address
from pages.widgets.common.session import engine

LISTED = 300


def workflow_picker(plan: Plan, label: str, key: str, in_address: bool = False) -> str | None:
    """A workflow's id. Those that the run met come first; a large collection also gets a search box."""
    collection, catalogue = plan.provenance.collection, engine().catalogue
    met = (*plan.broad, *(candidate for part in plan.parts for candidate in part.candidates))
    titles = {candidate.workflow_id: candidate.title for candidate in met}
    listed = catalogue.workflows(collection, "", LISTED)
    if len(listed) == LISTED and (words := st.text_input("Search the collection", key=f"{key}_search")):
        titles, listed = {}, catalogue.workflows(collection, words, LISTED)
    titles |= {workflow.workflow_id: workflow.title for workflow in listed}

    def keep() -> None:
        address.write(key, [picked] if (picked := st.session_state[key]) else [])

    if in_address:  # By id, since the title in an option's label may change.
        st.session_state[key] = chosen = next(iter(address.read(key, collection)), None)
        titles |= {chosen: chosen} if chosen and chosen not in titles else {}
    return st.selectbox(
        label,
        titles,
        index=None,
        format_func=lambda id: f"{titles[id]} ({id})",
        key=key,
        on_change=keep if in_address else None,
        placeholder="Choose a workflow",
    )
