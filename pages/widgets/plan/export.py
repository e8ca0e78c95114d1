"""One button for every file that a plan can leave as."""

from functools import partial

import streamlit as st

from core.plan.types import Plan
from pages.widgets.common import draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine

# A format: its label, file name and media type.
_FILES = {
    "markdown": ("Runbook, to follow step by step", "runbook.md", "text/markdown"),
    "bundle": ("Bundle, for a program to run", "bundle.json", "application/json"),
    "mermaid": ("Mermaid, for a wiki or a pull request", "plan.mmd", "text/plain"),
}


def button(plan: Plan, key: str) -> None:
    """The first three are made as the menu opens, so that a plan which the catalogue has outdated gets a message."""
    menu = st.popover("Export", icon=":material/download:", key=f"{key}_export", on_change="rerun")
    if not menu.open:
        return
    export = partial(engine().export_plan, plan)
    with menu:
        with errors_shown():
            for format, (label, name, media) in _FILES.items():
                st.download_button(
                    label, export(format), name, media, f"{key}_{format}", on_click="ignore", width="stretch"
                )
        with st.container(horizontal=True):
            draw.download_report(partial(export, "report"), plan, key)
            draw.download_json(plan, key)
