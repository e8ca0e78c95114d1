import shutil
from urllib.parse import parse_qs

import pytest

from core.history.runs import Selection
from tests.app_runner import button, html_of, opened
from tests.ask.test_choices import HOUSES
from tests.evaluation.data import LABELS, json_lines

HOSTILE = "<img src=x> ![a](http://a/b.png) file my taxes"


def upload(app, name="mine.jsonl", text=None):
    app.file_uploader[0].set_value((name, (text or json_lines(LABELS)).encode(), "text/plain"))
    return app.run()


def keys(widgets):
    return {widget.key for widget in widgets}


@pytest.fixture
def doubtful(stocked):
    """The number of a run that waits for review."""
    return stocked.history.runs.add(stocked.plan(HOSTILE).model_copy(update={"confidence": 0.2}))


def test_figures_follow_the_sliders_and_apply_best_moves_them(stocked):
    with opened("tuning", stocked) as app:
        assert "No labelled queries yet" in html_of(app)
        usual = html_of(upload(app))
        assert len(app.get("plotly_chart")) == 3
        assert "1 missing" in html_of(app.slider("epsilon").set_value(1.0).run()) != usual
        app.button("apply_best").click().run()
        assert "Held-out gain" in html_of(app)
        assert app.slider("epsilon").value == stocked.plans.options().epsilon < 1
        app.selectbox("preset_in_use").select("none").run()
        assert stocked.history.presets.active("workflows") is None


def test_a_bad_label_file_shows_its_row(stocked):
    with opened("tuning", stocked) as app:
        upload(app, "mine.csv", "query,workflows\na,taxes\nb,nope\n")
        assert "line 3" in app.error[0].value
        assert not app.exception


def test_claude_is_called_only_after_a_confirmation_and_within_its_cap(with_claude, claude):
    with opened("tuning", with_claude) as app:
        assert "more model calls" in html_of(upload(app))
        assert claude.requests == []
        app.number_input("score_cap").set_value(5)
        app.button("score_allow").click().run()
        assert len(claude.requests) == 5
        assert "local reasoner did" in html_of(app)
        app.number_input("score_cap").set_value(500)
        app.button("score_allow").click().run()
        assert "8 of 8 plans are exactly right" in html_of(app)
        app.button("apply_best").click().run()
        if "tune_allow" in keys(app.button):
            app.button("tune_allow").click().run()
        assert with_claude.history.presets.active("workflows").name == "tuned"


def test_a_correction_leaves_the_queue_and_reaches_the_tuning_page(stocked, doubtful):
    with opened("review", stocked) as app:
        assert "1 run to review" in html_of(app)
        assert "<img" not in html_of(app)
        button(app, "Correct it").click().run()
        app.multiselect[0].set_value(["trip"])
        button(app, "Save the correction").click().run()
        assert "Nothing is waiting" in html_of(app)
    with opened("tuning", stocked) as app:
        assert "1 labelled query" in html_of(app)
        assert "Expected: <b>trip</b>" in html_of(app)


def test_history_reopens_compares_and_deletes(stocked, doubtful):
    other = stocked.history.runs.add(stocked.plan(HOSTILE, tau=0.2))
    with opened("history", stocked, run=[str(doubtful), str(other)]) as app:
        assert "τ_good</td><td>0.85</td><td>0.2<" in html_of(app)
        assert "<img" not in html_of(app)
        assert app.get("plotly_chart")
    stocked.workspace.store.delete("workflows")
    with opened("history", stocked, run=str(other)) as app:
        assert "has been deleted since" in html_of(app)
        button(app, "Delete 1 ticked run").click().run()
        assert not app.exception
    assert [run.id for run in stocked.history.runs.search(Selection())] == [doubtful]


def test_deleting_a_ticked_run_that_has_gone_deletes_no_other(stocked, doubtful):
    runs = stocked.history.runs
    other = runs.add(stocked.plan(HOSTILE))
    with opened("history", stocked, run=str(other)) as app:
        runs.delete(Selection(ids=(other,)))
        button(app, "Delete 1 ticked run").click().run()
        assert "had already gone" in app.toast[0].value
    assert runs.ids(Selection()) == [doubtful]


def test_deleting_all_spares_a_run_that_came_after_the_question(stocked, doubtful):
    with opened("history", stocked) as app:
        later = stocked.history.runs.add(stocked.plan(HOSTILE))
        button(app, "Delete 1 run").click().run()
    assert stocked.history.runs.ids(Selection()) == [later]


