import json
from unittest.mock import patch

import pytest

from core.history.runs import Selection
from tests.app_runner import html_of, opened
from tests.claude_server import Scripted
from tests.pages import scene
from tests.pages.scene import TASK

COMPOSITE = "Two workflows together score 0.93"
DIRECT = "Afternoon at the cafe scores 0.70"


def runs(engine):
    return engine.history.runs.search(Selection())


def test_the_empty_page_offers_examples_that_fill_the_box(bakery):
    with opened("plan", bakery) as app:
        assert not app.get("plotly_chart")
        app.button("examples_0").click().run()
        assert app.text_input("task").value
        assert "ps-headline" in html_of(app)


def test_the_verdict_comes_with_both_rivals_and_their_prices(bakery):
    with opened("plan", bakery, task=TASK) as app:
        shown = html_of(app)
    for expected in (COMPOSITE, "1,500 tokens", "900 tokens", "Becomes direct", "Reasoner: claude-", "embedded store"):
        assert expected in shown


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("Decision path", "yes: composite"),
        ("Broad search", "Weighed Afternoon at the cafe."),
        ("Decomposition", "2/2 × (0.50 × 0.96 + 0.50 × 0.90)"),
        ("Refinement", "nothing was refined"),
        ("Price", "Saved by downloading once"),
        ("Timings", "came from the cache"),
        ("Decision map", "Sponge cake · Filter coffee"),
    ],
)
def test_a_link_opens_each_tab(bakery, view, expected):
    with opened("plan", bakery, task=TASK, view=view) as app:
        assert expected in html_of(app)


def test_refinement_shows_the_steps_and_the_refined_query(bakery):
    with opened("plan", bakery, task=TASK, tau="0.99", view="Refinement") as app:
        assert "Whisk the eggs" in html_of(app)
        assert "Refined query" in html_of(app)


def test_slider_moves_repeat_no_embedding_search_or_model_call(bakery, claude):
    workspace = bakery.workspace
    with opened("plan", bakery, task=TASK) as app:
        calls, index = len(claude.requests), type(workspace.index("workflows"))
        with (
            patch.object(workspace.embedder, "embed", side_effect=AssertionError("embedded again")),
            patch.object(index, "pools", side_effect=AssertionError("searched again")),
        ):
            assert DIRECT in html_of(app.slider("tau").set_value(0.6).run())
            assert COMPOSITE in html_of(app.slider("tau").set_value(0.8).run())
            for key, value in (("epsilon", 0.2), ("min_match", 0.6), ("dense_weight", 0.5), ("max_depth", 1)):
                assert COMPOSITE in html_of(app.slider(key).set_value(value).run())
        assert len(claude.requests) == calls
        assert f"{calls * 120} model tokens this session" in [caption.value for caption in app.caption]


def test_history_gets_submitted_requests_and_no_slider_moves(bakery):
    with opened("plan", bakery, task=TASK) as app:
        app.slider("tau").set_value(0.6).run()
        assert len(runs(bakery)) == 1
        app.button("go").click().run()
        app.text_input("task").set_value(scene.BAKE).run()
    assert [run.query for run in runs(bakery)] == [scene.BAKE, TASK, TASK]


def test_a_failed_call_is_shown_and_is_tried_again_only_on_go(bakery, claude):
    claude.script = lambda system, data: Scripted(status=529)
    with opened("plan", bakery, task=TASK) as app:
        assert "Claude is overloaded" in html_of(app)
        calls, claude.script = len(claude.requests), scene.script
        app.run()
        assert len(claude.requests) == calls
        assert COMPOSITE in html_of(app.button("go").click().run())


def test_an_import_shows_in_an_open_page(bakery, tmp_path):
    with opened("plan", bakery, task=TASK) as app:
        scene.stock(bakery, tmp_path, [scene.CATALOGUE[0] | {"execution_cost": 1800}])
        assert "2,500 tokens" in html_of(app.run())


def test_reset_returns_to_the_defaults(bakery):
    with opened("plan", bakery, task=TASK, tau="0.6") as app:
        assert DIRECT in html_of(app)
        next(button for button in app.button if button.label == "Reset to defaults").click().run()
        assert app.slider("tau").value == 0.85
        assert COMPOSITE in html_of(app)


