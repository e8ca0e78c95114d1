"""The list of runs, with export and deletion. The chosen runs' numbers are in the URL, as `run`."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.charts.words import count
from core.history.runs import Run, Selection
from core.report import markup
from core.services.history import Format
from pages.widgets.common import draw
from pages.widgets.common.session import engine, visitor

LISTED = 500
ROW_PX = 33
_FORMATS: dict[Format, str] = {"jsonl": "JSON Lines, with traces", "csv": "CSV"}


def choose(selection: Selection) -> list[Run]:
    """The runs that the visitor has chosen, oldest first."""
    runs = engine().history.runs
    found, total = runs.search(selection, LISTED), runs.count(selection)
    if not found:
        empty = selection == Selection()
        hint = "Each request that you submit is kept here, with its settings and its trace."
        draw.html(markup.headline("No runs yet" if empty else "No runs match"), empty and markup.note(hint))
        return []
    _table(found)
    ids = tuple(int(id) for id in st.query_params.get_all("run") if id.isdecimal() and len(id) < 18)
    chosen = runs.search(Selection(ids=ids))[::-1]
    with st.container(horizontal=True, vertical_alignment="center"):
        days = engine().settings.history_days
        size = f"The newest {LISTED} of {total:,} runs" if total > LISTED else count(total, "run")
        kept = f"kept for {count(days, 'day')}" if days else "kept until deleted"
        st.caption(f"{size}, {kept}. Tick one to reopen it, or two to compare them.")
        if chosen:
            _actions(Selection(ids=ids), count(len(chosen), "ticked run"))
        else:
            _actions(selection, count(total, "run"))
    return chosen


def _table(runs: Sequence[Run]) -> None:
    # A selection is a row's position, so it is turned into ids at once, and a changed list gets a new widget.
    ids = [str(run.id) for run in runs]
    key = f"runs_{hash(tuple(ids))}"

    def remember() -> None:
        st.query_params["run"] = [ids[row] for row in st.session_state[key].selection.rows]

    ticked = st.query_params.get_all("run")
    rows = [
        {
            "Run": run.id,
            "When": run.created,
            "Pipeline": run.pipeline.capitalize(),
            "Request": _cut(run.query, 56),
            "Answer": _cut(run.answer, 46),
            "Confidence": run.confidence,
            "Feedback": (run.verdict or "").capitalize(),
        }
        for run in runs
    ]
    columns = {
        "Run": st.column_config.NumberColumn(width=50, format="%d"),
        "When": st.column_config.DatetimeColumn(width=115, format="distance"),
        "Pipeline": st.column_config.TextColumn(width=70),
        "Request": st.column_config.TextColumn(width=370),
        "Answer": st.column_config.TextColumn(width=310),
        "Confidence": st.column_config.ProgressColumn(width=120, format="%.2f", min_value=0, max_value=1),
        "Feedback": st.column_config.TextColumn(width=85),
    }
    st.dataframe(
        rows,
        height=ROW_PX * (min(len(rows), 8) + 1) + 2,
        row_height=ROW_PX,
        hide_index=True,
        column_config=columns,
        key=key,
        on_select=remember,
        selection_mode="multi-row",
        selection_default={"selection": {"rows": [row for row, id in enumerate(ids) if id in ticked]}},
        alt="Runs, newest first",
    )


def _cut(text: str, length: int) -> str:
    """The grid would cut it in mid-letter."""
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _actions(selection: Selection, what: str) -> None:
    history = engine().history
    with st.popover("Export", icon=":material/download:"):
        for format, label in _FORMATS.items():
            data = partial(history.export, selection, format)
            st.download_button(f"{what} as {label}", data, f"history.{format}", on_click="ignore", width="stretch")
    if visitor().trusted:
        with st.popover("Delete", icon=":material/delete:"):
            st.caption("This can't be undone. Feedback on them stays, and is on the Review page.")
            if st.button(f"Delete {what}", key="delete_runs", type="primary"):
                history.runs.delete(selection)
                st.query_params.pop("run", None)
                st.rerun()
