import json
import shutil

import pytest

from tests.app_runner import html_of, opened


@pytest.fixture
def stocked(engine, tools_home, home):
    shutil.copytree(tools_home, home, dirs_exist_ok=True)
    return engine


def press(app, label):
    return next(button for button in app.button if label in button.label).click().run()


def test_every_tab_draws_and_the_run_is_recorded(stocked):
    with opened("find", stocked, request="like Cursor but cheaper") as app:
        assert all(text in html_of(app) for text in ("Trae", "$10 less", "as of 2026-08-23", "popovertarget"))
        for tab, text in {
            "Ranking": "Reciprocal rank fusion",
            "Filters": "only as unknown",
            "Checked claims": "✓ matches",
            "Quality loop": "nothing left to try",
            "Timings": "Local reasoner",
        }.items():
            app.session_state["find_view"] = tab
            assert text in html_of(app.run()) and not app.exception
        app.session_state["find_view"] = "Quality loop"
        assert "is accepted" in html_of(app.slider("quality_threshold").set_value(0.1).run())
        assert app.session_state["_last_stored"][1] == 1


def test_an_offer_and_a_suggestion_take_one_click(stocked):
    with opened("find", stocked, request="AGPL code editor for Windows") as app:
        assert "is in the way" in html_of(app)
        assert "is the best match" in html_of(press(app, "Search without"))
        assert "is in the way" in html_of(press(app, "Undo edits"))
    with opened("find", stocked, request="alternative to Windserfing") as app:
        assert "the closest match to Windsurf" in html_of(press(app, "Did you mean Windsurf"))


def test_a_catalogues_text_stays_text(engine, tmp_path):
    hostile = "<img src=x onerror=alert(1)>"
    records = [{"name": f"{name} {hostile}", "description": f"An editor {hostile}", "tags": [hostile]} for name in "AB"]
    (tmp_path / "tools.json").write_text(json.dumps(records))
    engine.import_files(tmp_path / "tools.json")
    with opened("find", engine, request="editor") as app:
        assert "&lt;img" in html_of(app) and "<img" not in html_of(app)


def test_a_guest_spends_no_tokens(make_engine, claude, stocked, home):
    engine = make_engine(home=home, shared=True, reranker="claude", **claude.settings)
    with opened("find", engine, request="editor", reasoner="Claude", reranker="Claude") as app:
        assert "is the best match" in html_of(app) and not claude.requests


def test_an_unread_phrase_is_picked_learned_and_unlearned(stocked):
    with opened("find", stocked, request="editor for a Mint machine") as app:
        assert "was not applied" in html_of(app)
        assert "Learned" in html_of(press(app, "on linux")) and "was not applied" not in html_of(app)
        assert [c.label for c in stocked.find("coding agent on my mint machine").intent.constraints] == ["on linux"]
        assert "was not applied" in html_of(press(app, "Undo")) and not stocked.learning.examples("tools")


def test_a_guests_pick_holds_for_the_request_alone(make_engine, stocked, home):
    with opened("find", make_engine(home=home, shared=True), request="editor for a Mint machine") as app:
        assert "was read as “on linux”" in html_of(press(app, "on linux")) and "Learned" not in html_of(app)
    assert not stocked.learning.examples("tools")


def test_a_declined_request_can_be_searched_anyway_or_taught(stocked):
    with opened("find", stocked, request="plan a wedding") as app:
        assert "is the best match" in html_of(press(app, "Search anyway"))
        press(app, "Undo edits")
        assert "Learned" in html_of(press(app, "does this"))
    (example,) = stocked.learning.examples("tools")
    assert stocked.find("planning my wedding").results[0].id == example.records[0]


def test_a_chip_that_cannot_be_read_gets_a_message_and_changes_nothing(stocked):
    with opened("find", stocked, request="editor on Linux") as app:
        next(field for field in app.text_input if field.value == "on linux").set_value("qwfp zxcv").run()
        assert "still holds" in app.toast[0].value and "chips" not in app.query_params
    with opened("find", stocked, request="editor", chips='{"edits": 3}') as app:
        assert "damaged" in html_of(app) + "".join(error.value for error in app.error) and not app.exception