def test_a_ticked_run_stays_in_the_list_whatever_is_searched_for(stocked, doubtful):
    other = stocked.history.runs.add(stocked.plan("Plan a trip"))
    with opened("history", stocked, run=str(doubtful), search="plan a trip") as app:
        assert list(app.dataframe[0].value["Run"]) == [doubtful, other]


def test_a_dismissed_run_can_be_brought_back(stocked, doubtful):
    with opened("review", stocked) as app:
        assert "Nothing is waiting" in html_of(button(app, "Dismiss").click().run())
        assert "1 run to review" in html_of(button(app, "Undo").click().run())


def test_a_verdict_is_shown_only_under_the_result_that_it_was_given_on(stocked):
    with opened("plan", stocked, task="File my taxes and plan a trip") as app:
        assert "Marked right" in html_of(button(app, "Yes, it's right").click().run())
        assert "Marked right" not in html_of(app.slider("epsilon").set_value(1.0).run())
        assert "Marked right" in html_of(app.slider("epsilon").set_value(0.11).run())


def run_again(engine, result):
    """What History shows of the result, and the run that its link stores."""
    run_id = engine.history.runs.add(result)
    with opened("history", engine, run=str(run_id)) as app:
        shown, address = html_of(app), parse_qs(app.get("page_link")[0].proto.query_string)
    with opened(result.pipeline, engine, **address):
        return shown, engine.history.runs.open(run_id + 1)


def test_run_it_again_keeps_every_option_and_stores_a_run(stocked):
    options = {"tau": 0.7, "fusion": "rrf", "edits": {"banned": ["trip"]}, "filters": {"tags": ["a", "b"]}}
    first = stocked.plan("File my taxes", implied_steps=False, budget=5000, **options)
    shown, again = run_again(stocked, first)
    assert "banned: trip" in shown
    assert again.options == first.options


def test_run_it_again_keeps_how_a_request_for_tools_was_read(make_engine, tools_home, home):
    engine = make_engine(home=shutil.copytree(tools_home, home))
    options = {"edits": [{"text": "on Linux"}], "read_as": {"snazzy": "free"}, "on_topic": True, "require": ["free"]}
    first = engine.find("snazzy editor", **options)
    assert run_again(engine, first)[1].options == first.options
    first = engine.find("editor under $20", drop=[engine.find("editor under $20").intent.constraints[0].label])
    assert run_again(engine, first)[1].intent.chips == first.intent.chips


def test_run_it_again_keeps_a_picked_reading(engine, tmp_path):
    (tmp_path / "houses.csv").write_text(HOUSES["houses.csv"])
    engine.import_files(tmp_path / "houses.csv", collection="graph")
    first = engine.ask("average price", picks=engine.ask("average price").choice(2).picks, entity_types=["house"])
    again = run_again(engine, first)[1]
    assert (again.options, again.value, again.status) == (first.options, first.value, "answered")


def test_apply_best_asks_before_it_replaces_a_preset(stocked):
    presets = stocked.history.presets
    presets.save("workflows", "Tuned", {"epsilon": 1.0}, "mine")
    with opened("tuning", stocked) as app:
        assert "apply_best" not in keys(upload(app).button)
        assert presets.active("workflows").note == "mine"
        button(app, "Replace Tuned").click().run()
    assert presets.active("workflows").options["epsilon"] < 1


def test_a_label_file_and_its_mapping_outlast_the_session(stocked):
    with opened("tuning", stocked) as app:
        upload(app, "mine.csv", "What they said,Expected workflows\nFile my taxes,taxes\n")
        assert "need the columns" in app.error[0].value
        next(box for box in app.selectbox if box.label == "What they said").select("query").run()
    with opened("tuning", stocked) as app:
        assert "1 labelled query" in html_of(app)


@pytest.mark.parametrize("page", ["history", "review", "tuning"])
def test_a_guest_sees_nothing_of_the_owners_and_can_change_nothing(stocked, doubtful, make_engine, home, page):
    stocked.history.feedback.confirm(doubtful, stocked.history.runs.open(doubtful))
    stocked.history.presets.save("workflows", "mine", {"tau": 0.5})
    with opened(page, make_engine(home=home, shared=True), run=str(doubtful)) as app:
        assert not app.exception
        assert "my taxes" not in html_of(app)
        assert not app.dataframe
        assert not app.get("file_uploader")
        assert [button.key for button in app.button if not button.disabled] == []
        assert all(box.disabled for box in app.selectbox if box.key == "preset_in_use")
