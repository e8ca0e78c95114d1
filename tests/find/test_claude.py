import shutil

import pytest

from tests.claude_server import Scripted

READING = {
    "about_tools": True,
    "goal": "find",
    "topic": "code editor",
    "paraphrases": ["An editor with an AI agent"],
    "comparison": "similar_to",
    "tools": ["cursr"],
    "cheaper_than": ["Cursor"],
    "constraints": [{"any_of": [{"field": "license", "values": ["GPL"]}]}],
}
TRUE = "Zed [1] is GPL-3.0 and costs $15 a month."


@pytest.fixture
def find(make_engine, claude, tools_home, home):
    shutil.copytree(tools_home, home)

    def run(request="the editor I described", reading=READING, answers=(TRUE,), scores=None, **options):
        drafts = iter(answers)

        def script(system, data):
            return reading if "today" in data else scores(data) if "tools" in data else next(drafts, answers[-1])

        claude.script = script
        return make_engine(home=home, **claude.settings).find(request, **options)

    return run


def test_claude_reads_and_writes_but_prices_come_from_the_store(find):
    found = find()
    assert [c.label for c in found.intent.constraints] == ["GPL licence", "cheaper than Cursor: under $20 a month"]
    assert found.results[0].id == "zed" and found.answer.startswith(TRUE) and not found.notices
    assert "paraphrase" in found.results[0].source_ranks
    assert sum(span.tokens for span in found.trace if span.depth == 0) == found.usage.tokens > 0


def test_the_hybrid_reasoner_asks_only_about_what_it_could_not_read(find, claude):
    sure = find("like Cursor but cheaper", reasoner="hybrid", require=["qwfp"])
    assert (sure.provenance.reasoner, claude.requests) == ("local", []) and sure.results
    for request in ("vector database hosted in Switzerland", "knitting patterns"):
        assert find(request, reasoner="hybrid").provenance.reasoner == "claude"


def test_a_constraint_that_claude_passes_over_still_holds(find):
    found = find("editor for linux, not zed", READING | {"constraints": []})
    assert found.results and all("linux" in m.tool.platforms and m.id != "zed" for m in found.results)


def test_a_field_that_does_not_exist_is_reported(find):
    found = find(reading=READING | {"constraints": [{"any_of": [{"field": "stars", "low": 5}]}]})
    assert "no field “stars”" in found.answer


@pytest.mark.parametrize("wrong", ["Zed [1] costs $5 a month.", "Zed [1] is MIT licensed.", "Zed [1] beats CodeZilla."])
def test_a_wrong_answer_is_caught_and_rewritten(find, claude, wrong):
    found = find(answers=(wrong, TRUE), max_cycles=2)
    assert [(r.change, len(r.failed_claims)) for r in found.rounds] == [("first search", 1), ("rewrite the answer", 0)]
    assert found.answer.startswith(TRUE)
    assert found.rounds[0].failed_claims[0].stated in claude.requests[-1]["messages"][0]["content"]


def test_an_answer_that_stays_wrong_is_never_shown(find):
    found = find(answers=("Zed [1] costs $99 a month.",))
    assert "$99" not in found.answer and all(claim.supported for claim in found.claims)
    assert found.notices == ("The local reasoner wrote the answer, because Claude's failed the fact check.",)


@pytest.mark.parametrize(
    "reading", [Scripted(status=529), "not JSON", READING | {"constraints": [{"any_of": [{"field": "cost"}]}]}]
)
def test_a_failed_call_falls_back_and_says_so(find, reading):
    found = find("GPL code editor", reading, answers=(Scripted(status=500),))
    assert found.results[0].id == "zed"
    assert [notice.partition(",")[0] for notice in found.notices] == [
        "The local reasoner did the reading of the request",
        "The local reasoner did the answer",
    ]


def test_claude_may_decline_a_request(find, claude):
    assert find("a haiku", READING | {"about_tools": False}).outcome == "off_topic"
    assert len(claude.requests) == 1


def test_claude_reranks(find):
    def scores(data):
        return {"scores": [{"id": tool["id"], "score": 0.9 * (tool["id"] == "cline")} for tool in data["tools"]]}

    found = find(reading=READING | {"constraints": []}, scores=scores, reranker="claude")
    assert [(match.id, match.score) for match in found.results] == [("cline", 0.9)]


def test_missing_scores_are_not_zeros(find):
    found = find(scores=lambda data: {"scores": []}, reranker="claude")
    assert found.results[0].id == "zed" and "did the reranking" in found.notices[0]


def test_the_local_reasoner_spends_nothing_whatever_the_reranker(find, claude):
    found = find("code editor", reasoner="local", reranker="claude")
    assert found.results and not claude.requests and "needs the Claude reasoner" in found.notices[0]


def test_the_models_reranker_has_two_names(make_engine, home):
    assert make_engine(home=home, reranker="Model").tools.options().reranker == "claude"
    assert make_engine(home=home).tools.options(reranker="model").reranker == "claude"
