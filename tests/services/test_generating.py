"""A model writes examples once, through the real SDK and a scripted server."""

import json

import pytest

from core.errors import InputError, PlanscopeError
from core.history.visitor import Visitor
from core.records.example import Example
from tests.claude_server import Scripted
from tests.fakes import WordEmbedder
from tests.plan.scripted import stock, workflow

IDS = [f"job{n:02}" for n in range(14)]


def writer(system, data):
    ids = [card["workflow_id"] for card in data["workflows"]]
    return {
        "requests": [{"workflow_id": id, "texts": [f"please do {id}", f"I need {id}"]} for id in ids],
        "near_misses": [f"undo {ids[0]}"],
        "goals": [{"text": f"all of {ids[0]}", "workflow_ids": ids[:2], "order": [edge(*ids[:2])]}],
    }


def edge(earlier, later):
    return {"earlier": earlier, "later": later}


@pytest.fixture
def engine(make_engine, claude, home):
    claude.script = writer
    return stock(make_engine(WordEmbedder(), home=home, reasoner="local", **claude.settings), *map(workflow, IDS))


def test_the_estimate_is_free_and_right(engine, claude):
    estimate = engine.lab.generating.estimate()
    assert (estimate.workflows, estimate.calls, claude.requests) == (14, 3, [])
    done = engine.lab.generating.generate(None, estimate.calls)
    assert (done.requests, done.near_misses, done.goals, done.calls, done.left) == (28, 3, 3, 3, 0)
    examples = engine.learning.examples("workflows")
    assert {example.source for example in examples} == {"model"}
    assert Example("all of job00", ("job00", "job01"), (("job00", "job01"),), "model") in examples
    assert (engine.lab.generating.estimate().calls, engine.lab.generating.generate(None, 9).calls) == (0, 0)


def test_it_goes_on_after_the_cap_or_an_interruption_and_pays_for_nothing_twice(engine, claude):
    capped = engine.lab.generating.generate(None, 1)
    assert (capped.left, "cap of 1" in capped.summary) == (8, True)

    def interrupt(work, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        engine.lab.generating.generate(None, 9, progress=interrupt)
    assert engine.lab.generating.estimate().workflows == 2
    assert (engine.lab.generating.generate(None, 9).left, len(claude.requests)) == (0, 3)


def test_nonsense_is_left_out_and_no_persons_example_is_replaced(engine, claude):
    engine.learning.teach("workflows", [mine := Example("Mine", ("job09",), source="feedback")])
    claude.script = lambda system, data: {
        "requests": [
            {"workflow_id": "job00", "texts": ["good  one", "mine", "either", "", "123", "x" * 500, "a\0b"]},
            {"workflow_id": "job01", "texts": ["Either"]},
            {"workflow_id": "ghost", "texts": ["haunt me"]},
        ],
        "near_misses": [],
        "goals": [
            {"text": "haunted", "workflow_ids": ["job00", "ghost"], "order": []},
            {"text": "round", "workflow_ids": IDS[:2], "order": [edge(*IDS[:2]), edge(*IDS[1::-1]), edge("x", "y")]},
        ],
    }
    engine.lab.generating.generate(None, 1)
    assert set(engine.learning.examples("workflows")) == {
        mine,
        Example("good one", ("job00",), source="model"),
        Example("round", ("job00", "job01"), (("job00", "job01"),), "model"),
    }


def test_a_near_miss_that_an_unseen_workflow_may_do_is_left_out(engine, claude, monkeypatch):
    monkeypatch.setattr("core.plan.briefing.OUTLINED", 6)
    monkeypatch.setattr("core.plan.briefing.NEIGHBOURS", 6)
    claude.script = lambda system, data: writer(system, data) | {"near_misses": ["job13", "job00 job01 job02"]}
    engine.lab.generating.generate(None, 1)
    assert [own.query for own in engine.learning.examples("workflows") if own.refusal] == ["job00 job01 job02"]


@pytest.mark.parametrize(("reply", "calls"), [(Scripted("No credit.", 400), 1), ("prose", 3)])
def test_a_failing_model_is_not_called_on_and_on(engine, claude, reply, calls):
    stock(engine, *(workflow(f"more{n}") for n in range(20)))
    claude.script = lambda system, data: reply
    done = engine.lab.generating.generate(None, 99)
    assert (len(claude.requests), done.left) == (calls, 34)
    assert ("No credit." if calls == 1 else "not valid") in done.summary


def test_it_needs_the_owner_and_a_model(engine, make_engine, claude, home):
    with pytest.raises(PlanscopeError, match="write examples"):
        engine.for_visitor(Visitor("guest", trusted=False), None).lab.generating.generate(None, 9)
    with pytest.raises(InputError, match="needs a model"):
        make_engine(WordEmbedder(), home=home).lab.generating.estimate()
    assert not claude.requests


def test_the_command_spends_nothing_unasked(make_engine, claude, home, planscope, monkeypatch):
    stock(make_engine(home=home), workflow("job00"), workflow("job01"))
    claude.script = writer
    for name, value in claude.openai_settings.items():
        monkeypatch.setenv(f"PLANSCOPE_{name.upper()}", value)
    refused = planscope("learn", "--generate")
    assert (refused.code, "--max-calls 1" in refused.err, claude.requests) == (1, True, [])
    ran = planscope("learn", "--generate", "--max-calls", 1, "--json")
    assert (ran.code, json.loads(ran.out)["requests"]) == (0, 4)