def test_the_preset_sets_the_sliders_and_switching_it_changes_only_this_view(bakery):
    presets = bakery.history.presets
    presets.save("workflows", "relaxed", {"tau": 0.6})
    with opened("plan", bakery, task=TASK) as app:
        assert (app.selectbox("preset").value, app.slider("tau").value) == ("relaxed", 0.6)
        assert COMPOSITE in html_of(app.selectbox("preset").select("none").run())
        assert presets.active("workflows").name == "relaxed"
        next(button for button in app.button if button.label.startswith("Use it")).click().run()
    assert presets.active("workflows") is None


def test_a_filter_in_the_link_holds_and_why_not_names_it(bakery):
    with opened("plan", bakery, task=TASK, task_type="baking", view="Why not?") as app:
        app.selectbox("why_not").select("coffee").run()
        assert "✕ Filters" in html_of(app)


def test_a_box_opens_to_steps_edge_cases_and_the_reason(bakery):
    with opened("plan", bakery, task=TASK) as app:
        shown = html_of(app.selectbox("plan_box").select("1. Sponge cake").run())
    for expected in ("Fold in the flour", "The middle sinks", "Weighed Sponge cake."):
        assert expected in shown


def test_no_plan_shows_the_nearest_misses_in_every_tab(bakery):
    for view in ("Decision path", "Decomposition", "Refinement", "Price", "Decision map", "What if?"):
        with opened("plan", bakery, task="Tune a piano", view=view) as app:
            assert not app.exception
            assert "Nearest misses" in html_of(app)


def test_the_map_asks_before_it_calls_claude(bakery, claude):
    with opened("plan", bakery, task=TASK, tau="0.6", view="Decision map") as app:
        assert not app.exception and not app.error
        assert len(claude.requests) == 1
        assert "unexplored" in html_of(app)
        # The count is an estimate, so the page may have to ask more than once.
        while ask := next((button for button in app.button if button.key == "explore"), None):
            before, allowed = len(claude.requests), int(ask.label.split()[3])
            ask.click().run()
            assert before < len(claude.requests) <= before + allowed
        assert "unexplored" not in html_of(app)
        assert "Sponge cake · Filter coffee" in html_of(app)


def test_a_budget_in_the_link_holds_and_another_way_can_be_taken(bakery):
    with opened("plan", bakery, task=TASK, budget="950", view="Alternatives") as app:
        assert "the cheapest costs 1,400. For 900, this one does 1 of 2 parts" in html_of(app)
        ways = next(box for box in app.selectbox if box.label == "Take another way")
        assert "Filter coffee" in ways.options[0]
        assert "price 900 → 500" in html_of(ways.select_index(0).run())


def test_a_runner_up_is_swapped_in(bakery):
    with opened("plan", bakery, task=TASK, plan_box="1. Sponge cake") as app:
        next(button for button in app.button if button.label == "Swap in").click().run()
        assert "Adds Afternoon at the cafe" in html_of(app) and "Drops Sponge cake" in html_of(app)
    with opened("plan", bakery, task=TASK, plan_box="2. Filter coffee") as app:
        assert "none to swap in" in html_of(app)


def test_each_slider_says_where_the_plan_changes(bakery):
    with opened("plan", bakery, task=TASK) as app:
        for expected in ("Plan changes at 0.71", "Plan changes at 0.24", "change this plan"):
            assert expected in html_of(app)


def test_a_plan_that_the_model_did_not_split_claims_no_coverage(bakery):
    with opened("plan", bakery, task=TASK, tau="0.6") as app:
        assert "was not asked to split" in html_of(app)
        assert "1/1" not in html_of(app)


