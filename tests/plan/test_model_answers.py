"""What a model says must reach the plan, at no more calls than it needs."""

import json

import pytest

from core.records.example import Example
from tests.fakes import WordEmbedder
from tests.plan.scripted import chosen, edges, stock, workflow
from tests.plan.test_claude import subtask

CATALOGUE = [
    workflow("monitor", "watch uptime", task_type="ops", steps=["ping hosts"]),
    workflow("search", "look an artist up", task_type="music", outputs=["artist_id"]),
    workflow("follow", "follow artist", task_type="music", inputs=["artist_id"]),
    workflow("post", "publish job advert", task_type="hiring"),
    workflow("screen", "screen applicants", task_type="hiring"),
    *(workflow(f"report{n:02}", "weekly sales report " + "extra " * n, steps=["add up"]) for n in range(14)),
]
FOLLOW = "follow artist Taylor Swift"


@pytest.fixture
def plan(make_engine, claude, home):
    """`scores` maps (text, workflow id) to a score, or to the judgement's fields."""
    engine = stock(make_engine(WordEmbedder(512), home=home, **claude.settings), *CATALOGUE)

    def plan(task, scores, subtasks=(), in_scope=True, **options):
        def judgement(pair):
            said = scores.get((pair["text"], pair["workflow_id"]), 0.02)
            return {"pair": pair["pair"], "reason": "Scripted."} | (said if isinstance(said, dict) else {"score": said})

        def script(system, data):
            if "pairs" in data:
                return {"judgements": list(map(judgement, data["pairs"])), "in_scope": in_scope}
            return {"subtasks": subtasks or [subtask(data["task"])]}

        claude.script = script
        return engine.plan(task, **options)

    plan.engine = engine
    return plan


def sent(claude, number):
    return json.loads(claude.requests[number]["messages"][0]["content"])


def test_one_subtask_keeps_its_rewrite_and_suggestion(plan):
    job = subtask("Alert me to outages", suggestion="monitor")
    made = plan("weekly sales site died and nobody noticed", {(job["text"], "monitor"): 0.9}, [job])
    assert (made.plan_type, chosen(made), made.nodes[0].subtask) == ("direct", ["monitor"], job["text"])


def test_one_subtask_that_says_nothing_new_is_not_judged_again(plan, claude):
    made = plan("screen applicants", {("screen applicants", "screen"): 0.7}, max_depth=0)
    assert (chosen(made), len(claude.requests)) == (["screen"], 2)


def test_the_tenth_hit_is_judged(plan):
    task = "weekly sales report"
    tenth = plan.engine.plan(task, reasoner="local").broad[9].workflow_id
    made = plan(task, {(task, tenth): 0.95})
    assert (chosen(made), made.usage.calls) == ([tenth], 1)


def test_a_learned_example_is_shown_and_its_workflow_judged(plan, claude):
    plan.engine.learning.teach("workflows", [Example("weekly sales report is down", ("monitor",))])
    task = "weekly sales report is down again"
    assert chosen(plan(task, {(task, "monitor"): 0.9})) == ["monitor"]
    assert sent(claude, 0)["examples"] == [{"request": "weekly sales report is down", "workflow_ids": ["monitor"]}]


def follow(plan, **options):
    lacking = {"score": 0.95, "lacks": "the artist's id"}
    steps = [
        subtask("Find Taylor Swift", implied=True, suggestion="search"),
        subtask(FOLLOW, depends_on=[1], suggestion="follow"),
    ]
    return plan(FOLLOW, {(FOLLOW, "follow"): lacking, ("Find Taylor Swift", "search"): 0.9}, steps, **options)


def test_a_workflow_that_lacks_an_input_gains_the_step_that_supplies_it(plan):
    made = follow(plan)
    assert (edges(made), [node.implied for node in made.nodes]) == ({("search", "follow")}, [True, False])
    assert made.direct.overall_score == pytest.approx(0.475)


@pytest.mark.parametrize("tau", [0.85, 1])
def test_implied_steps_can_be_turned_off(plan, tau):
    assert chosen(follow(plan, implied_steps=False, tau=tau)) == ["follow"]


def test_a_goal_is_expanded_from_the_catalogues_families(plan, claude):
    steps = [subtask(text, implied=True, suggestion=id) for text, id in [("Advertise", "post"), ("Sift", "screen")]]
    scores = {("Advertise", "post"): 0.9, ("Sift", "screen"): 0.9}
    made = plan("fill the weekly sales post", scores, steps)
    assert (chosen(made), all(node.implied for node in made.nodes)) == (["post", "screen"], True)
    assert sent(claude, 1)["catalogue"]["families"]["hiring"] == {"post": "post", "screen": "screen"}
    assert plan("fill the weekly sales post", scores, steps, implied_steps=False).plan_type == "none"


def test_a_large_catalogue_is_outlined_with_every_family(plan, claude, monkeypatch):
    monkeypatch.setattr("core.plan.briefing.OUTLINED", 8)
    monkeypatch.setattr("core.plan.briefing.NEIGHBOURS", 3)
    plan("weekly sales report", {})
    families = sent(claude, 0)["catalogue"]["families"]
    assert (set(families), sum(map(len, families.values()))) == ({"ops", "music", "hiring", "other"}, 8)


def test_an_out_of_scope_request_takes_one_call(plan, claude):
    assert (plan("write a sonnet", {}, in_scope=False).plan_type, len(claude.requests)) == ("none", 1)


def test_no_call_refines_a_hopeless_candidate(plan, claude):
    steps = [subtask("screen applicants", suggestion="screen"), subtask("weekly sonnet")]
    made = plan("screen applicants and a weekly sonnet", {("screen applicants", "screen"): 0.95}, steps)
    assert (chosen(made), [part.text for part in made.undone]) == (["screen"], ["weekly sonnet"])
    assert len(claude.requests) == 3


def test_hybrid_calls_the_model_only_when_the_local_plan_is_unsure(make_engine, claude, home):
    catalogue = workflow("taxes", "File an income tax return"), workflow("trip", "Plan a family trip")
    engine = stock(make_engine(home=home, reasoner="hybrid", hybrid_confidence=0.6, **claude.settings), *catalogue)
    claude.script = lambda system, data: {
        "judgements": [
            {"pair": p["pair"], "reason": "", "score": 0.9 * (p["workflow_id"] == "trip")} for p in data["pairs"]
        ]
    }
    sure = engine.plan("File an income tax return")
    assert (chosen(sure), sure.provenance.reasoner) == (["taxes"], "local")
    assert engine.plans.decision_map("File an income tax return").calls_needed == 0
    assert not claude.requests
    unsure = engine.plan("quantum chromodynamics")
    assert (chosen(unsure), unsure.provenance.reasoner, len(claude.requests)) == (["trip"], "claude", 1)
