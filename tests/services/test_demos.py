import json

import pytest

from core.history.visitor import Visitor
from core.records.example import Example


def offered(engine, collection):
    return [demo.query for demo in engine.demos(collection)]


@pytest.fixture
def bakery(engine, tmp_path):
    flows = [{"workflow_id": id, "title": f"Bake a {id}", "description": id} for id in ("cake", "pie")]
    (tmp_path / "a.json").write_text(json.dumps(flows))
    engine.import_files(tmp_path / "a.json")
    return engine


def test_ones_own_workflows_are_offered_even_under_the_default_name(bakery):
    assert offered(bakery, "workflows") == ["Bake a cake", "Bake a pie"]


def test_a_learned_example_comes_first_but_is_never_shown_to_a_guest(bakery):
    bakery.learning.teach("workflows", [Example("Something for Ann's birthday", ("cake",), source="feedback")])
    assert offered(bakery, "workflows")[0] == "Something for Ann's birthday"
    assert offered(bakery.for_visitor(Visitor("guest", trusted=False), None), "workflows")[0] == "Bake a cake"


def test_questions_are_made_from_a_table_and_all_get_an_answer(engine, tmp_path):
    (tmp_path / "orders.csv").write_text("id,region,amount\nA1,North,5\nA2,South,7\nA3,North,9\n")
    engine.import_files(tmp_path / "orders.csv", collection="shop")
    questions = offered(engine, "shop")
    assert [engine.ask(question, "shop").value for question in questions[:2]] == [3, 7]
    assert "by region" in questions[2]
