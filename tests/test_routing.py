import json

import pytest

from core.demos import demos
from core.errors import InputError
from core.history.visitor import Visitor


@pytest.fixture(scope="module")
def samples(make_engine, tmp_path_factory):
    engine = make_engine(home=tmp_path_factory.mktemp("samples"))
    engine.catalogue.ensure_samples()
    return engine


@pytest.mark.parametrize("pipeline", ["plan", "find", "ask"])
def test_every_example_goes_to_its_own_pipeline(samples, pipeline):
    assert {samples.route(example.query).pipeline for example in demos(pipeline)} == {pipeline}


@pytest.mark.parametrize(
    ("text", "pipeline"),
    [
        ("Deploy my app", "plan"),
        ("Can you update our billing library?", "plan"),
        ("Review this pull request", "plan"),
        ("an app to deploy my site", "find"),
        ("Suggest a library for my app", "find"),
        ("Pick the cheapest tool for code review", "find"),
    ],
)
def test_a_thing_that_is_worked_on_is_not_a_tool_that_is_looked_for(samples, text, pipeline):
    assert samples.route(text).pipeline == pipeline


def test_a_collection_that_has_lost_its_last_record_still_answers(engine, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"workflow_id": "a", "title": "Bake", "description": "A cake"}]))
    for name in ("workflows", "other"):
        engine.import_files(tmp_path / "a.json", collection=name)
    engine.catalogue.remove("workflows", ["a"])
    assert engine.route("Bake a cake").collection == "other"
    assert engine.query("Bake a cake", "workflows").plan_type == "none"


def test_the_route_says_why_and_offers_the_others(samples):
    route = samples.route("like Cursor but cheaper")
    assert "Cursor" in route.reason
    assert route.alternatives == {"plan": "workflows", "find": "tools", "ask": "graph"}
    assert samples.route("like Cursor but cheaper", "graph").pipeline == "ask"
    assert samples.query("how many curves does 15/9-13 have?").value == 21


def test_the_command_says_why_and_can_be_overridden(samples, planscope, monkeypatch):
    monkeypatch.setenv("PLANSCOPE_HOME", str(samples.settings.home))
    assert planscope("query", "Forecast our sales").out.startswith("Sent to plan. It reads as a task")
    forced = json.loads(planscope("query", "Forecast our sales", "--pipeline", "find", "--json").out)
    assert (forced["pipeline"], forced["routed_because"]) == ("find", "You chose it.")
    assert samples.route("Forecast our sales").pipeline == "find"
    samples.router.override("Forecast our sales", None)


def test_the_router_is_refitted_on_overrides(samples):
    request, near, far = "Review this pull request", "Review the pull requests", "Forecast our revenue"
    samples.for_visitor(Visitor("guest", trusted=False), None).router.override(request, "find")
    assert [samples.route(text).pipeline for text in (request, near, far)] == ["plan"] * 3
    samples.router.override(request, "find")
    assert [samples.route(text).pipeline for text in (request.upper(), near, far)] == ["find", "find", "plan"]
    assert "were sent there before" in samples.route(near).reason
    assert samples.route(request, "workflows").pipeline == "plan"
    samples.router.override(request, None)
    assert [samples.route(text).pipeline for text in (request, near)] == ["plan"] * 2


def test_a_workflows_own_title_is_planned_though_the_graph_knows_its_words(engine, tmp_path):
    (tmp_path / "patients.csv").write_text("id,name,admitted\nP1,Ann,2024-03-15\nP2,Bob,2024-04-01\n")
    admit = {"workflow_id": "admit", "title": "Admit a patient", "description": "Register a new patient on a ward"}
    (tmp_path / "flows.json").write_text(json.dumps([admit]))
    engine.import_files(tmp_path / "patients.csv")
    engine.import_files(tmp_path / "flows.json")
    assert [engine.route(text).pipeline for text in ("Admit a patient", "List the patients")] == ["plan", "ask"]


def test_the_route_names_the_collections_that_it_did_not_try(samples, monkeypatch):
    monkeypatch.setattr("core.services.router.MAX_COLLECTIONS", 2)
    assert samples.route("Forecast our sales").reason.endswith("to use another, name it: tools.")


def test_with_no_collection_the_error_says_what_to_do(engine):
    with pytest.raises(InputError, match="planscope import"):
        engine.route("anything")


@pytest.mark.shared
def test_the_benchmarks_answerable_questions_are_routed_rightly(engine, shared):
    bench = shared / "bench"
    suites = [
        ("plan", bench / "plan/marketplace/workflows.json", bench / "plan/marketplace/questions.jsonl", "workflows"),
        ("find", bench / "find/tools.jsonl", bench / "find/questions.jsonl", "relevant"),
        ("ask", shared / "data/energy", bench / "ask/questions.jsonl", "value"),
    ]
    for _, data, _, _ in suites:
        engine.import_files(data)
    right = [
        engine.route(question["query"]).pipeline == pipeline
        for pipeline, _, questions, label in suites
        for question in map(json.loads, questions.read_bytes().splitlines())
        if question[label] not in (None, [])
    ]
    print(f"{sum(right)} of {len(right)} routed rightly")
    assert sum(right) >= 0.95 * len(right)
