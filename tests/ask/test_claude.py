"""Claude as the reasoner, through the real SDK and a scripted server."""

import json
import uuid

import pytest

from core.ask.model_reply import Reply
from core.llm.schema import parse
from tests.claude_server import Scripted
from tests.fakes import WordEmbedder


def of_well(label, **fields):
    named = {"attribute": "label", "values": [label], "on": "link 1"}
    step = {"entity_type": "las_curve", "conditions": [named], "links": [{"entity_type": "well"}], "output": "count"}
    return step | fields


def reply(*steps, verdict="query", unread=()):
    return {"verdict": verdict, "steps": list(steps), "unread": list(unread)}


@pytest.fixture
def ask(graphs, make_engine, claude):
    """Ask with a script. Each test's model has its own name, so that no reply comes from another's cache."""
    engine = make_engine(WordEmbedder(), home=graphs.settings.home, claude_model=uuid.uuid4().hex, **claude.settings)

    def ask(question, read, write="", **options):
        claude.script = lambda system, data: read if "types" in data else write(data) if callable(write) else write
        return engine.ask(question, **options)

    return ask


def test_claude_writes_the_query_and_the_store_the_number(ask, claude):
    question = "how many squiggly lines hang off 15_9-13?"
    answer = ask(question, reply(of_well("15/9-13")))
    assert (answer.value, answer.provenance.reasoner, answer.usage.tokens) == (21, "claude", 120)
    assert answer.understood == "The number of curves of well 15/9-13."
    sent = json.loads(claude.requests[0]["messages"][0]["content"])
    assert sent["question"] == question and "15/9-13" in sent["phrases"][0]["values"]
    assert (ask(question, None, top_k=3).value, len(claude.requests)) == (21, 1)


@pytest.mark.parametrize(
    "bad",
    [
        Scripted(status=529),
        reply(),
        reply(of_well("15/9-13", links=[])),
        reply(of_well("15/9-13", attribute="colour")),
        reply(of_well("15/9-13", entity_type="region")),
        reply(of_well("15/9-13", aggregate="max")),
    ],
)
def test_an_unusable_reply_falls_back_and_says_so(ask, bad):
    answer = ask("how many curves does 15/9-13 have", bad)
    assert answer.value == 21
    assert answer.notices[0].startswith("The local reasoner did the reading")


def test_two_steps_can_be_compared():
    steps = reply(of_well("15/9-13"), of_well("15/9-14")) | {"compare": "ratio"}
    query = parse(json.dumps(steps), Reply).query
    assert [step.links[0].conditions[0].values for step in (query, query.versus)] == [("15/9-13",), ("15/9-14",)]
    assert (query.compare, query.among, query.conditions) == ("ratio", None, ())


def test_hybrid_asks_only_about_what_the_parser_cannot_read(ask, claude):
    plain = ask("how many curves does 15/9-13 have", None, reasoner="hybrid")
    assert (plain.value, plain.provenance.reasoner, claude.requests) == (21, "local", [])
    odd = ask("how many squiggly lines hang off 15_9-13?", reply(of_well("15/9-13")), reasoner="hybrid")
    assert (odd.value, odd.provenance.reasoner) == (21, "claude")


def test_a_query_that_drops_the_date_is_not_run(ask):
    step = {"entity_type": "region", "measure": {"entity_type": "eia_record", "attribute": "rig_count"}}
    answer = ask("highest rig count in May 2003", reply(step | {"aggregate": "max", "output": "value"}))
    assert (answer.value, answer.status) == (None, "not_found")


@pytest.mark.parametrize("label", ["15/9-13", "15/9-1"])
def test_a_near_id_is_never_swapped_in(ask, label):
    answer = ask("how many curves does 15/9-1 have", reply(of_well(label)))
    assert (answer.value, answer.status, answer.suggestions) == (None, "not_found", ("15/9-13",))


def test_words_that_claude_could_not_use_are_named(ask):
    answer = ask("how many shaly curves does 15/9-13 have", reply(of_well("15/9-13"), unread=["shaly", "![x](y)"]))
    assert (answer.value, answer.status, answer.unread) == (None, "not_understood", ("shaly",))


def test_an_open_answer_is_streamed_and_tried_again_with_more_context(ask):
    def write(data):
        return "It is named Sleipner East Appr [1]." if len(data["records"]) > 1 else "NOT ENOUGH"

    pieces, well = [], of_well("15/9-13", entity_type="well", links=[], output="one")
    well["conditions"][0]["on"] = "step"
    answer = ask("what sort of well is 15/9-13?", reply(well, verdict="open"), write, on_text=pieces.append)
    assert (answer.route, answer.answer, answer.value) == ("generated", "It is named Sleipner East Appr [1].", None)
    assert [span.decision for span in answer.trace if span.name == "write"] == ["too little context", "written"]
    assert "".join(pieces).endswith(answer.answer)


@pytest.mark.parametrize("text", ["It is 4,321 m deep [1].", "It is a well.", "It is a well [99]."])
def test_an_open_answer_must_cite_and_invent_no_number(ask, text):
    answer = ask("what sort of well is 15/9-13?", reply(verdict="open"), text)
    assert answer.answer != text and "[1]" in answer.answer
    assert answer.notices[0].startswith("The local reasoner did the writing")
