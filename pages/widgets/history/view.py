"""Stored runs: one as it was, two side by side, and the times of many."""

from collections.abc import Sequence
from importlib import import_module
from itertools import groupby

import streamlit as st

from core.charts import theme
from core.charts.history import stage_percentiles
from core.charts.plan_dag import dag
from core.charts.words import count, duration
from core.history.compare import Difference
from core.history.conditions import conditions_of, describe_conditions
from core.history.runs import Run, Selection
from core.plan.types import Plan
from core.report import markup
from core.report.plan_sections import DAG_ALT
from core.results import Result
from pages.widgets.common import draw
from pages.widgets.common.feedback import feedback_box
from pages.widgets.common.session import engine
from pages.widgets.history.rerun import rerun_link


def show(result: Result, key: str) -> None:
    """A result of any pipeline, as its own page draws it."""
    import_module(f"pages.widgets.{result.pipeline}.view").show(result, key)


def heading(run: Run, result: Result) -> markup.Html:
    """The request, with any filter, what-if or edit that it ran under."""
    when = f"{run.created.astimezone():%d %b %Y, %H:%M %Z}"
    eyebrow = f"Run {run.id} · {run.pipeline} · {run.collection} · {when}"
    under = describe_conditions(conditions_of(result))
    conditions = bool(under) and markup.callout(markup.tag("b", "Run with "), under, colour=theme.ACCENT)
    return markup.join(markup.tag("p.ps-eyebrow", eyebrow), markup.tag("p.ps-title", run.query), conditions)


def reopened(run: Run) -> None:
    result = engine().history.runs.open(run.id)
    now = {collection.name: collection.version for collection in engine().collections()}.get(run.collection)
    change = "changed" if now else "been deleted"
    notice = f"The collection has {change} since. This is the result as it was then."
    draw.html(
        heading(run, result),
        now != result.provenance.collection_version and markup.callout(notice, colour=theme.NEUTRAL),
    )
    if now:
        rerun_link(result)
    show(result, f"run_{run.id}")
    if now:
        feedback_box(result)


def compared(older: Run, newer: Run) -> None:
    history = engine().history
    runs = older, newer
    results = [history.runs.open(run.id) for run in runs]
    facts = history.compare(*results)
    changed = [fact for fact in facts if fact.changed]
    names = [f"Run {run.id}" for run in runs]
    draw.html(
        markup.headline(count(len(changed), "difference") if changed else "The runs differ only in their timings"),
        markup.columns(
            *(markup.card(heading(*pair), markup.paragraph(pair[0].answer)) for pair in zip(runs, results, strict=True))
        ),
    )
    differences, times, *whole = st.tabs(
        ["Differences", "Timings", *names], key="compare", on_change="rerun", bind="query-params"
    )
    if differences.open:
        with differences:
            if isinstance(results[0], Plan) and isinstance(results[1], Plan):
                _both_plans(results[0], results[1], names)
            everything = st.toggle("Show what is the same too", key="show_same", bind="query-params")
            draw.html(_differences(facts if everything else changed, names))
    if times.open:
        with times:
            ours, theirs = map(history.stage_times, results)
            rows = (
                [stage, *(duration(ms[stage]) if stage in ms else "–" for ms in (ours, theirs))]
                for stage in ours | theirs
            )
            draw.html(markup.table(["Stage", *names], rows, numeric=(1, 2)))
    for tab, run, result in zip(whole, runs, results, strict=True):
        if tab.open:
            with tab:
                show(result, f"run_{run.id}")


def percentiles(selection: Selection) -> None:
    times = engine().history.percentiles(selection)
    if not times:
        draw.html(markup.note("There are no runs to time."))
    for pipeline, group in groupby(times, lambda row: row.pipeline):
        rows = list(group)
        draw.html(
            markup.tag("p.ps-title", f"{pipeline.capitalize()}, over {count(max(row.runs for row in rows), 'run')}"),
            markup.note("Median / 95th percentile. A stage's time includes the stages inside it."),
        )
        draw.chart(stage_percentiles(rows), f"times_{pipeline}", f"Time by stage for {pipeline}")


def _both_plans(older: Plan, newer: Plan, names: Sequence[str]) -> None:
    """One above the other, as a DAG needs the page's whole width."""
    for name, plan, other in zip(names, (older, newer), (newer, older), strict=True):
        if plan.nodes:
            theirs = {node.workflow_id for node in other.nodes}
            own = [node.id for node in plan.nodes if node.workflow_id not in theirs]
            draw.html(markup.tag("p.ps-eyebrow", name + " · outlined: only in this run" * bool(own)))
            draw.chart(dag(plan, own), f"compare_dag_{name}", DAG_ALT)


def _differences(facts: Sequence[Difference], names: Sequence[str]) -> markup.Html:
    def line(fact: Difference, first: bool) -> list[object]:
        sides = [side or "–" for side in (fact.left, fact.right)]
        change = "changed" if fact.left and fact.right else f"only in {names[fact.left is None].lower()}"
        mark = fact.changed and markup.badge(change, theme.ACCENT)
        return [first and markup.tag("b", fact.section, style="white-space:nowrap"), fact.name, *sides, mark]

    sections = groupby(facts, lambda fact: fact.section)
    rows = [line(fact, at == 0) for _, group in sections for at, fact in enumerate(group)]
    return markup.table(["", "", *names, ""], rows, numeric=(4,)) if rows else markup.join()
