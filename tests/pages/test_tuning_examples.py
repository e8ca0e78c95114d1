"""The Tuning page's examples."""

import pytest

from core.records.example import Example
from tests.app_runner import button, html_of, opened
from tests.fakes import WordEmbedder
from tests.pages import scene
from tests.plan.scripted import stock, workflow
from tests.services.test_generating import IDS, writer

TAB = {"view": "Examples and learning"}


@pytest.fixture
def engine(make_engine, home, tmp_path):
    engine = make_engine(WordEmbedder(), home=home)
    scene.stock(engine, tmp_path, collection="bakery")
    engine.learning.teach("bakery", [Example("Something <b>sweet</b>", ("cake",)), Example("A hot drink", ("coffee",))])
    return engine


def taught(engine):
    return {example.query: example.records for example in engine.examples("bakery")}


def test_examples_are_scored_listed_added_and_withdrawn(engine):
    with opened("tuning", engine, **TAB) as app:
        for expected in ("2 labelled queries", "Something &lt;b&gt;sweet", "Afternoon at the cafe"):
            assert expected in html_of(app)
        assert "Examples" in app.get("plotly_chart")[0].proto.spec
        app.text_input("new_example_bakery_0").set_value("Host a party")
        app.multiselect("new_example_bakery_0_ids").set_value(["cafe"])
        assert "3 examples" in html_of(button(app, "Learn it").click().run())
        button(app.text_input("example_search").set_value("HOT drink").run(), "Withdraw it").click().run()
    assert taught(engine) == {"Something <b>sweet</b>": ("cake",), "Host a party": ("cafe",)}


def test_verdicts_and_label_files_wait_for_a_click(engine):
    engine.lab.correct(engine.plan("Host a party", "bakery"), {"workflows": ["cafe"]})
    engine.withdraw_examples("Host a party", collection="bakery")
    engine.history.label_sheets.add("bakery", "mine.csv", b"Query,Expected workflows\nA latte,Filter coffee\n")
    with opened("tuning", engine, **TAB) as app:
        assert len(taught(engine)) == 2
        assert button(app, "Learn them").click().run() and taught(engine)["Host a party"] == ("cafe",)
        assert button(app, "Learn this file").click().run() and taught(engine)["A latte"] == ("coffee",)


def test_a_guest_sees_no_example_and_no_way_to_teach(engine):
    with opened("tuning", engine, address="0.0.0.0", **TAB) as app:
        assert not app.exception
        assert ("2 examples" in html_of(app), "sweet" in html_of(app)) == (True, False)
        assert not [each.label for each in app.button if each.label.startswith(("Learn", "Withdraw"))]


def test_a_model_writes_examples_after_a_confirmation_and_within_the_cap(make_engine, claude, home):
    claude.script = writer
    engine = stock(make_engine(WordEmbedder(), home=home, reasoner="local", **claude.settings), *map(workflow, IDS))
    with opened("tuning", engine, view="Model costs") as app:
        assert "takes 3 calls" in html_of(app.number_input[0].set_value(2).run())
        assert claude.requests == []
        assert "Still to do: 2 workflows" in html_of(button(app, "Allow the calls").click().run())
        assert "Calls saved" in html_of(app.run())
    assert (len(claude.requests), len(engine.examples())) == (2, 28)
