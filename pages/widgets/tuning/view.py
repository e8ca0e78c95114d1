"""A labelled set's metrics, its τ_good × ε sweep and its worst queries."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from core.charts import theme
from core.charts import tuning as charts
from core.charts.tuning import metric_text
from core.evaluation.labels import ITEMS_SHOWN, Value, expected, in_words
from core.evaluation.metrics import TITLES
from core.evaluation.scoring import Evaluation, Scored
from core.evaluation.study import Options, Study
from core.report import markup
from core.services.lab import PIPELINES
from core.store.base import Collection, Kind
from pages.widgets.common import draw
from pages.widgets.common.frame import errors_shown
from pages.widgets.common.navigation import link
from pages.widgets.common.session import engine, page_state

WORST_SHOWN = 5
_FIGURES: dict[Kind, dict[str, str]] = {
    "workflows": {
        "node_f1": "right workflows",
        "edge_f1": "right order",
        "abstains": "where no plan fits",
        "mean_price": "{unit} a plan",
        "model_calls": "a query, cached or not",
    },
    "tools": {
        "ndcg10": "ranking quality",
        "recall10": "relevant tools found",
        "violations": "of constrained requests",
        "abstains": "where no tool qualifies",
    },
    "graph": {"accuracy": "right values", "wrong": "declining is not wrong", "abstains": "where the data can't say"},
}
_CLAIMS: dict[Kind, str] = {"workflows": "node", "tools": "result", "graph": "answer"}


def metrics(evaluation: Evaluation, collection: Collection) -> None:
    values = evaluation.metrics
    unit = engine().catalogue.cost_unit(collection.name)
    details = {name: text.format(unit=unit) for name, text in _FIGURES[collection.kind].items()}
    details |= {"median_ms": "less if seen before"}
    good = f"{evaluation.right:,} of {evaluation.queries:,}"
    headline = {
        "workflows": f"{good} plans are exactly right at these settings ({metric_text('exact', values.get('exact'))})",
        "tools": f"{good} requests get a good ranking or a right refusal",
        "graph": f"{good} answers are right",
    }
    draw.html(
        markup.headline(headline[collection.kind]),
        markup.stats(*(markup.stat(TITLES[k], metric_text(k, values[k]), detail) for k, detail in details.items())),
        *map(markup.callout, evaluation.notices),
    )


def sweep_charts(study: Study, options: Options, evaluation: Evaluation, collection: Collection) -> None:
    """The heat map and the frontier. A click on either moves the sliders."""

    def move(point: dict[str, Any]) -> None:
        if setting := point.get("customdata"):
            tau, epsilon = setting.values() if isinstance(setting, dict) else setting
            st.session_state.update(tau=tau, epsilon=epsilon)

    with st.container(), errors_shown():
        with draw.progress() as report:
            sweep = study.sweep(options, report)
        shown = {TITLES[name]: name for name in sweep.measured if name != "mean_nodes"}
        choice = st.segmented_control(
            "Show",
            list(shown),
            default=TITLES["exact"],
            required=True,
            key="shown",
            label_visibility="collapsed",
            bind="query-params",
        )
        metric = shown[choice]
        quality = "exact" if metric == "mean_price" else metric
        left, right = st.columns(2, gap="large")
        with left:
            _heading(f"{choice} at every τ_good and ε", "Click a cell to move the sliders there.")
            figure = charts.heat_map(sweep, metric, options["tau"], options["epsilon"])
            draw.chart(figure, "heat_map", f"{choice} over τ_good and ε", move)
        with right:
            _heading("Quality against price", "Each point is a setting. On the line, none is as good for less.")
            now = evaluation.metrics[sweep.cost_metric], evaluation.metrics[quality]
            figure = charts.frontier(sweep, quality, *now, engine().catalogue.cost_unit(collection.name))
            draw.chart(figure, "frontier", f"{TITLES[quality]} against price", move)
        if sweep.notices:
            draw.html(*map(markup.callout, sweep.notices))


def worst_queries(evaluation: Evaluation, collection: Collection, controls: Mapping[str, object]) -> None:
    """The worst queries, each with a link that opens it under `controls`; and the calibration plot."""
    left, right = st.columns([3, 2], gap="large")
    with left:
        misses, pipeline = evaluation.misses, PIPELINES[collection.kind]
        detail = f"{len(misses):,} of {evaluation.queries:,} fell short. The worst come first, and of those the surest."
        _heading("The worst queries", detail if misses else "None: every result matches its label.")
        shown = page_state().get("misses", WORST_SHOWN)
        for row in misses[:shown]:
            with st.container(border=True, gap="xsmall"):
                draw.html(*_miss(row))
                link(
                    pipeline,
                    f"Open in {pipeline.capitalize()}",
                    row.label.query,
                    collection=collection.name,
                    **controls,
                )
        if len(misses) > shown:
            st.button("Show more", on_click=page_state().update, kwargs={"misses": shown + 2 * WORST_SHOWN})
    with right:
        noun, error = _CLAIMS[collection.kind], metric_text("ece", evaluation.metrics["ece"])
        if evaluation.reliability:
            _heading("Can confidence be trusted?", f"Calibration error {error}. A larger dot is more {noun}s.")
            figure = charts.calibration(evaluation.reliability, noun)
            draw.chart(figure, "calibration", "Stated confidence against the share that were right")


def _heading(title: str, detail: str) -> None:
    draw.html(markup.tag("p.ps-title", title), markup.note(detail))


def _miss(row: Scored) -> list[markup.Html]:
    wanted = expected(row.label)
    return [
        markup.row(markup.badge(row.fault, theme.BAD if row.quality < 0.5 else theme.WEAK)),
        markup.paragraph(row.label.query),
        markup.note("Expected: ", _with_differences(wanted, row.got)),
        markup.note("Got: ", _with_differences(row.got, wanted)),
    ]


def _with_differences(value: Value, other: Value) -> markup.Html:
    """What the other side lacks is in bold."""
    if not (isinstance(value, tuple) and isinstance(other, tuple) and value):
        return markup.tag("b", in_words(value))
    items = [item if item in other else markup.tag("b", item) for item in value[:ITEMS_SHOWN]]
    rest = len(value) > ITEMS_SHOWN and f" and {len(value) - ITEMS_SHOWN:,} more"
    return markup.join(items[0], *(markup.join(", ", item) for item in items[1:]), rest)
