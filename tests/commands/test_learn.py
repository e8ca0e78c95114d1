import json

import pytest

from tests.pages import scene

LABELS = "What they typed;Expected workflows\nSomething sweet;Sponge cake\nBake a brick;none\n"


@pytest.fixture(autouse=True)
def _bakery(engine, tmp_path, monkeypatch):
    scene.stock(engine, tmp_path)
    monkeypatch.setattr("core.services.workspace.make_embedder", lambda *_: engine.workspace.embedder)
    (tmp_path / "labels.csv").write_text(LABELS)


def test_examples_are_learned_listed_and_withdrawn(planscope, tmp_path):
    learned = planscope("learn", tmp_path / "labels.csv", "--map", "What they typed=query", "--json")
    assert (learned.code, json.loads(learned.out)["added"]) == (0, 2)
    assert "Nothing does this" in planscope("examples").out
    line = {"query": "Something sweet", "workflows": ["cake"], "source": "file"}
    assert json.loads(planscope("examples", "--search", "CAKE", "--json").out) == line
    scores = json.loads(
        planscope("eval", tmp_path / "labels.csv", "--map", "What they typed=query", "--curve", "--json").out
    )
    assert ([point["examples"] for point in scores["curve"]], len(scores["needs"])) == ([0, 1, 2], 3)
    unknown = planscope("examples", "withdraw", "something sweet", "something sour")
    assert (unknown.code, "no example 'something sour'" in unknown.err) == (1, True)
    assert planscope("examples", "withdraw", "something SWEET").out.endswith(": 1.\n")
    assert planscope("examples", "withdraw", "--source", "file").out.endswith(": 1.\n")
    assert planscope("examples", "--json").out == ""


def test_a_suggestion_is_offered_and_can_be_picked(planscope, engine):
    assert "Did you mean" in planscope("plan", "Bake a cake", "--min-match", "1", "--tau", "1").out
    picked = planscope("plan", "Something sweet", "--pick", "cake", "--json")
    assert "cake" in [node["workflow_id"] for node in json.loads(picked.out)["nodes"]]
    assert [(one.query, one.source) for one in engine.examples()] == [("Something sweet", "suggestion")]
    assert "no workflow 'pie'" in planscope("plan", "Something sweet", "--pick", "pie").err
    assert (
        json.loads(planscope("plan", "cake", "--no-implied-steps", "--json").out)["options"]["implied_steps"] is False
    )
