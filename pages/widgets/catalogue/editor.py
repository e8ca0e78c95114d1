"""A form that edits a workflow in place."""

from typing import Any

import pandas as pd
import streamlit as st

from core.records.workflow import Workflow
from core.report.markup import note, tag
from core.services.editing import edited, free_form_yaml, step_rows
from core.services.merging import EditConflict
from pages.widgets.common import actions, draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine, page_state

_LISTS = {
    "tags": "Tags",
    "inputs": "Inputs",
    "outputs": "Outputs",
    "requirements": "Requirements",
    "child_ids": "Children's ids",
}
_NUMBERS = {"download_cost": "Download cost", "execution_cost": "Execution cost", "year": "Year", "rating": "Rating"}
_TEXTS = {"task_type": "Task type", "state": "State", "parent_id": "Parent's id"}
_STEP_COLUMNS = {"was": "Float64", "number": "Float64", "text": "string", "action": "string"}


def show(collection: str, id: str) -> None:
    """The form keeps the workflow as it was opened. Redrawn from a newer version, it would lose what was typed."""
    if "opened_for_editing" not in page_state():
        page_state()["opened_for_editing"] = engine().catalogue.workflow(collection, id)
    workflow: Workflow = page_state()["opened_for_editing"]
    with st.form(f"editor_{collection}_{workflow.workflow_id}", enter_to_submit=False):
        draw.html(note(f"Editing {workflow.workflow_id}"))
        fields: dict[str, Any] = {
            "title": st.text_input("Title", workflow.title),
            "description": st.text_area("Description", workflow.description, height="content"),
        }
        for labels in (_NUMBERS, _TEXTS):
            for column, (name, label) in zip(st.columns(len(labels)), labels.items(), strict=True):
                value = getattr(workflow, name)
                fields[name] = column.text_input(label, "" if value is None else str(value))
        rows = _step_table(workflow)
        with st.expander("Tags, inputs, outputs and other fields"):
            for name, label in _LISTS.items():
                values = getattr(workflow, name)
                fields[name] = st.multiselect(label, values, values, accept_new_options=True, placeholder="Type to add")
            yaml = st.text_area("Other fields, as YAML", free_form_yaml(workflow), height=220)
        with st.container(horizontal=True):
            save = st.form_submit_button("Save", type="primary", icon=":material/check:")
            overwrite = "conflict" in page_state() and st.form_submit_button("Save mine anyway")
            st.form_submit_button("Cancel", on_click=st.session_state.pop, args=("catalogue_editing", None))
        if save or overwrite:
            with errors_shown():
                _save(collection, workflow, edited(workflow, fields, rows, yaml), overwrite)
        if conflict := page_state().get("conflict"):
            st.warning(draw.plain(conflict), icon=":material/warning:")


def forget() -> None:
    """The next editor starts from what is stored then."""
    page_state().pop("opened_for_editing", None)
    page_state().pop("conflict", None)


def _save(collection: str, opened: Workflow, fields: dict[str, Any], overwrite: bool) -> None:
    try:
        saved = engine().catalogue.save_workflow(collection, fields, opened, overwrite=overwrite)
    except EditConflict as conflict:
        page_state()["conflict"] = str(conflict)
    else:
        actions.announce(f"Saved “{saved.title}”.")
        del st.session_state["catalogue_editing"]
    st.rerun()


def _step_table(workflow: Workflow) -> list[dict[str, Any]] | None:
    if (rows := step_rows(workflow)) is None:
        return None
    draw.html(tag("p.ps-eyebrow", "Steps"))
    frame = st.data_editor(
        pd.DataFrame(rows, columns=list(_STEP_COLUMNS)).astype(_STEP_COLUMNS),
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        alt="The workflow's steps",
        column_config={
            "was": None,
            "number": st.column_config.NumberColumn("No.", help="2.5 moves a step between 2 and 3.", width=60),
            "text": st.column_config.TextColumn("What it does", width=620),
            "action": st.column_config.TextColumn("Action", width=190),
        },
    )
    return [{str(key): value for key, value in row.items()} for row in frame.to_dict("records")]
