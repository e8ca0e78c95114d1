"""The list of runs, with export and deletion. The chosen runs' numbers are in the URL, as `run`."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.charts import theme
from core.charts.words import count
from core.history.runs import Run, Selection
from core.language.lists import listed
from core.report import markup
from core.services.history import Format
from pages.widgets.common import actions, draw
from pages.widgets.common.session import engine, visitor

LISTED = 500
ROW_PX = 33
_FORMATS: dict[Format, str] = {"jsonl": "JSON Lines, with traces", "csv": "CSV"}


def choose(selection: Selection) -> list[Run]:
    """The ticked runs, oldest first. They stay in the list whatever is searched for, so none is ever hidden."""
    runs = engine().history.runs
    ids = tuple(dict.fromkeys(int(id) for id in st.query_params.get_all("run") if id.isdecimal() and len(id) < 18))
    ticked, found = runs.search(Selection(ids=ids)), runs.search(selection, LISTED)
    outside = [run for run in ticked if run not in found]
    if gone := [id for id in ids if id not in {run.id for run in ticked}]:
        draw.html(markup.callout(f"Not in your history any more: {_numbers(gone)}.", colour=theme.NEUTRAL))
    if not (found or ticked):
        empty = selection == Selection()
        hint = "Each request that you submit is kept here, with its settings and its trace."
        draw.html(markup.headline("No runs yet" if empty else "No runs match"), empty and markup.note(hint))
        return []
    _table([*outside, *found], [run.id for run in ticked])
    matching = runs.ids(selection)
    with st.container(horizontal=True, vertical_alignment="center"):
        days, total = engine().settings.history_days, len(matching)
        size = f"The newest {LISTED} of {total:,} runs" if total > LISTED else count(total, "run")
        size += f" and {len(outside):,} ticked earlier" if outside else ""
        kept = f"kept for {count(days, 'day')}" if days else "kept until deleted"
        st.caption(f"{size}, {kept}. Tick one to reopen it, or two to compare them.")
        if ticked:
            _export_and_delete(tuple(run.id for run in ticked), count(len(ticked), "ticked run"))
        elif not gone:  # Whoever still sees a tick must not be offered every run.
            _export_and_delete(tuple(matching), f"all {total:,} runs" if total > 1 else "1 run")
    return ticked[::-1]


def _table(runs: Sequence[Run], ticked: Sequence[int]) -> None:
    # A selection is a row's position, so it is turned into ids at once, and a changed list gets a new widget.
    ids = [str(run.id) for run in runs]
    key = f"runs_{hash(tuple(ids))}"

    def remember() -> None:
        st.query_params["run"] = [ids[row] for row in st.session_state[key].selection.rows]

    # The address decides, since Back changes it without a click on the table.
    ticked_rows = [row for row, run in enumerate(runs) if run.id in ticked]
    if key in st.session_state and sorted(st.session_state[key]["selection"]["rows"]) != ticked_rows:
        st.session_state[key] = {"selection": {"rows": ticked_rows}}
    rows = [
        {
            "Run": run.id,
            "When": run.created,
            "Pipeline": run.pipeline.capitalize(),
            "Request": _cut(run.query, 50),
            "Answer": _cut(run.answer, 38),
            "Confidence": run.confidence,
            "From": run.origin[:1].upper() + run.origin[1:],
            "Feedback": (run.verdict or "").capitalize(),
        }
        for run in runs
    ]
    columns = {
        "Run": st.column_config.NumberColumn(width=50, format="%d"),
        "When": st.column_config.DatetimeColumn(width=115, format="distance"),
        "Pipeline": st.column_config.TextColumn(width=70),
        "Request": st.column_config.TextColumn(width=330),
        "Answer": st.column_config.TextColumn(width=260),
        "Confidence": st.column_config.ProgressColumn(width=120, format="%.2f", min_value=0, max_value=1),
        "From": st.column_config.TextColumn(width=100),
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
        selection_default={"selection": {"rows": ticked_rows}},
        alt="Runs, newest first",
    )


def _cut(text: str, length: int) -> str:
    """The grid would cut it in mid-letter."""
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _export_and_delete(ids: tuple[int, ...], what: str) -> None:
    history, selection = engine().history, Selection(ids=ids)

    def delete() -> str:
        deleted = history.runs.delete(selection)
        st.query_params.pop("run", None)
        if not deleted:
            return f"Nothing was deleted: {_numbers(ids)} had already gone."
        return f"Deleted {_numbers(ids)}." if deleted == len(ids) else f"Deleted {deleted:,}; the rest had gone."

    with st.popover("Export", icon=":material/download:"):
        for format, label in _FORMATS.items():
            data = partial(history.export, selection, format)
            text = f"{what.capitalize()} as {label}"
            st.download_button(text, data, f"history.{format}", on_click="ignore", width="stretch")
    if visitor().trusted:
        question = f"Delete {_numbers(ids)}? This can't be undone. Feedback stays, on the Review page."
        actions.confirm_button(
            "Delete", question, f"Delete {what}", delete, key="delete_runs", subject=ids, icon=":material/delete:"
        )


def _numbers(ids: Sequence[int]) -> str:
    return f"{'run' if len(ids) == 1 else 'runs'} {listed(sorted(ids), limit=8)}"
