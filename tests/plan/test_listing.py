"""Search with no planning."""

import json

import pytest

from core.errors import InputError
from core.plan.listing import asks_for_a_list
from tests.plan.scripted import stock, workflow


@pytest.fixture
def engine(wordy):
    return stock(
        wordy,
        workflow("digest", "Post a daily digest to Slack", rating=4.8),
        workflow("backup", "Copy the database", steps=["Dump it", "Tell the team in slack"], rating=3),
        workflow("sync", "Copy rows", tags=["Google Sheets"]),
        workflow("mail", "Send mail through Google"),
    )


def ids(matches):
    return [match.workflow_id for match in matches.results]


def test_matches_are_ranked_with_scores_and_reasons(engine):
    matches = engine.search("copy the database", top_k=2)
    assert ids(matches) == ["backup", "sync"]
    best, second = matches.results
    assert best.score == pytest.approx(best.dense_part + best.lexical_part) and best.score > second.score
    assert best.reason.startswith("Has “copy” and “database” in its description")


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("Which workflows use Slack?", {"digest", "backup"}),
        ("list all workflows that mention google sheets", {"sync"}),
        ("Do we have any workflows using Slack or Sheets", {"digest", "backup", "sync"}),
        ("Which workflows use Teams and Slack?", {"backup"}),
        ("Which workflows use Jira?", set()),
    ],
)
def test_a_question_of_use_lists_only_those_that_mention_it(engine, question, found):
    assert set(ids(engine.search(question))) == found
    assert set(ids(engine.query(question))) == found


def test_filters_and_exclusions_hold(engine):
    assert ids(engine.search("Which workflows use Slack?", filters={"min_rating": 4})) == ["digest"]
    assert ids(engine.search("Which workflows use Slack?", exclude="digest")) == ["backup"]
    assert engine.search("slack", filters={"year": 1999}).answer == "No workflow passes the filters."
    with pytest.raises(InputError, match="top_k"):
        engine.search("slack", top_k=0)


@pytest.mark.parametrize("task", ["Alert Slack when a workflow fails", "Back up all workflows to GitHub"])
def test_a_job_that_speaks_of_workflows_asks_for_no_list(task):
    assert not asks_for_a_list(task)


def test_the_commands_list_them(engine, planscope, monkeypatch):
    monkeypatch.setattr("core.services.workspace.make_embedder", lambda *_: engine.workspace.embedder)
    listed = json.loads(planscope("search", "slack digest", "--min-rating", 4, "--json").out)
    assert [match["workflow_id"] for match in listed["results"]] == ["digest"]
    assert "2 workflows mention “Slack”" in planscope("query", "Which workflows use Slack?").out
