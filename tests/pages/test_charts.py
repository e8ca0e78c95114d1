import re
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.charts import theme
from core.charts.plan_dag import dag
from core.charts.plan_layout import WIDTH, box_width, lay_out
from core.charts.plan_map import decision_map, outcomes
from core.charts.waterfall import waterfall
from core.trace import Span
from tests.conftest import ROOT
from tests.pages.scene import TASK

HEIGHT = 70


@st.composite
def staged_graphs(draw):
    sizes = draw(st.lists(st.integers(1, 5), min_size=1, max_size=12))
    stages = [[f"n{stage}_{row}" for row in range(size)] for stage, size in enumerate(sizes)]
    possible = [(a, b) for earlier, later in combinations(stages, 2) for a in earlier for b in later]
    return stages, draw(st.lists(st.sampled_from(possible), unique=True, max_size=25)) if possible else []


@given(staged_graphs())
def test_boxes_fit_and_neither_a_box_nor_an_edge_crosses_a_box(graph):
    stages, edges = graph
    layout, width = lay_out(stages, edges, HEIGHT), box_width(stages)
    boxes = [(x, x + width, y - HEIGHT / 2, y + HEIGHT / 2) for x, y in layout.boxes.values()]

    def overlap(a, b):
        return min(a[1], b[1] - 0.01) >= max(a[0], b[0] + 0.01) and min(a[3], b[3]) >= max(a[2], b[2])

    assert all(x0 >= 0 and x1 <= WIDTH and y0 >= 0 and y1 <= layout.height for x0, x1, y0, y1 in boxes)
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    for (source, target), route in layout.routes.items():
        assert route[0] == pytest.approx((layout.boxes[source][0] + width, layout.boxes[source][1]))
        assert route[-1] == layout.boxes[target]
        for (x0, y0), (x1, y1) in pairwise(route):
            assert not any(overlap((*sorted((x0, x1)), *sorted((y0, y1))), box) for box in boxes)
    assert list(layout.routes) == edges


def test_an_unmatched_subtask_stands_after_what_it_waits_for(bakery):
    boxes, *arrows, labels = dag(bakery.plan("Sponge cake | Filter coffee | Tune a piano")).to_dict()["data"]
    assert [id for (id,) in boxes["customdata"]] == ["n1", "n2", "undone:s3"]
    assert list(boxes["base"]) == sorted(set(boxes["base"]))
    assert [arrow["line"]["dash"] for arrow in arrows[:-1]] == ["solid", "dot"]
    assert "Tune a piano" in labels["text"][2]
    assert [re.sub("<.*?>", "", heading) for heading in labels["text"][3:]] == ["Stage 1", "Stage 2", "Left undone"]


def test_every_point_of_the_map_names_the_plan_that_its_settings_give(bakery):
    decisions = bakery.plans.decision_map(TASK, max_calls=50)
    plans = {outcome.name: outcome for outcome in outcomes(decisions)}
    points = {
        point: plans[re.match(r"<b>(\w):", trace.hovertemplate)[1]]
        for trace in decision_map(decisions, 0.85, 0.1).data[1:-1]
        for point in zip(trace.x, trace.y, strict=True)
    }
    assert all(outcome.matches(decisions.at(*point)) for point, outcome in points.items())
    assert [points[tau, 0].plan.plan_type for tau in (0.7, 0.71)] == ["direct", "composite"]
    assert (len(plans), points[0.5, 1].name) == (2, points[1, 1].name)


def test_the_waterfall_keeps_the_order_of_spans_too_brief_to_see():
    trace = [Span("slow", 0, 0, 100), Span("brief", 0.001, 1, 0, cached=True), Span("last", 100, 0, 1)]
    worked, cached = waterfall(trace).data
    assert (worked.y, cached.y) == ((0, 2), (1,))
    assert cached.x[0] > 0
    assert "cached" in cached.text[0]


@pytest.mark.parametrize("colour", [theme.INK, theme.MUTED, theme.PAPER])
def test_the_style_sheet_overrides_each_placeholder_colour(colour):
    red, green, blue = bytes.fromhex(colour[1:])
    assert f"fill: rgb({red}, {green}, {blue})" in (ROOT / "pages/widgets/common/style.css").read_text("utf-8")


def test_a_long_label_wraps_and_ends_in_an_ellipsis():
    assert theme.label("one two three four five six", 9, 2) == "one two<br>three fo…"
    assert theme.label("one two three", 9, 2) == "one two<br>three"


def test_a_title_in_capitals_wraps_sooner(bakery):
    plan = bakery.plan("Sponge cake")

    def first_line(title):
        renamed = plan.model_copy(update={"nodes": (plan.nodes[0].model_copy(update={"title": title}),)})
        return dag(renamed).to_dict()["data"][1]["text"][0].split("<br>")[0]

    assert len(first_line("W" * 200)) < 0.75 * len(first_line("w" * 200))
