import pytest

from core.demos import demos
from core.history.runs import Selection
from core.report import markup
from tests.app_runner import html_of, opened


@pytest.fixture(scope="module")
def samples(make_engine, tmp_path_factory):
    engine = make_engine(home=tmp_path_factory.mktemp("samples"))
    engine.catalogue.ensure_samples()
    return engine


def last_run(engine):
    return engine.history.runs.search(Selection(), limit=1)[0]


@pytest.mark.parametrize("pipeline", ["plan", "find", "ask"])
def test_an_example_goes_to_its_pipeline_and_the_page_says_why(samples, pipeline):
    query = demos(pipeline)[0].query
    with opened("home", samples) as app:
        app.button(f"examples_{pipeline}_0").click().run()
        assert not app.exception
        assert f"Sent to {pipeline.title()}" in html_of(app)
        assert markup.join(samples.route(query).reason) in html_of(app)
    assert (last_run(samples).pipeline, last_run(samples).query) == (pipeline, query)


def test_an_override_holds_for_one_request(samples):
    with opened("home", samples, q=demos("find")[0].query, to="Plan") as app:
        assert "Sent to Plan, as you chose" in html_of(app)
        assert last_run(samples).pipeline == "plan"
        assert "Sent to Ask" in html_of(app.text_input("q").set_value(demos("ask")[0].query).run())


def test_with_no_collection_the_page_says_so(engine):
    with opened("home", engine, q="anything") as app:
        assert not app.exception
        assert "collection" in app.error[0].value


def test_a_question_about_workflows_gets_their_list_unless_a_plan_is_chosen(samples):
    question = "Which workflows use Docker?"
    with opened("home", samples, q=question) as app:
        assert "“Docker” in its title" in html_of(app)
        assert not app.get("plotly_chart")
        assert "Sent to Plan, as you chose" in html_of(app.segmented_control("to").set_value("Plan").run())
    with opened("catalogue", samples, search=question) as app:
        listed = [button.label for button in app.button if button.key and button.key.startswith("record_")]
        assert len(listed) == len(samples.search(question).results) > 0
        assert all("Docker” in its" in label for label in listed)
