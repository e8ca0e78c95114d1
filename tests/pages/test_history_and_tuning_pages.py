import pytest

from core.history.runs import Selection
from core.readers.files.source import Source
from tests.app_runner import html_of, opened
from tests.evaluation.data import LABELS, json_lines

HOSTILE = "<img src=x> ![a](http://a/b.png) file my taxes"


def upload(app, name="mine.jsonl", text=None):
    app.session_state["_uploads"] = {"workflows": Source(name, (text or json_lines(LABELS)).encode())}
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
        assert "more Claude calls" in html_of(upload(app))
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
        app.button(f"feedback_{doubtful}_correct").click().run()
        app.multiselect(f"feedback_{doubtful}_ids").set_value(["trip"])
        app.button(f"feedback_{doubtful}_save").click().run()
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
        app.button("delete_runs").click().run()
        assert not app.exception
    assert [run.id for run in stocked.history.runs.search(Selection())] == [doubtful]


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
