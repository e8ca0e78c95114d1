"""The parts of the Ask page that call the engine: expanding nodes, what can be asked, and the synonyms."""

from functools import partial

import streamlit as st

from core.ask.types import Answer
from core.report import markup
from pages.widgets.ask import view
from pages.widgets.common import actions, address, draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.session import engine


def explorer(result: Answer, key: str) -> None:
    """The subgraph, in which a click adds a node's neighbours."""
    expanded = address.read("expand", (result.query, result.provenance.collection))
    subgraph = engine().graph.expand(result, expanded) if expanded else result.subgraph
    view.graph(subgraph, key, lambda id: address.write("expand", list(dict.fromkeys([*expanded, id]))))
    if expanded:
        collapse = partial(address.write, "expand", [])
        st.button("Back to the answer's nodes", key=f"{key}_collapse", on_click=collapse, icon=":material/undo:")


def contents(collection: str) -> None:
    rows = [
        (kind["called"], f"{kind['count']:,}", ", ".join(kind["attributes"]), ", ".join(kind["joined to"]))
        for kind in engine().graph.contents(collection)
    ]
    draw.html(
        markup.tag("p.ps-title", "What you can ask about"),
        markup.table(("Things", "How many", "Attributes", "Joined to"), rows, numeric=(1,)),
    )


@st.dialog("Your synonyms", width="medium")
def edit_synonyms(opened: str) -> None:
    """`opened` is the text as it was when the dialog opened. It stays so, or what is typed would be lost."""
    st.caption("One line for each thing: its name in the data, then what you call it. They apply to every collection.")
    text = st.text_area(
        "Synonyms",
        opened,
        height=240,
        max_chars=200_000,
        placeholder="RHOB = den, zden\nhighest rig count = busiest",
        label_visibility="collapsed",
    )
    if st.button("Save", key="save_synonyms", type="primary"):
        with errors_shown():
            engine().graph.save_synonyms(text, opened)
            actions.announce("Your synonyms are saved.")
            st.rerun()
