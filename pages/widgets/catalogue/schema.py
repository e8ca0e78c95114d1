"""A graph's tables and joins: the diagram, the foreign keys, and the controls that change them."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.charts.schema import TYPES_SHOWN, schema_diagram
from core.errors import PlanscopeError
from core.readers.draft import Draft
from core.records.outline import KeyChoices, Outline
from core.report.markup import note, table, tag
from core.store.base import Collection
from pages.widgets.common import draw
from pages.widgets.common.session import engine

CHOICES: dict[str, str | None] = {"(nothing)": "", "(detect)": None}


def show(collection: Collection) -> None:
    joins, name = engine().joins, collection.name
    if collection.kind != "graph":
        draw.html(note("Only a graph has tables and joins. Choose one in the sidebar."))
        return
    _draw(joins.outline(name), f"schema_{name}", lambda new: joins.set_foreign_keys(name, new))


def with_chosen_keys(draft: Draft, key: str) -> Draft:
    """The draft, with the foreign keys that this visitor chose in its preview."""
    return replace(draft, foreign_keys=st.session_state.get(f"chosen_{key}", {}))


def preview(outline: Outline, draft: Draft, collection: str, key: str) -> None:
    def choose(new: KeyChoices) -> None:
        choices = {**draft.foreign_keys, **new}
        engine().catalogue.preview(replace(draft, foreign_keys=choices), collection)
        st.session_state[f"chosen_{key}"] = choices

    if len(outline.types) > 1 or outline.joins or draft.foreign_keys:
        draw.html(tag("p.ps-eyebrow", "Tables and joins"))
        _draw(outline, key, choose)


def _draw(outline: Outline, key: str, choose: Callable[[KeyChoices], object]) -> None:
    st.graphviz_chart(schema_diagram(outline), alt="The tables, with an arrow for each join")
    rows = [(one.column, one.refers_to, one.why, f"{one.matched:,} of {one.filled:,}") for one in outline.foreign_keys]
    rows += [(column, "nothing", "your choice", "") for column in outline.unjoined]
    draw.html(
        len(outline.types) > TYPES_SHOWN and note(f"{TYPES_SHOWN} of the {len(outline.types):,} tables are drawn."),
        table(("Foreign key", "Refers to", "Found", "Rows that match"), rows, numeric=(3,))
        if rows
        else note("No column was found to refer to another table's rows."),
    )
    if outline.sources and outline.targets:
        _controls(outline, key, choose)


def _controls(outline: Outline, key: str, choose: Callable[[KeyChoices], object]) -> None:
    def change(column: str) -> None:
        target = st.session_state[f"{key}_target"]
        try:
            choose({column: CHOICES.get(target, target)})
        except PlanscopeError as error:
            st.session_state[f"{key}_error"] = str(error)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.selectbox("Column", outline.sources, None, placeholder="Change a foreign key", key=f"{key}_column")
        targets = [*CHOICES, *(one for one in outline.targets if one != column)]
        target = st.selectbox("Refers to", targets, None, placeholder="Choose a column", key=f"{key}_target")
        st.button("Set the key", key=f"{key}_set", disabled=not (column and target), on_click=change, args=(column,))
    if error := st.session_state.pop(f"{key}_error", None):
        st.error(draw.plain(error), icon=":material/error:")