class TestWhatIf:
    @staticmethod
    def widget(widgets, suffix):
        return next(widget for widget in widgets if (widget.key or "").endswith(suffix))

    def test_dropping_a_subtask_shows_the_change_of_price_and_can_be_undone(self, bakery):
        with opened("plan", bakery, task=TASK, view="What if?") as app:
            self.widget(app.button, "s2_drop").click().run()
            assert "price 1,500 → 1,000" in html_of(app)
            assert "Drops Filter coffee" in html_of(app)
            assert COMPOSITE in html_of(app.button("undo").click().run())
            assert "edits" not in app.query_params

    def test_reweighting_rewording_and_merging(self, bakery):
        with opened("plan", bakery, task=TASK, view="What if?") as app:
            assert "Score 0.93 → 0.95" in html_of(self.widget(app.number_input, "s1_weight").set_value(5).run())
            self.widget(app.text_input, "s2_text").set_value("Afternoon at the cafe").run()
            assert "Adds Afternoon at the cafe" in html_of(app)
            self.widget(app.multiselect, "merge").set_value(["s1", "s2"]).run()
            self.widget(app.button, "merge_button").click().run()
            assert self.widget(app.text_input, "s1_text").value == "Bake a cake and Afternoon at the cafe"

    def test_a_pin_a_ban_and_a_rewording_each_come_off_on_their_own(self, bakery):
        edits = '{"pinned": ["cafe"], "banned": ["coffee"]}'
        with opened("plan", bakery, task=TASK, view="What if?", edits=edits) as app:
            self.widget(app.text_input, "s2_text").set_value("Filter coffee").run()
            assert "Adds Afternoon at the cafe" in html_of(app)
            assert "Adds Afternoon at the cafe" not in html_of(app.button("unmark_Pinned_cafe").click().run())
            assert "Drops Filter coffee" in html_of(app)
            app.button("unmark_Banned_coffee").click().run()
            assert app.selectbox("plan_box").options == ["1. Sponge cake", "2. Filter coffee"]
            next(button for button in app.button if button.label.startswith("Reworded")).click().run()
            assert "edits" not in app.query_params

    def test_a_weight_of_0_drops_a_subtask_and_the_last_one_cannot_be_emptied(self, bakery):
        with opened("plan", bakery, task=TASK, view="What if?") as app:
            assert "Drops Filter coffee" in html_of(self.widget(app.number_input, "s2_weight").set_value(0).run())
            self.widget(app.text_input, "s1_text").set_value(" ").run()
            assert "last subtask" in app.error[0].value
            assert self.widget(app.text_input, "s1_text").value == scene.BAKE

    def test_a_ban_replaces_a_pin_and_ends_with_the_task(self, bakery):
        with opened("plan", bakery, task=TASK, view="What if?", edits='{"pinned": ["coffee"]}') as app:
            app.selectbox("what_if_workflow").select("coffee").run()
            assert "Drops Sponge cake · Filter coffee" in html_of(app.button("ban").click().run())
            assert json.loads("".join(app.query_params["edits"])) == {"banned": ["coffee"]}
            app.text_input("task").set_value(scene.BREW).run()
            assert "edits" not in app.query_params

    @pytest.mark.parametrize(
        ("edits", "said", "way_back"), [("{nonsense", "damaged", "go"), ('{"pinned": ["gone"]}', "be pinned", "undo")]
    )
    def test_bad_edits_in_a_link_get_a_message_and_a_way_back(self, bakery, edits, said, way_back):
        with opened("plan", bakery, task=TASK, edits=edits) as app:
            assert said in app.error[0].value
            app.button(way_back).click().run()
            assert not app.exception and not app.error
            assert COMPOSITE in html_of(app)


@pytest.mark.parametrize(
    ("slide", "expected"), [("1", "The catalogue was searched"), ("4", COMPOSITE), ("x", "The catalogue was searched")]
)
def test_the_presentation_shows_one_stage(bakery, slide, expected):
    with opened("plan", bakery, task=TASK, slide=slide) as app:
        assert expected in html_of(app)
        assert "Saved by downloading once" not in html_of(app)
        assert "Details" not in [control.label for control in app.segmented_control]


def test_a_filter_that_nothing_passes_is_kept_and_a_bad_one_gets_a_message(bakery):
    with opened("plan", bakery, task=TASK, state="Texas") as app:
        assert "no workflow passes the filters" in html_of(app)
    with opened("plan", bakery, task=TASK, year="soon") as app:
        assert "year" in app.error[0].value
